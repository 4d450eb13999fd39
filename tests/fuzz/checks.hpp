#pragma once

#include <algorithm>
#include <utility>

#include "bench/level/import/formats.hpp"
#include "core/navmesh/query.hpp"
#include "tests/fuzz/targets.hpp"

namespace sensebench::fuzz {

/// Takes what a level's parser gave through the rest of the reader, as it is and with every option.
inline void check_level(RawLevel raw) {
  const auto check = [](const Level& level) {
    require(std::ranges::all_of(level.vertices, [](Vec3 vertex) { return is_finite(vertex); }), "vertices are finite");
    for (const Triangle& triangle : level.triangles) {
      require(triangle.group < level.groups.size(), "a triangle has a group");
      require(std::ranges::max(triangle.corners) < level.vertices.size(), "a triangle has its vertices");
    }
  };
  check(finish_level(raw, {}, "level").level);
  const LevelOptions options{.transform = {.scale = 0.5, .z_up = true, .flip_axis = 0},
                             .clip = Box3{{-1, -1, -1}, {0.25F, 1, 1}},
                             .exclude = {"*sky?"}};
  check(finish_level(std::move(raw), options, "level").level);
}

/// Follows every index of a navmesh, for the sanitizers to watch.
inline void walk_navmesh(const NavMesh& mesh) {
  require(find_islands(mesh).area_m2.size() <= mesh.polygons.size(), "an island has a polygon");
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) centre_of(mesh, polygon);
}

}  // namespace sensebench::fuzz

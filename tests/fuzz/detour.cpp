// Needs: bench/level/import/clip.cpp bench/level/navmesh/detour_file.cpp
// Needs: core/geometry/box_tree.cpp core/navmesh/{detour_ground,editor,plan_geometry,query,stitch}.cpp

#include "bench/level/navmesh/detour_file.hpp"
#include "tests/fuzz/checks.hpp"

namespace sensebench {

void fuzz::detour(std::string_view bytes) {
  const auto check = [](const NavMesh& mesh) {
    walk_navmesh(mesh);
    for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
      require(plan_area(mesh, polygon) > 0, "a polygon has an area");
      for (const NavEdge& edge : mesh.edges_of(polygon)) {
        require(edge.neighbour == kNoPolygon ||
                    std::ranges::count(mesh.edges_of(edge.neighbour), polygon, &NavEdge::neighbour) > 0,
                "a portal has a twin");
      }
    }
  };
  check(parse_detour_file(bytes, "a.bin"));
  check(parse_detour_file(bytes, "a.bin", {.scale = 0.5, .flip_axis = 2}, Box3{{1, -5, -1.5F}, {3, 5, 5}}));
}

}  // namespace sensebench

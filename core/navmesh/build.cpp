#include "core/navmesh/build.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "core/geometry/box_tree.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/stitch.hpp"

namespace sensebench {
namespace {

constexpr float kGivenStepM = 0.5F;  // The tiles of an engine's navmesh disagree about height by less.
constexpr float kGivenRiserM = 1.5F;

/// For each vertex, the first one that counts as the same point.
std::vector<std::uint32_t> weld_vertices(std::span<const Vec3> vertices) {
  std::vector<Box3> boxes;
  for (const Vec3 vertex : vertices) boxes.push_back({vertex, vertex});
  const BoxTree tree(boxes);
  std::vector<std::uint32_t> welded(vertices.size());
  std::iota(welded.begin(), welded.end(), 0U);
  for (std::uint32_t first = 0; first < vertices.size(); ++first) {
    if (welded[first] != first) continue;
    const float reach = narrow(seam_width_at(vertices[first]) / 2);
    tree.for_each(grown(boxes[first], reach, reach), [&](std::uint32_t other) {
      if (other > first && welded[other] == other) welded[other] = first;
    });
  }
  return welded;
}

}  // namespace

NavMesh navmesh_from_mesh(const Level& mesh) {
  const std::vector<std::uint32_t> welded = weld_vertices(mesh.vertices);
  NavMesh loose{.vertices = mesh.vertices};
  std::vector<bool> on_riser(mesh.vertices.size());
  std::set<std::array<std::uint32_t, 3>> seen;  // A two-sided mesh has each triangle twice.
  for (const Triangle& triangle : mesh.triangles) {
    std::array ids{welded[triangle.corners[0]], welded[triangle.corners[1]], welded[triangle.corners[2]]};
    std::ranges::sort(ids);
    if (!seen.insert(ids).second) continue;
    const Vec3d a = widen(mesh.vertices[ids[0]]);
    const Vec3d b = widen(mesh.vertices[ids[1]]);
    const Vec3d c = widen(mesh.vertices[ids[2]]);
    const double longest = std::max({plan_distance(a, b), plan_distance(b, c), plan_distance(c, a)});
    const double thinnest = longest * seam_width_at(narrow(a)) / 2;
    if (std::abs(plan_side(a, b, c)) <= thinnest) {
      if (length(cross(b - a, c - a)) <= thinnest) continue;
      for (const std::uint32_t id : ids) on_riser[id] = true;
      continue;
    }
    if (plan_side(a, b, c) < 0) std::swap(ids[1], ids[2]);
    for (const std::uint32_t id : ids) loose.edges.push_back({id});
    loose.surface.push_back({mesh.vertices[ids[0]], mesh.vertices[ids[1]], mesh.vertices[ids[2]]});
    loose.close_polygon();
  }

  std::vector<float> max_step_m;
  for (PolygonId polygon = 0; polygon < loose.polygons.size(); ++polygon) {
    const auto touches_riser = [&](const NavEdge& edge) -> bool { return on_riser[edge.vertex]; };
    max_step_m.push_back(std::ranges::any_of(loose.edges_of(polygon), touches_riser) ? kGivenRiserM : kGivenStepM);
  }
  return stitch_polygons(std::move(loose), max_step_m);
}

}  // namespace sensebench

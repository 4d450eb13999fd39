#include "core/navmesh/anchors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory_resource>
#include <optional>
#include <utility>
#include <vector>

#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

constexpr float kKneeM = 0.5F;  // A ray this high clears steps.
constexpr float kInsetM = 0.02F;

/// On a slope of 53 degrees, the nearest point is this share of the way straight down. Counting that way so short
/// keeps feet over a ramp from sliding onto the next polygon.
constexpr float kPlumbShare = 0.6F;

Vec3 nearest_on_outline(const NavMesh& mesh, PolygonId polygon, Vec3 point) {
  const std::span<const NavEdge> edges = mesh.edges_of(polygon);
  Vec3d from = widen(mesh.vertices[edges.back().vertex]);
  Vec3d best = from;
  for (const NavEdge& edge : edges) {
    const Vec3d to = widen(mesh.vertices[edge.vertex]);
    const Vec3d nearest = nearest_in_plan(from, to, widen(point));
    if (length_squared(in_plan(nearest - widen(point))) < length_squared(in_plan(best - widen(point)))) best = nearest;
    from = to;
  }
  // Rounding can leave a point of a slanted edge just outside.
  return plan_distance(best, widen(point)) <= rounding_at(point) / 2 ? point : narrow(best);
}

constexpr Vec3 raised_by(Vec3 point, float height) { return {point.x, point.y + height, point.z}; }

struct AnchorCandidate {
  float rank = 0;
  Anchor anchor;
};

}  // namespace

AnchorFinder::AnchorFinder(const NavMesh& mesh, const RayScene& walls)
    : mesh_(&mesh), walls_(&walls), tree_(polygon_bounds(mesh)) {}

Anchor AnchorFinder::find(Vec3 feet, OpenDoors doors) const {
  if (!is_finite(feet)) return {};
  const Anchor anchor = underfoot(feet, kHoverM);
  return anchor.valid() ? anchor : nearest_in_view(feet, doors);
}

Anchor AnchorFinder::below(Vec3 point, OpenDoors doors) const {
  constexpr float kDeepM = 1e4F;
  const Vec3 start = raised_by(point, kAnkleM);
  const std::optional<RayHit> floor = walls_->first_hit({start, raised_by(start, -kDeepM)}, doors);
  const float drop_m = floor ? std::max(floor->fraction * kDeepM - kAnkleM, 0.0F) : kDeepM;
  const Anchor anchor = underfoot(point, drop_m + kHoverM);
  return anchor.valid() ? anchor : nearest_in_view(floor ? raised_by(point, -drop_m) : point, doors);
}

Anchor AnchorFinder::underfoot(Vec3 feet, float drop_m) const {
  Anchor best;
  float least = std::numeric_limits<float>::infinity();
  tree_.for_each({raised_by(feet, -drop_m), raised_by(feet, kAnkleM)}, [&](PolygonId polygon) {
    if (!covers_in_plan(*mesh_, polygon, feet)) return;
    const float height = height_at(*mesh_, polygon, feet);
    if (height < feet.y - drop_m || height > feet.y + kAnkleM) return;
    if (std::pair(std::abs(height - feet.y), polygon) >= std::pair(least, best.polygon)) return;
    least = std::abs(height - feet.y);
    best = {polygon, {feet.x, height, feet.z}};
  });
  return best;
}

Anchor AnchorFinder::nearest_in_view(Vec3 feet, OpenDoors doors) const {
  // Enough for all but freak meshes to stay off the heap.
  constexpr std::size_t kUsualCandidates = 256;
  std::array<std::byte, kUsualCandidates * sizeof(AnchorCandidate) + 64> stack;
  std::pmr::monotonic_buffer_resource arena(stack.data(), stack.size(), std::pmr::new_delete_resource());
  std::pmr::vector<AnchorCandidate> candidates(&arena);
  candidates.reserve(kUsualCandidates);
  tree_.for_each(grown({feet, feet}, kReachM, kReachM), [&](PolygonId polygon) {
    const bool plumb = covers_in_plan(*mesh_, polygon, feet);
    Vec3 point = plumb ? feet : nearest_on_outline(*mesh_, polygon, feet);
    point.y = height_at(*mesh_, polygon, point);
    const float gap = distance(feet, point);
    if (gap <= kReachM) candidates.push_back({plumb ? gap * kPlumbShare : gap, {polygon, point}});
  });
  if (candidates.empty()) return {};
  std::ranges::sort(candidates, {}, [](const AnchorCandidate& c) { return std::pair(c.rank, c.anchor.polygon); });

  // Rays start above the floor, but never above a ceiling.
  const Vec3 ankle = raised_by(feet, kAnkleM);
  const Vec3 knee = raised_by(feet, kKneeM);
  const bool has_knee_room = !walls_->blocked({ankle, knee}, doors);
  // Rays end a little inside the polygon, as a given navmesh may run right up to a wall from either side. They start
  // late only when nothing else helps: the feet are then in the very plane of a wall.
  for (const float head_start : {0.0F, narrow(seam_width_at(feet))}) {
    for (const AnchorCandidate& candidate : candidates) {
      const Vec3 inward = in_plan(centre_of(*mesh_, candidate.anchor.polygon) - candidate.anchor.point);
      const Vec3 goal = candidate.anchor.point + normalized(inward) * std::min(kInsetM, length(inward));
      const auto is_clear = [&](Vec3 from, float height) {
        return !walls_->blocked({from + normalized(in_plan(goal - feet)) * head_start, raised_by(goal, height)}, doors);
      };
      if (is_clear(has_knee_room ? knee : ankle, kKneeM) || is_clear(ankle, kAnkleM)) return candidate.anchor;
    }
  }
  return {};
}

}  // namespace sensebench

#include "bench/frames/floor_heights.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/backdrops.hpp"
#include "bench/scenario/play_spec.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

/// A navmesh is within this of the surface that it was made for, and two floors are further apart.
constexpr float kSameFloorM = 0.5F;

class FloorFinder {
 public:
  FloorFinder(const World& world, const BakeSettings& bake)
      : mesh_(world.navmesh()),
        walls_(world.walker_rays()),
        all_open_(world.level().doors.size(), 1),
        margin_m_(bake.agent_radius_m + 3 * bake.cell_m),
        tree_(polygon_bounds(mesh_)),
        islands_(find_islands(mesh_)),
        backdrops_(mesh_.polygons.empty() ? std::vector<bool>{}
                                          : find_backdrops(world.level(), mesh_, walls_, islands_)) {}

  /// Rising.
  std::vector<float> heights_at(float x, float z) const {
    const Vec3 point{x, 0, z};
    std::vector<float> heights;
    tree_.for_each(grown({point, point}, margin_m_, Box3::kFar), [&](PolygonId polygon) {
      if (backdrops_[islands_.of_polygon[polygon]]) return;
      const std::optional<float> height_m =
          covers_in_plan(mesh_, polygon, point) ? height_on(polygon, point) : height_beside(polygon, point);
      if (height_m) heights.push_back(*height_m);
    });
    std::ranges::sort(heights);
    const auto repeats = std::ranges::unique(heights, [](float a, float b) { return std::abs(a - b) < kSameFloorM; });
    heights.erase(repeats.begin(), repeats.end());
    return heights;
  }

 private:
  /// Of the level itself, to a tenth of a millimetre, so that a floor at a round height gives just that.
  std::optional<float> surface_near(Vec3 point) const {
    const Segment down{point + Vec3{0, kSameFloorM, 0}, point - Vec3{0, kSameFloorM, 0}};
    const std::optional<RayHit> hit = walls_.first_hit(down, all_open_);
    if (!hit) return std::nullopt;
    const double height_m = lerp(widen(down.from), widen(down.to), widen(hit->fraction)).y;
    return narrow(std::round(height_m * 1e4) / 1e4 + 0.0);
  }

  float height_on(PolygonId polygon, Vec3 point) const {
    point.y = height_at(mesh_, polygon, point);
    return surface_near(point).value_or(point.y);
  }

  /// In the margin that a navmesh leaves along walls and drops.
  std::optional<float> height_beside(PolygonId polygon, Vec3 point) const {
    const std::span<const NavEdge> edges = mesh_.edges_of(polygon);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (edges[i].neighbour != kNoPolygon) continue;
      Vec3 rim = narrow(nearest_in_plan(widen(mesh_.vertices[edges[i].vertex]),
                                        widen(mesh_.vertices[edges[(i + 1) % edges.size()].vertex]), widen(point)));
      if (plan_distance(rim, point) > margin_m_) continue;
      point.y = rim.y = height_at(mesh_, polygon, rim);
      const Vec3 lift{0, kSameFloorM, 0};
      if (!walls_.blocked({rim + lift, point + lift}, all_open_)) return surface_near(point);
    }
    return std::nullopt;
  }

  const NavMesh& mesh_;
  const RayScene& walls_;
  std::vector<std::uint8_t> all_open_;
  float margin_m_;
  BoxTree tree_;
  Islands islands_;
  std::vector<bool> backdrops_;
};

std::string no_single_floor(const std::string& owner, Vec3 point, std::vector<float> heights) {
  const std::string start = fmt::format("{} has the point [{}, {}], where", owner, point.x, point.z);
  if (heights.empty()) {
    return fmt::format(
        "{} there is no floor to stand on; move it onto the ground that `inspect` draws, or give it a height, as "
        "[{}, Y, {}]",
        start, point.x, point.z);
  }
  for (float& height_m : heights) height_m = std::round(height_m * 100) / 100 + 0.0F;
  return fmt::format("{} there are floors at y = {} and {}; say which, as in [{}, {}, {}]", start,
                     fmt::join(heights.begin(), heights.end() - 1, ", "), heights.back(), point.x, heights.front(),
                     point.z);
}

}  // namespace

bool leaves_out_heights(const Placement& place) {
  return std::ranges::any_of(place.route, lacks_height) ||
         std::ranges::any_of(place.jumps, lacks_height, &Placement::Jump::to);
}

bool leaves_out_heights(const Scenario& scenario) {
  return std::ranges::any_of(scenario.placements, [](const Placement& place) { return leaves_out_heights(place); }) ||
         (scenario.crowd.near && lacks_height(*scenario.crowd.near)) ||
         (scenario.play && std::ranges::any_of(scenario.play->stealth.goals, lacks_height));
}

std::vector<std::string> fill_in_heights(Scenario& scenario, const World& world) {
  std::vector<std::string> messages;
  if (!leaves_out_heights(scenario)) return messages;
  const FloorFinder floors(world, scenario.level.bake);
  const auto fill_in = [&](Vec3& point, const std::string& owner) {
    if (!lacks_height(point)) return;
    const std::vector<float> heights = floors.heights_at(point.x, point.z);
    if (heights.size() == 1) {
      point.y = heights.front();
    } else {
      messages.push_back(no_single_floor(owner, point, heights));
    }
  };

  if (scenario.crowd.near) fill_in(*scenario.crowd.near, "crowd.near");
  for (Placement& place : scenario.placements) {
    for (Vec3& point : place.route) fill_in(point, place.origin);
    for (Placement::Jump& jump : place.jumps) fill_in(jump.to, place.origin);
  }
  if (scenario.play) {
    auto play = std::make_shared<PlaySpec>(*scenario.play);
    for (Vec3& goal : play->stealth.goals) fill_in(goal, "play.goals");
    scenario.play = std::move(play);
  }
  return messages;
}

}  // namespace sensebench

#include "bench/frames/floor_heights.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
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

struct Floor {
  float height_m = 0;
  std::uint32_t island = 0;
};
using Floors = std::vector<Floor>;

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

  /// Rising, and once for each polygon.
  Floors floors_at(float x, float z) const {
    const Vec3 point{x, 0, z};
    Floors floors;
    tree_.for_each(grown({point, point}, margin_m_, Box3::kFar), [&](PolygonId polygon) {
      const std::uint32_t island = islands_.of_polygon[polygon];
      if (backdrops_[island]) return;
      const std::optional<float> height_m =
          covers_in_plan(mesh_, polygon, point) ? height_on(polygon, point) : height_beside(polygon, point);
      if (height_m) floors.push_back({*height_m, island});
    });
    std::ranges::stable_sort(floors, {}, &Floor::height_m);
    return floors;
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

/// A route is walked, so where some islands have a floor at all of its points, the other floors are not meant.
void keep_shared_islands(std::vector<Floors>& of_points) {
  std::set<std::uint32_t> shared;
  for (const Floor& floor : of_points.front()) shared.insert(floor.island);
  for (const Floors& floors : of_points)
    std::erase_if(shared,
                  [&](std::uint32_t island) { return std::ranges::count(floors, island, &Floor::island) == 0; });
  if (shared.empty()) return;
  for (Floors& floors : of_points) std::erase_if(floors, [&](Floor floor) { return !shared.contains(floor.island); });
}

std::vector<float> distinct_heights(const Floors& floors) {
  std::vector<float> heights;
  for (const Floor& floor : floors) {
    if (heights.empty() || floor.height_m - heights.back() >= kSameFloorM) heights.push_back(floor.height_m);
  }
  return heights;
}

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
  const FloorFinder finder(world, scenario.level.bake);
  const auto fill_in_route = [&](std::span<Vec3> route, const std::string& owner) {
    if (std::ranges::none_of(route, lacks_height)) return;
    std::vector<Floors> of_points;
    for (const Vec3 point : route) {
      Floors& floors = of_points.emplace_back(finder.floors_at(point.x, point.z));
      if (!lacks_height(point))
        std::erase_if(floors, [&](Floor floor) { return std::abs(floor.height_m - point.y) > kSameFloorM; });
    }
    keep_shared_islands(of_points);
    for (std::size_t i = 0; i < route.size(); ++i) {
      if (!lacks_height(route[i])) continue;
      const std::vector<float> heights = distinct_heights(of_points[i]);
      if (heights.size() == 1) {
        route[i].y = heights.front();
      } else {
        messages.push_back(no_single_floor(owner, route[i], heights));
      }
    }
  };
  const auto fill_in = [&](Vec3& point, const std::string& owner) { fill_in_route({&point, 1}, owner); };

  if (scenario.crowd.near) fill_in(*scenario.crowd.near, "crowd.near");
  for (Placement& place : scenario.placements) {
    fill_in_route(place.route, place.origin);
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

#include "bench/jobs/inspection.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/frames/floor_heights.hpp"
#include "bench/frames/placing.hpp"
#include "bench/games/lamps.hpp"
#include "bench/level/check/navmesh_fit.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/level/surfaces.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

/// Passes everything on, and keeps each warning once.
class WarningKeeper final : public Monitor {
 public:
  WarningKeeper(Monitor& next, std::vector<std::string>& kept) : next_(next), kept_(kept) {}

  void progress(std::string_view step, double share_done) override { next_.progress(step, share_done); }
  void inform(std::string_view message) override { next_.inform(message); }
  void warn(std::string_view message) override {
    if (std::ranges::count(kept_, message) == 0) kept_.emplace_back(message);
    next_.warn(message);
  }

 private:
  Monitor& next_;
  std::vector<std::string>& kept_;
};

std::vector<GroupSummary> summarise_groups(const Level& level, std::span<const Material> materials) {
  std::vector<GroupSummary> groups;
  groups.reserve(level.groups.size());
  for (const Group& group : level.groups) {
    const auto is_its = [&](const Material& material) { return fits(group, material.groups); };
    groups.push_back({.group = group, .has_material = std::ranges::any_of(materials, is_its)});
  }
  for (const Triangle& triangle : level.triangles) {
    ++groups[triangle.group].triangles;
    for (const Vec3 corner : level.corners(triangle)) groups[triangle.group].bounds.add(corner);
  }
  std::ranges::stable_sort(groups, std::greater{}, &GroupSummary::triangles);
  return groups;
}

NavMeshSummary summarise_navmesh(const World& world, const CrowdSpec& crowd) {
  const NavMesh& mesh = world.navmesh();
  if (mesh.polygons.empty()) return {};
  NavMeshSummary summary{.islands_m2 = find_islands(mesh).area_m2, .crowd_ground = crowd_ground(world, crowd)};
  std::ranges::sort(summary.islands_m2, std::greater{});
  summary.area_m2 = std::accumulate(summary.islands_m2.begin(), summary.islands_m2.end(), 0.0);
  for (const PolygonId polygon : summary.crowd_ground) {
    summary.crowd_area_m2 += plan_area(mesh, polygon);
    for (const NavEdge& edge : mesh.edges_of(polygon)) summary.crowd_bounds.add(mesh.vertices[edge.vertex]);
  }
  return summary;
}

/// What cannot be placed is left out, as the plan is what the user needs in order to mend it.
void place_scenario(Inspection& found, bool has_navmesh, Monitor& monitor) {
  Scenario& scenario = found.scenario;
  if (has_navmesh) {
    found.height_refusal = lines_of_missing_heights(fill_in_heights(scenario, *found.world));
  } else if (leaves_out_heights(scenario)) {
    monitor.warn("with no navmesh, points given as [x, z] have no height, so their agents are not drawn or checked");
  }
  std::erase_if(scenario.placements, [](const Placement& place) { return leaves_out_heights(place); });
  if (scenario.crowd.near && lacks_height(*scenario.crowd.near)) scenario.crowd.near.reset();
  if (!found.world->navmesh().polygons.empty())
    std::ranges::copy(play::scattered_lamps(*found.world, scenario), std::back_inserter(scenario.lighting.points));
  if (!found.level_check.refusal) found.route_faults = check_routes(scenario, *found.world);
  warn_of(found.route_faults, monitor);
}

}  // namespace

Inspection inspect_level(const Scenario& scenario, bool with_navmesh, Monitor& monitor) {
  const LevelSpec& spec = scenario.level;
  Inspection found{.name = level_name(spec), .scenario = scenario};
  WarningKeeper keeper(monitor, found.warnings);
  found.left_out = load_level(spec, scenario.agents.front(), keeper);
  Level level = std::exchange(found.left_out.level, {});
  found.groups = summarise_groups(level, spec.materials);
  found.level_check = check_level_shape(level, spec);
  for (const std::string& warning : found.level_check.warnings) keeper.warn(warning);

  const bool given = spec.navmesh_given();
  std::optional<LoadedNavMesh> navmesh;
  try {
    if (with_navmesh && (given || !found.level_check.too_large_to_bake)) navmesh = load_navmesh(spec, level, keeper);
  } catch (const Error& error) {
    if (given) throw;
    found.bake_refusal = error.what();
  }
  const bool made = navmesh.has_value();
  if (made && !given && navmesh->mesh.polygons.empty()) keeper.warn(no_floor_message(spec, level));

  Rule rule = rule_for(level, scenario, keeper);
  found.world = std::make_unique<World>(std::move(level), std::move(rule), made ? std::move(navmesh->mesh) : NavMesh{});
  if (const auto warning = bake_coverage_warning(*found.world, spec)) keeper.warn(*warning);
  // Heights are in metres, so a navmesh cannot be tried on a level that may not be.
  if (made && !found.level_check.refusal) {
    if (const std::optional<NavMeshMisfit> misfit = check_navmesh_fits(*found.world, spec, navmesh->z_up)) {
      keeper.warn(misfit->message);
      found.navmesh_fit = misfit->fit;
    }
  }
  place_scenario(found, made, keeper);
  if (made) found.navmesh = summarise_navmesh(*found.world, found.scenario.crowd);
  return found;
}

}  // namespace sensebench

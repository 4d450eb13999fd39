#include "bench/world/level_doubts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "bench/input/level_source.hpp"
#include "core/space/box_tree.hpp"
#include "core/space/navmesh_query.hpp"
#include "core/space/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr double kFlatCosine = 0.9;  // Within 26 degrees of an axis.

struct Facet {
  Vec3d normal;
  double area_m2 = 0;
  Box3 box;

  Facet(const Level& level, const Triangle& triangle) : box(bounds_of(level.corners(triangle))) {
    const auto [a, b, c] = level.corners(triangle);
    const Vec3d twice = cross(widen(b) - widen(a), widen(c) - widen(a));
    normal = normalized(twice);
    area_m2 = length(twice) / 2;
  }
  bool is_upright() const { return std::abs(normal.y) < 0.3; }
};

double across_m(const Box3& box) { return widen(std::max(box.size().x, box.size().z)); }

/// Values with their weights.
using WeightedValues = std::vector<std::pair<float, double>>;

float weighted_quantile(WeightedValues values, double share) {
  std::ranges::sort(values);
  double left = 0;
  for (const auto& [value, weight] : values) left += weight * share;
  return std::ranges::find_if(values.begin(), values.end() - 1,
                              [&](const auto& each) { return (left -= each.second) <= 0; })
      ->first;
}

/// Walls are built to the measure of people. They are counted, not weighed, so that a sky box has no say.
std::optional<double> likelier_unit(const Level& level, const Box3& bounds) {
  if (across_m(bounds) < 4) return std::pow(10, std::ceil(std::log10(10 / std::max(across_m(bounds), 1e-6))));
  WeightedValues heights;
  WeightedValues tops;
  for (const Triangle& triangle : level.triangles) {
    const Facet facet(level, triangle);
    if (!facet.is_upright()) continue;
    heights.emplace_back(facet.box.size().y, 1);
    tops.emplace_back(facet.box.max.y, 1);
  }
  if (heights.size() < level.triangles.size() / 10 + 1 || across_m(bounds) < 150) return std::nullopt;
  const float spread_m = weighted_quantile(tops, 0.95) - weighted_quantile(tops, 0.05);
  const float oversize = std::max(weighted_quantile(heights, 0.75) / 20, spread_m / 150);
  if (oversize <= 1) return std::nullopt;
  // In centimetres it would be one room.
  if (across_m(bounds) < 1000) return 0.1;
  return oversize > 80 ? 0.001 : 0.01;
}

/// A level is thinnest from top to bottom, and much of it faces that way. With no underside it also faces that way on
/// balance.
bool lies_on_its_side(const Level& level, const Box3& bounds) {
  double along_y = 0;
  double along_z = 0;
  Vec3d balance;
  for (const Triangle& triangle : level.triangles) {
    const Facet facet(level, triangle);
    if (std::abs(facet.normal.y) > kFlatCosine) along_y += facet.area_m2;
    if (std::abs(facet.normal.z) > kFlatCosine) along_z += facet.area_m2;
    balance = balance + facet.normal * facet.area_m2;
  }
  const Vec3 size = bounds.size();
  const bool thin = size.z < 0.7F * std::min(size.x, size.y) && along_z > 0.8 * along_y;
  return thin || (size.z < size.y && std::abs(balance.z) > std::max(along_y, along_z / 2));
}

bool covers_point(const std::array<Vec3, 3>& floor, Vec3d point) {
  const Vec3d a = widen(floor[0]);
  const Vec3d b = widen(floor[1]);
  const Vec3d c = widen(floor[2]);
  return std::min({plan_side(a, b, point), plan_side(b, c, point), plan_side(c, a, point)}) >= -1e-9;
}

double flat_area_m2(const Level& level, double up) {
  double area_m2 = 0;
  for (const Triangle& triangle : level.triangles) {
    if (const Facet facet(level, triangle); facet.normal.y * up > kFlatCosine) area_m2 += facet.area_m2;
  }
  return area_m2;
}

/// For each group, the area that faces down with no floor above or below it, so that it is no ceiling and no underside.
std::vector<double> overturned_areas_m2(const Level& level) {
  std::vector<std::array<Vec3, 3>> floors;
  std::vector<Box3> boxes;
  for (const Triangle& triangle : level.triangles) {
    if (const Facet facet(level, triangle); facet.normal.y > 0.1) {
      floors.push_back(level.corners(triangle));
      boxes.push_back(facet.box);
    }
  }
  const BoxTree tree(boxes);
  constexpr std::size_t kMostSamples = 20'000;
  const std::size_t stride = (level.triangles.size() / kMostSamples) | 1U;
  std::vector<double> areas_m2(level.groups.size());
  for (std::size_t at = 0; at < level.triangles.size(); at += stride) {
    const Facet facet(level, level.triangles[at]);
    if (facet.normal.y > -kFlatCosine) continue;
    const auto [a, b, c] = level.corners(level.triangles[at]);
    const Vec3d middle = (widen(a) + widen(b) + widen(c)) / 3.0;
    bool paired = false;
    tree.for_each(grown({narrow(middle), narrow(middle)}, 0, Box3::kFar / 2),
                  [&](std::uint32_t floor) { paired = paired || covers_point(floors[floor], middle); });
    if (!paired) areas_m2[level.triangles[at].group] += facet.area_m2 * static_cast<double>(stride);
  }
  return areas_m2;
}

double share_of_navmesh_on_floors(const World& world) {
  constexpr Vec3 kReach{0, 1, 0};
  const NavMesh& mesh = world.navmesh();
  double all_m2 = 0;
  double on_floors_m2 = 0;
  const auto stride = static_cast<PolygonId>(mesh.polygons.size() / 1000 + 1);
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); polygon += stride) {
    const Vec3 middle = centre_of(mesh, polygon);
    all_m2 += plan_area(mesh, polygon);
    if (world.walker_rays().blocked({middle + kReach, middle - kReach})) on_floors_m2 += plan_area(mesh, polygon);
  }
  return on_floors_m2 / all_m2;
}

}  // namespace

std::optional<Box3> built_up_part(const Level& level) {
  const Box3 bounds = level.bounds();
  if (across_m(bounds) < 200) return std::nullopt;
  std::array<WeightedValues, 2> sides;  // Of the walls, in X and in Z.
  for (const Triangle& triangle : level.triangles) {
    const Facet facet(level, triangle);
    // The rim of the ground and the sides of a sky box are as long as the level.
    if (!facet.is_upright() || facet.box.size().y < 0.5F || across_m(facet.box) > across_m(bounds) / 4) continue;
    for (const Vec3 corner : {facet.box.min, facet.box.max}) {
      sides[0].emplace_back(corner.x, facet.area_m2);
      sides[1].emplace_back(corner.z, facet.area_m2);
    }
  }
  if (sides[0].empty()) return std::nullopt;

  // A lone mast far out does not count.
  const Box3 walls{{weighted_quantile(sides[0], 0.005), bounds.min.y, weighted_quantile(sides[1], 0.005)},
                   {weighted_quantile(sides[0], 0.995), bounds.max.y, weighted_quantile(sides[1], 0.995)}};
  const auto [low, high] = grown(walls, 10, 2);
  const Box3 part{{std::floor(low.x), std::floor(low.y), std::floor(low.z)},
                  {std::ceil(high.x), std::ceil(high.y), std::ceil(high.z)}};
  if (part.size().x * part.size().z > bounds.size().x * bounds.size().z / 10) return std::nullopt;
  return part;
}

LevelDoubts doubt_level(const Level& level, const LevelSpec& spec) {
  LevelDoubts doubts;
  const std::string& name = spec.source.text;
  if (is_generated_level(name)) return doubts;
  const Transform& transform = spec.options.transform;
  const Box3 bounds = level.bounds();
  if (const std::optional<double> unit = likelier_unit(level, bounds)) {
    doubts.scale = *unit * transform.scale;
    doubts.too_large_to_bake = !spec.scale_given && across_m(bounds) > 1000;
    doubts.warnings.push_back(
        fmt::format("{} is {:.{}f} m across and {:.{}f} m tall, so its unit may not be the metre; try --scale {:g}{}",
                    name, across_m(bounds), *unit > 1 ? 2 : 0, bounds.size().y, *unit > 1 ? 2 : 0, *doubts.scale,
                    doubts.scale == 0.01 ? " for centimetres, or 0.0254 for inches" : ""));
  }
  if (lies_on_its_side(level, bounds)) {
    doubts.up = transform.z_up ? 'y' : 'z';
    doubts.warnings.push_back(fmt::format("{} seems to lie on its side; try --up {}", name, *doubts.up));
  }
  if (!doubts.scale && !doubts.up) doubts.clip = built_up_part(level);
  if (const std::optional<Box3> clip = doubts.clip) {
    doubts.warnings.push_back(
        fmt::format("{} is mostly bare ground, so a crowd keeps to its built-up part; to bake that alone, add "
                    "--clip={},{},{},{},{},{}",
                    name, clip->min.x, clip->min.y, clip->min.z, clip->max.x, clip->max.y, clip->max.z));
  }
  return doubts;
}

std::optional<std::string> doubt_facing(const Level& level) {
  const double up_m2 = flat_area_m2(level, 1);
  if (flat_area_m2(level, -1) > 4 * up_m2) {
    return "nearly all flat faces face down, so those are taken for the floors; if the level is upside down, flip its "
           "up axis with --flip";
  }
  const std::vector<double> areas_m2 = overturned_areas_m2(level);
  const double overturned_m2 = std::accumulate(areas_m2.begin(), areas_m2.end(), 0.0);
  if (overturned_m2 <= up_m2 / 5) return std::nullopt;
  const auto worst = static_cast<std::size_t>(std::ranges::max_element(areas_m2) - areas_m2.begin());
  return fmt::format(
      "{:.0f} m² that look like floor face down, most of all in '{}', and nobody can stand there; reverse those faces "
      "and export again",
      overturned_m2, level.groups[worst].name);
}

std::optional<std::string> doubt_navmesh(const World& world, const LevelSpec& spec) {
  if (world.navmesh().polygons.empty() || is_generated_level(spec.source.text)) return std::nullopt;
  if (spec.navmesh) {
    const double share = share_of_navmesh_on_floors(world);
    if (share >= 0.5) return std::nullopt;
    return fmt::format(
        "{:.0f}% of {} is over 1 m from any floor of {}; export the two with the same unit, axes and origin",
        100 * (1 - share), spec.navmesh->text, spec.source.text);
  }
  const std::vector<double> islands_m2 = find_islands(world.navmesh()).area_m2;
  const double share = std::accumulate(islands_m2.begin(), islands_m2.end(), 0.0) / flat_area_m2(world.level(), 1);
  if (share >= 0.2 || !spec.navmesh_polygons.empty()) return std::nullopt;
  return fmt::format("an agent {} m tall fits on only {:.0f}% of the floors of {}; if it is too small, raise --scale",
                     spec.bake.agent_height_m, 100 * share, spec.source.text);
}

std::string no_floor_message(const LevelSpec& spec, const Level& level) {
  if (is_no_level(spec.source.text)) {
    return fmt::format(
        "{}: a crowd and hearing need a floor, and the level is none; add one to [[solids]], or give a navmesh",
        spec.source.origin);
  }
  const std::string start =
      fmt::format("{} has no floor that an agent {} m tall can stand on", spec.source.text, spec.bake.agent_height_m);
  if (const std::optional<double> scale = doubt_level(level, spec).scale; scale > spec.options.transform.scale)
    return fmt::format("{}; it is {:.2g} m across, so try --scale {:g}", start, across_m(level.bounds()), *scale);
  return fmt::format("{}; if {} is up in the file, try --up {}, and otherwise add a floor or give a --navmesh", start,
                     spec.options.transform.z_up ? "Y" : "Z", spec.options.transform.z_up ? "y" : "z");
}

}  // namespace sensebench

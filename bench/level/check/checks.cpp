#include "bench/level/check/checks.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/check/facet.hpp"
#include "bench/level/check/guess.hpp"
#include "bench/scenario/scenario.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

std::string scale_remark(double scale) {
  if (scale >= 1) return "that scale is a guess from those sizes";
  return fmt::format(
      "{:.4g} units a metre is a guess from those sizes; centimetres take 0.01, inches 0.0254, Quake-style editors "
      "0.03125 and Cube 0.125",
      1 / scale);
}

/// Fills in the scale and the up axis, with their warning and their error.
void check_scale_and_up(const Level& level, const LevelSpec& spec, LevelCheck& check) {
  const Transform& transform = spec.options.transform;
  const LevelGuess guess = guess_level(level);
  std::vector<std::string> evidence;
  std::vector<std::string> flags_to_fit;
  std::vector<std::string> flags_to_settle;
  if (guess.on_its_side) {
    check.up = transform.z_up ? 'y' : 'z';
    evidence.emplace_back("seems to lie on its side, as what look like its floors face along Z");
    flags_to_fit.push_back(fmt::format("--up {}", *check.up));
    if (!spec.up_given) flags_to_settle.emplace_back("--up y");
  }
  if (guess.units_per_metre) {
    check.scale = std::round(1e6 * transform.scale / *guess.units_per_metre) / 1e6;
    evidence.push_back("seems not to be in metres, as it " + guess.size_evidence);
    flags_to_fit.push_back(fmt::format("--scale {:g}", *check.scale));
    if (!spec.scale_given) flags_to_settle.emplace_back("--scale 1");
    check.too_large_to_bake = !spec.scale_given && *guess.units_per_metre > 1;
  }
  if (evidence.empty()) return;
  const std::string& warning = check.warnings.emplace_back(
      fmt::format("{} {}; try {}{}", spec.source.text, fmt::join(evidence, ". Upright, it "),
                  fmt::join(flags_to_fit, " "), check.scale ? fmt::format(" ({})", scale_remark(*check.scale)) : ""));
  if (!flags_to_settle.empty())
    check.refusal = fmt::format("{}. If it is right as it is, add {}", warning, fmt::join(flags_to_settle, " "));
}

}  // namespace

std::optional<Box3> built_up_part(const Level& level) {
  const Box3 bounds = level.bounds();
  if (across_m(bounds) < 200) return std::nullopt;
  std::array<WeightedValues, 2> sides;  // Of the walls, in X and in Z.
  for (const Triangle& triangle : level.triangles) {
    const Facet facet(level, triangle);
    // The rim of the ground and the sides of a sky box are as long as the level.
    if (std::abs(facet.normal.y) >= 0.3 || facet.box.size().y < 0.5F || across_m(facet.box) > across_m(bounds) / 4)
      continue;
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

LevelCheck check_level_shape(const Level& level, const LevelSpec& spec) {
  LevelCheck check;
  const std::string& name = spec.source.text;
  if (is_generated_level(name)) return check;
  check_scale_and_up(level, spec, check);
  if (!check.refusal) check.clip = built_up_part(level);
  if (const std::optional<Box3> clip = check.clip) {
    check.warnings.push_back(
        fmt::format("{} is mostly bare ground, so a crowd keeps to its built-up part; to bake that alone, add "
                    "--clip={},{},{},{},{},{}",
                    name, clip->min.x, clip->min.y, clip->min.z, clip->max.x, clip->max.y, clip->max.z));
  }
  return check;
}

std::optional<std::string> bake_coverage_warning(const World& world, const LevelSpec& spec) {
  if (world.navmesh().polygons.empty() || spec.navmesh_given() || is_generated_level(spec.source.text))
    return std::nullopt;
  const std::vector<double> islands_m2 = find_islands(world.navmesh()).area_m2;
  // As many flat faces may be ceilings and undersides as are floors.
  const double floors_m2 = area_facing_m2(world.level(), 1) / 2;
  const double share = std::accumulate(islands_m2.begin(), islands_m2.end(), 0.0) / floors_m2;
  if (share >= 0.2) return std::nullopt;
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
  if (const std::optional<double> scale = check_level_shape(level, spec).scale; scale > spec.options.transform.scale)
    return fmt::format("{}; it is {:.2g} m across, so try --scale {:g}", start, across_m(level.bounds()), *scale);
  return fmt::format("{}; if {} is up in the file, try --up {}, and otherwise add a floor or give a --navmesh", start,
                     spec.options.transform.z_up ? "Y" : "Z", spec.options.transform.z_up ? "y" : "z");
}

}  // namespace sensebench

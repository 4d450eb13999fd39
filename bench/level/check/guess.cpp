#include "bench/level/check/guess.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "bench/level/check/facet.hpp"
#include "bench/level/check/measures.hpp"
#include "bench/scenario/transform.hpp"

namespace sensebench {
namespace {

/// 2.5 m, at 8 units a metre.
constexpr double kLowestLargeStorey = 20;

std::string rough_metres(double length_m) {
  return length_m < 10 ? fmt::format("{:.2g} m", length_m) : fmt::format("{:.0f} m", length_m);
}

std::string measures_in_words(const LevelMeasures& measures) {
  std::string words = fmt::format("its low steps and ledges are {} high", rough_metres(measures.step));
  if (measures.wall) words += fmt::format(", its walls {}", rough_metres(*measures.wall));
  if (measures.headroom) words += fmt::format(", its ceilings {}", rough_metres(*measures.headroom));
  if (measures.passage) words += fmt::format(", and its passages are {} wide", rough_metres(*measures.passage));
  return words;
}

struct UsualUnit {
  double per_metre = 1;
  double rarity = 0;  ///< A penalty that likeliest_unit() adds to the unit's misfit.
};

/// Cube's and Quake's editors, inches, centimetres and millimetres, and a conversion that was applied twice.
constexpr std::array<UsualUnit, 10> kUsualUnits{{{8, -0.4},
                                                 {16, 0.3},
                                                 {32, 0},
                                                 {1 / 0.0254, 0.1},
                                                 {100, -0.3},
                                                 {1000, 0.3},
                                                 {0.1, 0.3},
                                                 {0.0254, 0.3},
                                                 {0.01, -0.3},
                                                 {0.001, 0.3}}};

/// Sizes alone are good to a factor of two or three. Builders also snap to a grid, so the right unit tends to make
/// round heights.
double likeliest_unit(double oversize, const std::vector<float>& heights) {
  const auto misfit = [&](const UsualUnit& unit) {
    const auto round_heights = std::ranges::count_if(heights, [&](float height) {
      const double height_m = widen(height) / unit.per_metre;
      const auto is_multiple = [&](double grid_m) { return std::abs(std::remainder(height_m, grid_m)) < 0.0005; };
      return height_m > 3 ? is_multiple(0.5) : height_m > 0.05 && (is_multiple(0.1) || is_multiple(0.125));
    });
    const double round_share = static_cast<double>(round_heights) / static_cast<double>(heights.size() + 1);
    return std::abs(std::log(oversize / unit.per_metre)) + unit.rarity - 1.5 * round_share;
  };
  return std::ranges::min(kUsualUnits, {}, misfit).per_metre;
}

/// A blockout has few small faces, so it measures large. In metres, it has things of a person's size, or else only
/// plain blocks, most of which would be lower than a storey in any other unit.
bool is_blockout_in_metres(const Level& centre, const LevelMeasures& measures) {
  if (measures.oversize() > 16) return false;
  const ObjectShares shares = object_shares(centre);
  const bool low = std::max(measures.step, measures.wall.value_or(0)) < kLowestLargeStorey;
  return shares.props > 0.15 || (low && shares.props + shares.blocks > 0.85);
}

/// The tests that cast no rays come first, and pass nearly every level that is in metres.
LevelGuess guess_size(const Level& centre, const Box3& bounds) {
  const double across = across_m(bounds);
  const double tall = widen(bounds.size().y);
  const bool detailed = centre.triangles.size() > kFewTriangles;
  const bool cramped = detailed ? across < 4 && tall < 1.5 : across < 2 && tall < 0.5;
  const bool may_be_small = cramped || (detailed && tall < 1.5);
  const std::vector<float> heights = face_heights(centre);
  // One hall may be that high, but not one on top of another.
  const bool vast = across > 150 || (tall > 2 * kLowestLargeStorey && storey_height(centre, 1) > kLowestLargeStorey);
  const bool may_be_large = vast && !heights.empty() && heights[heights.size() / 4] > 0.5F;
  if (!may_be_small && !may_be_large) return {};

  const std::string extent = fmt::format("is {} across and {} tall", rough_metres(across), rough_metres(tall));
  const std::optional<LevelMeasures> measures = measure_level(centre);
  if (!measures) return cramped ? LevelGuess{likeliest_unit(across / 40, {}), extent} : LevelGuess{};
  const double oversize = measures->oversize();
  const bool small = cramped || (may_be_small && oversize < 0.05);
  // The threshold lies between 1 and 8 units a metre, the smallest other unit in use (Cube's). A level that would
  // shrink to no floor at all is a backdrop, and no building.
  const bool large = may_be_large && oversize > 3.5 && area_facing_m2(centre, 1) > 4 * oversize * oversize &&
                     measures->headroom.value_or(tall) > 4 && !is_blockout_in_metres(centre, *measures);
  if (!small && !large) return {};
  return {likeliest_unit(small ? std::min(oversize, across / 10) : oversize, heights),
          fmt::format("{}: {}", extent, measures_in_words(*measures))};
}

/// A street between tall houses is thin too, but it has ground under it and open sky above.
bool stands_on_ground(const Level& level, const Box3& bounds) {
  const Vec3 size = bounds.size();
  double bottom_m2 = 0;
  double top_m2 = 0;
  for (const Triangle& triangle : level.triangles) {
    const Facet facet(level, triangle);
    if (!facet.is_flat()) continue;
    if (facet.box.max.y < bounds.min.y + size.y / 20) bottom_m2 += facet.area_m2;
    if (facet.box.min.y > bounds.max.y - size.y / 20) top_m2 += facet.area_m2;
  }
  return size.z > 0.15F * size.y && bottom_m2 > std::max(0.9 * widen(size.x) * widen(size.z), 1.2 * top_m2);
}

/// A level is thinnest from top to bottom, and much of it faces that way. A tall building is recognised by its storeys.
bool has_floors_facing_z(const Level& level) {
  const Box3 bounds = level.bounds();
  const Vec3 size = bounds.size();
  const double along_y = area_facing_m2(level, 1);
  const double along_z = area_facing_m2(level, 2);
  const bool thin = size.z < 0.7F * std::min(size.x, size.y) && along_z > 0.8 * along_y;
  const double along_others = std::max(along_y, area_facing_m2(level, 0));
  const bool layered = size.z < size.y && along_z > 3 * along_others;
  const double storey_m = along_z > 1.5 * along_others ? storey_height(level, 2).value_or(0) : 0;
  return (thin || layered || (storey_m > 2.2 && storey_m < 5)) && !stands_on_ground(level, bounds);
}

}  // namespace

LevelGuess guess_level(const Level& level) {
  const Level centre = central_part(level);
  if (centre.triangles.empty()) return {};
  const Box3 bounds = level.bounds();
  if (has_floors_facing_z(centre)) {
    constexpr Transform kTurn{.z_up = true};
    Level upright = centre;
    for (Vec3& vertex : upright.vertices) vertex = kTurn.point(widen(vertex));
    Box3 upright_bounds;
    for (const Vec3 corner : {bounds.min, bounds.max}) upright_bounds.add(kTurn.point(widen(corner)));
    LevelGuess guess = guess_size(upright, upright_bounds);
    // A corridor and a lone wall are thin as well. Turned, the one is a strip, and the other has nothing on it.
    const Vec3d size = widen(upright.bounds().size()) / guess.units_per_metre.value_or(1);
    const bool bare = size.y < 1.05 && centre.triangles.size() <= kFewTriangles;
    guess.on_its_side = size.z > 8 && !bare;
    if (guess.on_its_side) return guess;
  }
  return guess_size(centre, bounds);
}

}  // namespace sensebench

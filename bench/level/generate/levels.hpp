#pragma once

#include <cstdint>
#include <string_view>

#include "bench/settings/setting.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

// The generated levels. Each is a square with sides of `size_m` whose middle is the origin, and the same arguments give
// the same bits on every platform. An argument out of range is an Error.

inline constexpr float kMinLevelSizeM = 20;
inline constexpr float kMaxLevelSizeM = 2000;
inline constexpr int kMaxStoreys = 20;
inline constexpr double kAreaPerObserverM2 = 16;

/// The level that `source` spells, which has one of generator_names(). Unless its size is given, it fits the crowd.
Level generate_level(const Setting& source, std::uint32_t observers);

/// Roofed buildings with doorways, windows and inner walls, one to 400 m², and low cover in the streets between them.
/// Groups: Ground, Wall, InnerWall, Roof, Crate, LowWall.
Level make_town(float size_m, std::uint64_t seed);

/// One building of rooms and corridors, with stairs between all its storeys.
/// Groups: Ground, Floor, Wall, InnerWall, Stairs, Roof.
Level make_rooms(float size_m, int storeys, std::uint64_t seed);

/// Open, rolling ground with scattered cover. Groups: Ground, Rock, TreeTrunk, TreeCrown, LowWall.
Level make_field(float size_m, std::uint64_t seed);

/// Throws an Error unless the level `name` can have this size.
void require_level_size(std::string_view name, float size_m);

/// The coordinate of line `index`, from 0 to `parts`, of those that cut a level's side into equal parts.
inline float grid_line_m(float size_m, int index, int parts) {
  return size_m * (static_cast<float>(index) / static_cast<float>(parts) - 0.5F);
}

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/geometry/level.hpp"

// What a level shows of the size of the people that it was built for.

namespace sensebench {

/// With more triangles than this, a level is more than a few boxes.
inline constexpr std::size_t kFewTriangles = 100;

/// The triangles round the middle of a level's detail, 100,000 at most, in one group. A sky box, a kill plane and far
/// scenery are not among them.
Level central_part(const Level& level);

/// Typical lengths, in the level's own unit. One is missing where the level has too little of its kind.
struct LevelMeasures {
  double step = 0;                 ///< The height of its lower upright faces: steps, kerbs, sills and crates.
  std::optional<double> wall;      ///< How high its walls rise over the floor.
  std::optional<double> headroom;  ///< From a floor to the ceiling.
  std::optional<double> passage;   ///< From a wall to the one opposite.

  /// How many times larger these are than in a usual level in metres. Such levels stay under 3.
  double oversize() const;
};

/// The heights of a fair sample of the upright faces, in rising order. It casts no rays, and is empty for terrain and
/// other levels with next to no walls.
std::vector<float> face_heights(const Level& level);

/// Casts a few thousand rays. None where there are no face_heights().
std::optional<LevelMeasures> measure_level(const Level& level);

/// The shares of a level's upright triangles that are in separate objects of two kinds. A kind with under three
/// objects has none.
struct ObjectShares {
  double props = 0;   ///< 0.7 to 3 units tall, with floor all round: in metres, cars, crates and huts.
  double blocks = 0;  ///< Taller plain boxes that are no walls: the houses, pillars and trees of a blockout.
};

/// Casts a few rays for each object of a prop's size.
ObjectShares object_shares(const Level& level);

/// The usual distance between the planes that cross nearly the whole level along an axis, if there are three or more.
std::optional<double> storey_height(const Level& level, int axis);

}  // namespace sensebench

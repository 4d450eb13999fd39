#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/model/frame.hpp"

namespace sensebench {

/// How far a believed position may be from the place that it stands for.
inline constexpr float kBeliefToleranceM = 1;

/// Where a target or a sound was. Games remember the feet or the middle of a body, so it is the line between the two.
struct TargetPlace {
  Vec3 feet;
  float middle_m = 0;  ///< Above the feet.

  static TargetPlace of(const Agent& target) { return {target.feet, target.height_m / 2}; }
  float distance_to(Vec3 point) const;
};

/// The places at which each observer has sensed a target, in a spatial hash. Memory is bounded: it holds the latest
/// million places at least, of all observers together.
class SensedPlaces {
 public:
  void add(const Agent& observer, TargetPlace place);
  /// Whether one of the observer's places is within kBeliefToleranceM of the point.
  bool has_near(const Agent& observer, Vec3 point) const;

 private:
  /// It stands for all the places within a few centimetres of the first.
  struct Spot {
    TargetPlace place;
    float spread_m = 0;
  };
  using Grid = std::unordered_map<std::uint64_t, std::vector<Spot>>;

  std::array<Grid, 2> grids_;  ///< When the first is full, it takes the place of the second.
  std::size_t spots_ = 0;      ///< In the first.
};

}  // namespace sensebench

#pragma once

#include <type_traits>

#include "core/include/sensebench/senses.hpp"

namespace sensebench::library {

/// Beyond 1,000 km, a float no longer tells one side of a wall from the other.
constexpr bool is_in_the_world(Vec3 point) {
  constexpr float kFarM = 1e6F;
  return point.x >= -kFarM && point.x <= kFarM && point.y >= -kFarM && point.y <= kFarM && point.z >= -kFarM &&
         point.z <= kFarM;
}

/// False for a NaN.
template <typename T>
constexpr bool is_within(T value, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  return value >= low && value <= high;
}

constexpr Status bad_value(const char* message) { return {ErrorCode::kBadValue, message}; }

inline Status check_pose(const Pose& pose) {
  if (!is_in_the_world(pose.feet) || (pose.eye && !is_in_the_world(*pose.eye)))
    return bad_value("a position is not finite, or is more than 1,000 km out");
  if (!is_finite(pose.gaze)) return bad_value("the gaze is not finite");
  if (!is_within(pose.height_m, 1e-3F, 1e3F)) return bad_value("the height must be from 1 mm to 1 km");
  return is_within(pose.light, 0, 1) ? Status{} : bad_value("the light must be from 0 to 1");
}

Status check_blocker(const Blocker& blocker);

/// Throws an Error that names the first field that is wrong.
void check_def(const SensesDef& def);

}  // namespace sensebench::library

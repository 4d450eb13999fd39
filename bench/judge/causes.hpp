#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "bench/judge/truth.hpp"

namespace sensebench {

/// What in the geometry sets a mismatched pair apart. The harness cannot see inside a sensor, so this is the likely
/// reason and not a proven one.
enum class Cause : std::uint8_t {
  kNoSuchAgent,
  kNotSensed,
  kThroughWall,
  kOutsideZone,
  kTooDark,
  kPartlyCovered,
  kZoneEdge,
  kLowObstacle,
  kHeightDifference,
  kInPlainView,
  kNoSound,
  kOutOfRange,
  kOffNavmesh,
  kNoWayThrough,
  kLongerWayRound,
  kRoundACorner,
  kInTheOpen,
};

struct CauseText {
  std::string_view name;
  std::string_view meaning;
};

/// In the order of Cause.
std::span<const CauseText> cause_texts();
inline std::string_view name_of(Cause cause) { return cause_texts()[static_cast<std::size_t>(cause)].name; }

/// For a pair on which the sensor's `reported` grade is not the rule's `expected` one.
Cause find_cause(const Truth& truth, const reference::Pair& pair, Grade expected, Grade reported, std::size_t thread);

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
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
  kThroughBody,
  kThroughBlocker,
  kThroughSmoke,
  kThroughMaterial,
  kOutsideZone,
  kBeyondRange,
  kBeyondBearing,
  kBeyondElevation,
  kGainedInKeepZone,
  kLoseSightLate,
  kLoseSightEarly,
  kTooDark,
  kPartlyCovered,
  kZoneEdge,
  kNearSense,
  kLeaning,
  kBehindBody,
  kBehindSmoke,
  kBehindMaterial,
  kLowObstacle,
  kHeightDifference,
  kInPlainView,
  kNoSound,
  kOutOfRange,
  kListenerRange,
  kTooMuffled,
  kMuffled,
  kOffNavmesh,
  kNoWayThrough,
  kLongerWayRound,
  kRoundACorner,
  kInTheOpen,
  kTracksUnseen,
  kToldByAnother,
  kNeverSensedThere,
};

struct CauseText {
  std::string_view name;
  std::string_view meaning;
};

/// In the order of Cause.
std::span<const CauseText> cause_texts();
inline std::string_view name_of(Cause cause) { return cause_texts()[static_cast<std::size_t>(cause)].name; }

/// Whether the cause is one of the ways to be outside every zone.
constexpr bool is_outside_zone(Cause cause) { return cause >= Cause::kOutsideZone && cause <= Cause::kLoseSightLate; }

/// Whether the cause is of a believed position, and not of a percept.
constexpr bool is_about_belief(Cause cause) { return cause >= Cause::kTracksUnseen; }

struct Diagnosis {
  Cause cause = Cause::kNoSuchAgent;
  std::optional<reference::Obstacle> obstacle;  ///< What on the line the cause is about.
  std::optional<Cause> otherwise;               ///< If the cause may be a coincidence, the next one that is true.
};

/// For a pair on which the sensor's `reported` grade is not the rule's `expected` one. The cause is never
/// kLoseSightLate, which no single tick can tell: see Evidence.
Diagnosis diagnose(const Truth& truth, const reference::Pair& pair, Grade expected, Grade reported, std::size_t thread);

}  // namespace sensebench

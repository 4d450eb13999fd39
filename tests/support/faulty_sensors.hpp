#pragma once

#include <cstdint>

#include "bench/sensors/sensor_spec.hpp"

// Sensors with one planted fault each, to show that the checks can fail.

namespace sensebench::test {

enum class Fault : std::uint8_t {
  kNone,
  // Of either sense.
  kStaleCache,  ///< It keeps its answer for a pair for as long as the observer stands still.
  kDoorsStayOpen,
  kIgnoresLayers,
  kPerceivesItself,
  // Of sight.
  kRayFromTheFeet,
  kFlattenedRay,
  kRayOvershoots,
  kCulledBackFaces,
  kCloseRangeOverridesWalls,
  kHalfAngle,
  kDoubleAngle,
  kIgnoresPitch,
  kIgnoresCrouch,
  kIgnoresLight,
  kEndlessWedge,
  kHighestZoneWins,
  kAnyPointWillDo,
  kSilentOverflow,
  kKeepsRemovedTargets,
  kCoarsePositions,  ///< 11 bits of mantissa, as in a half float.
  // Of hearing.
  kPartialPathAccepted,
  kCappedBySight,
  kNeverDirect,
  kNeverRoundACorner,
  kPathCutShort,  ///< It measures only the first 64 corners of a way.
  kSnapsThroughWalls,
  kDrifts,
  kSoundsLinger,
};

/// An approximate sensor named "faulty". With no fault it is right.
SensorSpec faulty_sensor(Sense sense, Fault fault);

}  // namespace sensebench::test

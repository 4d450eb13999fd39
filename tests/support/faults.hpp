#pragma once

#include <cstdint>

#include "core/model/frame.hpp"
#include "core/model/rule.hpp"

// The faults that can be planted in a sensor. Most are a right sensor that is given a wrong rule or a wrong frame.

namespace sensebench::test {

enum class Fault : std::uint8_t {
  kNone,
  // Of either sense.
  kStaleCache,  ///< It keeps its answer for a pair for as long as the observer stands still.
  kDoorsStayOpen,
  kIgnoresLayers,
  kPerceivesItself,
  kOneRuleForWalls,  ///< Every kind has the walls of the first.
  kOnePool,          ///< Walls of different materials merge.
  kCountsGroups,
  kNeverCountsGroups,
  kOneWallAtMost,
  kPartialWallsStopAll,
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
  kNoVerticalAngle,
  kLevelVerticalAngle,  ///< A zone with a vertical angle does not pitch with the gaze.
  kNoKeepRange,
  kNoKeepAngle,
  kGainsWhereItKeeps,
  kKeepsForEver,  ///< A look that sees nothing does not end a sighting.
  kKeepsAcrossReusedIds,
  kNearSenseNeedsALine,
  kAimsAtAStandingEye,
  kSeesThroughBodies,
  kEveryBodyBlocks,
  kOwnBodyBlocks,
  kSeesThroughBlockers,
  kBlockersAreBoxes,
  kBlockersStandStill,
  kBlockersNeverTurn,
  kBlockersTurnBackward,
  kSmokeIsSolid,
  kCloudsDoNotAddUp,
  kPartialWallsAreClear,
  // Of hearing.
  kPartialPathAccepted,
  kCappedBySight,
  kNeverDirect,
  kNeverRoundACorner,
  kPathCutShort,  ///< It measures only the first 64 corners of a way.
  kSnapsThroughWalls,
  kDrifts,
  kSoundsLinger,
  kCountsEveryWall,
  kIgnoresMaterials,
  kAlwaysRoundCorners,
  kMuffledGoesStraight,  ///< It looks for no way round if any of the sound gets through.
  kIgnoresAcuity,
  kIgnoresMaxRange,
  kCapsBeforeAcuity,
  kHearsOnlyTargets,
  kEmittersMustStand,  ///< One that is out of an agent's reach of the navmesh has no anchor.
  kEmittersAtEyeHeight,
};

/// What a sensor with this fault takes the rule to be.
Rule misread(Rule rule, Fault fault);

/// The same for a frame. `first` is that of tick 0.
Frame misread(Frame frame, const Frame& first, Fault fault);

}  // namespace sensebench::test

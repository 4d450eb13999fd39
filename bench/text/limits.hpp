#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/base/vec3.hpp"

namespace sensebench {

// Bounds on input, all well above real use. Past one, a reader refuses at once rather than run out of memory or time.

inline constexpr std::size_t kMaxLevelFileBytes = 2'000'000'000;
inline constexpr std::size_t kMaxLevelTriangles = 20'000'000;  ///< Every instance counts.
inline constexpr std::size_t kMaxLevelVertices = 3 * kMaxLevelTriangles;
inline constexpr std::size_t kMaxLevelGroups = 2'000'000;
inline constexpr std::size_t kMaxGroupNameBytes = 1000;        ///< A longer name is cut.
inline constexpr std::size_t kMaxFaceCorners = 20'000;         ///< Ear clipping is quadratic in the corners.
inline constexpr double kMaxFaceWork = 1e10;                   ///< The sum of those squares.
inline constexpr int kMaxLevelNesting = 200;                   ///< Of the brackets in a glTF or FBX file.
inline constexpr std::size_t kMaxGltfValues = 10'000'000;      ///< In its JSON; a node has about 20.
inline constexpr std::size_t kMaxNavMeshPolygons = 2'000'000;  ///< Of a given navmesh. A bake has its own limits.

inline constexpr double kMaxFileCoordinate = 1e15;  ///< In the file's units, whatever they are.
inline constexpr double kMaxCoordinateM = 1e6;      ///< Out there, floats are 6 cm apart.

inline bool within_coordinate_limit(Vec3d p) {
  return is_finite(p) && std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}) <= kMaxCoordinateM;
}

inline constexpr std::size_t kMaxAgents = 1'000'000;  ///< Observers, and as many targets.
inline constexpr std::size_t kMaxTicks = 10'000'000;
inline constexpr double kMaxTimedTicks = 3e7;    ///< Over all timed passes; each one's time is kept.
inline constexpr double kMaxAgentTicks = 4e9;    ///< Agents times ticks; what each perceives is kept on disk.
inline constexpr double kMaxPairsInReach = 5e7;  ///< On one tick; each may be a percept.
inline constexpr std::size_t kMaxPlacedPoints = 10'000'000;  ///< Of all routes and jumps; every copy counts.
inline constexpr std::size_t kMaxAgentNameBytes = 200;

inline constexpr std::size_t kMaxTableKeys = 1000;  ///< Of one TOML table.
inline constexpr std::size_t kMaxCases = 5000;
inline constexpr std::size_t kMaxSuiteBytes = 50'000'000;  ///< Of its cases' settings, each written out in full.

inline constexpr std::size_t kMaxTraceAgents = 250'000;  ///< At once, with those who have just left.
inline constexpr std::size_t kMaxTraceIdBytes = 256;
inline constexpr std::size_t kMaxTraceListBytes = 100'000'000;  ///< All the lists of ids and doors in one frame.

inline constexpr std::size_t kMaxLineBytes = 4'000'000;  ///< Of a table's row, with any line breaks in its cells.
inline constexpr std::size_t kMaxTableColumns = 20'000;
inline constexpr std::size_t kMaxTitleLines = 1000;  ///< Above a table's header.

}  // namespace sensebench

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bench/level/import/level_reader.hpp"
#include "bench/level/import/raw_level.hpp"

// Only what stops a game's rays should stop ours, so a level is read as its engine would import it.

namespace sensebench {

/// Why a group is left out.
enum class Omission : std::uint8_t { kNone, kExcluded, kHidden, kLowerDetail, kHasCollider, kGodotSuffix, kToolBrush };

/// One for each group, by `exclude`, `include` and the engines' conventions. A collider takes on the names of the mesh
/// that it stands for, so that the patterns meant for that mesh reach it.
std::vector<Omission> choose_groups(RawLevel& level, const LevelOptions& options);

/// One line on what the conventions left out and how to keep it, or nothing.
std::string describe_omissions(const RawLevel& level, std::span<const Omission> omissions);

}  // namespace sensebench

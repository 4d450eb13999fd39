#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench::scan {

enum class FindingKind : std::uint8_t { kCrack, kUnwatched, kSoundGap, kSoundLeak };
inline constexpr std::array<std::string_view, 4> kFindingNames{"crack", "unwatched", "sound_gap", "sound_leak"};
constexpr std::string_view name_of(FindingKind kind) { return kFindingNames[static_cast<std::size_t>(kind)]; }

/// The feet of two agents whom `probe` shows the finding on. The observer faces the target.
struct Witness {
  Vec3 observer;
  Vec3 target;
};

/// A place where a level breaks a sense.
struct Finding {
  FindingKind kind = FindingKind::kCrack;
  Vec3 at;
  double size = 0;                       ///< A crack's width in metres, or unwatched ground's area.
  Box3 extent = {};                      ///< Of all that it stands for, such as every opening of a fence.
  std::vector<std::string> groups = {};  ///< Sorted.
  std::optional<Witness> witness = {};
  double ground_m2 = 0;  ///< The ground that it exposes or affects, by which the findings of a kind are ranked.
};

}  // namespace sensebench::scan

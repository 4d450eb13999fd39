#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "bench/timing/frame_cost.hpp"

// The search for the largest crowd that holds its budgets, apart from how a crowd is run.

namespace sensebench {

// What stopped a larger crowd, as capacity.csv names it.
inline constexpr std::string_view kLimitedByFrame = "frame_ms";
inline constexpr std::string_view kLimitedByWindow = "window";
inline constexpr std::string_view kLimitedBySize = "search_limit";
inline constexpr std::string_view kLimitedByTime = "search_time";

/// Whether the search stopped before a budget did, so that more agents may fit.
constexpr bool is_lower_bound(std::string_view limited_by) {
  return limited_by == kLimitedBySize || limited_by == kLimitedByTime;
}

enum class TrialLength : std::uint8_t { kScouting, kConfirming };
enum class WindowVerdict : std::uint8_t { kHeld, kNoEpisode, kBroken };

/// How the search runs a crowd, and tells the time.
struct CrowdTrials {
  std::function<FrameCost(std::uint32_t crowd, TrialLength length)> cost;
  std::function<WindowVerdict(std::uint32_t crowd, TrialLength length)> window;
  std::function<double()> now_s;
  double scouts_a_confirmation = 3;  ///< How many times as long it runs.
  /// Then if the window has held through a long run and never broken, a short one will do at the final crowd.
  bool window_ignores_the_crowd = false;
};

/// A crowd, and why it is no larger.
struct CrowdBound {
  std::uint32_t agents = 100'000;
  std::string_view limited_by = kLimitedBySize;
};

/// Two senses together fit no more than either does alone.
CrowdBound tighter_of(const CrowdBound& a, const CrowdBound& b);

struct LargestCrowd {
  CrowdBound bound;
  std::optional<FrameCost> cost;  ///< Of the run that confirmed it; none if no crowd fits.
  bool window_unchecked = false;  ///< The crowd fits the frame budget, and had no episode.
};

/// To about 8%, and no larger than `ceiling`. When `seconds` are nearly spent, it settles for what it can confirm.
LargestCrowd find_largest_crowd(const CrowdTrials& trials, double frame_ms, double seconds, CrowdBound ceiling = {});

}  // namespace sensebench

#include "bench/timing/capacity_search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <utility>

namespace sensebench {
namespace {

constexpr double kCloseEnough = 1.08;
constexpr double kFarthestTrend = 8;
constexpr CrowdBound kNoFailure{.agents = std::numeric_limits<std::uint32_t>::max()};

bool is_long(const FrameCost& cost) { return cost.ticks >= kTicksForAP99; }

/// Crowds have two digits: no more is known, and searches then share their levels.
std::uint32_t crowd_step(double agents) {
  std::uint32_t step = 1;
  while (agents >= 100.0 * step) step *= 10;
  return step;
}

std::uint32_t round_crowd(double agents) {
  const std::uint32_t step = crowd_step(agents);
  return static_cast<std::uint32_t>(agents / step) * step;
}

/// Keeps the answer between a crowd that fits and one that fails. Short runs close in on it; long ones then do the
/// same from where those ended, which takes one run unless the short ones misled.
class CapacitySearch {
 public:
  CapacitySearch(const CrowdTrials& trials, double frame_ms, double seconds, CrowdBound ceiling)
      : trials_(trials), frame_ms_(frame_ms), ends_s_(trials.now_s() + seconds), ceiling_(ceiling) {}

  LargestCrowd find() {
    close_in(std::min(kFirstCrowd, ceiling_.agents), TrialLength::kScouting);
    close_in(std::max(std::exchange(fits_, 0), failed_short_ ? 1U : 0U), TrialLength::kConfirming);

    const std::string_view limited_by =
        fits_ == ceiling_.agents ? ceiling_.limited_by : (is_narrow() ? fails_.limited_by : kLimitedByTime);
    if (fits_ == 0) return {.bound = {0, limited_by}};
    const bool unchecked = windows_.at(fits_) == WindowVerdict::kNoEpisode;
    // The window broke in every crowd that had an episode, and an idle crowd is no evidence against that.
    if (unchecked && limited_by == kLimitedByWindow && window_held_at_ == 0) return {.bound = {0, limited_by}};
    return {.bound = {fits_, limited_by}, .cost = costs_.at(fits_), .window_unchecked = unchecked};
  }

 private:
  bool is_narrow() const { return fails_.agents <= std::max<double>(fits_ * kCloseEnough, fits_ + crowd_step(fits_)); }

  void set_failure(CrowdBound bound, bool of_a_short_run) {
    fails_ = bound;
    failed_short_ = of_a_short_run;
  }

  void close_in(std::uint32_t crowd, TrialLength length) {
    // After a short run, a confirmation of about three times its length must fit too.
    const double runs_to_come = length == TrialLength::kScouting ? 4 : 1;
    while (crowd > 0) {
      const double began_s = trials_.now_s();
      const double scale = try_crowd(crowd, length);
      if (fits_ == ceiling_.agents || is_narrow()) return;
      const std::uint32_t next = next_crowd(crowd * scale);
      const double now_s = trials_.now_s();
      const bool hurried = now_s + runs_to_come * (now_s - began_s) * next / crowd > ends_s_;
      if (hurried && fits_ > 0) return;
      crowd = hurried ? std::min(next, round_crowd(crowd / 2.0)) : next;
    }
  }

  /// The nearest to `aim` that is strictly between the bounds.
  std::uint32_t next_crowd(double aim) const {
    if (fits_ > 0 && (aim <= fits_ || aim >= fails_.agents))
      aim = std::sqrt(static_cast<double>(fits_) * fails_.agents);
    return std::clamp(round_crowd(aim), fits_ + crowd_step(fits_), ceiling_.agents);
  }

  /// Moves one of the bounds, and returns the factor by which to scale the crowd: cost grows about in step with it.
  double try_crowd(std::uint32_t crowd, TrialLength length) {
    const bool scouting = length == TrialLength::kScouting;
    const FrameCost cost = cost_of(crowd, length);
    if (cost.p99 > frame_ms_) {
      set_failure({crowd, kLimitedByFrame}, scouting && !is_long(cost));
      return std::clamp(frame_ms_ / cost.p99, 0.1, 1 / kCloseEnough);
    }
    // The reference is slow, and most schedules hold the window at any size, so scouts ask at each fourfold step.
    const bool asks = !scouting || fails_.limited_by == kLimitedByWindow || crowd >= 4 * window_asked_at_;
    if (asks && window_of(crowd) == WindowVerdict::kBroken) {
      set_failure({crowd, kLimitedByWindow}, false);
      return 0.5;
    }
    fits_ = crowd;
    // A short run's p99 may be a cache warming up. Its failure stands only if a long run's cost points to one too.
    if (!scouting && failed_short_ && cost.p99 * fails_.agents / crowd < frame_ms_) set_failure(kNoFailure, false);
    if (const double room = room_by_trend(crowd); room <= kFarthestTrend) {
      // Long runs are dear, so none is spent on a crowd that the trend puts over the budget.
      if (room <= kCloseEnough && !is_narrow())
        set_failure({static_cast<std::uint32_t>(crowd * room), kLimitedByFrame}, false);
      return room / std::sqrt(kCloseEnough);
    }
    return 4 * cost.p99 > frame_ms_ ? std::max(frame_ms_ / cost.p99, kCloseEnough) : 4;
  }

  /// By what factor a crowd can grow, if its cost goes on rising as it has since half its size or less. Infinite unless
  /// both had long runs.
  double room_by_trend(std::uint32_t crowd) const {
    constexpr double kUnknown = std::numeric_limits<double>::infinity();
    const auto above_half = costs_.upper_bound(crowd / 2);
    if (above_half == costs_.begin()) return kUnknown;
    const auto& [fewer, before] = *std::prev(above_half);
    const FrameCost& now = costs_.at(crowd);
    if (!is_long(before) || !is_long(now) || now.p99 <= before.p99) return kUnknown;
    return 1 + (frame_ms_ - now.p99) / (now.p99 - before.p99) * (crowd - fewer) / crowd;
  }

  /// A scout of a long scenario is as long as a confirmation, and serves as one.
  FrameCost cost_of(std::uint32_t crowd, TrialLength length) {
    FrameCost& cost = costs_[crowd];
    if (!is_long(cost)) cost = trials_.cost(crowd, length);
    // In a short run, a hiccup of the machine must not cap the search.
    if (length == TrialLength::kScouting && !is_long(cost) && cost.p99 > frame_ms_ && cost.mean < frame_ms_)
      cost.p99 = std::min(cost.p99, trials_.cost(crowd, length).p99);
    return cost;
  }

  /// Reactions are in simulated time, so one run of a crowd settles them.
  WindowVerdict window_of(std::uint32_t crowd) {
    if (!windows_.contains(crowd)) windows_[crowd] = trials_.window(crowd);
    window_asked_at_ = crowd;
    if (windows_[crowd] == WindowVerdict::kHeld) window_held_at_ = crowd;
    return windows_[crowd];
  }

  const CrowdTrials& trials_;
  double frame_ms_;
  double ends_s_;
  CrowdBound ceiling_;
  std::uint32_t fits_ = 0;
  CrowdBound fails_ = kNoFailure;
  bool failed_short_ = false;                 ///< Only a short run says so.
  std::map<std::uint32_t, FrameCost> costs_;  ///< Of each crowd's latest run.
  std::map<std::uint32_t, WindowVerdict> windows_;
  std::uint32_t window_asked_at_ = 0;
  std::uint32_t window_held_at_ = 0;
};

}  // namespace

CrowdBound tighter_of(const CrowdBound& a, const CrowdBound& b) {
  return std::ranges::min(
      a, b, {}, [](const CrowdBound& each) { return std::pair(each.agents, is_lower_bound(each.limited_by)); });
}

LargestCrowd find_largest_crowd(const CrowdTrials& trials, double frame_ms, double seconds, CrowdBound ceiling) {
  return CapacitySearch(trials, frame_ms, seconds, ceiling).find();
}

}  // namespace sensebench

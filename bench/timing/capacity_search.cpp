#include "bench/timing/capacity_search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <utility>

namespace sensebench {
namespace {

constexpr std::uint32_t kFirstCrowd = 100;
constexpr double kCloseEnough = 1.08;
constexpr double kLongestStride = 4;
constexpr CrowdBound kNoFailure{.agents = std::numeric_limits<std::uint32_t>::max()};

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
/// same from where those ended, which takes a run or two unless the short ones misled.
class CapacitySearch {
 public:
  CapacitySearch(const CrowdTrials& trials, double frame_ms, double seconds, CrowdBound ceiling)
      : trials_(trials), frame_ms_(frame_ms), ends_s_(trials.now_s() + seconds), ceiling_(ceiling) {}

  LargestCrowd find() {
    close_in(std::min(kFirstCrowd, ceiling_.agents), TrialLength::kScouting);
    // A short run's p99 may be a cache warming up, so its failure settles nothing.
    const bool failed_on_time = fails_.limited_by == kLimitedByFrame;
    if (failed_on_time) fails_ = kNoFailure;
    close_in(std::max(std::exchange(fits_, 0), failed_on_time ? 1U : 0U), TrialLength::kConfirming);
    while (fits_ > 0 && !holds_window(fits_))
      close_in(round_crowd(std::exchange(fits_, 0) / 2.0), TrialLength::kConfirming);

    const std::string_view limited_by =
        fits_ == ceiling_.agents ? ceiling_.limited_by : (is_near(fails_.agents) ? fails_.limited_by : kLimitedByTime);
    if (fits_ == 0) return {.bound = {0, limited_by}};
    const bool unchecked = windows_.at(fits_) == WindowVerdict::kNoEpisode;
    // The window broke in every crowd that had an episode, and an idle crowd is no evidence against that.
    if (unchecked && limited_by == kLimitedByWindow && !was_ever(WindowVerdict::kHeld))
      return {.bound = {0, limited_by}};
    return {.bound = {fits_, limited_by}, .cost = confirmed_.at(fits_), .window_unchecked = unchecked};
  }

 private:
  /// To the largest crowd that is known to fit.
  bool is_near(double crowd) const {
    return crowd <= std::max<double>(fits_ * kCloseEnough, fits_ + crowd_step(fits_));
  }

  void close_in(std::uint32_t crowd, TrialLength length) {
    // After a short run, there must be time for a confirmation too.
    const double runs_to_come = 1 + (length == TrialLength::kScouting ? trials_.scouts_a_confirmation : 0);
    while (crowd > 0) {
      const double began_s = trials_.now_s();
      const double scale = try_crowd(crowd, length);
      if (fits_ == ceiling_.agents || is_near(fails_.agents)) return;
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
    const std::uint32_t nearest = round_crowd(std::min(aim + crowd_step(aim) / 2.0, fails_.agents - 1.0));
    return std::clamp(nearest, fits_ + crowd_step(fits_), ceiling_.agents);
  }

  /// Moves one of the bounds, or both, and returns the factor by which to scale the crowd.
  double try_crowd(std::uint32_t crowd, TrialLength length) {
    const double p99_ms = length == TrialLength::kScouting ? scout(crowd) : confirm(crowd);
    const std::optional<double> share = growing_share(crowd);
    const double room = 1 + (frame_ms_ / p99_ms - 1) / share.value_or(1);
    const double aim = room / std::sqrt(kCloseEnough);
    if (p99_ms > frame_ms_) {
      fails_ = {crowd, kLimitedByFrame};
      return std::clamp(aim, 0.1, 1 / kCloseEnough);
    }
    if (is_time_to_ask(crowd, length) && !holds_window(crowd)) return 0.5;
    fits_ = crowd;
    // No run is spent on a crowd that the trend puts over the budget.
    if (const double too_many = std::floor(crowd * room) + 1; share && is_near(too_many) && too_many < fails_.agents)
      fails_ = {static_cast<std::uint32_t>(too_many), kLimitedByFrame};
    return std::clamp(aim, std::sqrt(kCloseEnough), kLongestStride);
  }

  /// The share of a crowd's cost that grows in step with it, by the short runs of about its size and of half that.
  std::optional<double> growing_share(std::uint32_t crowd) const {
    const auto& [more, more_ms] = *std::prev(scouted_.upper_bound(std::max(crowd, scouted_.begin()->first)));
    const auto above_half = scouted_.upper_bound(more / 2);
    if (above_half == scouted_.begin()) return std::nullopt;
    const auto& [fewer, fewer_ms] = *std::prev(above_half);
    const double ms_an_agent = (more_ms - fewer_ms) / (more - fewer);
    const double fixed_ms = std::max(more_ms - more * ms_an_agent, 0.0);
    return ms_an_agent > 0 ? std::optional(1 - fixed_ms / (fixed_ms + crowd * ms_an_agent)) : std::nullopt;
  }

  double scout(std::uint32_t crowd) {
    const FrameCost cost = trials_.cost(crowd, TrialLength::kScouting);
    const bool may_be_a_hiccup = cost.p99 > frame_ms_ && cost.mean < frame_ms_;
    return scouted_[crowd] =
               may_be_a_hiccup ? std::min(cost.p99, trials_.cost(crowd, TrialLength::kScouting).p99) : cost.p99;
  }

  double confirm(std::uint32_t crowd) {
    return (confirmed_[crowd] = trials_.cost(crowd, TrialLength::kConfirming)).p99;
  }

  bool was_ever(WindowVerdict verdict) const {
    return std::ranges::any_of(windows_, [&](const auto& entry) { return entry.second == verdict; });
  }

  bool spot_check_will_do() const {
    return trials_.window_ignores_the_crowd && was_ever(WindowVerdict::kHeld) && !was_ever(WindowVerdict::kBroken);
  }

  /// The reference is slow, and most schedules hold the window at any size. So until it breaks, only the scouts ask, at
  /// each fourfold step. The final crowd is always judged.
  bool is_time_to_ask(std::uint32_t crowd, TrialLength length) const {
    if (fails_.limited_by == kLimitedByWindow) return true;
    if (length != TrialLength::kScouting || spot_check_will_do()) return false;
    return windows_.empty() || crowd >= 4 * windows_.rbegin()->first;
  }

  /// If not, the crowd becomes the upper bound. Reactions are in simulated time, so one run of a crowd settles them.
  bool holds_window(std::uint32_t crowd) {
    if (!windows_.contains(crowd))
      windows_[crowd] = trials_.window(crowd, spot_check_will_do() ? TrialLength::kScouting : TrialLength::kConfirming);
    if (windows_[crowd] == WindowVerdict::kBroken) fails_ = {crowd, kLimitedByWindow};
    return windows_[crowd] != WindowVerdict::kBroken;
  }

  const CrowdTrials& trials_;
  double frame_ms_;
  double ends_s_;
  CrowdBound ceiling_;
  std::uint32_t fits_ = 0;
  CrowdBound fails_ = kNoFailure;
  // By crowd.
  std::map<std::uint32_t, double> scouted_;  ///< The p99.
  std::map<std::uint32_t, FrameCost> confirmed_;
  std::map<std::uint32_t, WindowVerdict> windows_;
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

#include "bench/measure/capacity.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/measure/budget.hpp"
#include "bench/measure/heat.hpp"
#include "bench/system/stopwatch.hpp"
#include "bench/world/stage.hpp"

namespace sensebench {
namespace {

constexpr std::uint32_t kFirstCrowd = 100;
constexpr std::uint32_t kSmallestCrowd = 5;
constexpr std::uint32_t kLargestCrowd = 100'000;
constexpr std::uint32_t kScoutingTicks = 301;
constexpr double kCloseEnough = 1.08;

/// Down to two digits: no more is known, and searches then share their levels.
std::uint32_t round_crowd(double agents) {
  std::uint32_t unit = 1;
  while (agents >= 100.0 * unit) unit *= 10;
  return static_cast<std::uint32_t>(agents / unit) * unit;
}

/// Runs a team, which is one entrant or one of each sense, at any crowd size.
class TeamRunner {
 public:
  TeamRunner(Scenario scenario, bool with_hearing, Monitor& monitor)
      : scenario_(std::move(scenario)), window_ticks_(scenario_.ticks), with_hearing_(with_hearing), monitor_(monitor) {
    scenario_.repetitions = 1;
    scenario_.threads.resize(1);
  }

  const Scenario& scenario() const { return scenario_; }

  FrameCost cost(std::span<const Entrant> team, std::uint32_t crowd, std::uint32_t ticks) {
    Heat heat;
    play(team, crowd, ticks, Taping::kNone, heat);
    std::vector<const Timing*> timings;
    for (const Row& row : heat.rows) timings.push_back(&row.timings.front());
    return frame_cost_of(timings);
  }

  /// A crowd in which nothing happens has shown nothing, and does not hold it.
  bool holds_the_window(std::span<const Entrant> team, std::uint32_t crowd) {
    Heat heat;
    const Tapes tapes = play(team, crowd, window_ticks_, Taping::kFirstPass, heat);
    judge_tapes(scenario_, arena(crowd), team, tapes, {.verdicts = false}, heat, monitor_);
    return std::ranges::all_of(heat.rows, [&](const Row& row) {
      return row.reactions->episodes() > 0 && holds_window(*row.reactions, scenario_.reaction);
    });
  }

 private:
  const Arena& arena(std::uint32_t crowd) {
    // Small arenas are kept for other searches, and only the latest of the large ones.
    constexpr std::uint32_t kSmall = 2000;
    std::erase_if(arenas_, [&](const auto& entry) { return entry.first > kSmall && entry.first != crowd; });
    // A patrol follows the scenario's number of ticks, but a play is recorded at one length.
    if (arenas_.contains(crowd) && arenas_.at(crowd).frames->ticks() != scenario_.ticks) arenas_.erase(crowd);
    if (!arenas_.contains(crowd)) arenas_.emplace(crowd, make_arena(scenario_, crowd, with_hearing_, monitor_));
    return arenas_.at(crowd);
  }

  Tapes play(std::span<const Entrant> team, std::uint32_t crowd, std::uint32_t ticks, Taping taping, Heat& heat) {
    scenario_.ticks = ticks;
    heat = describe_heat("capacity", scenario_, crowd, arena(crowd), team);
    Findings findings;
    Tapes tapes = time_entrants(scenario_, arena(crowd), team, taping, heat, findings, monitor_);
    if (!findings.errors.empty()) throw StrategyFailure(findings.errors.front());
    return tapes;
  }

  Scenario scenario_;
  std::uint32_t window_ticks_;
  bool with_hearing_;
  Monitor& monitor_;
  std::map<std::uint32_t, Arena> arenas_;
};

class CapacitySearch {
 public:
  CapacitySearch(TeamRunner& runner, std::span<const Entrant> team, double seconds)
      : runner_(runner), team_(team), frame_ms_(*runner.scenario().frame_ms), ends_s_(steady_seconds() + seconds) {}

  Capacity find() {
    scout();
    return confirm();
  }

 private:
  /// Closes in on the answer with short runs. Cost grows about in step with the crowd, so each run aims the next.
  void scout() {
    for (std::uint32_t crowd = kFirstCrowd; crowd > fits_ && crowd < fails_ && crowd >= kSmallestCrowd;) {
      const double began_s = steady_seconds();
      const std::optional<double> p99 = try_crowd(crowd);
      if (fails_ <= fits_ * kCloseEnough) return;
      double next = p99 ? crowd * std::clamp(frame_ms_ / *p99, 0.1, 4.0) : crowd / 2.0;
      if (fits_ == crowd) next = std::max(next, crowd * kCloseEnough);
      if (fits_ > 0 && (next >= fails_ || next <= fits_)) next = std::sqrt(static_cast<double>(fits_) * fails_);
      next = std::min<double>(next, kLargestCrowd);
      // The next run, and then the confirmation at about three times its length, must both fit.
      if (fits_ > 0 && steady_seconds() + 4 * (steady_seconds() - began_s) * next / crowd > ends_s_) {
        if (fails_ > kLargestCrowd) limited_by_ = "search_time";
        return;
      }
      crowd = round_crowd(next);
    }
  }

  /// Moves one of the bounds. Returns the p99, or none if it was the window that broke.
  std::optional<double> try_crowd(std::uint32_t crowd) {
    FrameCost cost = runner_.cost(team_, crowd, kScoutingTicks);
    // A hiccup of the machine must not cap the search.
    if (cost.p99 > frame_ms_ && cost.mean < frame_ms_) {
      cost.p99 = std::min(cost.p99, runner_.cost(team_, crowd, kScoutingTicks).p99);
    }
    if (cost.p99 > frame_ms_) {
      fails_ = crowd;
      limited_by_ = "frame_ms";
      return cost.p99;
    }
    // The reference is slow, and most schedules hold the window at any size, so it is asked at each fourfold step.
    if (limited_by_ == "window" || crowd >= 4 * window_held_at_) {
      if (!runner_.holds_the_window(team_, crowd)) {
        fails_ = crowd;
        limited_by_ = "window";
        return std::nullopt;
      }
      window_held_at_ = crowd;
    }
    fits_ = crowd;
    return cost.p99;
  }

  Capacity confirm() {
    for (std::uint32_t crowd = fits_; crowd >= kSmallestCrowd;) {
      const FrameCost cost = runner_.cost(team_, crowd, kTicksForAP99 + 1);
      const bool in_time = cost.p99 <= frame_ms_;
      if (in_time && (crowd == window_held_at_ || runner_.holds_the_window(team_, crowd))) {
        return {.key = {.agents = crowd}, .frame_ms = frame_ms_, .limited_by = limited_by_, .cost = cost};
      }
      limited_by_ = in_time ? "window" : "frame_ms";
      const bool hurried = steady_seconds() > ends_s_;
      crowd = round_crowd(crowd * (hurried ? 0.5 : std::clamp(frame_ms_ / cost.p99, 0.8, 0.93)));
    }
    return {.frame_ms = frame_ms_, .limited_by = limited_by_};
  }

  TeamRunner& runner_;
  std::span<const Entrant> team_;
  double frame_ms_;
  double ends_s_;
  std::uint32_t fits_ = 0;
  std::uint32_t fails_ = 2 * kLargestCrowd;
  std::uint32_t window_held_at_ = 0;
  std::string limited_by_ = "search_limit";
};

}  // namespace

std::vector<Capacity> find_capacities(const std::string& case_name, Scenario scenario,
                                      std::span<const Entrant> entrants, double seconds, Findings& findings,
                                      Monitor& monitor) {
  const double ends_s = steady_seconds() + seconds;
  const std::string level = level_name(scenario.level);
  TeamRunner runner(std::move(scenario), any_hears(entrants), monitor);
  std::vector<Capacity> capacities;
  const auto search = [&](std::span<const Entrant> team, std::size_t searches_left) -> std::uint32_t {
    const bool both = team.size() == 2;
    RowKey key{case_name, level, both ? "both" : std::string(name_of(team[0].sense)),
               both ? team[0].strategy + "+" + team[1].strategy : team[0].strategy, team[0].schedule};
    try {
      // Most searches are quick, so each may take more than an even share of what is left.
      const double share_s = (ends_s - steady_seconds()) * std::min(1.0, 2.0 / static_cast<double>(searches_left + 1));
      Capacity& found = capacities.emplace_back(CapacitySearch(runner, team, share_s).find());
      key.agents = found.key.agents;
      found.key = key;
    } catch (const StrategyFailure& failure) {
      findings.errors.emplace_back(failure.what());
    }
    return key.agents;
  };

  std::array<std::pair<std::uint32_t, const Entrant*>, 2> best{};  // By sense.
  const bool both_senses = any_hears(entrants) && entrants.front().sense == Sense::kSight;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (entrants[i].recipe.claim == Claim::kYardstick) continue;
    const std::uint32_t agents = search(entrants.subspan(i, 1), entrants.size() - i + (both_senses ? 1 : 0));
    auto& leader = best[static_cast<std::size_t>(entrants[i].sense)];
    if (agents > leader.first) leader = {agents, &entrants[i]};
  }
  if (best[0].second != nullptr && best[1].second != nullptr) search(std::array{*best[0].second, *best[1].second}, 1);
  return capacities;
}

}  // namespace sensebench

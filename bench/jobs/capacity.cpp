#include "bench/jobs/capacity.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/jobs/budget.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/system/stopwatch.hpp"
#include "bench/timing/capacity_search.hpp"

namespace sensebench {
namespace {

constexpr std::uint32_t kScoutingTicks = 301;
constexpr std::uint32_t kConfirmingTicks = kTicksForAP99 + 1;
constexpr std::uint32_t kSpotCheckTicks = 120;
constexpr std::uint32_t kSmallCrowd = 2000;

/// A scenario that places all its agents has said who the targets are, so only its observers grow.
Scenario with_its_own_targets(Scenario scenario) {
  const bool all_placed =
      std::ranges::max(scenario.agents) == 0 && std::ranges::any_of(scenario.placements, is_target, &Placement::role);
  if (all_placed) scenario.crowd.targets = scenario.crowd.targets.value_or(0);
  return scenario;
}

void note_placed_agents(const std::string& case_name, const Scenario& scenario, Findings& findings) {
  if (scenario.placements.empty()) return;
  const bool only_placed = scenario.crowd.targets == 0U && !scenario.crowd.everyone_a_target;
  findings.notes.push_back(fmt::format("each crowd comes on top of what {} places (observers: {}, targets: {}){}",
                                       case_name,
                                       std::ranges::count_if(scenario.placements, observes, &Placement::role),
                                       std::ranges::count_if(scenario.placements, is_target, &Placement::role),
                                       only_placed ? ", and adds no target; --targets N adds some" : ""));
}

/// Runs a team, which is one sensor or one of each sense, at any crowd size.
class TeamRunner {
 public:
  TeamRunner(Scenario scenario, bool with_hearing, Monitor& monitor)
      : scenario_(std::move(scenario)), own_ticks_(scenario_.ticks), with_hearing_(with_hearing), monitor_(monitor) {
    scenario_.repetitions = 1;
    scenario_.threads.resize(1);
  }

  /// They keep a reference to the runner and the team.
  CrowdTrials trials_of(std::span<const SensorSpec> team) {
    return {.cost = [this, team](std::uint32_t crowd, TrialLength length) { return cost(team, crowd, length); },
            .window = [this, team](std::uint32_t crowd, TrialLength length) { return window(team, crowd, length); },
            .now_s = steady_seconds,
            .scouts_a_confirmation = static_cast<double>(confirming_ticks()) / kScoutingTicks,
            .window_ignores_the_crowd = holds_window_by_design(team, scenario_.reaction)};
  }

 private:
  std::uint32_t confirming_ticks() const { return std::max(kConfirmingTicks, own_ticks_); }

  FrameCost cost(std::span<const SensorSpec> team, std::uint32_t crowd, TrialLength length) {
    const std::uint32_t ticks = length == TrialLength::kScouting ? kScoutingTicks : confirming_ticks();
    const Comparison comparison = measure(team, crowd, ticks, std::nullopt);
    std::vector<const Timing*> timings;
    for (const Row& row : comparison.rows) timings.push_back(&row.timings.front());
    return frame_cost_of(timings);
  }

  /// A run with no episode is followed by a longer one.
  WindowVerdict window(std::span<const SensorSpec> team, std::uint32_t crowd, TrialLength length) {
    using enum WindowVerdict;
    const bool is_spot_check = length == TrialLength::kScouting && own_ticks_ > kSpotCheckTicks;
    WindowVerdict verdict = is_spot_check ? window_over(kSpotCheckTicks, team, crowd) : kNoEpisode;
    if (verdict == kNoEpisode) verdict = window_over(own_ticks_, team, crowd);
    if (verdict == kNoEpisode && crowd <= kSmallCrowd && own_ticks_ < kConfirmingTicks)
      verdict = window_over(kConfirmingTicks, team, crowd);
    return verdict;
  }

  WindowVerdict window_over(std::uint32_t ticks, std::span<const SensorSpec> team, std::uint32_t crowd) {
    const Comparison comparison = measure(team, crowd, ticks, JudgingOptions{.verdicts = false});
    const auto holds = [&](const Row& row) { return holds_window(*row.reactions, scenario_.reaction); };
    if (!std::ranges::all_of(comparison.rows, holds)) return WindowVerdict::kBroken;
    const auto is_idle = [](const Row& row) { return row.reactions->episodes() == 0; };
    return std::ranges::any_of(comparison.rows, is_idle) ? WindowVerdict::kNoEpisode : WindowVerdict::kHeld;
  }

  const Scene& scene(std::uint32_t crowd) {
    // Small scenes are kept for other searches, and only the latest of the large ones.
    std::erase_if(scenes_, [&](const auto& entry) { return entry.first > kSmallCrowd && entry.first != crowd; });
    // A patrol follows the scenario's number of ticks, but a play is recorded at one length.
    if (scenes_.contains(crowd) && scenes_.at(crowd).placed) scenes_.at(crowd).placed->ticks = scenario_.ticks;
    if (scenes_.contains(crowd) && scenes_.at(crowd).frames->ticks() != scenario_.ticks) scenes_.erase(crowd);
    if (!scenes_.contains(crowd)) scenes_.emplace(crowd, load_scene(scenario_, crowd, with_hearing_, monitor_));
    return scenes_.at(crowd);
  }

  Comparison measure(std::span<const SensorSpec> team, std::uint32_t crowd, std::uint32_t ticks,
                     const std::optional<JudgingOptions>& judging) {
    scenario_.ticks = ticks;
    Findings findings;
    Comparison comparison = measure_sensors("capacity", scenario_, scene(crowd), team, judging, findings, monitor_);
    if (!findings.errors.empty()) throw StrategyFailure(findings.errors.front());
    return comparison;
  }

  Scenario scenario_;
  std::uint32_t own_ticks_;  ///< No confirmation is shorter than the scenario, so that all its events count.
  bool with_hearing_;
  Monitor& monitor_;
  std::map<std::uint32_t, Scene> scenes_;
};

/// The sensor of one sense that fits the most agents.
struct SenseLeader {
  const SensorSpec* sensor;
  CrowdBound bound;
};

}  // namespace

bool holds_window_by_design(std::span<const SensorSpec> team, const ReactionBudget& budget) {
  // The delay grows with the targets that are perceived, and so with the crowd.
  const bool every_delay_fits = budget.awareness.least_delay_s >= budget.earliest_s && budget.spare_s() >= 0;
  return every_delay_fits && std::ranges::all_of(team, [](const SensorSpec& sensor) {
           return !plugin::is_path(sensor.strategy) && sensor.factory.claim == Claim::kExact &&
                  sensor.schedule_factory.is_prompt;
         });
}

std::vector<Capacity> find_capacities(const std::string& case_name, Scenario scenario,
                                      std::span<const SensorSpec> sensors, double seconds, Findings& findings,
                                      Monitor& monitor) {
  const double ends_s = steady_seconds() + seconds;
  const std::string level = level_name(scenario.level);
  const double frame_ms = *scenario.frame_ms;
  scenario = with_its_own_targets(std::move(scenario));
  note_placed_agents(case_name, scenario, findings);
  TeamRunner runner(std::move(scenario), any_hears(sensors), monitor);

  std::vector<Capacity> capacities;
  const auto search = [&](std::span<const SensorSpec> team, std::size_t searches_left,
                          CrowdBound ceiling) -> std::optional<CrowdBound> {
    // Most searches are quick, so each may take more than an even share of what is left.
    const double share_s = (ends_s - steady_seconds()) * std::min(1.0, 2.0 / static_cast<double>(searches_left + 1));
    try {
      const LargestCrowd found = find_largest_crowd(runner.trials_of(team), frame_ms, share_s, ceiling);
      const bool both = team.size() == 2;
      const RowKey key{case_name,
                       level,
                       both ? "both" : std::string(name_of(team[0].sense)),
                       both ? team[0].strategy + "+" + team[1].strategy : team[0].strategy,
                       team[0].schedule,
                       found.bound.agents};
      capacities.push_back({key, frame_ms, std::string(found.bound.limited_by), found.cost});
      if (found.window_unchecked) {
        findings.inconclusive.push_back(
            fmt::format("{} fits {} ms, but its window was not checked, as {} had no episode. Add targets or ticks",
                        row_name(key), frame_ms, both ? "one sense" : key.sense));
      }
      return found.bound;
    } catch (const StrategyFailure& failure) {
      findings.errors.emplace_back(failure.what());
      return std::nullopt;
    }
  };

  std::array<std::optional<SenseLeader>, 2> leaders;  // By sense.
  const bool both_senses = any_hears(sensors) && sensors.front().sense == Sense::kSight;
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (sensors[i].factory.claim == Claim::kYardstick) continue;
    const std::optional<CrowdBound> bound =
        search(sensors.subspan(i, 1), sensors.size() - i + (both_senses ? 1 : 0), {});
    std::optional<SenseLeader>& leader = leaders[static_cast<std::size_t>(sensors[i].sense)];
    if (bound && (!leader || bound->agents > leader->bound.agents)) leader = {&sensors[i], *bound};
  }
  if (const auto& [sight, hearing] = leaders; sight && hearing)
    search(std::array{*sight->sensor, *hearing->sensor}, 1, tighter_of(sight->bound, hearing->bound));
  return capacities;
}

}  // namespace sensebench

#include "bench/jobs/tuning.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/jobs/budget.hpp"
#include "bench/jobs/checks.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/text/names.hpp"

namespace sensebench {
namespace {

/// Specs of one strategy or schedule, from the one that does least to the one that does most.
using Ladder = std::vector<std::string>;

/// `text` with each value of an option, or as it is if the user has set that option.
Ladder ladder_of(const std::string& text, const std::string& option, const std::vector<double>& values) {
  if (Spec::parse(text, "--tune").options.find(option) != nullptr) return {text};
  Ladder ladder;
  for (const double value : values) ladder.push_back(fmt::format("{}:{}={}", text, option, value));
  return ladder;
}

std::vector<Ladder> strategy_ladders(const std::string& text) {
  const std::string name = lower_case(spec_parts(text).front());
  if (name == "overlap-sphere") {
    Ladder ladder = ladder_of(text, "buffer", {4, 8, 16, 24, 32, 48, 64, 96, 128, 256});
    if (ladder.back() != text) ladder.push_back(text);
    return {ladder};
  }
  if (name != "ray-fan") return {{text}};
  std::vector<Ladder> ladders;
  for (const std::string& rows : ladder_of(text, "rows", {1, 3})) {
    ladders.push_back(ladder_of(rows, "rays", {4, 8, 12, 16, 24, 32, 48, 64, 96, 128}));
  }
  return ladders;
}

/// `rays_a_tick` is what the strategy casts when everyone looks.
Ladder schedule_ladder(const std::string& text, double tick_hz, double rays_a_tick) {
  const std::string name = lower_case(spec_parts(text).front());
  std::vector<double> values;
  if (name == "interval") {
    // Periods of whole ticks: a rate between two of them has the lag of the slower at the cost of more looks.
    for (const double ticks : {120, 60, 40, 30, 24, 20, 16, 14, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}) {
      values.push_back(std::ceil(100 * tick_hz / ticks) / 100);
    }
    return ladder_of(text, "hz", values);
  }
  if (name != "ray-budget") return {text};
  for (int step = -24; step <= 2; ++step) {
    const double rays = std::max(std::ceil(rays_a_tick * std::exp2(step / 4.0)), 1.0);
    if (values.empty() || rays > values.back()) values.push_back(rays);
  }
  return ladder_of(text, "rays", values);
}

class Tuner {
 public:
  Tuner(const std::string& case_name, const Scenario& scenario, const Scene& scene, Comparison& comparison,
        Findings& findings, Monitor& monitor)
      : case_name_(case_name),
        scenario_(scenario),
        scene_(scene),
        comparison_(comparison),
        findings_(findings),
        monitor_(monitor) {}

  /// First the strategy's options with everyone looking, as no schedule mends a strategy; then each schedule's.
  void sweep(const SensorSpec& base, std::span<const std::string> schedules) {
    for (const Ladder& strategies : strategy_ladders(base.strategy)) {
      const auto lowest =
          lowest_that_passes(strategies, [&](const std::string& text) { return variant(base, text, "every-tick"); });
      if (!lowest) continue;
      const SensorSpec chosen = variant(base, *lowest, "every-tick");
      const Repetition& pass = row_of(chosen).timings.front().repetitions.front();
      const double rays_a_tick = static_cast<double>(pass.work.rays) / static_cast<double>(pass.tick_ms.size());
      for (const std::string& schedule : schedules) {
        const auto under = [&](const std::string& text) { return variant(chosen, chosen.strategy, text); };
        if (const auto found = lowest_that_passes(schedule_ladder(schedule, scenario_.tick_hz, rays_a_tick), under)) {
          offer(row_of(under(*found)));
        }
      }
    }
  }

 private:
  SensorSpec variant(SensorSpec sensor, const std::string& strategy, const std::string& schedule) const {
    if (strategy != sensor.strategy) sensor.factory = factory_for(sensor.sense, Spec::parse(strategy, "--tune"));
    sensor.strategy = strategy;
    sensor.schedule = schedule;
    sensor.schedule_factory = schedule_for(Spec::parse(schedule, "--tune"), scenario_.reaction);
    return sensor;
  }

  /// Doing more never does worse, near enough, so it bisects.
  template <typename Variant>
  std::optional<std::string> lowest_that_passes(const Ladder& ladder, const Variant& sensor_for) {
    const auto found = std::ranges::partition_point(
        ladder, [&](const std::string& text) { return !passes(row_of(sensor_for(text))); });
    return found == ladder.end() ? std::nullopt : std::optional(*found);
  }

  bool passes(const Row& row) const {
    Findings found;
    check_row(row, scenario_, found);
    return row.reactions && row.reactions->episodes() > 0 && row.holds_window && found.failures.empty();
  }

  /// Runs the sensor unless it has run before. The row holds until the next call.
  const Row& row_of(const SensorSpec& sensor) {
    const auto known = std::ranges::find_if(comparison_.rows, [&](const Row& row) {
      return row.key.sense == name_of(sensor.sense) && row.key.strategy == sensor.strategy &&
             row.key.schedule == sensor.schedule;
    });
    if (known != comparison_.rows.end()) return *known;
    Comparison trial =
        measure_sensors(case_name_, scenario_, scene_, std::span(&sensor, 1), JudgingOptions{}, findings_, monitor_);
    add_budget_figures(trial, scenario_);
    return comparison_.rows.emplace_back(std::move(trial.rows.front()));
  }

  void offer(const Row& row) {
    const FrameCost& cost = row.costs.front();
    if (scenario_.frame_ms && cost.against(*scenario_.frame_ms) == FrameVerdict::kBroken) return;
    const auto rival = std::ranges::find(comparison_.cheapest, row.key.sense, &RowKey::sense);
    if (rival == comparison_.cheapest.end()) {
      comparison_.cheapest.push_back(row.key);
    } else if (cost.mean < std::ranges::find(comparison_.rows, *rival, &Row::key)->costs.front().mean) {
      *rival = row.key;
    }
  }

  const std::string& case_name_;
  const Scenario& scenario_;
  const Scene& scene_;
  Comparison& comparison_;
  Findings& findings_;
  Monitor& monitor_;
};

}  // namespace

Comparison tune(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd, const Selection& flags,
                Findings& findings, Monitor& monitor) {
  const std::vector<SensorSpec> sensors = choose_sensors(scenario, flags, Listing::kBest);
  const Scene scene = load_scene(scenario, crowd, any_hears(sensors), monitor);
  Comparison comparison = describe_comparison(case_name, scenario, scene, {});
  add_budget_figures(comparison, scenario);
  Tuner tuner(case_name, scenario, scene, comparison, findings, monitor);

  // Sensors that differ only in their schedule stand side by side.
  for (auto first = sensors.begin(); first != sensors.end();) {
    const auto last = std::find_if(first, sensors.end(), [&](const SensorSpec& e) {
      return e.sense != first->sense || e.strategy != first->strategy;
    });
    std::vector<std::string> schedules;
    for (const SensorSpec& sensor : std::span(first, last)) schedules.push_back(sensor.schedule);
    tuner.sweep(*first, schedules);
    first = last;
  }
  for (const std::string sense : {"sight", "hearing"}) {
    const bool tried = std::ranges::any_of(comparison.rows, [&](const Row& row) { return row.key.sense == sense; });
    if (tried && std::ranges::count(comparison.cheapest, sense, &RowKey::sense) == 0) {
      findings.failures.push_back(
          fmt::format("no setting for {} meets the limits of {} at {} agents; try an exact strategy or fewer agents, "
                      "or set reaction.allow",
                      sense, case_name, comparison.agents));
    }
  }
  return comparison;
}

}  // namespace sensebench

#include "bench/jobs/probe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/jobs/comparison.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/sensors/outdated_plugin.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/text/csv.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Unless a strategy is named, the reference answers for each sense that the table has columns for.
std::vector<SensorSpec> sensors_to_probe(const Scenario& scenario, Selection selection, const TableReader& table) {
  if (!names_strategies(selection)) {
    if (!asks_about(table, Sense::kSight) && !asks_about(table, Sense::kHearing)) {
      throw Error(fmt::format("{}: the columns ask about no sense; add fx, fy and fz for sight, or range for hearing",
                              table.place()));
    }
    for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
      std::vector<Spec>& list = sense == Sense::kSight ? selection.sight : selection.hearing;
      if (list.empty()) list = {Spec::parse(asks_about(table, sense) ? "reference" : "none", "built in")};
    }
  }
  std::vector<SensorSpec> sensors = choose_sensors(scenario, selection);
  std::erase_if(sensors, [](const SensorSpec& sensor) { return sensor.factory.claim == Claim::kYardstick; });
  if (sensors.empty()) throw Error("a yardstick gives no answers; name another strategy");
  return sensors;
}

Exit run_probe(const Arguments& arguments, Console& console) {
  console.reserve_output();
  const std::optional<std::string> path = arguments.value("--pairs");
  if (!path) throw Error("probe needs --pairs FILE; `sensebench probe --help` lists its columns");
  Scenario scenario = one_scenario_from(arguments);
  scenario.selection = {};
  TableReader table(*path, pair_columns(), scenario.encoding());
  const std::vector<SensorSpec> sensors = sensors_to_probe(scenario, selection_from(arguments), table);
  const std::vector<PairRow> rows =
      read_pairs(table, scenario, sensors.front().sense == Sense::kSight, any_hears(sensors));
  for (const SensorSpec& sensor : sensors) {
    if (const auto warning = outdated_plugin_warning(sensor, scenario)) console.warn(*warning);
  }
  scenario = with_keeping_twins(std::move(scenario));
  const bool with_navmesh = any_hears(sensors) && scenario.hears_round_corners();
  const std::unique_ptr<World> world = build_world(scenario, scenario.agents.front(), with_navmesh, console);

  std::vector<std::vector<std::optional<ProbeAnswer>>> answers(sensors.size());
  std::ranges::transform(sensors, answers.begin(),
                         [&](const SensorSpec& sensor) { return probe(*world, scenario, sensor, rows); });
  Csv csv({"row", "sense", "strategy", "grade", "distance"});
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      const std::optional<ProbeAnswer>& answer = answers[i][row];
      if (!answer) continue;
      csv.add({row + 1, name_of(sensors[i].sense), sensors[i].strategy, name_of(answer->grade),
               answer->distance_m ? fmt::format("{:.6f}", *answer->distance_m) : ""});
    }
  }
  console.data(csv.text());
  return Exit::kPassed;
}

}  // namespace

Command probe_command() {
  const Flags own{{"--pairs", "FILE", "a CSV file with a pair in each row"},
                  {"--filter", "PATTERN", "the case of a suite to use"},
                  {"--quiet", "", "print only the answers, warnings and errors"}};
  return {.name = "probe",
          .summary = "answer a list of pairs",
          .operands = "[SCENARIO]",
          .flags = own + rerun_flags() + level_flags() + strategy_flags(),
          .run = run_probe,
          .footer =
              "Columns, in metres with Y up: x, y, z (observer); tx, ty, tz (target); fx, fy, fz\n"
              "(gaze) for sight; range for hearing; optional height, light, kind, tkind,\n"
              "ex, ey, ez and tex, tey, tez (the eyes), time (for doors and blockers) and kept.\n"
              "A scan's findings.csv is read as its witness pairs.\n"
              "The reference answers unless strategies are named.\n" +
              strategies_footer()};
}

}  // namespace sensebench

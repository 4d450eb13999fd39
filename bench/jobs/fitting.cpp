#include "bench/jobs/fitting.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "bench/fit/diagnosis.hpp"
#include "bench/fit/fitted_settings.hpp"
#include "bench/judge/event_log.hpp"
#include "bench/sensors/trace_sensor.hpp"
#include "bench/text/names.hpp"
#include "bench/text/numbers.hpp"
#include "bench/trace/trace.hpp"
#include "bench/trace/trace_columns.hpp"
#include "core/base/error.hpp"

namespace sensebench {

void adopt_trace_names(Setting& settings) {
  constexpr std::size_t kMostNames = 1000;
  const Scenario scenario = read_scenario(settings);
  TableReader table = open_trace_table(scenario);
  const std::optional<TableReader::Column> kind = table.find("kind");
  const std::optional<TableReader::Column> open = scenario.level.doors.empty() ? table.find("open") : std::nullopt;
  const TableReader::Column role = table.column("role");
  std::vector<std::string> kinds = scenario.kind_names();
  std::set<std::string> doors;
  while ((kind || open) && table.next() && !table.cut_short() && kinds.size() + doors.size() < kMostNames) {
    if (table.filled(kind) && !index_of_name(table.text(*kind), kinds) &&
        index_of_name(table.text(role), role_names())) {
      kinds.emplace_back(table.names(*kind));
      settings.overlay({.items = {{.key = "kinds", .items = {{.origin = table.place(), .key = kinds.back()}}}}});
    }
    for (const std::string& name : table.filled(open) ? split(table.names(*open), ' ') : std::vector<std::string>{}) {
      if (name.empty() || !doors.insert(name).second) continue;
      settings.set(fmt::format("doors[{}].groups", doors.size() - 1), Setting::of_text(name, table.place()));
    }
  }
}

Fitting fit_trace(const Case& given, bool is_meant, Monitor& monitor) {
  const Scenario scenario = read_scenario(given.settings);
  refuse_misnamed_reports(open_trace_table(scenario));
  const TraceReader columns(open_trace_table(scenario), scenario);
  if (!columns.has(kSees) && !columns.has(kHears)) {
    throw Error(
        fmt::format("{} has no sees or hears column, so there is no rule to find; record what the sensor reports",
                    scenario.trace->file.text));
  }

  // A sensor may hear round corners whatever its scenario says. A kind that does so gets the scene its navmesh.
  Scenario walking = scenario;
  walking.kinds.push_back({.kind = {.name = "(walker)", .layer = 0}});
  const Scene scene = load_scene(walking, 0, columns.has(kHears), monitor);
  check_sees_is_no_event_log(*scene.world, *scene.trace, scenario.trace->file.text, monitor);
  std::array<std::optional<TraceSensor>, 2> sensors;  // By Sense.
  const auto sensor_of = [&](Sense sense) -> Sensor* {
    const TraceList column = sense == Sense::kSight ? kSees : kHears;
    std::optional<TraceSensor>& sensor = sensors[static_cast<std::size_t>(sense)];
    return columns.has(column) ? &sensor.emplace(*scene.trace, column, *scenario.trace) : nullptr;
  };
  Fitting fitting{scenario.kind_names(), fit::fit_rules(*scene.world, *scene.frames, sensor_of(Sense::kSight),
                                                        sensor_of(Sense::kHearing), is_meant, monitor)};

  for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
    const auto is_there = [&](const fit::SenseFit& each) { return each.sense == sense; };
    const auto perceives = [&](const fit::SenseFit& each) { return each.sense == sense && each.perceives; };
    if (!is_meant || std::ranges::none_of(fitting.fits, is_there) || std::ranges::any_of(fitting.fits, perceives))
      continue;
    for (const std::string& reason :
         fit::explain_defects(*scene.world, *scene.frames, *sensor_of(sense), sense, monitor))
      fitting.diagnosis.push_back(fmt::format("{}: {}", name_of(sense), reason));
  }
  fitting.fitted = {given.name, fit::fitted_settings(given.settings, scenario, *scene.world, fitting.fits)};
  return fitting;
}

void add_faulty_beliefs(const Comparison& judged, Fitting& fitting) {
  for (const Row& row : judged.rows) {
    if (!row.score) continue;
    for (const auto& [kind, count] : row.score->causes) {
      if (!is_about_belief(kind.second)) continue;
      const auto [name, meaning] = cause_texts()[static_cast<std::size_t>(kind.second)];
      fitting.diagnosis.push_back(
          fmt::format("{}: in {}, {} ({})", row.key.sense, counted(count, "believed position"), meaning, name));
    }
  }
}

}  // namespace sensebench

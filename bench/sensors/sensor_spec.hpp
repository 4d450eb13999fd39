#pragma once

#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/sensors/schedules.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

/// One strategy under one schedule, with the means to make both afresh for each pass. It is one row of the results.
struct SensorSpec {
  Sense sense = Sense::kSight;
  std::string strategy;  ///< As results name it. That is as it was typed, but for a plug-in's folder.
  std::string schedule = "every-tick";
  StrategyFactory factory;
  std::string spec;  ///< The strategy as it was typed.
  ScheduleFactory schedule_factory;

  SensorSpec on_every_tick() const { return {.sense = sense, .strategy = strategy, .factory = factory, .spec = spec}; }
};

/// Whether it names any but `none`.
bool names_strategies(const Selection& selection);

bool some_kind_has(Sense sense, const Scenario& scenario);

/// The built-in strategies of a sense whose listing is `widest` or comes before it.
std::vector<Spec> listed_strategies(Sense sense, Listing widest);

/// The sensors of a run, sight first, each sight strategy under each schedule. Flags win over the scenario, and that
/// over the strategies of `fallback`. Naming strategies for one sense alone runs that sense alone. Throws an Error if
/// none is left.
std::vector<SensorSpec> choose_sensors(const Scenario& scenario, const Selection& flags,
                                       Listing fallback = Listing::kDefault);

}  // namespace sensebench

#pragma once

#include <memory>
#include <string_view>

#include "bench/sensors/sensor_spec.hpp"

namespace sensebench {

inline constexpr std::string_view kLibraryStrategy = "senses";

/// One sense of the library's front door, `Senses`, driven through its public calls as a game would. Its time is that
/// of update(). It looks whenever it is asked to.
std::unique_ptr<Strategy> make_library_strategy(Sense sense, const World& world, const Workers& workers);

/// The same with the scenario's reaction window, from which it picks its own schedule.
SensorSpec library_sensor(Sense sense, const Scenario& scenario);

}  // namespace sensebench

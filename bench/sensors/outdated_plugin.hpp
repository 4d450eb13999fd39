#pragma once

#include <optional>
#include <string>

#include "bench/scenario/scenario.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/trace/trace_survey.hpp"

namespace sensebench {

/// If the sensor is a plug-in whose header cannot tell it of something that the scenario or its trace uses, a warning
/// that names both.
std::optional<std::string> outdated_plugin_warning(const SensorSpec& sensor, const Scenario& scenario,
                                                   const TraceSurvey* trace = nullptr);

}  // namespace sensebench

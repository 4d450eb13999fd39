#pragma once

#include <optional>
#include <span>
#include <string>

#include "bench/jobs/scene.hpp"
#include "bench/judge/judging.hpp"
#include "bench/results/results.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/system/monitor.hpp"

// One comparison: several sensors on the frames of one scene.

namespace sensebench {

bool any_hears(std::span<const SensorSpec> sensors);

/// A comparison with one empty row for each sensor.
Comparison describe_comparison(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                               std::span<const SensorSpec> sensors);

/// Times the sensors and then, unless there are no `judging` options, judges the first timed pass of each. They take
/// turns, one repetition at a time. One that breaks down is left with an empty row and an error, and the others go on.
Comparison measure_sensors(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                           std::span<const SensorSpec> sensors, const std::optional<JudgingOptions>& judging,
                           Findings& findings, Monitor& monitor);

/// Judges what the engine reported in the scene's trace, with a row for each of `senses`. Nothing is timed.
Comparison judge_reports(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                         std::span<const Sense> senses, const JudgingOptions& judging, Monitor& monitor);

}  // namespace sensebench

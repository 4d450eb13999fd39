#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/jobs/scene.hpp"
#include "bench/judge/judging.hpp"
#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/sensors/recording.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/system/monitor.hpp"

// One comparison: several sensors on the frames of one scene.

namespace sensebench {

bool any_hears(std::span<const SensorSpec> sensors);

/// A comparison with one empty row for each sensor.
Comparison describe_comparison(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                               std::span<const SensorSpec> sensors);

/// What each row of a comparison answered in its first timed pass. A trace has none, as it holds its own answers.
using Recordings = std::vector<std::optional<RecordedSensor>>;

/// Times the sensors and then, unless there are no `judging` options, judges the first timed pass of each. They take
/// turns, one repetition at a time. One that breaks down is left with an empty row and an error, and the others go on.
Comparison measure_sensors(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                           std::span<const SensorSpec> sensors, const std::optional<JudgingOptions>& judging,
                           Findings& findings, Monitor& monitor, Recordings* kept = nullptr);

/// Judges what the engine reported in the scene's trace, with a row for each of `senses`. Nothing is timed.
Comparison judge_reports(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                         std::span<const Sense> senses, const JudgingOptions& judging, Findings& findings,
                         Monitor& monitor);

struct ComparisonOptions {
  Selection selection;  ///< From the flags.
  Listing fallback = Listing::kDefault;
  JudgingOptions judging;
  const SceneGeometry* geometry = nullptr;  ///< If set, in place of the scenario's level.
  /// If set, for what needs the scene or the recordings before they go.
  std::function<void(const Scenario&, const Scene&, Recordings, Comparison&)> after_judging;
};

/// Whether the scenario's geometry is in files, and so cannot be built again from its settings once they are edited.
bool has_geometry_in_files(const LevelSpec& level);

/// Times and judges the sensors of one case at each of its crowd sizes, and checks their claims and limits.
std::vector<Comparison> compare_strategies(const std::string& case_name, Scenario scenario,
                                           const ComparisonOptions& options, Findings& findings, Monitor& monitor);

/// Judges what the engine reported in the scenario's trace, with a row for each sense that the trace lists.
Comparison judge_trace(const std::string& case_name, const Scenario& scenario, const ComparisonOptions& options,
                       Findings& findings, Monitor& monitor);

}  // namespace sensebench

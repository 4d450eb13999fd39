#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/jobs/scene.hpp"
#include "bench/judge/only_pair.hpp"
#include "bench/results/results.hpp"
#include "bench/sensors/recording.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/system/monitor.hpp"

// The steps of one comparison, once its scene is set: time the sensors, then judge their recordings.

namespace sensebench {

bool any_hears(std::span<const SensorSpec> sensors);

/// A comparison with one empty row for each sensor.
Comparison describe_comparison(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd,
                               const Scene& scene, std::span<const SensorSpec> sensors);

/// For each sensor, the percepts of its first timed pass; null for one that is not to be judged.
using Recordings = std::vector<std::unique_ptr<Recording>>;

enum class Taping : std::uint8_t { kFirstPass, kNone };

/// Fills in the rows' timings. The sensors take turns, one repetition at a time. One that fails is left
/// without timings or a recording, and the others go on.
Recordings time_sensors(const Scenario& scenario, const Scene& scene, std::span<const SensorSpec> sensors,
                        Taping taping, Comparison& comparison, Findings& findings, Monitor& monitor);

struct JudgingOptions {
  std::optional<OnlyPair> only;
  bool verdicts = true;  ///< Without them, only reactions are worked out.
  bool exposure = true;  ///< It takes longer than all else for a small crowd.
};

/// Fills in the rows' scores, mismatches, exposure and reactions. The truth is worked out once a tick for all the
/// recordings.
void judge_tapes(const Scenario& scenario, const Scene& scene, std::span<const SensorSpec> sensors,
                 const Recordings& recordings, const JudgingOptions& options, Comparison& comparison, Monitor& monitor);

}  // namespace sensebench

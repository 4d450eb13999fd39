#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/judge/exposure.hpp"
#include "bench/judge/judge.hpp"
#include "bench/judge/reactions.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/sensors/sensor.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

/// One pair on one tick, with its agents as users name them.
struct OnlyPair {
  std::uint32_t tick = 0;
  std::string observer;
  std::string target;
};

/// The id of the agent of this name among `agents`, which are of the latest frame.
std::optional<AgentId> find_agent(const FrameSource& frames, const std::vector<Agent>& agents, const std::string& name);

/// The pair_key() of the only pair in the latest frame. On a tick other than its own, an agent may not be there.
std::uint64_t key_of_only(const OnlyPair& only, const FrameSource& frames, const Frame& frame);

/// A sensor's verdicts go by its own last look, so that one slip does not spoil the ticks after it. A trace that
/// starts in the middle of a game is taken to have seen already what it sees in its first frame.
std::span<const Percept> last_look_of(const Sensor& sensor, const Answers& answers, const Frame& frame);

struct JudgingOptions {
  std::optional<OnlyPair> only;
  bool verdicts = true;    ///< Without them, only reactions are worked out.
  bool diagnosis = false;  ///< Whether to look for what a faulty trace or plug-in does in place of the rule.
  bool exposure = true;    ///< It takes longer than all else for a small crowd.
};

/// One sense, and the sensor that answers for it if one does.
struct JudgedSensor {
  Sense sense = Sense::kSight;
  Sensor* sensor = nullptr;
};

struct Judgement {
  std::optional<Score> score;
  std::vector<Mismatch> mismatches;
  Exposure exposure;
  std::optional<Reactions> reactions;
};

/// Plays the frames once, works out each tick's truth, and holds every sensor against it. Returns a judgement for each.
///
/// `acts`, if not null, tells when the agents really reacted. Reactions are then measured by it, for every sense in
/// `sensors`, rather than modelled as lag plus designed delay.
std::vector<Judgement> judge_sensors(const World& world, FrameSource& frames, const Scenario& scenario,
                                     std::span<const JudgedSensor> sensors, Sensor* acts, const JudgingOptions& options,
                                     Monitor& monitor);

}  // namespace sensebench

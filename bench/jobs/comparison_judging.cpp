#include <algorithm>

#include "bench/jobs/comparison.hpp"
#include "bench/judge/episodes.hpp"

namespace sensebench {
namespace {

/// What is kept of one sensor while its recording plays.
struct Docket {
  Answers answers;
  Judge judge;
  EpisodeTracker episodes;
};

}  // namespace

void judge_tapes(const Scenario& scenario, const Scene& scene, std::span<const SensorSpec> sensors,
                 const Recordings& recordings, const JudgingOptions& options, Comparison& comparison,
                 Monitor& monitor) {
  const Workers workers(Workers::cores());
  reference::Reference reference(*scene.world, workers);
  FrameSource& frames = *scene.frames;
  frames.rewind();
  for (const std::unique_ptr<Recording>& recording : recordings) {
    if (recording) recording->rewind();
  }

  std::vector<Docket> dockets;
  for (const SensorSpec& sensor : sensors) dockets.push_back({.episodes = EpisodeTracker(scenario, sensor.sense)});
  double end_s = 0;
  Looks looks;
  const std::uint32_t ticks = options.only ? std::min(options.only->tick + 1, frames.ticks()) : frames.ticks();
  for (std::uint32_t tick = 0; tick < ticks; ++tick) {
    monitor.progress("judging", static_cast<double>(tick) / ticks);
    const Frame& frame = frames.next();
    end_s = frame.time_s + frames.pace().shortest_s;
    const auto only = options.only ? std::optional(key_of_only(*options.only, frames, frame)) : std::nullopt;
    std::optional<Truth> truth;
    std::vector<ExposedPair> exposed;
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      if (!recordings[i]) continue;
      if (!truth || truth->sense() != sensors[i].sense) {
        truth.emplace(reference, sensors[i].sense, frame, only);
        exposed = truth->sense() == Sense::kSight && options.verdicts && options.exposure && !only
                      ? sample_exposure(*truth, ticks)
                      : std::vector<ExposedPair>{};
      }
      Docket& docket = dockets[i];
      recordings[i]->read(looks);
      if (only) std::erase_if(looks.percepts, [&](const Percept& percept) { return pair_key(percept) != *only; });
      // The ticks before the only one are judged too, as they tell a stale answer from a wrong one.
      if (only) docket.judge.forget_score();
      docket.answers.update(frame, looks);
      if (options.verdicts) docket.judge.judge_tick(*truth, docket.answers, frames);
      docket.episodes.follow(*truth, docket.answers, frames);
      count_exposure(comparison.rows[i].exposure, exposed, docket.answers);
    }
  }

  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (!recordings[i]) continue;
    comparison.rows[i].reactions = dockets[i].episodes.finish(end_s);
    if (!options.verdicts) continue;
    comparison.rows[i].score = dockets[i].judge.score();
    comparison.rows[i].mismatches = dockets[i].judge.sample();
  }
}

}  // namespace sensebench

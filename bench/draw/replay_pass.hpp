#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bench/draw/replay_recorder.hpp"
#include "bench/jobs/comparison.hpp"

namespace sensebench {

/// Plays a judged comparison's frames and answers once more, and records replays of the first few events. It plays
/// nothing if all of them are harmless.
class ReplayPass {
 public:
  /// It keeps references to the scene, the recordings and the events.
  ReplayPass(const Scenario& scenario, const Scene& scene, const Comparison& comparison, Recordings& recordings,
             std::span<const PairEvent> events);

  /// Goes no further than `tick`, so that the caller can share the pass over the frames.
  void play_through(std::uint32_t tick, reference::Reference& reference);
  /// Plays what is left, and returns the replays in the order of their events.
  std::vector<std::optional<PairReplay>> finish(reference::Reference& reference) &&;

 private:
  /// A row's sensor, or a trace's acts.
  struct Source {
    Sensor* sensor = nullptr;
    Answers answers;
  };

  void play(const Frame& frame, reference::Reference& reference);

  const Scene& scene_;
  std::vector<std::unique_ptr<Sensor>> trace_columns_;
  std::map<RowKey, Source> rows_;
  Source acts_;
  std::vector<ReplayRecorder> recorders_;
  std::uint32_t next_tick_ = 0;
  bool is_over_ = false;
};

}  // namespace sensebench

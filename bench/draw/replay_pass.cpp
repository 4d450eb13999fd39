#include "bench/draw/replay_pass.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <string>
#include <unordered_map>
#include <utility>

#include "bench/sensors/trace_sensor.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Of one comparison. Each takes a few milliseconds to record, and some 20 KB of the report.
constexpr std::size_t kMostReplays = 20;

/// What goes by one name in a frame.
struct NamedAgent {
  const Agent* observer = nullptr;
  const Agent* target = nullptr;
  const Agent* emitter = nullptr;
};

/// Ids pass from agent to agent, so a replay follows its pair by name.
std::unordered_map<std::string, NamedAgent> find_pairs(std::span<ReplayRecorder* const> recorders, const Frame& frame,
                                                       const FrameSource& names) {
  std::unordered_map<std::string, NamedAgent> named;
  for (const ReplayRecorder* recorder : recorders) {
    named.try_emplace(recorder->event().observer);
    named.try_emplace(recorder->event().target);
  }
  const auto find_among = [&](const std::vector<Agent>& agents, const Agent* NamedAgent::* role) {
    for (const Agent& agent : agents) {
      if (const auto found = named.find(names.name_of(agent.id)); found != named.end()) found->second.*role = &agent;
    }
  };
  find_among(frame.observers, &NamedAgent::observer);
  find_among(frame.targets, &NamedAgent::target);
  find_among(frame.emitters, &NamedAgent::emitter);
  return named;
}

}  // namespace

ReplayPass::ReplayPass(const Scenario& scenario, const Scene& scene, const Comparison& comparison,
                       Recordings& recordings, std::span<const PairEvent> events)
    : scene_(scene), is_over_(std::ranges::all_of(events, &PairEvent::is_harmless)) {
  if (is_over_) return;
  const auto column = [&](TraceList list) -> Sensor* {
    if (scene.trace == nullptr || !scenario.trace || !scene.trace->has(list)) return nullptr;
    return trace_columns_.emplace_back(std::make_unique<TraceSensor>(*scene.trace, list, *scenario.trace)).get();
  };
  if (recordings.empty()) acts_.sensor = column(kReacts);
  for (const PairEvent& event : events | std::views::take(kMostReplays)) {
    recorders_.emplace_back(event, scenario.reaction);
    const auto [source, is_new] = rows_.try_emplace(event.key);
    if (!is_new) continue;
    const auto row =
        static_cast<std::size_t>(std::ranges::find(comparison.rows, event.key, &Row::key) - comparison.rows.begin());
    if (recordings.empty()) {
      source->second.sensor = column(event.key.sense == "sight" ? kSees : kHears);
    } else if (std::optional<RecordedSensor>& recorded = recordings[row]) {
      source->second.sensor = &*recorded;
    }
  }
}

void ReplayPass::play_through(std::uint32_t tick, reference::Reference& reference) {
  try {
    for (; !is_over_ && next_tick_ <= tick && next_tick_ < scene_.frames->ticks(); ++next_tick_)
      play(scene_.frames->at(next_tick_), reference);
  } catch (const Error&) {
    // A trace may have changed on disk by now. Its replays are not to be trusted, nor worth the results of the run.
    recorders_.clear();
    is_over_ = true;
  }
}

void ReplayPass::play(const Frame& frame, reference::Reference& reference) {
  const auto ask = [&](Source& source) {
    if (source.sensor != nullptr) source.answers.update(frame, source.sensor->answer(frame));
  };
  ask(acts_);
  for (Source& source : rows_ | std::views::values) ask(source);

  is_over_ = std::ranges::all_of(recorders_, [&](const ReplayRecorder& each) { return each.is_over(frame); });
  std::vector<ReplayRecorder*> recording;
  for (ReplayRecorder& recorder : recorders_) {
    if (recorder.wants(frame)) recording.push_back(&recorder);
  }
  if (recording.empty()) return;

  const auto named = find_pairs(recording, frame, *scene_.frames);
  for (ReplayRecorder* recorder : recording) {
    const PairEvent& event = recorder->event();
    const NamedAgent& target = named.at(event.target);
    ReplayRecorder::Moment moment{
        .frame = frame,
        .names = *scene_.frames,
        .observer = named.at(event.observer).observer,
        .target = target.target != nullptr || event.key.sense == "sight" ? target.target : target.emitter,
        .acts = acts_.sensor != nullptr ? &acts_.answers : nullptr};
    if (const Source& source = rows_.at(event.key); source.sensor != nullptr) {
      moment.answers = &source.answers;
      moment.last_look = last_look_of(*source.sensor, source.answers, frame);
      moment.beliefs = source.sensor->beliefs();
    }
    recorder->add(moment, reference);
  }
}

std::vector<std::optional<PairReplay>> ReplayPass::finish(reference::Reference& reference) && {
  play_through(std::numeric_limits<std::uint32_t>::max(), reference);
  std::vector<std::optional<PairReplay>> replays;
  replays.reserve(recorders_.size());
  for (ReplayRecorder& recorder : recorders_) replays.push_back(std::move(recorder).finish(*scene_.world));
  return replays;
}

}  // namespace sensebench

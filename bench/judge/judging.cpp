#include "bench/judge/judging.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include <fmt/format.h>

#include "bench/judge/belief_judge.hpp"
#include "bench/judge/episode_truth.hpp"
#include "bench/judge/episodes.hpp"
#include "bench/judge/trace_judge.hpp"
#include "bench/judge/trace_responses.hpp"
#include "core/base/error.hpp"
#include "core/model/last_looks.hpp"

namespace sensebench {

std::uint64_t key_of_only(const OnlyPair& only, const FrameSource& frames, const Frame& frame) {
  const std::optional<AgentId> observer = find_agent(frames, frame.observers, only.observer);
  std::optional<AgentId> target = find_agent(frames, frame.targets, only.target);
  if (!target) target = find_agent(frames, frame.emitters, only.target);
  if (observer && target) return pair_key(*observer, *target);
  if (frame.tick != only.tick) return ~std::uint64_t{0};
  throw Error(fmt::format("--only: there is no {} '{}' on tick {}; take the pair from mismatches.csv",
                          observer ? "target" : "observer", observer ? only.target : only.observer, only.tick));
}

std::optional<AgentId> find_agent(const FrameSource& frames, const std::vector<Agent>& agents,
                                  const std::string& name) {
  const auto found = std::ranges::find(agents, name, [&](const Agent& agent) { return frames.name_of(agent.id); });
  return found == agents.end() ? std::nullopt : std::optional(found->id);
}

std::span<const Percept> last_look_of(const Sensor& sensor, const Answers& answers, const Frame& frame) {
  const bool joins_late = frame.tick == 0 && sensor.lag_s() && frame.time_s > *sensor.lag_s();
  return joins_late ? answers.percepts() : answers.before();
}

namespace {

/// What is kept of one sensor from tick to tick.
struct JudgeState {
  Answers answers;
  std::unique_ptr<Judge> judge;
  std::optional<EpisodeTruth> episode_truth;  ///< For sight.
  std::optional<EpisodeTracker> episodes;     ///< None where the ResponseTracker times the reactions, or nothing does.
  bool hears_late = false;  ///< It may report a sound after the sound's own tick, so its answers are responses.
};

class JudgingPass {
 public:
  JudgingPass(const World& world, FrameSource& frames, const Scenario& scenario, std::span<const JudgedSensor> sensors,
              Sensor* acts, const JudgingOptions& options)
      : frames_(frames),
        sensors_(sensors),
        acts_(acts),
        options_(options),
        reference_(world, workers_),
        states_(sensors.size()),
        judgements_(sensors.size()) {
    const std::optional<std::uint32_t> only_tick = options.only ? std::optional(options.only->tick) : std::nullopt;
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      JudgeState& state = states_[i];
      const Sensor* source = sensors[i].sensor != nullptr ? sensors[i].sensor : acts;
      const std::optional<double> lag_s = source != nullptr ? source->lag_s() : std::nullopt;
      if (sensors[i].sense == Sense::kSight) state.episode_truth.emplace(world.rule(), scenario.reaction, lag_s);
      if (sensors[i].sensor == nullptr) continue;
      state.judge =
          lag_s ? std::unique_ptr<Judge>(std::make_unique<TraceJudge>(*lag_s, source->position_age_s(), only_tick))
                : std::make_unique<ScheduleJudge>(only_tick);
      if (lag_s && !only_tick) state.judge->break_down(world);
      if (!beliefs_ && options.verdicts && sensors[i].sensor->has_beliefs()) {
        beliefs_.emplace(reference_, lag_s.value_or(0) + kTraceClockS);
        believer_ = i;
      }
      // A lagging sensor's verdict on one tick may wait for the ticks after it.
      if (only_tick && !lag_s) ticks_ = *only_tick + 1;
      if (acts != nullptr || (only_tick && lag_s)) continue;
      state.hears_late = lag_s && sensors[i].sense == Sense::kHearing;
      if (!state.hears_late) state.episodes.emplace(scenario, sensors[i].sense);
    }
    if ((acts != nullptr && !only_tick) || std::ranges::any_of(states_, &JudgeState::hears_late))
      responses_.emplace(scenario, acts != nullptr);
  }

  std::vector<Judgement> run(Monitor& monitor) && {
    for (std::uint32_t tick = 0; tick < ticks_; ++tick) {
      monitor.progress("judging", static_cast<double>(tick) / ticks_);
      judge_frame(frames_.at(tick));
    }
    finish(frames_.at(ticks_ - 1).time_s + frames_.pace().shortest_s);
    return std::move(judgements_);
  }

 private:
  void judge_frame(const Frame& frame) {
    only_key_ = options_.only ? std::optional(key_of_only(*options_.only, frames_, frame)) : std::nullopt;
    if (acts_ != nullptr) take(acts_->answer(frame), frame, acted_);
    std::optional<Truth> truth;
    std::optional<Truth> believers_truth;
    std::vector<ExposedPair> exposed;
    std::vector<Truth> calling_for_acts;
    for (std::size_t i = 0; i < sensors_.size(); ++i) {
      const auto [sense, sensor] = sensors_[i];
      if (sensor == nullptr && acts_ == nullptr) continue;
      if (!truth || truth->sense() != sense) {
        truth = truth_of(sense, frame);
        const bool samples =
            sense == Sense::kSight && sensor != nullptr && options_.verdicts && options_.exposure && !only_key_;
        exposed = samples ? sample_exposure(*truth, ticks_) : std::vector<ExposedPair>{};
      }

      JudgeState& state = states_[i];
      if (sensor != nullptr) {
        const Looks& looks = sensor->answer(frame);
        take(looks, frame, state.answers);
        if (beliefs_) beliefs_->report(sense, looks.percepts);
        if (beliefs_ && i == believer_) believers_truth = truth;
        if (options_.verdicts)
          state.judge->judge_tick(truth->keeping(last_look_of(*sensor, state.answers, frame)), state.answers, frames_);
        count_exposure(judgements_[i].exposure, exposed, state.answers);
      }
      Truth timed = time_reactions(state, *truth);
      if (acts_ != nullptr) calling_for_acts.push_back(std::move(timed));
    }
    if (acts_ != nullptr && responses_) responses_->follow(calling_for_acts, acted_.percepts(), frames_);
    if (believers_truth) judge_beliefs(*believers_truth);
  }

  void judge_beliefs(const Truth& truth) {
    std::vector<JudgedBelief> judged = beliefs_->judge(truth.frame(), sensors_[believer_].sensor->beliefs());
    std::erase_if(judged, [&](const JudgedBelief& each) {
      return only_key_ && (!each.target || pair_key(each.belief.observer, *each.target) != *only_key_);
    });
    states_[believer_].judge->count_beliefs(judged, truth, frames_);
  }

  /// By the rule's own history. Call it once a tick for each sense.
  Truth truth_of(Sense sense, const Frame& frame) {
    if (sense != Sense::kSight || !reference_.world().rule().keeps()) return {reference_, sense, frame, only_key_};
    history_.begin_tick(frame);
    Truth truth(reference_, sense, frame, only_key_, history_.all(frame));
    std::vector<std::uint32_t> everyone(frame.observers.size());
    std::iota(everyone.begin(), everyone.end(), 0U);
    history_.record(frame, everyone, truth.percepts());
    return truth;
  }

  /// Returns the truth that they are timed from.
  Truth time_reactions(JudgeState& state, const Truth& truth) {
    std::optional<EpisodeTruth>& sight = state.episode_truth;
    Truth timed = sight ? sight->follow(truth, state.answers, acted_.percepts()) : truth;
    if (state.episodes) {
      const std::span<const Percept> reports =
          sight ? sight->reports(truth.frame(), state.answers) : state.answers.percepts();
      state.episodes->follow(timed, state.answers, reports, frames_);
    }
    if (state.hears_late) responses_->follow(std::span(&timed, 1), state.answers.percepts(), frames_);
    return timed;
  }

  void take(Looks looks, const Frame& frame, Answers& answers) const {
    if (only_key_)
      std::erase_if(looks.percepts, [&](const Percept& percept) { return pair_key(percept) != *only_key_; });
    answers.update(frame, looks);
  }

  /// `end_s` is when the next frame would have come.
  void finish(double end_s) {
    const std::array<Reactions, 2> responded = responses_ ? responses_->finish(end_s) : std::array<Reactions, 2>{};
    for (std::size_t i = 0; i < sensors_.size(); ++i) {
      JudgeState& state = states_[i];
      Judgement& judgement = judgements_[i];
      if (state.episodes) {
        judgement.reactions = state.episodes->finish(end_s);
      } else if (responses_) {
        judgement.reactions = responded[static_cast<std::size_t>(sensors_[i].sense)];
      }
      if (!state.judge || !options_.verdicts) continue;
      state.judge->finish();
      judgement.score = state.judge->score();
      judgement.mismatches = state.judge->sample();
    }
  }

  FrameSource& frames_;
  std::span<const JudgedSensor> sensors_;
  Sensor* acts_;
  const JudgingOptions& options_;
  std::uint32_t ticks_ = frames_.ticks();
  Workers workers_{Workers::cores()};
  reference::Reference reference_;

  LastLooks history_;               ///< The rule's own.
  std::vector<JudgeState> states_;  ///< As `sensors_`, and so are the judgements.
  std::vector<Judgement> judgements_;
  std::optional<ResponseTracker> responses_;
  Answers acted_;
  std::optional<BeliefJudge> beliefs_;
  std::size_t believer_ = 0;               ///< The sensor that gives the believed positions, and whose score has them.
  std::optional<std::uint64_t> only_key_;  ///< In the present frame.
};

}  // namespace

std::vector<Judgement> judge_sensors(const World& world, FrameSource& frames, const Scenario& scenario,
                                     std::span<const JudgedSensor> sensors, Sensor* acts, const JudgingOptions& options,
                                     Monitor& monitor) {
  if (options.only && options.only->tick >= frames.ticks())
    throw Error(
        fmt::format("--only: the trace ends on tick {}; take the pair from mismatches.csv", frames.ticks() - 1));
  return JudgingPass(world, frames, scenario, sensors, acts, options).run(monitor);
}

}  // namespace sensebench

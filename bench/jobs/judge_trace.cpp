#include "bench/jobs/judge_trace.hpp"

#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/jobs/budget.hpp"
#include "bench/judge/episodes.hpp"
#include "bench/judge/trace_judge.hpp"
#include "bench/judge/trace_responses.hpp"
#include "bench/trace/trace.hpp"
#include "bench/trace/trace_columns.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr TraceList list_of_sense(Sense sense) { return sense == Sense::kSight ? kSees : kHears; }

/// Acts alone are taken to be on sight.
std::vector<SensorSpec> sensors_of_trace(const TraceSurvey& survey, const std::string& path) {
  if (!survey.has[kSees] && !survey.has[kHears] && !survey.has[kReacts]) {
    throw Error(
        fmt::format("{0} has no sees, hears or reacts column, so there is nothing to judge; add one, or replay "
                    "its movement with: sensebench run --trace {0}",
                    path));
  }
  std::vector<SensorSpec> sensors;
  for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
    if (survey.has[list_of_sense(sense)] || (sense == Sense::kSight && !survey.has[kHears]))
      sensors.push_back({.sense = sense, .strategy = "trace"});
  }
  return sensors;
}

/// All that is kept of a trace's reports while it plays.
class TraceDocket {
 public:
  TraceDocket(const Scenario& scenario, const Trace& trace, std::optional<std::uint32_t> only_tick)
      : trace_(trace),
        whole_(!only_tick),
        measured_(trace.has(kReacts)),
        judges_{TraceJudge(scenario.trace->lag_s, only_tick), TraceJudge(scenario.trace->lag_s, only_tick)},
        sightings_(scenario, Sense::kSight),
        responses_(scenario, measured_) {}

  /// There is a truth for each row.
  void play(std::span<const Truth> truths, std::optional<std::uint64_t> only, std::span<Row> rows) {
    const auto answers_in = [&](TraceList list) -> const Answers& {
      Looks looks = trace_.reports(list);
      if (only) std::erase_if(looks.percepts, [&](const Percept& percept) { return pair_key(percept) != *only; });
      answers_.update(truths.front().frame(), looks);
      return answers_;
    };
    for (std::size_t i = 0; i < truths.size(); ++i) {
      const Truth& truth = truths[i];
      if (!trace_.has(list_of_sense(truth.sense()))) continue;
      const Answers& answers = answers_in(list_of_sense(truth.sense()));
      judges_[i].judge_tick(truth, answers, trace_);
      if (!whole_) continue;
      if (truth.sense() == Sense::kSight) {
        count_exposure(rows[i].exposure, sample_exposure(truth, trace_.ticks()), answers);
        if (!measured_) sightings_.follow(truth, answers, trace_);
      } else if (!measured_) {
        responses_.follow(truths.subspan(i, 1), answers.percepts(), trace_);
      }
    }
    if (measured_ && whole_) responses_.follow(truths, answers_in(kReacts).percepts(), trace_);
  }

  void finish(double end_s, std::span<const SensorSpec> sensors, std::span<Row> rows) {
    std::array<Reactions, 2> reactions = responses_.finish(end_s);
    if (!measured_) reactions[0] = sightings_.finish(end_s);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (whole_) rows[i].reactions = reactions[static_cast<std::size_t>(sensors[i].sense)];
      if (!trace_.has(list_of_sense(sensors[i].sense))) continue;
      const Judge& judge = judges_[i].finish();
      rows[i].score = judge.score();
      rows[i].mismatches = judge.sample();
    }
  }

 private:
  const Trace& trace_;
  bool whole_;
  bool measured_;
  Answers answers_;
  std::array<TraceJudge, 2> judges_;  ///< By row.
  EpisodeTracker sightings_;
  ResponseTracker responses_;
};

}  // namespace

Comparison judge_trace(const std::string& case_name, const Scenario& scenario, const std::optional<OnlyPair>& only,
                       const std::function<void(const Scene&, Comparison&)>& after_judging, Monitor& monitor) {
  refuse_misnamed_reports(open_trace_table(scenario));
  TraceSurvey survey = survey_trace(scenario, monitor);
  const std::vector<SensorSpec> sensors = sensors_of_trace(survey, scenario.trace->file.text);
  if (only && only->tick >= survey.ticks) {
    throw Error(fmt::format("--only: the trace ends on tick {}; take the pair from mismatches.csv", survey.ticks - 1));
  }
  const Scene scene = load_trace_scene(scenario, std::move(survey), any_hears(sensors), monitor);
  auto& trace = dynamic_cast<Trace&>(*scene.frames);
  Comparison comparison = describe_comparison(case_name, scenario, 0, scene, sensors);

  const Workers workers(Workers::cores());
  reference::Reference reference(*scene.world, workers);
  TraceDocket docket(scenario, trace, only ? std::optional(only->tick) : std::nullopt);
  double end_s = 0;
  trace.rewind();
  for (std::uint32_t tick = 0; tick < trace.ticks(); ++tick) {
    monitor.progress("judging", static_cast<double>(tick) / trace.ticks());
    const Frame& frame = trace.next();
    end_s = frame.time_s + trace.pace().shortest_s;
    const auto key = only ? std::optional(key_of_only(*only, trace, frame)) : std::nullopt;
    std::vector<Truth> truths;
    truths.reserve(sensors.size());
    for (const SensorSpec& sensor : sensors) truths.emplace_back(reference, sensor.sense, frame, key);
    docket.play(truths, key, comparison.rows);
  }
  docket.finish(end_s, sensors, comparison.rows);
  add_budget_figures(comparison, scenario);
  if (after_judging) after_judging(scene, comparison);
  return comparison;
}

}  // namespace sensebench

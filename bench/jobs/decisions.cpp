#include "bench/jobs/decisions.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "bench/jobs/comparison.hpp"
#include "bench/scenario/play_spec.hpp"
#include "bench/system/stopwatch.hpp"
#include "bench/text/names.hpp"
#include "core/base/hash.hpp"
#include "core/mind/minds.hpp"

namespace sensebench {
namespace {

/// By tick, and then as Frame::observers.
using FactsByTick = std::vector<std::vector<GuardFacts>>;

GuardAction plain_guard_logic(const GuardFacts& facts) {
  using enum GuardAction;
  if (facts.alertness == Alertness::kAlert) return kChase;
  if (facts.alertness == Alertness::kSuspicious) return kInvestigate;
  if (facts.doing == kInvestigate || facts.doing == kChase) return facts.done ? kSearch : kInvestigate;
  if (facts.doing == kSearch) return facts.done ? kGiveUp : kSearch;
  return facts.doing == kGiveUp && !facts.done ? kGiveUp : kPatrol;
}

/// The frames do not follow these decisions, so an action counts as done when it has lasted a few seconds.
FactsByTick gather_guard_facts(const Scenario& scenario, const Scene& scene, Monitor& monitor) {
  constexpr double kTaskS = 3;
  struct Task {
    GuardAction action = GuardAction::kPatrol;
    double since_s = 0;
  };
  const Workers workers(Workers::cores());
  reference::Reference reference(*scene.world, workers);
  Minds minds(scene.world->rule(), scenario.reaction.awareness, scenario.noises.loudest_m());
  std::vector<Task> tasks;
  std::vector<std::uint32_t> everyone;
  std::vector<Percept> seen;
  FactsByTick all(scene.frames->ticks());
  for (std::uint32_t tick = 0; tick < all.size(); ++tick) {
    std::vector<GuardFacts>& facts = all[tick];
    const Frame& frame = scene.frames->at(tick);
    monitor.progress("sensing for the deciders", static_cast<double>(frame.tick) / scene.frames->ticks());
    everyone.resize(frame.observers.size());
    std::iota(everyone.begin(), everyone.end(), 0U);
    seen = reference.keep_seeing(frame, reference.perceive(Sense::kSight, frame), seen);
    minds.see(frame, everyone, seen);
    minds.hear(frame, reference.perceive(Sense::kHearing, frame));
    tasks.resize(frame.id_limit);
    for (const Agent& guard : frame.observers) {
      Task& task = tasks[guard.id];
      facts.push_back(
          {minds.of(guard).acting(frame.time_s, minds.timers()), task.action, frame.time_s - task.since_s >= kTaskS});
      if (const GuardAction next = plain_guard_logic(facts.back()); next != task.action) task = {next, frame.time_s};
    }
  }
  return all;
}

/// Adds a repetition to the row, and gives it that repetition's score.
void time_decider(GuardDecider decider, const FactsByTick& facts, const Scenario& scenario, Row& row) {
  std::vector<GuardAction> actions;
  Score score;
  Hasher hasher;
  const auto decide = [&](std::uint32_t tick) {
    actions.resize(facts[tick].size());
    const double ms = milliseconds_of([&] { std::ranges::transform(facts[tick], actions.begin(), decider.decide); });
    return TickCost{.ms = ms, .looks = actions.size()};
  };
  const auto check = [&](std::uint32_t tick) {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const bool same = actions[i] == plain_guard_logic(facts[tick][i]);
      ++score.verdicts[static_cast<std::size_t>(same ? Verdict::kAgreed : Verdict::kWrongGrade)];
    }
    score.expected += actions.size();
    hasher.add_all<GuardAction>(actions);
  };
  Repetition& pass = row.timings.front().repetitions.emplace_back(
      time_ticks(static_cast<std::uint32_t>(facts.size()), scenario.evict_mb, decide, check));
  pass.result_hash = hasher.value();
  row.score = score;
}

}  // namespace

std::vector<GuardDecider> deciders_named(const std::vector<std::string>& lists) {
  std::vector<std::string> names = decider_names();
  names.insert(names.end(), {"all", "none"});
  std::vector<GuardDecider> chosen;
  for (const std::string& list : lists) {
    for (const std::string& text : split(list, ',')) {
      const Setting typed = Setting::of_text(text, "--decide");
      const std::string& name = names[Field(typed, "the decider").choice(names)];
      for (const GuardDecider& each : guard_deciders()) {
        if ((name == "all" || name == each.name) && std::ranges::count(chosen, each.name, &GuardDecider::name) == 0)
          chosen.push_back(each);
      }
    }
  }
  return chosen;
}

void compare_deciders(const Scenario& scenario, std::span<const GuardDecider> deciders, CaseResult& result,
                      Findings& findings, Monitor& monitor) {
  for (std::size_t size = 0; size < scenario.agents.size(); ++size) {
    const Scene scene = load_scene(scenario, scenario.agents[size], false, monitor);
    if (size == result.comparisons.size())
      result.comparisons.push_back(describe_comparison(result.name, scenario, scene, {}));
    Comparison& comparison = result.comparisons[size];
    const FactsByTick facts = gather_guard_facts(scenario, scene, monitor);

    std::vector<Row> rows;
    for (const GuardDecider& decider : deciders) {
      rows.push_back({.key = {result.name, comparison.level, "decision", std::string(decider.name), "every-tick",
                              comparison.agents},
                      .claim = Claim::kExact,
                      .timings = {Timing{}}});
    }
    for (std::uint32_t repetition = 0; repetition < scenario.repetitions; ++repetition) {
      for (std::size_t i = 0; i < rows.size(); ++i) time_decider(deciders[i], facts, scenario, rows[i]);
    }
    if (rows.front().score->expected == 0)
      findings.errors.push_back(fmt::format("nothing was decided in {}: it has no observer; add agents", result.name));
    for (Row& row : rows) {
      if (const std::uint64_t wrong = (*row.score)[Verdict::kWrongGrade]; wrong > 0) {
        findings.failures.push_back(fmt::format("{} chose another action than the guard's logic in {} of {} decisions",
                                                row_name(row.key), wrong, row.score->expected));
      }
      comparison.rows.push_back(std::move(row));
    }
  }
}

}  // namespace sensebench

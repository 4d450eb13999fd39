#include "bench/scenario/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/format.h>

#include "bench/scenario/play_spec.hpp"
#include "bench/scenario/scan_spec.hpp"
#include "bench/scenario/scenario_parts.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"

namespace sensebench {
namespace {

constexpr int kScenarioVersion = 1;

std::vector<std::uint32_t> read_counts(const Field& field, Range range) {
  std::vector<std::uint32_t> counts;
  for (const Field& item : field.list()) {
    const auto count = static_cast<std::uint32_t>(item.whole(range));
    if (std::ranges::count(counts, count) == 0) counts.push_back(count);
  }
  if (counts.empty()) field.reject("give at least one number");
  return counts;
}

std::vector<Spec> read_specs(Fields& table, std::string_view key) {
  std::vector<Spec> specs;
  for (const Field& item : table.list(key)) {
    for (const std::string& text : split(item.text(), ',')) specs.push_back(Spec::parse(text, item.setting().origin));
  }
  return specs;
}

void read_run_table(const Field& field, Scenario& scenario) {
  Fields run(field);
  scenario.selection.sight = read_specs(run, "sight");
  scenario.selection.hearing = read_specs(run, "hearing");
  scenario.selection.schedules = read_specs(run, "schedule");
  run.finish();
}

MeterRule read_meter(const Field& field) {
  constexpr Range kTime = Range::from(0.001, 1e6);
  Fields table(field);
  MeterRule meter;
  if (const auto fill = table["fill"]) std::tie(meter.near_fill_s, meter.far_fill_s) = fill->number_or_interval(kTime);
  table.read("drain", meter.drain_s, kTime);
  table.read("suspicious_at", meter.suspicious_at, kShare);
  table.finish();
  return meter;
}

ReactionBudget read_reaction(const Field& field) {
  Fields table(field);
  ReactionBudget budget;
  AwarenessRule& awareness = budget.awareness;
  if (const auto window = table["window"]) std::tie(budget.earliest_s, budget.latest_s) = window->interval(kSeconds);
  if (const auto delay = table["delay"]) {
    std::tie(awareness.least_delay_s, awareness.most_delay_s) = delay->number_or_interval(kSeconds);
  }
  table.read("suspicious_for", awareness.suspicious_s, kSeconds);
  table.read("alert_after", awareness.escalate_s, kSeconds);
  table.read("alert_for", awareness.alert_s, kSeconds);
  if (const auto meter = table["meter"]) {
    if (!meter->is(Setting::Type::kSwitch)) {
      awareness.meter = read_meter(*meter);
    } else if (meter->flag()) {
      awareness.meter.emplace();
    }
  }
  if (const auto allow = table["allow"]) {
    Fields shares(*allow);
    std::size_t outcome = 0;
    for (const char* name : {"early", "late", "unnoticed"}) shares.read(name, budget.allowed[outcome++], kShare);
    shares.finish();
  }
  table.finish();
  return budget;
}

Limit read_limit(const Field& field) {
  Fields table(field);
  Limit limit{.origin = field.setting().origin};
  table.read("strategy", limit.strategy);
  if (const auto sense = table["sense"]) limit.sense = static_cast<Sense>(sense->choice({"sight", "hearing"}));
  const std::array<std::string, 3> defects{"missed", "phantom", "wrong_grade"};
  bool any = false;
  for (std::size_t i = 0; i < defects.size(); ++i) {
    table.read(defects[i], limit.counts[i], Range::from(0, 1e15));
    table.read(defects[i] + "_share", limit.shares[i], kShare);
    any = any || limit.counts[i] || limit.shares[i];
  }
  table.finish();
  if (!any) field.reject("it limits nothing; add missed, phantom or wrong_grade, or one of them with _share");
  return limit;
}

Waiver read_waiver(const Field& field) {
  Fields table(field);
  Waiver waiver{.cause = table.require("cause").setting()};
  table.read("strategy", waiver.strategy);
  const Field reason = table.require("reason");
  waiver.reason = reason.text();
  if (trimmed(waiver.reason).empty()) reason.reject("say why this cause is acceptable");
  table.finish();
  return waiver;
}

void check_length_of_run(const Field& ticks, const Scenario& scenario) {
  const auto passes = static_cast<double>(scenario.repetitions * scenario.threads.size());
  if (passes * scenario.ticks > kMaxTimedTicks) {
    ticks.reject(fmt::format("with {} passes, for repetitions and threads, it may be {:.0f} at most", passes,
                             std::floor(kMaxTimedTicks / passes)));
  }
  const std::uint32_t observers = std::ranges::max(scenario.agents);
  const auto agents =
      static_cast<double>(observers + scenario.crowd.targets_beside(observers) + scenario.placements.size());
  if (agents * scenario.ticks > kMaxAgentTicks) {
    ticks.reject(fmt::format("with {} agents it may be {:.0f} at most", agents, std::floor(kMaxAgentTicks / agents)));
  }
}

void refuse_replaced_keys(Fields& top, const Scenario& scenario) {
  if (scenario.trace) {
    const Field file = Fields(top.require("trace")).require("file");
    for (const char* key : {"place", "crowd"}) {
      if (const auto agents = top[key]; agents && !agents->setting().items.empty() && agents->is_tied_to(file))
        agents->reject_as_unused("a trace has its own agents, so remove one of the two");
    }
  }
  if (const auto targets = top["targets"]; targets && scenario.play && scenario.crowd.targets) {
    if (const auto food = Fields(top.require("play"))["food"]; food && food->is_tied_to(*targets))
      food->reject_as_unused("`targets` says how much food there is, so remove one of the two keys");
  }
}

std::string without_level_options(std::string_view level) { return lower_case(level.substr(0, level.find(':'))); }

}  // namespace

std::vector<std::string> Scenario::kind_names() const {
  std::vector<std::string> names;
  for (const KindSpec& spec : kinds) names.push_back(spec.kind.name);
  return names;
}

std::optional<KindId> Scenario::kind_on_layer(std::string_view name) const {
  const auto on_layer = std::ranges::find(kinds, lower_case(name), &KindSpec::layer);
  if (on_layer != kinds.end()) return static_cast<KindId>(on_layer - kinds.begin());
  const std::optional<std::size_t> named = index_of_name(name, kind_names());
  return named ? std::optional(static_cast<KindId>(*named)) : std::nullopt;
}

bool Scenario::hears_round_corners() const {
  return std::ranges::any_of(
      kinds, [](const KindSpec& spec) { return spec.kind.hearing.senses != 0 && spec.kind.hearing.round_corners; });
}

Scenario read_scenario(const Setting& settings) {
  Fields top(Field(settings, ""));
  if (const auto version = top["version"]; version && version->whole(Range::from(1, 1e6)) > kScenarioVersion) {
    version->reject("this sensebench reads version 1, so upgrade it");
  }
  std::string description;
  top.read("description", description);

  Scenario scenario;
  scenario.level = read_level_keys(top);
  if (const auto agents = top["agents"]) scenario.agents = read_counts(*agents, Range::from(0, kMaxAgents));
  if (const auto trace = top["trace"]) scenario.trace = read_trace_table(*trace);
  if (scenario.trace) scenario.agents = {0};
  top.read("tick_hz", scenario.tick_hz, Range::from(0.01, 10000));
  top.read("ticks", scenario.ticks, Range::from(1, kMaxTicks));
  top.read("repetitions", scenario.repetitions, Range::from(1, 1000));
  top.read("seed", scenario.seed, Range::from(0, 1e15));
  if (const auto threads = top["threads"]) scenario.threads = read_counts(*threads, Range::from(1, 256));
  if (const auto run = top["run"]) read_run_table(*run, scenario);
  top.read("evict_mb", scenario.evict_mb, Range::from(0, 4096));
  top.read("frame_ms", scenario.frame_ms, Range::above(0, 1e6));
  if (const auto reaction = top["reaction"]) scenario.reaction = read_reaction(*reaction);
  read_rule_keys(top, scenario);
  read_agent_keys(top, scenario);
  read_prop_keys(top, scenario);
  if (const auto play = top["play"]) scenario.play = std::make_shared<PlaySpec>(read_play(*play, scenario));
  if (const auto ticks = top["ticks"]) check_length_of_run(*ticks, scenario);
  for (const Field& limit : top.list("limits")) scenario.limits.push_back(read_limit(limit));
  for (const Field& waiver : top.list("waivers")) scenario.waivers.push_back(read_waiver(waiver));
  read_scan_keys(top);  // Only `scan` uses them, but every command reports a mistake in them.
  top.finish();
  refuse_replaced_keys(top, scenario);
  return scenario;
}

std::vector<std::string> generator_names() { return {"town", "rooms", "field"}; }

bool is_no_level(std::string_view level) { return without_level_options(level) == "none"; }

bool is_generated_level(std::string_view level) {
  return is_no_level(level) || std::ranges::count(generator_names(), without_level_options(level)) > 0;
}

}  // namespace sensebench

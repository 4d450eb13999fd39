#include <fmt/format.h>

#include "bench/catalog/registry.hpp"
#include "bench/gate/gate_report.hpp"
#include "bench/gate/paired.hpp"
#include "bench/input/files.hpp"
#include "bench/report/run_record.hpp"
#include "bench/system/process.hpp"
#include "cli/gate.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// What is wrong with a strategy of --paired as one for this sense; empty if nothing is.
std::string fault_as(Sense sense, const std::string& strategy) {
  try {
    Spelling spelling = Spelling::parse(strategy, "--paired");
    spelling.permit.emplace();
    recipe_for(sense, spelling);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

Sense sense_of_pair(const Arguments& arguments, const std::string& old_one, const std::string& new_one) {
  const auto fits = [](Sense sense, const std::string& strategy) { return fault_as(sense, strategy).empty(); };
  const auto only = [&](Sense sense, Sense other, const std::string& one) {
    return fits(sense, one) && !fits(other, one);
  };
  using enum Sense;
  Sense sense = only(kHearing, kSight, old_one) || only(kHearing, kSight, new_one) ? kHearing : kSight;
  if (const auto given = arguments.value("--sense")) {
    const Setting typed = Setting::of_text(*given, "--sense");
    sense = static_cast<Sense>(Field(typed, "the sense").choice({"sight", "hearing"}));
  }
  for (const std::string& strategy : {old_one, new_one}) {
    const std::string fault = fault_as(sense, strategy);
    if (fault.empty()) continue;
    if (!fits(sense == kSight ? kHearing : kSight, strategy)) throw Error(fault);
    throw Error(fmt::format("--paired: {} is not for {}; name two strategies of one sense", strategy, name_of(sense)));
  }
  return sense;
}

PairedOptions paired_options_from(Arguments arguments, GateOutcome& outcome) {
  PairedOptions options{.old_program = own_program()};
  if (const std::vector<std::string> pair = arguments.all("--paired"); !pair.empty()) {
    if (pair.size() != 2) throw Error("--paired takes two strategies, once; write --paired OLD NEW");
    arguments.given[fmt::format("--{}", name_of(sense_of_pair(arguments, pair[0], pair[1])))] = {pair[1]};
    options.old_strategy = pair[0];
    outcome.subject = fmt::format("{} against {}", pair[1], pair[0]);
  } else {
    options.old_program = *arguments.value("--against");
    require_file(options.old_program);
    outcome.subject = fmt::format("This build against {}", options.old_program.string());
  }
  options.selection = selection_from(arguments);
  for (const char* flag : {"--simd", "--plugin-timeout"}) {
    if (const auto value = arguments.value(flag))
      options.worker_flags.insert(options.worker_flags.end(), {flag, *value});
  }
  options.rules.threshold = share_from(arguments, "--threshold", options.rules.threshold);
  if (arguments.has("--threshold"))
    outcome.subject += fmt::format(", with a threshold of {:g}%", options.rules.threshold * 100);
  options.rules.limit_s = number_from(arguments, "--time-limit", Range::above(0, 1e5)).value_or(options.rules.limit_s);
  return options;
}

}  // namespace

Exit gate_on_time(const Arguments& arguments, Console& console) {
  GateOutcome outcome;
  PairedOptions options = paired_options_from(arguments, outcome);
  std::vector<Case> cases = cases_from(arguments);
  for (Case& each : cases) set_default(each, "agents", 1000);
  options.duels = count_duels(cases, options.selection);
  ResultFolder folder = folder_from(arguments);
  keep_shard(arguments, cases, folder);

  Results record = time_in_pairs(cases, options, outcome, console);
  outcome.errors = record.findings.errors;
  record.command = options.old_strategy ? "gate --paired" : "gate --against";
  record.findings = findings_of(outcome);
  folder.add("run.json", run_json(record, folder.path()));
  add_gate_files(outcome, folder);
  folder.replace_all();
  return conclude_gate(outcome, folder, arguments, console);
}

}  // namespace sensebench

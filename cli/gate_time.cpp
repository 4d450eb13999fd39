#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/gate/gate_report.hpp"
#include "bench/gate/paired.hpp"
#include "bench/results/run_record.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/system/process.hpp"
#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "cli/conclude.hpp"
#include "cli/gate.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// What is wrong with a strategy of --paired as one for this sense; empty if nothing is.
std::string fault_as(Sense sense, const std::string& strategy) {
  try {
    Spec spec = Spec::parse(strategy, "--paired");
    spec.permit.emplace();
    factory_for(sense, spec);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

/// Every sense that both have, unless --sense picks one.
std::vector<Sense> senses_of_pair(const Arguments& arguments, const std::vector<std::string>& pair) {
  std::vector<Sense> senses{Sense::kSight, Sense::kHearing};
  for (const std::string& strategy : pair) {
    const std::string fault = fault_as(Sense::kSight, strategy);
    if (!fault.empty() && !fault_as(Sense::kHearing, strategy).empty()) {
      const bool hears = std::ranges::any_of(
          pair, [](const std::string& other) { return fault_as(Sense::kHearing, spec_parts(other).front()).empty(); });
      throw Error(hears ? fault_as(Sense::kHearing, strategy) : fault);
    }
  }
  if (const auto given = arguments.value("--sense")) {
    const Setting typed = Setting::of_text(*given, "--sense");
    senses = {static_cast<Sense>(Field(typed, "the sense").choice({"sight", "hearing"}))};
  }
  std::string lack;
  for (const std::string& strategy : pair) {
    std::erase_if(senses, [&](Sense sense) {
      if (fault_as(sense, strategy).empty()) return false;
      lack = fmt::format("{} is not for {}", strategy, name_of(sense));
      return true;
    });
  }
  if (senses.empty()) throw Error(fmt::format("--paired: {}; name two strategies of one sense", lack));
  return senses;
}

PairedOptions paired_options_from(Arguments arguments, GateOutcome& outcome) {
  PairedOptions options{.old_program = own_program()};
  if (const std::vector<std::string> pair = arguments.all("--paired"); !pair.empty()) {
    if (pair.size() != 2) throw Error("--paired takes two strategies, once; write --paired OLD NEW");
    for (const Sense sense : senses_of_pair(arguments, pair))
      arguments.given[fmt::format("--{}", name_of(sense))] = {pair[1]};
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
  if (arguments.has("--outside-buffers")) options.worker_flags.emplace_back("--outside-buffers");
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
  options.comparisons = count_comparisons(cases, options.selection);
  ResultFolder folder = gate_folder_from(arguments);
  keep_shard(arguments, cases, folder);

  Results record = time_in_pairs(cases, options, outcome, console);
  outcome.errors = record.findings.errors;
  record.command = options.old_strategy ? "gate --paired" : "gate --against";
  gather_warnings(record.findings, console);
  record.findings = findings_of(outcome);
  gather_warnings(record.findings, console);
  folder.add("run.json", run_json(record, folder.path()));
  add_gate_files(outcome, folder);
  print_verdict(outcome, console);
  save_results(folder, !outcome.checks.empty(), console);
  return conclude(record.findings, console, arguments.has("--strict"));
}

}  // namespace sensebench

#include "cli/gate.hpp"

#include <fstream>
#include <initializer_list>

#include <fmt/format.h>

#include "bench/gate/gate_report.hpp"
#include "bench/gate/worker.hpp"
#include "bench/system/system.hpp"
#include "bench/text/text.hpp"
#include "cli/scan.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

void refuse_beside(const Arguments& arguments, const char* mode, std::initializer_list<const char*> flags) {
  if (!arguments.has(mode)) return;
  for (const char* flag : flags) {
    if (arguments.has(flag)) throw Error(fmt::format("{} does not go with {}; leave one of them out", flag, mode));
  }
}

Exit run_gate(const Arguments& arguments, Console& console) {
  if (const auto protocol = arguments.value("--worker")) {
    serve_as_worker(*protocol, selection_from(arguments), overrides_from(arguments));
    return Exit::kPassed;
  }
  refuse_beside(arguments, "--baseline", {"--paired", "--against", "--threshold", "--time-limit", "--sense"});
  for (const char* mode : {"--paired", "--against"}) {
    refuse_beside(arguments, mode, {"--candidate", "--update", "--tolerance", "--seeds"});
  }
  refuse_beside(arguments, "--paired", {"--against", "--sight", "--hearing"});
  refuse_beside(arguments, "--against", {"--sense"});
  // An update of some cases would drop the others from the baseline.
  refuse_beside(arguments, "--update", {"--filter", "--shard"});
  refuse_beside(
      arguments, "--candidate",
      {"--agents", "--targets", "--ticks", "--seed", "--set", "--schedule", "--threads", "--repetitions", "--trace"});

  if (const auto baseline = arguments.value("--baseline"))
    return holds_a_scan(*baseline) ? gate_on_scan(arguments, console) : gate_on_baseline(arguments, console);
  if (arguments.has("--paired") || arguments.has("--against")) return gate_on_time(arguments, console);
  throw Error("say what to compare with: --baseline DIR, --paired OLD NEW or --against BINARY");
}

}  // namespace

double share_from(const Arguments& arguments, const std::string& flag, double fallback) {
  const std::optional<std::string> text = arguments.value(flag);
  if (!text) return fallback;
  const bool in_percent = text->ends_with('%');
  const std::optional<double> number = parse_number(text->substr(0, text->size() - (in_percent ? 1 : 0)));
  if (!number || *number < 0) {
    throw Error(
        fmt::format("{0} {1} is no percentage of 0 or more; write it like {0} {2:g}%", flag, *text, fallback * 100));
  }
  return in_percent || *number >= 1 ? *number / 100 : *number;
}

ResultFolder gate_folder_from(const Arguments& arguments) {
  ResultFolder folder = folder_from(arguments);
  folder.require_room_for({"gate.csv", "gate.md", "gate.xml", "gate.json"});
  return folder;
}

void add_to_job_summary(const std::string& markdown, Console& console) {
  const std::optional<std::string> summary = environment_variable("GITHUB_STEP_SUMMARY");
  if (!summary) return;
  std::ofstream file(*summary, std::ios::app | std::ios::binary);
  file << markdown << '\n' << std::flush;
  if (!file) console.warn(fmt::format("cannot add to GITHUB_STEP_SUMMARY, {}; gate.md has the same text", *summary));
}

void print_verdict(const GateOutcome& outcome, Console& console) {
  add_to_job_summary(gate_markdown(outcome), console);
  print_gate(outcome, console);
}

Command gate_command() {
  const Flags own{
      {"--baseline", "DIR", "block on defects, reaction times, work or a scan's findings that are worse than here"},
      {"--candidate", "DIR", "the results to hold against it, in place of a fresh run"},
      {"--update", "", "accept the new figures as the baseline, or make the first one"},
      {"--tolerance", "PERCENT", "the rise in work that passes (2%)"},
      {"--seeds", "N", "the seeds over which an edited level is compared (10)"},
      {"--paired", "OLD NEW", "block if the strategy or plug-in NEW is slower than OLD", 2},
      {"--sense", "sight|hearing", "time this sense alone (each that OLD and NEW both have)"},
      {"--against", "BINARY", "block if this build is slower than that build of sensebench"},
      {"--threshold", "PERCENT", "the slowdown that fails (10%)"},
      {"--time-limit", "S", "the seconds that one comparison of times may take (15)"},
      {"--strict", "", "exit 3 when anything is inconclusive"}};
  const Flags inner{{"--worker", "VERSION", "for the gate's own use: time one side for another process"}};
  return {.name = "gate",
          .summary = "fail a CI job on a regression",
          .operands = "[SCENARIO]",
          .flags = own + level_flags() + crowd_flags() + strategy_flags() + timing_flags() + trace_flags() +
                   shard_flags() + output_flags() + inner,
          .run = run_gate,
          .footer = strategies_footer()};
}

}  // namespace sensebench

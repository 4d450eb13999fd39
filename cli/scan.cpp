#include "cli/scan.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "bench/draw/scan_plans.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/report/html/page.hpp"
#include "bench/report/scan_files.hpp"
#include "bench/report/terminal/scan_report.hpp"
#include "bench/results/run_record.hpp"
#include "bench/text/escape.hpp"
#include "cli/conclude.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// --from is a place here, and no folder. The flags become keys, so that run.json has them for a later gate.
Case case_to_scan(Arguments arguments) {
  std::vector<Override> overrides;
  for (const std::string key : {"gap", "from", "to", "sound"}) {
    const std::string flag = "--" + key;
    if (const auto value = arguments.value(flag)) overrides.push_back({"scan." + key, parse_flag_value(*value, flag)});
    arguments.given.erase(flag);
  }
  Case each = one_case_from(arguments);
  for (const auto& [path, value] : overrides) each.settings.set(path, value);
  return each;
}

Exit run_scan(const Arguments& arguments, Console& console) {
  const Case each = case_to_scan(arguments);
  ResultFolder folder = scan_folder_from(arguments);
  const ScanResults results = scan_case(each, arguments, console);
  print_scan(results.record, console);
  add_scan_files(results, folder);
  save_results(folder, true, console);
  if (!results.record.findings.empty())
    console.line(fmt::format("For a close-up: sensebench explain {} 1", shell_word(folder.path().string())));
  return Exit::kPassed;
}

}  // namespace

ScanResults scan_case(const Case& each, const Arguments& arguments, Console& console) {
  const Scenario scenario = read_scenario(each.settings);
  Fields keys(Field(each.settings, ""));
  const ScanSpec spec = read_scan_keys(keys);
  // A scenario's own `threads` are there to be timed.
  const std::size_t threads = arguments.has("--threads") ? std::ranges::max(scenario.threads) : Workers::cores();
  const Scan scan = scan_level(scenario, spec, threads, console);

  const Comparison scanned{.level = scan.record.level,
                           .crowd = scenario.agents.front(),
                           .triangles = scan.world->level().triangles.size(),
                           .level_hash = hash_of(scan.world->level()),
                           .navmesh_hash = hash_of(scan.world->navmesh())};
  ScanResults results{.run = {kScanCommand, {{each.name, each.settings, {scanned}}}},
                      .record = scan.record,
                      .files = scan_record_files(scan.record)};
  results.files.merge(ground_files(scan));
  results.files[kPlansFile] = plans_file(draw_scan(scan, spec, console));
  gather_warnings(results.run.findings, console);
  return results;
}

ResultFolder scan_folder_from(const Arguments& arguments) {
  ResultFolder folder = folder_from(arguments);
  folder.require_room_for({kScanFiles.begin(), kScanFiles.end()});
  return folder;
}

void add_scan_files(const ScanResults& results, ResultFolder& folder) {
  for (const auto& [name, bytes] : results.files) folder.add(name, bytes);
  folder.add(kRecordFile, run_json(results.run, folder.path()));
  folder.add(kReportFile, report_html(folder.files()));
}

Case recorded_scan_case(const ScanResults& stored, const Arguments& arguments) {
  Case each = choose_cases(recorded_cases(stored.run), {.overrides = overrides_from(arguments)}).front();
  if (!each.error.empty()) throw Error(each.error);
  require_recorded_files(each);
  return each;
}

Command scan_command() {
  const Flags own{{"--gap", "M", "the width below which an opening is a crack (0.1)"},
                  {"--from", "X,Y,Z", "with --to: whether ground that nobody ever sees joins the two"},
                  {"--to", "X,Y,Z", "the goal of that way"},
                  {"--sound", "X,Y,Z,RANGE", "draw how far this sound carries"},
                  {"--threads", "N", "the threads to use, which change no finding (all cores)"},
                  {"--agents", "N", "the crowd that a generated level is to hold (1000)"},
                  {"--filter", "PATTERN", "the case of a suite"}};
  return {.name = kScanCommand,
          .summary = "find a level's cracks, unwatched ground, and gaps and leaks of sound",
          .operands = "[SCENARIO]",
          .flags = level_flags() + own + output_flags(),
          .run = run_scan,
          .footer = "The folder is a baseline for `gate --baseline`. See docs/scan.md."};
}

}  // namespace sensebench

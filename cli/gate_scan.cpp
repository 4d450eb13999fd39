#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "bench/gate/scan_gate.hpp"
#include "bench/gate/scenario_difference.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/text/names.hpp"
#include "cli/conclude.hpp"
#include "cli/gate.hpp"
#include "cli/scan.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// What the baseline was given with flags such as --gap still holds, unless the scenario says otherwise.
Case case_to_rescan(const ScanResults& baseline, const Arguments& arguments) {
  if (arguments.operands.empty()) return recorded_scan_case(baseline, arguments);
  Case each = one_case_from(arguments);
  if (const Setting* before = baseline.run.cases.front().settings.find("scan")) {
    Setting keys = *before;
    if (const Setting* now = each.settings.find("scan")) keys.overlay(*now);
    each.settings.set("scan", keys);
  }
  return each;
}

void require_same_level(const ScanResults& baseline, const std::string& level, const Arguments& arguments) {
  if (arguments.has("--level") || arguments.has("--update") || lower_case(level) == lower_case(baseline.record.level))
    return;
  throw Error(fmt::format("{} is a scan of {}, and not of {}; if that is the same level edited, name it after --level",
                          *arguments.value("--baseline"), baseline.record.level, level));
}

ScanResults candidate_scan(const ScanResults& baseline, const Arguments& arguments, Console& console) {
  if (const auto given = arguments.value("--candidate")) {
    if (!arguments.operands.empty()) throw Error("--candidate stands in place of a scenario; give one or the other");
    ScanResults stored = read_scan_results(*given);
    require_same_level(baseline, stored.record.level, arguments);
    return stored;
  }
  const Case each = case_to_rescan(baseline, arguments);
  require_same_level(baseline, level_name(read_scenario(each.settings).level), arguments);
  return scan_case(each, arguments, console);
}

/// All that could make findings come or go though no wall moved.
std::vector<std::string> caveats_of(const ScanResults& baseline, const ScanResults& candidate) {
  std::vector<std::string> notes;
  const std::string difference = scenario_difference(baseline.run.cases.front(), candidate.run.cases.front(), true);
  if (!difference.empty()) notes.push_back("the scenario has changed: " + difference);
  const double before_m2 = baseline.record.ground_m2;
  const double after_m2 = candidate.record.ground_m2;
  if (std::abs(after_m2 - before_m2) > 0.1 * before_m2)
    notes.push_back(
        fmt::format("the scan covers {:.0f} m² of ground, and the baseline {:.0f} m²", after_m2, before_m2));
  for (const std::string& sentence : candidate.record.checked) notes.push_back("checked: " + sentence);
  for (const std::string& sentence : candidate.record.not_checked) notes.push_back("not checked: " + sentence);
  return notes;
}

/// So that a diff of the baseline shows a change, and never just a date.
bool is_same_scan(const ScanResults& a, const ScanResults& b) {
  const auto settings = [](const ScanResults& scan) {
    Setting keys = scan.run.cases.front().settings;
    keys.erase("threads");
    return keys.to_toml();
  };
  return a.files == b.files && settings(a) == settings(b);
}

}  // namespace

Exit gate_on_scan(const Arguments& arguments, Console& console) {
  const std::filesystem::path path = *arguments.value("--baseline");
  for (const char* flag : {"--tolerance", "--seeds", "--shard", "--sight", "--hearing", "--schedule", "--trace"}) {
    if (arguments.has(flag))
      throw Error(fmt::format("{} is a scan, to which {} means nothing; leave it out", path.string(), flag));
  }
  ResultFolder folder = gate_folder_from(arguments);
  folder.require_room_for({kScanFiles.begin(), kScanFiles.end()});
  const ScanResults baseline = read_scan_results(path);
  ScanResults candidate = candidate_scan(baseline, arguments, console);
  const std::optional<std::string> given = arguments.value("--candidate");

  ScanGateOutcome outcome{.subject = fmt::format("{} against {}", given.value_or("This scan"), path.string()),
                          .changes = compare_findings(baseline.record.findings, candidate.record.findings),
                          .notes = caveats_of(baseline, candidate),
                          .updated = arguments.has("--update")};
  if (outcome.updated && is_same_scan(baseline, candidate)) {
    outcome.notes.emplace_back("nothing changed, so the baseline is as it was");
  } else if (outcome.updated) {
    ResultFolder destination(path);
    add_scan_files(candidate, destination);
    destination.replace_baseline();
  }

  const Findings findings = findings_of(outcome);
  for (const auto& [name, bytes] : scan_gate_files(outcome)) folder.add(name, bytes);
  add_to_job_summary(folder.files().at("gate.md"), console);
  console.line(outcome.subject, Tone::kStrong);
  console.line(scan_gate_conclusion(outcome), findings.failures.empty() ? Tone::kGood : Tone::kBad);
  // The folders that were compared only ever gain the gate's own files.
  if (is_same_folder(folder.path(), path) || (given && is_same_folder(folder.path(), *given))) {
    folder.add_to_existing();
    point_to_results(folder, console);
  } else {
    candidate.run.findings.failures = findings.failures;
    add_scan_files(candidate, folder);
    save_results(folder, true, console);
  }
  return conclude(findings, console);
}

}  // namespace sensebench

#include "bench/gate/scan_gate.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/storage/project_paths.hpp"
#include "bench/text/csv.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/json.hpp"
#include "bench/text/junit.hpp"

namespace sensebench {
namespace {

/// Whether `part` is of the kind of `whole`, and reaches no further than it.
bool lies_within(const FindingRow& part, const FindingRow& whole) {
  return part.kind == whole.kind && is_at(whole, part.extent.min) && is_at(whole, part.extent.max);
}

bool is_same_place(const FindingRow& a, const FindingRow& b) { return lies_within(a, b) && lies_within(b, a); }

/// A slit that is cut in a door may join the chink round it, and leave the extent as it was.
bool has_widened(const FindingRow& before, const FindingRow& after) {
  constexpr double kSlackM = 0.01;
  return after.kind == scan::FindingKind::kCrack && after.size > before.size + kSlackM;
}

std::string_view change_name(FindingChange::Verdict verdict) {
  constexpr std::array<std::string_view, 5> kNames{"new", "wider", "accepted", "known", "gone"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::string change_message(const FindingChange& change) {
  std::string message = fmt::format("{}: {}", change_name(change.verdict), finding_in_words(change.finding));
  if (change.verdict == FindingChange::Verdict::kWider)
    message += fmt::format("; it was {}", size_in_words({.size = change.size_before.value_or(0)}));
  if (change.verdict == FindingChange::Verdict::kAccepted) message += "; " + change.finding.accepted;
  return message;
}

std::string scan_gate_markdown(const ScanGateOutcome& outcome) {
  constexpr std::size_t kMostListed = 100;
  std::string text = fmt::format("### sensebench gate\n\n**{}** {}.\n", scan_gate_conclusion(outcome),
                                 escape_markdown(without_outside_folders(outcome.subject)));
  const Findings findings = findings_of(outcome);
  for (const auto* list : {&findings.failures, &findings.notes}) {
    if (!list->empty()) text += "\n";
    for (std::size_t i = 0; i < std::min(list->size(), kMostListed); ++i)
      text += fmt::format("- {}\n", escape_markdown(without_outside_folders((*list)[i])));
    if (list->size() > kMostListed) text += fmt::format("- {} more are in gate.csv\n", list->size() - kMostListed);
  }
  return text;
}

std::string scan_gate_table(const ScanGateOutcome& outcome) {
  Csv csv({"verdict", "id", "finding", "x", "y", "z", "size", "baseline_size", "groups", "message"});
  for (const FindingChange& change : outcome.changes) {
    const FindingRow& row = change.finding;
    const bool gone = change.verdict == FindingChange::Verdict::kGone;
    csv.add({change_name(change.verdict), gone ? Cell() : Cell(row.id), name_of(row.kind), row.at.x, row.at.y, row.at.z,
             gone ? Cell() : Cell(row.size), change.size_before, fmt::format("{}", fmt::join(row.groups, ";")),
             change_message(change)});
  }
  return csv.text();
}

/// A test for each kind, so that a CI service sees the same tests on every run.
std::string scan_gate_junit(const ScanGateOutcome& outcome) {
  using enum scan::FindingKind;
  std::vector<JUnitTest> tests;
  for (const scan::FindingKind kind : {kCrack, kSoundGap, kSoundLeak}) {
    std::vector<std::string> messages;
    for (const FindingChange& change : outcome.changes) {
      if (change.finding.kind == kind && change.is_worse()) messages.push_back(change_message(change));
    }
    tests.push_back({kScanCommand, fmt::format("no new {}", name_of(kind)),
                     messages.empty() || outcome.updated ? JUnitTest::Result::kPassed : JUnitTest::Result::kFailure,
                     fmt::format("{}", fmt::join(messages, "\n"))});
  }
  return junit_xml("sensebench gate", tests);
}

std::string scan_gate_json(const ScanGateOutcome& outcome) {
  const auto open = std::ranges::count_if(outcome.changes, [](const FindingChange& change) {
    return change.is_worse() || change.verdict == FindingChange::Verdict::kKnown;
  });
  return json_text(nlohmann::ordered_json::array({{{"name", "scan/findings"},
                                                   {"unit", "cracks, gaps and leaks"},
                                                   {"value", open},
                                                   {"extra", "sensebench gate: " + scan_gate_conclusion(outcome)}}}));
}

}  // namespace

std::vector<FindingChange> compare_findings(const std::vector<FindingRow>& baseline,
                                            const std::vector<FindingRow>& candidate) {
  using enum FindingChange::Verdict;
  std::vector<const FindingRow*> matches(candidate.size());
  std::vector<bool> taken(baseline.size());
  // One to one, so that a second crack beside a known one is new.
  for (std::size_t old = 0; old < baseline.size(); ++old) {
    std::optional<std::size_t> nearest;
    const auto apart_m = [&](std::size_t i) { return distance(candidate[i].at, baseline[old].at); };
    for (std::size_t i = 0; i < candidate.size(); ++i) {
      if (matches[i] != nullptr || !is_same_place(candidate[i], baseline[old])) continue;
      if (!nearest || apart_m(i) < apart_m(*nearest)) nearest = i;
    }
    if (nearest) matches[*nearest] = &baseline[old];
    taken[old] = nearest.has_value();
  }
  // A fence that was partly mended leaves pieces. One that is still whole does not vouch for what it encloses.
  std::vector<FindingChange> changes;
  for (std::size_t old = 0; old < baseline.size(); ++old) {
    if (taken[old] || !baseline[old].is_fault()) continue;
    bool gone = true;
    for (std::size_t i = 0; i < candidate.size(); ++i) {
      if (matches[i] != nullptr || !lies_within(candidate[i], baseline[old])) continue;
      matches[i] = &baseline[old];
      gone = false;
    }
    const auto outgrew_it = [&](const FindingRow& row) { return lies_within(baseline[old], row); };
    if (gone && std::ranges::none_of(candidate, outgrew_it))
      changes.push_back({kGone, baseline[old], baseline[old].size});
  }
  for (std::size_t i = 0; i < candidate.size(); ++i) {
    if (!candidate[i].is_fault()) continue;
    FindingChange& change = changes.emplace_back(FindingChange{kNew, candidate[i]});
    if (matches[i] != nullptr) {
      change.verdict = has_widened(*matches[i], candidate[i]) ? kWider : kKnown;
      change.size_before = matches[i]->size;
    }
    if (!candidate[i].accepted.empty()) change.verdict = kAccepted;
  }
  std::ranges::stable_sort(changes, {}, &FindingChange::verdict);
  return changes;
}

Findings findings_of(const ScanGateOutcome& outcome) {
  Findings findings{.notes = outcome.notes};
  for (const FindingChange& change : outcome.changes) {
    if (change.verdict == FindingChange::Verdict::kKnown) continue;
    (change.is_worse() && !outcome.updated ? findings.failures : findings.notes).push_back(change_message(change));
  }
  return findings;
}

std::string scan_gate_conclusion(const ScanGateOutcome& outcome) {
  if (outcome.updated) return "Accepted: these findings are the baseline.";
  std::vector<FindingRow> worse;
  for (const FindingChange& change : outcome.changes) {
    if (change.is_worse()) worse.push_back(change.finding);
  }
  if (!worse.empty())
    return fmt::format("Failed: {} {} new or wider.", faults_in_words(worse), worse.size() == 1 ? "is" : "are");
  const auto known = std::ranges::count(outcome.changes, FindingChange::Verdict::kKnown, &FindingChange::verdict);
  return fmt::format("Passed: no crack, gap or leak is new{}.",
                     known == 0 ? "" : fmt::format("; the baseline already had {}", known));
}

FileSet scan_gate_files(const ScanGateOutcome& outcome) {
  return {{"gate.csv", scan_gate_table(outcome)},
          {"gate.md", scan_gate_markdown(outcome)},
          {"gate.xml", scan_gate_junit(outcome)},
          {"gate.json", scan_gate_json(outcome)}};
}

}  // namespace sensebench

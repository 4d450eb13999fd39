#include "bench/gate/gate_report.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "bench/storage/project_paths.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/json.hpp"
#include "bench/text/junit.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

/// The checks of one row, in short.
struct GatedRow {
  RowKey key;
  GateVerdict verdict = GateVerdict::kPassed;
  std::vector<std::string> messages;  ///< Of the checks with that verdict.
  std::vector<std::string> figures;
  std::vector<const GateCheck*> times;

  std::string message() const { return fmt::format("{}: {}", row_name(key), fmt::join(messages, "; ")); }
};

std::vector<GatedRow> gated_rows(const GateOutcome& outcome) {
  std::vector<GatedRow> rows;
  for (const GateCheck& check : outcome.checks) {
    if (rows.empty() || rows.back().key != check.key) rows.push_back({.key = check.key});
    GatedRow& row = rows.back();
    if (check.threads) row.times.push_back(&check);
    if (check.verdict > row.verdict) row = {.key = row.key, .verdict = check.verdict, .times = row.times};
    if (check.verdict != row.verdict || check.message.empty()) continue;
    row.messages.push_back(check.message);
    if (!check.threads) row.figures.push_back(check.figure);
  }
  return rows;
}

Span verdict_span(GateVerdict verdict, const std::vector<std::string>& figures) {
  constexpr std::size_t kMostNamed = 3;
  std::string text(name_of(verdict));
  for (std::size_t i = 0; i < std::min(figures.size(), kMostNamed); ++i) text += (i == 0 ? ": " : ", ") + figures[i];
  if (figures.size() > kMostNamed) text += fmt::format(" and {} more", figures.size() - kMostNamed);
  return {text, verdict == GateVerdict::kWorse
                    ? Tone::kBad
                    : (verdict == GateVerdict::kInconclusive ? Tone::kWarning : Tone::kGood)};
}

constexpr std::size_t kGateTextColumns = 4;

std::vector<std::vector<Span>> gate_table(const GateOutcome& outcome) {
  std::vector<std::vector<Span>> table{
      {{"case"}, {"sense"}, {"strategy"}, {"verdict"}, {"agents"}, {"old ms"}, {"new ms"}, {"change"}}};
  for (const GatedRow& row : gated_rows(outcome)) {
    const std::vector<Span> start{{row.key.case_name},
                                  {row.key.sense, Tone::kFaint},
                                  {sensor_name(row.key)},
                                  verdict_span(row.verdict, row.figures),
                                  {with_commas(row.key.agents)}};
    if (row.times.empty()) table.push_back(start);
    for (const GateCheck* time : row.times) {
      std::vector<Span>& cells = table.emplace_back(start);
      const bool gated = time->verdict != GateVerdict::kShown;
      if (time->threads != 1U) cells[2].text += fmt::format(", {} threads", *time->threads);
      if (time->figure == kWorstTickFigure) cells[2].text += ", worst tick";
      if (gated) cells[3] = verdict_span(time->verdict, {});
      std::string change = time->change ? signed_percent(*time->change) : "";
      if (time->interval) {
        change += fmt::format(" ({} to {})", signed_percent(time->interval->low), signed_percent(time->interval->high));
      }
      for (const std::string& text : {three_digits(time->before), three_digits(time->after), change}) {
        cells.push_back({text, gated ? Tone::kPlain : Tone::kFaint});
      }
    }
  }
  return table;
}

Span gate_conclusion(const GateOutcome& outcome) {
  const std::vector<GatedRow> rows = gated_rows(outcome);
  const auto share = [&](GateVerdict verdict) {
    const auto count = std::ranges::count(rows, verdict, &GatedRow::verdict);
    return count == 0 ? "" : fmt::format("{} of {}", count, counted(rows.size(), "row"));
  };
  if (!outcome.errors.empty()) return {"Error: not all could be compared.", Tone::kBad};
  if (outcome.accepted) return {"Accepted: these figures are the baseline.", Tone::kGood};
  if (const std::string worse = share(GateVerdict::kWorse); !worse.empty()) {
    return {fmt::format("Failed: {} got worse.", worse), Tone::kBad};
  }
  if (const std::string open = share(GateVerdict::kInconclusive); !open.empty()) {
    return {fmt::format("Inconclusive: {} could not be settled.", open), Tone::kWarning};
  }
  const std::string better = share(GateVerdict::kBetter);
  return {better.empty() ? "Passed: nothing got worse."
                         : fmt::format("Passed: nothing got worse, and {} got better.", better),
          Tone::kGood};
}

std::string times_footnote(const GateOutcome& outcome) {
  const bool stored = std::ranges::any_of(
      outcome.checks, [](const GateCheck& check) { return check.threads && check.verdict == GateVerdict::kShown; });
  return stored ? "Times from two runs are noisy, and never block; --paired and --against compare them." : "";
}

GateOutcome shareable_outcome(GateOutcome outcome) {
  const auto shorten = [](std::string& text) { text = without_outside_folders(text); };
  shorten(outcome.subject);
  std::ranges::for_each(outcome.errors, shorten);
  std::ranges::for_each(outcome.notes, shorten);
  std::ranges::for_each(outcome.checks, shorten, &GateCheck::message);
  return outcome;
}

std::string gate_junit(const GateOutcome& outcome) {
  using enum JUnitTest::Result;
  std::vector<JUnitTest> tests;
  for (const GatedRow& row : gated_rows(outcome)) {
    const bool fails = row.verdict == GateVerdict::kWorse && !outcome.accepted;
    tests.push_back({row.key.case_name,
                     fmt::format("{} {}, {} agents", row.key.sense, sensor_name(row.key), row.key.agents),
                     fails ? kFailure : (row.verdict == GateVerdict::kInconclusive ? kSkipped : kPassed),
                     row.messages.empty() ? "" : row.message()});
  }
  for (std::size_t i = 0; i < outcome.errors.size(); ++i) {
    tests.push_back({"gate", fmt::format("error {}", i + 1), kError, outcome.errors[i]});
  }
  return junit_xml("sensebench gate", tests);
}

std::string gate_json(const GateOutcome& outcome) {
  nlohmann::ordered_json entries = nlohmann::ordered_json::array();
  for (const GateCheck& check : outcome.checks) {
    if (check.unit.empty()) continue;
    const RowKey& key = check.key;
    const std::string threads = check.threads ? fmt::format("/threads:{}", *check.threads) : "";
    // A rate is a series of its own, as it cannot share an axis with the count.
    entries.push_back(
        {{"name", fmt::format("{}/{}/{}/{}/agents:{}{}/{}{}", key.case_name, key.sense, key.strategy, key.schedule,
                              key.agents, threads, check.figure, check.unit.starts_with("share") ? "_share" : "")},
         {"unit", check.unit},
         {"value", check.after},
         {"extra", fmt::format("sensebench gate: {}", name_of(check.verdict))}});
  }
  return json_text(entries);
}

}  // namespace

Findings findings_of(const GateOutcome& outcome) {
  Findings findings{.errors = outcome.errors, .notes = outcome.notes};
  for (const GatedRow& row : gated_rows(outcome)) {
    if (row.verdict == GateVerdict::kWorse)
      (outcome.accepted ? findings.notes : findings.failures).push_back(row.message());
    if (row.verdict == GateVerdict::kInconclusive && !outcome.accepted) findings.inconclusive.push_back(row.message());
  }
  return findings;
}

void print_gate(const GateOutcome& outcome, Console& console) {
  console.line(outcome.subject, Tone::kStrong);
  console.line();
  if (!outcome.checks.empty()) {
    console.table(gate_table(outcome), kGateTextColumns);
    console.line();
  }
  if (const std::string footnote = times_footnote(outcome); !footnote.empty()) console.line(footnote, Tone::kFaint);
  console.line({gate_conclusion(outcome)});
}

std::string gate_markdown(const GateOutcome& whole) {
  const GateOutcome outcome = shareable_outcome(whole);
  std::string text = fmt::format("### sensebench gate\n\n**{}** {}.\n", gate_conclusion(outcome).text,
                                 escape_markdown(outcome.subject));
  const Findings findings = findings_of(outcome);
  for (const auto* list : {&findings.errors, &findings.failures, &findings.inconclusive, &findings.notes}) {
    if (!list->empty()) text += "\n";
    for (const std::string& message : *list) text += fmt::format("- {}\n", escape_markdown(message));
  }
  if (outcome.checks.empty()) return text;
  text += "\n";
  const std::vector<std::vector<Span>> table = gate_table(outcome);
  for (const std::vector<Span>& cells : table) {
    for (std::size_t i = 0; i < table.front().size(); ++i) {
      const Span cell = i < cells.size() ? cells[i] : Span{};
      text += fmt::format("| {0}{1}{0} ", cell.tone == Tone::kBad ? "**" : "", escape_markdown(cell.text));
    }
    text += &cells == &table.front() ? "|\n|---|---|---|---|--:|--:|--:|--:|\n" : "|\n";
  }
  const std::string footnote = times_footnote(outcome);
  return footnote.empty() ? text : fmt::format("{}\n{}\n", text, footnote);
}

void add_gate_files(const GateOutcome& whole, ResultFolder& folder) {
  const GateOutcome outcome = shareable_outcome(whole);
  folder.add(GateCheck::kFile, TableWriter(outcome.checks).text());
  folder.add("gate.md", gate_markdown(outcome));
  folder.add("gate.xml", gate_junit(outcome));
  folder.add("gate.json", gate_json(outcome));
}

}  // namespace sensebench

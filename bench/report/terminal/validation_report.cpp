#include "bench/report/terminal/validation_report.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "bench/text/csv.hpp"
#include "bench/text/junit.hpp"

namespace sensebench {
namespace {

Span standing_span(Standing standing) {
  using enum Tone;
  constexpr std::array kTones{kGood, kGood, kWarning, kBad, kBad};
  constexpr std::array kWords{"pass", "overflow", "known", "FAIL", "ERROR"};
  return {kWords[static_cast<std::size_t>(standing)], kTones[static_cast<std::size_t>(standing)]};
}

/// Every case of a sense has a trial for each of its strategies, in one order.
void print_standings(const Validation& validation, Sense sense, Console& console) {
  std::vector<std::vector<Span>> rows{{{std::string(name_of(sense))}}};
  std::vector<std::size_t> passes;
  for (const Trial& trial : validation.trials) {
    if (trial.key.sense != name_of(sense)) continue;
    if (rows.size() == 1 || rows.back().front().text != trial.key.case_name) rows.push_back({{trial.key.case_name}});
    if (rows.size() == 2) {
      rows.front().push_back({trial.key.strategy});
      passes.push_back(0);
    }
    if (trial.standing <= Standing::kOverflow) ++passes.at(rows.back().size() - 1);
    rows.back().push_back(standing_span(trial.standing));
  }
  const std::size_t cases = rows.size() - 1;
  if (cases == 0) return;
  std::vector<Span>& totals = rows.emplace_back(1, Span{"passed", Tone::kStrong});
  for (const std::size_t count : passes) totals.push_back({fmt::format("{}/{}", count, cases), Tone::kStrong});
  console.table(rows);
  console.line();
}

}  // namespace

void print_validation(const Validation& validation, Console& console) {
  for (const Sense sense : {Sense::kSight, Sense::kHearing}) print_standings(validation, sense, console);
  if (std::ranges::count(validation.trials, Standing::kKnown, &Trial::standing) > 0) {
    console.line("known: an approximate strategy fails where it is known to; validate.csv says why.", Tone::kFaint);
  }
}

std::string validation_csv(const Validation& validation) {
  Csv csv = Csv::keyed({"exact", "result", "checks", "wrong", "detail", "known_reason"});
  for (const Trial& trial : validation.trials) {
    csv.add(trial.key, {trial.claim == Claim::kExact, name_of(trial.standing), trial.checks, trial.wrong, trial.detail,
                        trial.reason});
  }
  for (const auto& [name, error] : validation.broken) {
    csv.add(RowKey{.case_name = name}, {Cell(), name_of(Standing::kError), 0, 0, error, Cell()});
  }
  return csv.text();
}

std::string validation_junit(const Validation& validation) {
  using enum JUnitTest::Result;
  constexpr std::array kResults{kPassed, kPassed, kSkipped, kFailure, kError};
  std::vector<JUnitTest> tests;
  for (const Trial& trial : validation.trials) {
    std::string message = trial.detail;
    if (trial.standing == Standing::kKnown) message = fmt::format("known to fail, as {} ({})", trial.reason, message);
    if (trial.standing == Standing::kOverflow) message = "it reported an overflow, which the case accepts";
    tests.push_back({fmt::format("{}.{}", trial.key.sense, trial.key.strategy), trial.key.case_name,
                     kResults[static_cast<std::size_t>(trial.standing)], message});
  }
  for (const auto& [name, error] : validation.broken) tests.push_back({"cases", name, kError, error});
  return junit_xml("sensebench validate", tests);
}

}  // namespace sensebench

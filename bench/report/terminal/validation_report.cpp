#include "bench/report/terminal/validation_report.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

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

}  // namespace sensebench

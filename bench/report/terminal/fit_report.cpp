#include "bench/report/terminal/fit_report.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

std::string heading_of_fit(const Fitting& fitting, const fit::SenseFit& fit) {
  return fmt::format("{} of {}", name_of(fit.sense), fitting.kind_names[fit.kind]);
}

/// What a rule lacks is shown only if people ask about it.
bool is_worth_showing(const fit::Estimate& estimate) {
  constexpr auto kAsked =
      std::to_array<std::string_view>({"vertical angle", "lose-sight range", "aim height", "position age",
                                       "old position of", "bodies block", "sees through", "model", "walls that count"});
  const fit::Trait& trait = estimate.trait;
  return !trait.is_plain || trait.number || !estimate.doubt.empty() || trait.name.ends_with("grade") ||
         std::ranges::count(kAsked, trait.name) > 0;
}

}  // namespace

std::vector<std::string> fit_findings(const Fitting& fitting) {
  std::vector<std::string> lines = fitting.diagnosis;
  for (const fit::SenseFit& fit : fitting.fits) {
    for (const fit::Estimate& estimate : fit.estimates) {
      const fit::Trait& trait = estimate.trait;
      if (trait.bug.empty()) continue;
      lines.push_back(
          fmt::format("{}: {}. That looks like a bug: {}", heading_of_fit(fitting, fit), trait.clause, trait.bug));
    }
  }
  for (const fit::SenseFit& fit : fitting.fits) {
    for (const std::string& difference : fit.differences)
      lines.push_back(fmt::format("{}: {}", heading_of_fit(fitting, fit), difference));
  }
  return lines;
}

void print_fit(const Fitting& fitting, Console& console) {
  const std::vector<std::string> findings = fit_findings(fitting);
  for (const std::string& finding : findings) console.line(finding + ".", Tone::kWarning);
  if (!findings.empty()) console.line();

  for (const fit::SenseFit& fit : fitting.fits) {
    if (!fit.perceives) {
      console.line(fmt::format("{}: it reports nothing, so its rule is unsettled.", heading_of_fit(fitting, fit)));
      console.line();
      continue;
    }
    std::vector<std::vector<Span>> rows{{{heading_of_fit(fitting, fit)}, {"fitted"}, {"the trace allows"}}};
    for (const fit::Estimate& estimate : fit.estimates) {
      if (!is_worth_showing(estimate)) continue;
      const fit::Trait& trait = estimate.trait;
      Span allowed{estimate.interval ? in_words(*estimate.interval, trait.parameter->quantity) : "", Tone::kFaint};
      if (!estimate.doubt.empty()) allowed = {"unsettled: " + estimate.doubt, Tone::kWarning};
      rows.push_back({{trait.name}, {trait.value, trait.bug.empty() ? Tone::kPlain : Tone::kBad}, allowed});
    }
    console.table(rows, 3);
    console.line();
  }
}

void print_unexplained(const Fitting& fitting, const Comparison& comparison, Console& console) {
  const auto has_a_quirk = [](const fit::SenseFit& fit) {
    return fit.rule.quirks.any() || fit.rule.ray_height_m || fit.rule.hole;
  };
  if (std::ranges::any_of(fitting.fits, has_a_quirk))
    console.line("The fitted scenario is the rule without that bug, so the judge shows what the bug costs.");
  for (const Row& row : comparison.rows) {
    if (!row.score || row.score->judged() == 0) continue;
    const std::uint64_t defects = row.score->defects(true);
    const std::string percepts = counted(row.score->judged(), "percept");
    if (defects == 0) {
      console.line(fmt::format("The fitted scenario explains all {} of {}.", percepts, row.key.sense), Tone::kGood);
      continue;
    }
    console.line(fmt::format("The fitted scenario leaves {} of {} of {} unexplained ({}). {}.", with_commas(defects),
                             percepts, row.key.sense,
                             percent(static_cast<double>(defects) / static_cast<double>(row.score->judged())),
                             commonest_cause(*row.score, row.mismatches)));
  }
}

}  // namespace sensebench

#include "bench/report/terminal/play_report.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/report/terminal/summary.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

std::string outcome_text(double value) {
  return value == std::round(value) ? fmt::format("{:.0f}", value) : three_digits(value);
}

void print_lineup(const Lineup& lineup, const Lineup* reference, const Comparison& comparison, Console& console) {
  std::vector<std::vector<Span>> rows{{{sensor_name(lineup.key)}, {"a play"}}};
  if (reference != nullptr) rows.front().insert(rows.front().end(), {{"reference"}, {"difference"}});
  for (std::size_t outcome = 0; outcome < lineup.plays.front().outcomes.size(); ++outcome) {
    std::vector<Span>& cells = rows.emplace_back();
    cells.push_back({std::string(lineup.plays.front().outcomes[outcome].name)});
    cells.push_back({mean_and_interval(estimate_of(lineup, outcome))});
    if (reference == nullptr) continue;
    const Estimate difference = difference_of(lineup, *reference, outcome);
    cells.push_back({mean_and_interval({.mean = estimate_of(*reference, outcome).mean})});
    cells.push_back({mean_and_interval(difference, true) + (difference.excludes_zero() ? " *" : "  "),
                     difference.excludes_zero() ? Tone::kWarning : Tone::kFaint});
  }
  console.line();
  console.table(rows);

  const double slowest_s =
      std::ranges::max(lineup.plays, {}, [](const PlayRecord& each) { return each.times.play_s; }).times.play_s;
  const play::MovementRecord moves = movement_of(lineup);
  console.line(fmt::format("  {}x real time at the slowest; paths within {}; turns up to {:.0f} degrees a second",
                           three_digits(comparison.ticks * comparison.tick_s / std::max(slowest_s, 1e-9)),
                           counted(moves.longest_wait_ticks, "tick"), moves.sharpest_turn_deg_per_s),
               Tone::kFaint);
}

}  // namespace

std::string mean_and_interval(const Estimate& estimate, bool with_signs) {
  const auto text = [&](double value) {
    return (value < 0 ? "-" : (value > 0 && with_signs ? "+" : "")) + outcome_text(std::abs(value));
  };
  if (!estimate.mean) return "none";
  if (!estimate.interval || estimate.interval->low == estimate.interval->high) return text(*estimate.mean);
  return fmt::format("{} ({} to {})", text(*estimate.mean), text(estimate.interval->low),
                     text(estimate.interval->high));
}

void print_outcomes(std::span<const Simulation> simulations, Console& console) {
  for (const Simulation& simulation : simulations) {
    if (simulation.lineups.empty()) continue;
    const Lineup& first = simulation.lineups.front();
    console.line(heading_of(first.key.case_name, simulation.comparison) + ", " + counted(first.plays.size(), "seed"),
                 Tone::kStrong);
    const Lineup* reference = first.is_reference ? nullptr : simulation.reference();
    for (const Lineup& lineup : simulation.lineups) {
      if (&lineup != reference) print_lineup(lineup, reference, simulation.comparison, console);
    }
    console.line();
  }
  if (std::ranges::any_of(simulations,
                          [](const Simulation& s) { return s.lineups.size() > 1 && s.lineups[0].plays.size() > 1; }))
    console.line("Brackets hold 95% intervals over the seeds, and * marks a difference whose interval leaves out 0.",
                 Tone::kFaint);
}

}  // namespace sensebench

#include "bench/jobs/budget.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "bench/trace/trace_survey.hpp"

namespace sensebench {
namespace {

bool is_allowed(const Reactions& reactions, Outcome outcome, const ReactionBudget& budget) {
  return static_cast<double>(reactions[outcome]) <=
         budget.allowed[static_cast<std::size_t>(outcome)] * static_cast<double>(reactions.episodes());
}

Row pairing_of(const Row& sight, const Row& hearing) {
  Row both{.key = sight.key, .reactions = sight.reactions, .holds_window = sight.holds_window && hearing.holds_window};
  both.key.sense = "both";
  both.key.strategy += "+" + hearing.key.strategy;
  both.reactions->worst = {};
  *both.reactions += *hearing.reactions;
  for (std::size_t i = 0; i < std::min(sight.timings.size(), hearing.timings.size()); ++i) {
    both.costs.push_back(frame_cost_of(std::array{&sight.timings[i], &hearing.timings[i]}));
  }
  return both;
}

std::string how_to_be_less_late(const Row& row, const Scenario& scenario, double tick_s) {
  const ReactionBudget& budget = scenario.reaction;
  if (row.reactions->measured) return "have the engine look more often, or act sooner";
  if (row.key.strategy == "trace") return "have the engine look more often, or record a reacts column";
  if (budget.spare_s() < 0) {
    return fmt::format("the designed delay alone runs to {} s, so lower reaction.delay[1] to {} at most",
                       budget.awareness.most_delay_s, budget.latest_s);
  }
  const double period_s = deadline_period_s(budget.spare_s(), {tick_s, tick_s});
  std::string be_exact = fmt::format(
      "{} misses targets that the rule perceives, so use an exact strategy or set reaction.allow", row.key.strategy);
  if (row.timings.empty()) return be_exact;

  const Repetition& pass = row.timings.front().repetitions.front();
  const auto looks = static_cast<double>(std::max<std::uint64_t>(pass.looks, 1));
  const bool has_defects = row.score && row.score->defects(false) > 0;
  const bool looks_enough =
      tick_s * static_cast<double>(pass.tick_ms.size()) * row.key.agents / looks <= period_s * 1.01;
  if (has_defects && looks_enough) return be_exact;
  if (looks_enough && budget.awareness.meter) {
    return fmt::format(
        "a meter adds up the lags of all its looks, so look more often still, as with --schedule deadline:lag={:.3g}, "
        "or set reaction.allow",
        budget.spare_s() / 2);
  }

  const double rays_a_round = static_cast<double>(pass.work.rays) / looks * row.key.agents;
  const std::string look_more =
      lower_case(row.key.schedule).starts_with("ray-budget")
          ? fmt::format("a round of all observers takes some {:.0f} rays, so try ray-budget:rays={:.0f}", rays_a_round,
                        std::ceil(1.25 * rays_a_round * tick_s / period_s) + 1)
          : fmt::format("look every {:.3g} s, with interval:hz={:.0f}", period_s, std::ceil(1 / period_s));
  return look_more + " or --schedule deadline" + (has_defects ? "; also, " + be_exact : "");
}

std::string how_far_out(const Episode& worst, Outcome outcome, const ReactionBudget& budget) {
  if (outcome == Outcome::kUnnoticed) return fmt::format("lasts {:.3f} s and is never reported", worst.lag_s);
  const bool early = outcome == Outcome::kEarly;
  if (early && worst.reaction_s() < 0)
    return fmt::format("is acted on {:.3f} s or more before the rule's meter gets there", -worst.reaction_s());
  return fmt::format("takes {:.3f} s, {:.3f} s {} the window", worst.reaction_s(),
                     early ? budget.earliest_s - worst.reaction_s() : worst.reaction_s() - budget.latest_s,
                     early ? "before" : "past");
}

/// In a run that ends within the window, an episode that is never reported is only brief, however blind the sensor.
void check_run_outlasts_window(Comparison& comparison, const Scenario& scenario, Findings& findings) {
  const double window_s = scenario.reaction.latest_s;
  if (comparison.ticks * comparison.tick_s > window_s + comparison.tick_s / 2) return;
  const bool fails_anyway = !std::ranges::all_of(comparison.rows, &Row::holds_window);
  for (Row& row : comparison.rows) {
    const std::uint64_t unreported = row.reactions ? (*row.reactions)[Outcome::kBrief] : 0;
    if (unreported == 0) continue;
    const bool reported_none = unreported == row.reactions->episodes();
    if (reported_none) row.holds_window = false;
    (reported_none && !fails_anyway ? findings.errors : findings.inconclusive)
        .push_back(fmt::format("{} left {} of {} episodes unreported in a run that ends within the window; raise "
                               "--ticks to {:.0f} or more",
                               row_name(row.key), unreported, row.reactions->episodes(),
                               2 * window_s / comparison.tick_s));
  }
}

}  // namespace

bool holds_window(const Reactions& reactions, const ReactionBudget& budget) {
  return std::ranges::all_of(kBadOutcomes, [&](Outcome outcome) { return is_allowed(reactions, outcome, budget); });
}

std::uint64_t timed_episodes(const Row& row) {
  return row.reactions ? row.reactions->episodes() - (*row.reactions)[Outcome::kBrief] : 0;
}

void add_budget_figures(Comparison& comparison, const Scenario& scenario) {
  comparison.window = {scenario.reaction.earliest_s, scenario.reaction.latest_s};
  comparison.frame_ms = scenario.frame_ms;
  for (Row& row : comparison.rows) {
    if (!row.reactions) continue;
    row.holds_window = holds_window(*row.reactions, scenario.reaction);
    for (const Timing& timing : row.timings) row.costs.push_back(frame_cost_of(std::array{&timing}));
  }
  for (const Row& sight : comparison.rows) {
    for (const Row& hearing : comparison.rows) {
      if (sight.key.sense == "sight" && hearing.key.sense == "hearing" && sight.reactions && hearing.reactions) {
        comparison.pairings.push_back(pairing_of(sight, hearing));
      }
    }
  }
}

void BudgetCheck::check(Comparison& comparison, const Scenario& scenario, Findings& findings) {
  for (Row& row : comparison.rows) check_window(row, scenario, comparison.tick_s, findings);
  if (!scenario.trace) check_run_outlasts_window(comparison, scenario, findings);
  if (scenario.trace && findings.errors.empty() &&
      std::ranges::all_of(comparison.rows, [](const Row& row) { return timed_episodes(row) == 0; })) {
    findings.errors.push_back(
        fmt::format("no reaction was timed in {}, as nobody is perceived for long enough; record some play in view of "
                    "an observer, or "
                    "check the zones, --scale and --trace-scale",
                    scenario.trace->file.text));
  }
  if (!scenario.frame_ms) return;
  for (Row& row : comparison.pairings.empty() ? comparison.rows : comparison.pairings)
    check_frame(row, *scenario.frame_ms, findings);
}

void BudgetCheck::check_window(Row& row, const Scenario& scenario, double tick_s, Findings& findings) {
  if (!row.reactions) return;
  const ReactionBudget& budget = scenario.reaction;
  const std::optional<std::string> sparse =
      scenario.trace && is_gap(tick_s, budget) ? why_too_sparse(scenario) : std::nullopt;
  if (sparse) {
    row.holds_window = false;
    if (std::ranges::count(findings.errors, *sparse) == 0) findings.errors.push_back(*sparse);
  }
  for (const Outcome outcome : kBadOutcomes) {
    std::optional<Episode>& worst = row.reactions->worst[static_cast<std::size_t>(outcome)];
    if (!worst) continue;
    worst->id = fmt::format("e{}", ++episodes_shown_);
    if (sparse || is_allowed(*row.reactions, outcome, budget)) continue;
    const std::string mend =
        outcome != Outcome::kEarly ? how_to_be_less_late(row, scenario, tick_s)
        : worst->reaction_s() < 0  ? "have the engine wait for its meter, or make reaction.meter the engine's"
        : row.reactions->measured  ? fmt::format("have the engine wait {} s before it acts", budget.earliest_s)
                                   : fmt::format("raise reaction.delay[0] to {}", budget.earliest_s);
    findings.failures.push_back(fmt::format(
        "{} breaks the window of {} to {} s: {} of {} episodes are {}. The worst {} (sensebench explain {} {}). To "
        "mend it: {}",
        row_name(row.key), budget.earliest_s, budget.latest_s, (*row.reactions)[outcome], row.reactions->episodes(),
        name_of(outcome), how_far_out(*worst, outcome, budget), folder_, worst->id, mend));
  }
}

void BudgetCheck::check_frame(Row& row, double frame_ms, Findings& findings) const {
  const std::string covered = row.key.sense == "both"    ? "sight, hearing and awareness"
                              : row.key.sense == "sight" ? "sight and awareness, with hearing left out"
                                                         : "hearing and awareness, with sight left out";
  for (FrameCost& cost : row.costs) {
    cost.verdict = cost.against(frame_ms);
    const std::string figures = fmt::format(
        "the p99 of {} ticks is {:.3g} ms ({:.3g} to {:.3g}) for {}, on {} thread{} of {}", cost.ticks, cost.p99,
        cost.p99_interval.low, cost.p99_interval.high, covered, cost.threads, cost.threads == 1 ? "" : "s", machine_);
    if (cost.verdict == FrameVerdict::kHeld) {
      findings.notes.push_back(fmt::format("{} fits {} ms: {}", row_name(row.key), frame_ms, figures));
    } else if (cost.verdict == FrameVerdict::kInconclusive) {
      findings.inconclusive.push_back(
          fmt::format("{} may or may not fit {} ms: {}. Use a quieter machine, or more ticks", row_name(row.key),
                      frame_ms, figures));
    } else {
      const bool could_slice = row.key.schedule == "every-tick" && row.key.sense != "hearing";
      findings.failures.push_back(
          fmt::format("{} breaks the frame budget of {} ms by {:.3g} ms: {}. To mend it: {}find the crowd that fits "
                      "with --capacity",
                      row_name(row.key), frame_ms, cost.p99 - frame_ms, figures,
                      could_slice ? "use --schedule deadline, or " : ""));
    }
  }
}

}  // namespace sensebench

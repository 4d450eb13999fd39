#include <algorithm>
#include <tuple>

#include <fmt/ranges.h>

#include "bench/report/html/sections.hpp"
#include "bench/text/numbers.hpp"
#include "bench/timing/capacity_search.hpp"

namespace sensebench::page {
namespace {

std::string merits_of(const RankedSensor& sensor) {
  const std::string wrong =
      fmt::format("{} {}", percent(sensor.error_share()), sensor.stale() > 0 ? "wrong or stale" : "wrong");
  const std::string accuracy = sensor.error_share() > 0 ? wrong : (sensor.claims_exact ? "exact" : "never wrong");
  return fmt::format("{} at {} ms a tick", accuracy, three_digits(sensor.ms()));
}

/// Of one case at one crowd size; empty if nothing was both timed and judged.
Conclusion which_to_pick_in(const Tables& comparison) {
  std::vector<std::string> picks;
  std::vector<std::string> ties;
  std::vector<std::string> descriptions;
  for (const char* sense : kRankedSenses) {
    const std::vector<RankedSensor> sensors = rank_sensors(comparison.of_sense(sense));
    std::vector<std::string> names;
    for (const RankedSensor& sensor : sensors) {
      if (!sensor.winner) continue;
      names.push_back(series_name(sensor));
      descriptions.push_back(fmt::format("{} is {}", names.back(), merits_of(sensor)));
    }
    // A strategy that ran alone has beaten nothing, however wrong it may be.
    if (std::ranges::count_if(sensors, &RankedSensor::competes) < 2) continue;
    if (names.size() == 1) picks.push_back(fmt::format("{} for {}", names.front(), sense));
    if (names.size() > 1) ties.push_back(fmt::format("For {}, {} tie.", sense, in_a_list(names)));
  }
  if (descriptions.empty()) return {};
  const std::string where = fmt::format("{} in {}", counted(comparison.key.agents, "agent"), comparison.key.case_name);
  if (picks.empty() && ties.empty()) return {in_a_list(descriptions) + ".", fmt::format("That is with {}.", where)};
  const std::string detail = fmt::format("With {}, {}.{}", where, in_a_list(descriptions),
                                         ties.empty() ? "" : " Times that tie are within the noise of each other.");
  if (!picks.empty()) ties.insert(ties.begin(), fmt::format("Pick {}.", in_a_list(picks)));
  return {fmt::format("{}", fmt::join(ties, " ")), detail};
}

/// The largest crowd stands for the run, and among equals that of the first case.
Conclusion which_to_pick(const Tables& tables) {
  for (const Tables& crowd : tables.by_crowd()) {
    for (const Tables& comparison : crowd.by_case()) {
      if (Conclusion conclusion = which_to_pick_in(comparison); !conclusion.headline.empty()) return conclusion;
    }
  }
  return {};
}

Conclusion how_many_fit(const std::vector<CapacityRow>& capacities) {
  // Hearing is the cheaper sense, so its crowd alone would flatter.
  const CapacityRow best = std::ranges::max(capacities, {}, [](const CapacityRow& row) {
    return std::tuple(is_both_senses(row.key), row.key.sense == "sight", row.key.agents);
  });
  const std::string frame_ms = Cell(best.frame_ms).text();
  const std::string detail = fmt::format("That is with {} in {}, for {}.", sensor_name(best.key), best.key.case_name,
                                         is_both_senses(best.key) ? "both senses" : best.key.sense + " alone");
  if (best.key.agents == 0) {
    return {best.limited_by == kLimitedByWindow ? "No crowd reacts in time."
                                                : fmt::format("No crowd fits {} ms.", frame_ms),
            detail};
  }
  const bool cut_short = is_lower_bound(best.limited_by);
  return {fmt::format("{} {} react in time and fit {} ms.", cut_short ? "At least" : "Up to",
                      counted(best.key.agents, "agent"), frame_ms),
          detail + (cut_short ? " The search stopped before a budget did." : "")};
}

Conclusion how_they_react(const Tables& tables) {
  std::uint64_t in_time = 0;
  std::uint64_t outside = 0;
  double slowest_s = 0;
  for (const ReactionRow& row : first_of_each_key(tables.reactions)) {
    if (is_both_senses(row.key)) continue;
    in_time += row[Outcome::kInTime];
    for (const Outcome outcome : kBadOutcomes) outside += row[outcome];
    slowest_s = std::max(slowest_s, row.reaction_s_max.value_or(0));
  }
  if (in_time + outside == 0)
    return {"No reaction was timed.", "No episode lasted long enough to be held to the window."};
  const std::string all = counted(in_time + outside, "episode");
  if (outside == 0)
    return {"Every reaction falls inside the window.",
            fmt::format("The slowest of {} takes {:.3f} s.", all, slowest_s)};
  return {"The reactions stay within the scenario's allowance.",
          fmt::format("Of {}, {} are early, late or unnoticed.", all, with_commas(outside))};
}

Conclusion how_right(const Tables& tables) {
  Score all;
  for (const CorrectnessRow& row : tables.correctness) {
    for (std::size_t i = 0; i < all.verdicts.size(); ++i) all.verdicts[i] += row.score.verdicts[i];
  }
  if (all.judged() == 0) return {};
  const double share = static_cast<double>(all.defects(false)) / static_cast<double>(all.judged());
  return {
      share == 0 ? "The sensor has no defect." : fmt::format("The sensor is wrong on {} of the pairs.", percent(share)),
      fmt::format("Of {}, it missed {}, made up {} and gave {} the wrong grade.", counted(all.judged(), "pair"),
                  with_commas(all[Verdict::kMissed]), with_commas(all[Verdict::kPhantom]),
                  with_commas(all[Verdict::kWrongGrade]))};
}

std::string first_sentence(const std::string& message) {
  return message.substr(0, std::min(message.find(". "), message.find('\n'))) + ".";
}

}  // namespace

Conclusion conclusion_of(const Tables& tables, const Results& run, const ChecksMade& checks) {
  const Findings& findings = run.findings;
  if (!findings.errors.empty()) return {"Not everything could be judged.", first_sentence(findings.errors.front())};
  if (!findings.failures.empty()) {
    return {counted(findings.failures.size(), "check") + " failed.",
            first_sentence((findings.diagnoses.empty() ? findings.failures : findings.diagnoses).front())};
  }
  if (!findings.inconclusive.empty())
    return {"A check is inconclusive.", first_sentence(findings.inconclusive.front())};
  if (!tables.capacities.empty()) return how_many_fit(tables.capacities);
  if (run.command.starts_with("gate")) {
    if (checks.made.empty()) return {"Nothing was compared.", "The gate had no earlier figures to go by."};
    return {checks.gate_objects ? "Some figures changed." : "Nothing got worse.", "gate.csv has the figures."};
  }
  if (run.command == "budget --tune")
    return {"Each sense has a setting that meets the scenario.", "The charts show every setting that was tried."};
  if (run.command == "simulate") return how_the_plays_went(tables);
  if (run.command == "budget") return how_they_react(tables);
  for (const Conclusion& conclusion : {which_to_pick(tables), how_right(tables)}) {
    if (!conclusion.headline.empty()) return conclusion;
  }
  return {"Nothing was judged.", "No pair was perceived, by the rule or by a strategy."};
}

}  // namespace sensebench::page

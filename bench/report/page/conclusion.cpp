#include <algorithm>
#include <set>
#include <tuple>

#include "bench/report/merit.hpp"
#include "bench/report/numbers.hpp"
#include "bench/report/page/contenders.hpp"
#include "bench/report/page/sections.hpp"

namespace sensebench::page {
namespace {

/// Null if none was timed and judged.
const Contender* pick_among(const std::vector<Contender>& contenders) {
  const auto rank = [](const Contender& each) { return pick_rank(*each.score, each.claims_exact, each.ms()); };
  const Contender* best = nullptr;
  for (const Contender& each : contenders) {
    if (each.timing != nullptr && each.judged() && (best == nullptr || rank(each) < rank(*best))) best = &each;
  }
  return best;
}

std::string merits_of(const Contender& contender) {
  const std::string wrong =
      fmt::format("{} {}", percent(contender.error_share()), contender.stale() > 0 ? "wrong or stale" : "wrong");
  const std::string rightness =
      contender.error_share() > 0 ? wrong : (contender.claims_exact ? "exact" : "never wrong");
  return fmt::format("{} at {} ms a tick", rightness, three_digits(contender.ms()));
}

/// The largest crowd stands for the run, and among equals that of the first case.
Conclusion which_to_pick(const Tables& tables) {
  const std::vector<Tables> crowds = tables.by_crowd();
  for (const Tables& crowd : crowds) {
    for (const Tables& heat : crowd.by_case()) {
      std::string picks;
      std::string merits;
      for (const char* sense : {"sight", "hearing", "decision"}) {
        const std::vector<Contender> contenders = contenders_of(heat.of_sense(sense));
        const Contender* pick = pick_among(contenders);
        if (pick == nullptr) continue;
        // A strategy that ran alone has beaten nothing, however wrong it may be.
        if (contenders.size() > 1) picks += fmt::format("{}{} for {}", picks.empty() ? "" : " and ", pick->name, sense);
        merits += fmt::format("{}{} is {}", merits.empty() ? "" : ", and ", pick->name, merits_of(*pick));
      }
      if (merits.empty()) continue;
      const std::string where = fmt::format("{} in {}", counted(heat.key().agents, "agent"), heat.key().case_name);
      if (picks.empty()) return {merits + ".", fmt::format("That is with {}.", where)};
      return {fmt::format("Pick {}.", picks), fmt::format("With {}, {}.", where, merits)};
    }
  }
  return {};
}

Conclusion how_many_fit(const std::vector<const Record*>& capacities) {
  // Hearing is the cheaper sense, so its crowd alone would flatter.
  const Record& best = *std::ranges::max(capacities, {}, [](const Record* row) {
    return std::tuple(row->key.sense == "both", row->key.sense == "sight", row->key.agents);
  });
  return {
      fmt::format("Up to {} react in time and fit {} ms.", counted(best.key.agents, "agent"), best.text("frame_ms")),
      fmt::format("That is with {} in {}, for {}.", entrant_name(best.key), best.key.case_name,
                  best.key.sense == "both" ? "both senses" : best.key.sense + " alone")};
}

Conclusion how_they_react(const Tables& tables) {
  std::set<RowKey> keys;
  std::uint64_t in_time = 0;
  std::uint64_t outside = 0;
  double slowest_s = 0;
  for (const Record* row : tables.rows("reaction")) {
    if (row->key.sense == "both" || !keys.insert(row->key).second) continue;
    in_time += row->count("in_time");
    for (const Outcome outcome : kBadOutcomes) outside += row->count(name_of(outcome));
    slowest_s = std::max(slowest_s, row->number("reaction_s_max").value_or(0));
  }
  const std::string all = counted(in_time + outside, "episode");
  if (outside == 0)
    return {"Every reaction falls inside the window.",
            fmt::format("The slowest of {} takes {:.3f} s.", all, slowest_s)};
  return {"The reactions stay within the scenario's allowance.",
          fmt::format("Of {}, {} are early, late or unnoticed.", all, with_commas(outside))};
}

Conclusion how_right(const Tables& tables) {
  Score all;
  for (const Contender& each : contenders_of(tables)) {
    for (std::size_t i = 0; each.score && i < all.verdicts.size(); ++i) all.verdicts[i] += each.score->verdicts[i];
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

Conclusion conclusion_of(const Tables& tables, const Results& run) {
  const Findings& findings = run.findings;
  if (!findings.errors.empty()) return {"Not everything could be judged.", first_sentence(findings.errors.front())};
  if (!findings.failures.empty())
    return {counted(findings.failures.size(), "check") + " failed.", first_sentence(findings.failures.front())};
  if (!findings.doubts.empty()) return {"The timing is inconclusive.", first_sentence(findings.doubts.front())};
  if (const auto capacities = tables.rows("capacity"); !capacities.empty()) return how_many_fit(capacities);
  if (run.command.starts_with("gate")) return {"Nothing got worse.", "gate.csv has the figures."};
  if (run.command == "simulate") return how_the_plays_went(tables);
  if (run.command == "budget") return how_they_react(tables);
  for (const Conclusion& conclusion : {which_to_pick(tables), how_right(tables)}) {
    if (!conclusion.headline.empty()) return conclusion;
  }
  return {"All checks hold.", "No pair was perceived, by the rule or by a strategy."};
}

}  // namespace sensebench::page

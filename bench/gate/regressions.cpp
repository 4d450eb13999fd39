#include "bench/gate/regressions.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/gate/figure_checks.hpp"
#include "bench/gate/scenario_difference.hpp"
#include "bench/jobs/budget.hpp"
#include "bench/jobs/checks.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/parallel.hpp"

namespace sensebench {
namespace {

/// What the command that made the row would fail it for, but for its time.
std::vector<std::string> broken_promises(const RowFigures& figures, const Scenario& scenario,
                                         const std::string& command) {
  Row row = figures.row;
  // Limits go by causes, so defects whose causes are lost count under one that nobody waives.
  for (const Verdict verdict : {Verdict::kMissed, Verdict::kPhantom, Verdict::kWrongGrade}) {
    if (row.score && !figures.has_causes) row.score->causes[{verdict, Cause::kNoSuchAgent}] = (*row.score)[verdict];
  }
  Findings findings;
  (command == "judge" ? check_trace_row : check_row)(row, scenario, findings);
  for (std::string& failure : findings.failures) {
    if (failure.starts_with(row_name(row.key))) failure.replace(0, row_name(row.key).size(), "it");
  }
  if (command != "budget" || !figures.figures.contains("episodes")) return findings.failures;

  Reactions reactions;
  double others = figures.figures.at("episodes");
  for (const Outcome outcome : kBadOutcomes) {
    const double count = figures.figures.find(name_of(outcome))->second;
    reactions.outcomes[static_cast<std::size_t>(outcome)] = static_cast<std::uint64_t>(std::min(count, 1e18));
    others -= count;
  }
  reactions.outcomes[static_cast<std::size_t>(Outcome::kInTime)] =
      static_cast<std::uint64_t>(std::clamp(others, 0.0, 1e18));
  if (!holds_window(reactions, scenario.reaction)) {
    findings.failures.push_back(
        fmt::format("it breaks the window of {} to {} s", scenario.reaction.earliest_s, scenario.reaction.latest_s));
  }
  return findings.failures;
}

/// Among the baseline's rows that the candidate lacks, the one whose place a new row takes.
const Row* predecessor_of(const RowKey& key, std::span<const Row* const> gone) {
  const auto likeness = [&](const Row* row) {
    if (row->key.sense != key.sense || row->claim == Claim::kYardstick ||
        plugin::is_path(row->key.strategy) != plugin::is_path(key.strategy))
      return 0;
    return 1 + (row->key.strategy == key.strategy ? 2 : 0) + (row->key.schedule == key.schedule ? 1 : 0);
  };
  const auto best = std::ranges::max_element(gone, {}, likeness);
  return best == gone.end() || likeness(*best) == 0 ? nullptr : *best;
}

class BaselineComparison {
 public:
  BaselineComparison(const Snapshot& baseline, const Snapshot& candidate, const BaselineRules& rules,
                     const SceneReplayer& replayer)
      : baseline_(baseline), candidate_(candidate), rules_(rules), replayer_(replayer) {}

  void compare_case(const std::string& name) {
    before_ = baseline_.find_case(name);
    after_ = candidate_.find_case(name);
    if (before_ != nullptr && before_->comparisons.empty()) before_ = nullptr;
    if (after_ == nullptr || after_->comparisons.empty()) return report_missing("the case " + name);
    if (before_ != nullptr) {
      const std::string why = scenario_difference(*before_, *after_, rules_.level_renamed);
      if (!why.empty()) return report_other_scenario(why);
      for (const Comparison& comparison : before_->comparisons) {
        if (find_comparison(*after_, comparison) == nullptr)
          report_missing(fmt::format("{} with {}", name, counted(comparison.agents, "agent")));
      }
    }
    for (const Comparison& comparison : after_->comparisons)
      compare_at_crowd(before_ != nullptr ? find_comparison(*before_, comparison) : nullptr, comparison);
  }

  GateOutcome finish() { return std::move(outcome_); }

 private:
  /// `before` is null for a new comparison.
  void compare_at_crowd(const Comparison* before, const Comparison& after) {
    if (before != nullptr && before->trace_hash != after.trace_hash && baseline_.record.command != "judge")
      return report_other_scenario("it plays another trace");
    std::vector<RowPair> pairs = before != nullptr ? pair_rows(*before, after) : std::vector<RowPair>{};
    if (!pairs.empty()) check_figures(*before, after, pairs);

    const Scenario scenario = read_scenario(after_->settings);
    for (const Row& row : after.rows) {
      const RowFigures& figures = candidate_.rows.at(row.key);
      const auto found = std::ranges::find(pairs, &figures, &RowPair::after);
      RowPair pair = found != pairs.end() ? std::move(*found) : RowPair{.after = &figures};
      check_promises(pair, scenario);
      if (figures.row.score && figures.row.score->judged() == 0) {
        pair.checks.push_back({.figure = "judged",
                               .verdict = GateVerdict::kInconclusive,
                               .message = fmt::format("nobody perceived anyone by {}, so a sensor that reports nothing "
                                                      "would do as well; add targets or ticks, or leave out this sense",
                                                      row.key.sense)});
      }
      if (pair.before != nullptr) show_times(pair);
      for (GateCheck& check : pair.checks) {
        check.key = row.key;
        outcome_.checks.push_back(std::move(check));
      }
    }
  }

  std::vector<RowPair> pair_rows(const Comparison& before, const Comparison& after) {
    std::vector<RowPair> pairs;
    std::set<std::string> senses;
    const auto add_pair = [&](const Row& old_row, const Row& new_row, bool replaces) {
      const RowFigures& old_figures = baseline_.rows.at(old_row.key);
      const RowFigures& new_figures = candidate_.rows.at(new_row.key);
      const bool judged = old_figures.row.score.has_value();
      if (judged != new_figures.row.score.has_value()) return false;
      pairs.push_back({&old_figures, &new_figures, judged && senses.insert(old_row.key.sense).second, replaces});
      return true;
    };
    const auto is_paired = [&](const Row& row) {
      return std::ranges::count(pairs, &candidate_.rows.at(row.key), &RowPair::after) > 0;
    };

    std::vector<const Row*> gone;
    for (const Row& row : before.rows) {
      const Row* same = find_row(after, row.key);
      if (same == nullptr || is_paired(*same) || !add_pair(row, *same, false)) gone.push_back(&row);
    }
    // A scenario that names other strategies than it did is held to what it had.
    std::vector<const Row*> missing = gone;
    for (const Row& row : after.rows) {
      const Row* old_row =
          names_other_strategies(*before_, *after_) && !is_paired(row) ? predecessor_of(row.key, gone) : nullptr;
      if (old_row == nullptr || !add_pair(*old_row, row, true)) continue;
      std::erase(missing, old_row);
      outcome_.notes.push_back(fmt::format("{} is held to the figures of {}, whose place it takes", row_name(row.key),
                                           sensor_name(old_row->key)));
    }
    for (const Row* row : missing) report_missing(fmt::format("the {} row of {}", row->key.sense, row_name(row->key)));
    return pairs;
  }

  void check_figures(const Comparison& before, const Comparison& after, std::span<RowPair> pairs) {
    const bool edited = has_other_geometry(before, after) || is_restaged(before_->settings, after_->settings);
    if (edited && baseline_.record.command != "judge") {
      const std::string how =
          check_across_edit({before_->settings, before}, {after_->settings, after}, pairs, rules_, replayer_);
      outcome_.notes.push_back(fmt::format("{} ({}): the level {} has been edited; {}", after_->name,
                                           counted(before.agents, "agent"), after.level, how));
      return;
    }
    for (RowPair& pair : pairs) {
      const std::optional<Score>& old_score = pair.before->row.score;
      const bool other_play = (edited || before.trace_hash != after.trace_hash) && old_score &&
                              old_score->expected != pair.after->row.score->expected;
      // An engine's agents act on what they sense, so no two of its recordings need be of the same frames.
      pair.checks =
          other_play ? check_recordings(pair, rules_.tolerance) : check_counts(pair, *pair.after, rules_.tolerance);
    }
  }

  /// A row is held to its claim, its limits and its window, unless the baseline's broke as many.
  void check_promises(RowPair& pair, const Scenario& scenario) {
    const std::string& command = baseline_.record.command;
    const Row& row = pair.after->row;
    const std::vector<std::string> broken = broken_promises(*pair.after, scenario, command);
    GateCheck check{.figure = "promises", .unit = "broken", .after = static_cast<double>(broken.size())};
    if (pair.before != nullptr && !broken.empty())
      check.before =
          static_cast<double>(broken_promises(*pair.before, read_scenario(before_->settings), command).size());
    if (check.after > check.before) {
      check.verdict = GateVerdict::kWorse;
      check.message = fmt::format("{}", fmt::join(broken, "; "));
    } else if (pair.before != nullptr) {
      return;
    } else if (row.score && (row.claim == Claim::kExact || command == "judge" || is_limited(row.key, scenario))) {
      outcome_.notes.push_back(
          fmt::format("{} is new, so it is held only to its claim and its limits", row_name(row.key)));
    } else {
      check.verdict = GateVerdict::kInconclusive;
      check.message = "it is new, with no baseline, claim or limit to hold it to; add it with --update";
    }
    pair.checks.push_back(std::move(check));
  }

  void show_times(RowPair& pair) {
    for (const auto& [threads, old_ms] : pair.before->tick_ms) {
      if (!pair.after->tick_ms.contains(threads)) {
        // The baseline may be from a machine with more cores.
        if (threads <= Workers::cores())
          report_missing(fmt::format("{} on {} threads", row_name(pair.before->row.key), threads));
        continue;
      }
      const double new_ms = pair.after->tick_ms.at(threads);
      pair.checks.push_back({.threads = threads,
                             .figure = std::string(kTimeFigure),
                             .unit = "ms",
                             .before = old_ms,
                             .after = new_ms,
                             .change = old_ms > 0 ? std::optional(new_ms / old_ms - 1) : std::nullopt,
                             .verdict = GateVerdict::kShown});
    }
  }

  void report_missing(const std::string& what) {
    outcome_.errors.push_back(fmt::format("{} is in {} and not in {}", what, baseline_.name, candidate_.name));
  }

  void report_other_scenario(const std::string& why) {
    outcome_.errors.push_back(fmt::format("{} is another scenario than in {}: {}", after_->name, baseline_.name, why));
  }

  const Snapshot& baseline_;
  const Snapshot& candidate_;
  const BaselineRules& rules_;
  const SceneReplayer& replayer_;
  const CaseResult* before_ = nullptr;  ///< The case at hand; null if it is new.
  const CaseResult* after_ = nullptr;
  GateOutcome outcome_;
};

}  // namespace

GateOutcome compare_with_baseline(const Snapshot& baseline, const Snapshot& candidate,
                                  std::span<const std::string> cases, const BaselineRules& rules,
                                  const SceneReplayer& replayer) {
  BaselineComparison comparison(baseline, candidate, rules, replayer);
  for (const std::string& name : cases) comparison.compare_case(name);
  return comparison.finish();
}

}  // namespace sensebench

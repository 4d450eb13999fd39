#include "bench/gate/regressions.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "bench/gate/inference.hpp"
#include "bench/gate/scenario_difference.hpp"
#include "bench/report/numbers.hpp"

namespace sensebench {
namespace {

/// The chance of blocking a harmless edit is 5% in all. Most goes to what the rule perceives, where a changed level
/// shows first, and each part is shared out among its figures.
constexpr double kPerceptsRisk = 0.03;
constexpr double kOtherRisk = 0.02;

/// Reaction times are counted in steps of 10 microseconds, and a tick is over a hundred of those.
constexpr double kSameSeconds = 1e-4;

/// How the frames of the two sides relate.
enum class Footing : std::uint8_t { kSame, kReshuffled, kOtherRecording };

/// One figure of one row on both sides, with a value for each seed.
struct Contrast {
  const FigureSpec* spec;
  const RowFigures* row;
  Footing footing;
  std::vector<double> before;
  std::vector<double> after;

  /// Whether a figure that is no worse cannot differ by chance.
  bool certain() const {
    return footing == Footing::kSame || (row->exact && spec->kind == FigureKind::kDefect && mean_of(before) == 0);
  }
};

std::optional<double> value_in(const Figures& figures, const FigureSpec& spec, bool as_rate) {
  const auto value = figures.find(spec.name);
  if (value == figures.end()) return std::nullopt;
  const auto basis = figures.find(spec.per);
  return as_rate && basis != figures.end() ? value->second / std::max(basis->second, 1.0) : value->second;
}

/// The seeds may have been played by another build than the row's. They give the spread, and the row its place.
std::vector<double> values_of(const RowFigures& row, const FigureSpec& spec, Footing footing) {
  const std::optional<double> own = value_in(row.figures, spec, footing != Footing::kSame);
  if (!own) return {};
  if (footing != Footing::kReshuffled || row.seeds.empty()) return {*own};
  const double shift = *own - value_in(row.seeds.front(), spec, true).value_or(*own);
  std::vector<double> values;
  for (const Figures& seed : row.seeds) {
    if (const std::optional<double> value = value_in(seed, spec, true)) values.push_back(*value + shift);
  }
  return values;
}

std::string figure_text(double value, bool as_rate) {
  if (as_rate) return percent(value);
  if (value >= 1000 || value == std::floor(value))
    return with_commas(static_cast<std::uint64_t>(std::clamp(std::round(value), 0.0, 1e18)));
  return fmt::format("{:.4g}", value);
}

std::string change_in_words(const Contrast& contrast, const GateCheck& check, bool as_rate) {
  const FigureSpec& spec = *contrast.spec;
  std::string text =
      fmt::format("{} {} from {} to {}", spec.kind == FigureKind::kPercepts ? "what the rule perceives" : spec.name,
                  check.after > check.before ? "rose" : "fell", figure_text(check.before, as_rate),
                  figure_text(check.after, as_rate));
  text += as_rate ? fmt::format(" of {}", spec.per) : fmt::format(" {}", spec.unit);
  if (!check.change) return text;
  text += fmt::format(" ({}", signed_percent(*check.change));
  if (check.interval) {
    text += fmt::format(", or {} to {} by the spread of {} seeds", signed_percent(check.interval->low),
                        signed_percent(check.interval->high), check.samples);
  }
  return text + ")";
}

GateCheck check_contrast(const Contrast& contrast, double tolerance, double risk) {
  const FigureSpec& spec = *contrast.spec;
  const bool as_rate = contrast.footing != Footing::kSame && !spec.per.empty();
  GateCheck check{.key = contrast.row->key,
                  .figure = std::string(spec.name),
                  .unit = as_rate ? fmt::format("share of {}", spec.per) : std::string(spec.unit),
                  .before = mean_of(contrast.before),
                  .after = mean_of(contrast.after),
                  .samples = std::max(contrast.before.size(), contrast.after.size())};
  const double rise = check.after - check.before;
  const Interval rises =
      contrast.certain() ? Interval{rise, rise} : interval_of_difference(contrast.before, contrast.after, risk);
  if (check.before > 0 || rise == 0) check.change = rise == 0 ? 0 : rise / check.before;
  if (check.before > 0 && rises.low < rises.high)
    check.interval = {rises.low / check.before, rises.high / check.before};

  const bool tolerant = !contrast.certain() || spec.kind == FigureKind::kWork || spec.kind == FigureKind::kPercepts;
  // The last term keeps a rise of just the tolerance from failing on its rounding.
  const double slack = (tolerant ? tolerance * check.before : 0) +
                       (spec.kind == FigureKind::kDuration ? kSameSeconds : 1e-9 * check.before);
  if (rises.low > slack) check.verdict = GateVerdict::kWorse;
  // Guards who go blind are no improvement.
  if (rises.high < -slack)
    check.verdict = spec.kind == FigureKind::kPercepts ? GateVerdict::kWorse : GateVerdict::kBetter;
  if (check.verdict != GateVerdict::kPassed) check.message = change_in_words(contrast, check, as_rate);
  return check;
}

/// Walks the baseline, and gathers all that is to be compared before any verdict, as each depends on their number.
class BaselineComparison {
 public:
  BaselineComparison(const Snapshot& baseline, const Snapshot& candidate, const BaselineRules& rules)
      : baseline_(baseline), candidate_(candidate), rules_(rules) {}

  GateOutcome run() {
    for (const std::string& name : rules_.cases) add_case(*baseline_.find_case(name));
    const auto by_chance = [&](bool percepts) {
      return std::max(1.0, static_cast<double>(std::ranges::count_if(contrasts_, [&](const Contrast& each) {
                        const bool varies = std::ranges::max(each.after) > 0;
                        return !each.certain() && varies && (each.spec->kind == FigureKind::kPercepts) == percepts;
                      })));
    };
    const double percepts_risk = kPerceptsRisk / by_chance(true);
    // Only one end of these intervals can block.
    const double other_risk = 2 * kOtherRisk / by_chance(false);
    for (const auto& [before, after] : pairs_) {
      for (const Contrast& each : contrasts_) {
        if (each.row != after) continue;
        const double risk = each.spec->kind == FigureKind::kPercepts ? percepts_risk : other_risk;
        outcome_.checks.push_back(check_contrast(each, rules_.tolerance, risk));
      }
      show_times(*before, *after);
    }
    note_new_rows();
    return outcome_;
  }

 private:
  void add_case(const CaseResult& before) {
    const CaseResult* after = candidate_.find_case(before.name);
    if (after == nullptr || after->heats.empty()) return report_missing("the case " + before.name);
    if (const std::string why = scenario_difference(before, *after, rules_.level_renamed); !why.empty()) {
      return report_other_scenario(before.name, why);
    }
    for (const Heat& heat : before.heats) {
      const Heat* now = find_heat(*after, heat);
      if (now == nullptr) {
        report_missing(fmt::format("{} with {}", before.name, counted(heat.agents, "agent")));
      } else if (heat.trace_hash != now->trace_hash && baseline_.record.command != "judge") {
        report_other_scenario(before.name, "it plays another trace");
      } else {
        add_heat(before.name, heat, *now);
      }
    }
  }

  void add_heat(const std::string& case_name, const Heat& before, const Heat& after) {
    const bool edited = is_edited(before, after);
    if (edited) {
      outcome_.notes.push_back(fmt::format("{} ({}): {} has been edited, so {}", case_name,
                                           counted(before.agents, "agent"), after.level,
                                           before.crowd > 0 ? "rates over several seeds are compared"
                                                            : "the same agents are compared on the new geometry"));
    }
    std::set<std::string> senses;
    for (const Row& row : before.rows) {
      const RowFigures& old_row = *baseline_.find_row(row.key);
      const RowFigures* new_row = candidate_.find_row(row.key);
      if (new_row == nullptr || new_row->figures.contains("expected") != old_row.figures.contains("expected")) {
        report_missing(fmt::format("the {} row of {}", row.key.sense, row_name(row.key)));
        continue;
      }
      const bool judged = old_row.figures.contains("expected");
      Footing footing = edited && before.crowd > 0 ? Footing::kReshuffled : Footing::kSame;
      // An engine that replays the same play makes another trace as soon as its sensor answers otherwise.
      if (before.trace_hash != after.trace_hash && judged &&
          old_row.figures.at("expected") != new_row->figures.at("expected")) {
        footing = Footing::kOtherRecording;
      }
      const bool first_of_sense = judged && senses.insert(row.key.sense).second;
      add_row(old_row, *new_row, footing, first_of_sense && footing != Footing::kOtherRecording);
    }
  }

  void add_row(const RowFigures& before, const RowFigures& after, Footing footing, bool with_percepts) {
    pairs_.emplace_back(&before, &after);
    for (const FigureSpec& spec : gated_figures()) {
      if (spec.kind == FigureKind::kBasis || (spec.kind == FigureKind::kPercepts && !with_percepts)) continue;
      if (spec.name == "glimpse" && !before.exact && !after.exact) continue;
      const Contrast contrast{&spec, &after, footing, values_of(before, spec, footing),
                              values_of(after, spec, footing)};
      if (!contrast.before.empty() && !contrast.after.empty()) contrasts_.push_back(contrast);
    }
  }

  void show_times(const RowFigures& before, const RowFigures& after) {
    for (const auto& [threads, old_ms] : before.tick_ms) {
      if (!after.tick_ms.contains(threads)) {
        report_missing(fmt::format("{} on {} threads", row_name(before.key), threads));
        continue;
      }
      const double new_ms = after.tick_ms.at(threads);
      outcome_.checks.push_back({.key = after.key,
                                 .threads = threads,
                                 .figure = std::string(kTimeFigure),
                                 .unit = "ms",
                                 .before = old_ms,
                                 .after = new_ms,
                                 .change = old_ms > 0 ? std::optional(new_ms / old_ms - 1) : std::nullopt,
                                 .verdict = GateVerdict::kShown});
    }
  }

  void note_new_rows() {
    const auto is_new = [&](const RowFigures& row) { return baseline_.find_row(row.key) == nullptr; };
    const auto count = std::ranges::count_if(candidate_.rows, is_new);
    if (count == 0) return;
    const std::string first = row_name(std::ranges::find_if(candidate_.rows, is_new)->key);
    outcome_.notes.push_back(count == 1
                                 ? fmt::format("{} is new, and has no baseline", first)
                                 : fmt::format("{} rows are new, and have no baseline; the first is {}", count, first));
  }

  void report_missing(const std::string& what) {
    outcome_.errors.push_back(fmt::format("{} is in {} and not in {}", what, baseline_.name, candidate_.name));
  }
  void report_other_scenario(const std::string& case_name, const std::string& why) {
    outcome_.errors.push_back(fmt::format("{} is another scenario than in {}: {}", case_name, baseline_.name, why));
  }

  const Snapshot& baseline_;
  const Snapshot& candidate_;
  const BaselineRules& rules_;
  std::vector<std::pair<const RowFigures*, const RowFigures*>> pairs_;
  std::vector<Contrast> contrasts_;
  GateOutcome outcome_;
};

}  // namespace

GateOutcome compare_with_baseline(const Snapshot& baseline, const Snapshot& candidate, const BaselineRules& rules) {
  return BaselineComparison(baseline, candidate, rules).run();
}

}  // namespace sensebench

#include "bench/gate/figure_checks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <string>

#include <fmt/format.h>

#include "bench/text/numbers.hpp"
#include "bench/timing/statistics.hpp"

namespace sensebench {
namespace {

/// Reaction times are counted in steps of 10 microseconds, and a tick is over a hundred of those.
constexpr double kSameSeconds = 1e-4;

std::string figure_text(double value, bool as_rate) {
  if (as_rate) return percent(value);
  if (value >= 1000 || value == std::floor(value))
    return with_commas(static_cast<std::uint64_t>(std::clamp(std::round(value), 0.0, 1e18)));
  return fmt::format("{:.4g}", value);
}

std::string change_in_words(const FigureSpec& spec, const GateCheck& check, bool as_rate) {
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

/// Gives its verdict to a check that has its two values. `rises` bounds the true difference.
GateCheck with_verdict(GateCheck check, const FigureSpec& spec, bool as_rate, Interval rises, double tolerance) {
  check.figure = spec.name;
  check.unit = as_rate ? fmt::format("share of {}", spec.per) : std::string(spec.unit);
  const double rise = check.after - check.before;
  if (check.before > 0 || rise == 0) check.change = rise == 0 ? 0 : rise / check.before;
  if (check.before > 0 && rises.low < rises.high)
    check.interval = {rises.low / check.before, rises.high / check.before};

  // The last term keeps a rise of just the tolerance from failing on its rounding.
  const double slack =
      tolerance * check.before + (spec.kind == FigureKind::kDuration ? kSameSeconds : 1e-9 * check.before);
  if (rises.low > slack) check.verdict = GateVerdict::kWorse;
  // Guards who go blind are no improvement.
  if (rises.high < -slack)
    check.verdict = spec.kind == FigureKind::kPercepts ? GateVerdict::kWorse : GateVerdict::kBetter;
  if (check.verdict != GateVerdict::kPassed) check.message = change_in_words(spec, check, as_rate);
  return check;
}

GateCheck check_count(const FigureSpec& spec, double before, double after, double tolerance) {
  return with_verdict({.before = before, .after = after}, spec, false, {after - before, after - before}, tolerance);
}

bool glimpses_count(const RowPair& pair) {
  return pair.before->row.claim == Claim::kExact || pair.after->row.claim == Claim::kExact;
}

/// A new fault can hide in a total that falls, so each cause is a figure of its own.
void check_causes(const RowPair& pair, const RowFigures& after, std::vector<GateCheck>& checks) {
  const Score& old_score = *pair.before->row.score;
  const Score& new_score = *after.row.score;
  if (!pair.before->has_causes || !after.has_causes || pair.before->has_coarser_causes != after.has_coarser_causes) {
    const bool same_answers = pair.before->result_hash == after.result_hash && old_score.verdicts == new_score.verdicts;
    const auto in_both = [&](Verdict verdict) { return old_score[verdict] > 0 && new_score[verdict] > 0; };
    if (same_answers ||
        std::ranges::none_of(std::array{Verdict::kMissed, Verdict::kPhantom, Verdict::kWrongGrade}, in_both))
      return;
    checks.push_back({.figure = "causes",
                      .unit = "pairs",
                      .before = static_cast<double>(old_score.defects(false)),
                      .after = static_cast<double>(new_score.defects(false)),
                      .verdict = GateVerdict::kInconclusive,
                      .message = "its answers changed, and without this release's causes.csv on both sides a new fault "
                                 "could hide in the totals; --update adds it to a baseline"});
    return;
  }
  auto all_causes = old_score.causes;
  all_causes.insert(new_score.causes.begin(), new_score.causes.end());
  for (const auto& entry : all_causes) {
    const std::pair<Verdict, Cause> kind = entry.first;
    if (kind.first == Verdict::kGlimpse && !glimpses_count(pair)) continue;
    const auto pairs_in = [&](const Score& score) {
      return score.causes.contains(kind) ? static_cast<double>(score.causes.at(kind)) : 0;
    };
    const std::string name = fmt::format("{}.{}", name_of(kind.first), name_of(kind.second));
    checks.push_back(
        check_count({"causes.csv", name, FigureKind::kDefect, "pairs"}, pairs_in(old_score), pairs_in(new_score), 0));
  }
}

std::vector<double> rates_of(const FigureSpec& spec, std::span<const Figures> samples) {
  std::vector<double> rates;
  for (const Figures& figures : samples) {
    const auto value = figures.find(spec.name);
    const auto basis = figures.find(spec.per);
    if (value != figures.end())
      rates.push_back(value->second / (basis == figures.end() ? 1 : std::max(basis->second, 1.0)));
  }
  return rates;
}

/// After a small edit a seed may give much the same crowd as before, and then pairing the seeds cancels most of their
/// spread. After a larger one it only costs degrees of freedom. With half of the risk each, the narrower may be taken.
Interval interval_of_rise(std::span<const double> before, std::span<const double> after, double risk) {
  if (before.size() != after.size() || before.size() < 2) return interval_of_difference(before, after, risk);
  return std::ranges::min(
      {interval_of_difference(before, after, risk / 2), interval_of_paired_difference(before, after, risk / 2)}, {},
      [](Interval each) { return each.high - each.low; });
}

}  // namespace

std::vector<FigureSpec> RowPair::figures() const {
  std::vector<FigureSpec> specs;
  std::ranges::copy_if(gated_figures(), std::back_inserter(specs), [&](const FigureSpec& spec) {
    if (spec.kind == FigureKind::kPercepts) return first_of_sense;
    if (spec.kind == FigureKind::kWork) return !replaces;
    return spec.kind != FigureKind::kBasis && (spec.name != "glimpse" || glimpses_count(*this));
  });
  return specs;
}

std::vector<GateCheck> check_counts(const RowPair& pair, const RowFigures& after, double tolerance) {
  std::vector<GateCheck> checks;
  for (const FigureSpec& spec : pair.figures()) {
    const auto old_value = pair.before->figures.find(spec.name);
    const auto new_value = after.figures.find(spec.name);
    if (old_value == pair.before->figures.end() || new_value == after.figures.end()) continue;
    const bool tolerant = spec.kind == FigureKind::kWork || spec.kind == FigureKind::kPercepts;
    checks.push_back(check_count(spec, old_value->second, new_value->second, tolerant ? tolerance : 0));
  }
  if (pair.before->row.score && after.row.score) check_causes(pair, after, checks);
  return checks;
}

std::vector<GateCheck> check_recordings(const RowPair& pair, double tolerance) {
  std::vector<GateCheck> checks;
  check_causes(pair, *pair.after, checks);
  std::erase_if(checks,
                [](const GateCheck& check) { return check.before > 0 && check.verdict != GateVerdict::kInconclusive; });
  for (const FigureSpec& spec : pair.figures()) {
    const auto check =
        check_rate(spec, std::array{pair.before->figures}, std::array{pair.after->figures}, tolerance, 0);
    if (check && spec.kind != FigureKind::kPercepts) checks.push_back(*check);
  }
  return checks;
}

std::optional<GateCheck> check_rate(const FigureSpec& spec, std::span<const Figures> before,
                                    std::span<const Figures> after, double tolerance, double risk) {
  const std::vector<double> old_rates = rates_of(spec, before);
  const std::vector<double> new_rates = rates_of(spec, after);
  if (old_rates.empty() || new_rates.empty()) return std::nullopt;
  // A duration that only one seed has, in the baseline and in the candidate alike, gives no spread to test against.
  if (old_rates.size() + new_rates.size() < std::min<std::size_t>(before.size() + after.size(), 3)) return std::nullopt;
  const GateCheck check{.before = mean_of(old_rates),
                        .after = mean_of(new_rates),
                        .samples = std::max(old_rates.size(), new_rates.size())};
  return with_verdict(check, spec, !spec.per.empty(), interval_of_rise(old_rates, new_rates, risk), tolerance);
}

}  // namespace sensebench

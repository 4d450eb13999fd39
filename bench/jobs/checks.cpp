#include "bench/jobs/checks.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/sensors/plugin/factory.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/settings/field.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr std::array kLimitedVerdicts{Verdict::kMissed, Verdict::kPhantom, Verdict::kWrongGrade};

/// A limit names a strategy by its whole spec, its bare name, or a pattern for either. It may leave out a plug-in's
/// folder.
bool names_row(const std::string& strategy, const RowKey& key) {
  if (strategy.empty()) return true;
  std::string pattern = plugin::with_own_ending(plugin::label_of(strategy));
  if (pattern.starts_with("./")) pattern.erase(0, 2);
  const std::string file = plugin::file_and_options(key.strategy);
  const std::array labels{plugin::with_own_ending(key.strategy), file, "./" + file};
  return std::ranges::any_of(labels, [&](const std::string& label) {
    const std::string bare = spec_parts(label).front();
    return std::ranges::any_of(std::array{pattern, "./" + pattern},
                               [&](const std::string& each) { return matches(each, label) || matches(each, bare); });
  });
}

bool has_wildcard(const std::string& text) { return text.find_first_of("*?") != std::string::npos; }

/// The built-in strategies that are judged, and an engine's trace.
std::vector<std::string> judged_strategies(std::optional<Sense> sense) {
  std::vector<std::string> names{"trace"};
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.claim == Claim::kYardstick || sense.value_or(entry.sense) != entry.sense) continue;
    if (std::ranges::count(names, entry.name) == 0) names.emplace_back(entry.name);
  }
  return names;
}

bool fits_a_built_in(const std::string& strategy, std::optional<Sense> sense) {
  const std::string name = spec_parts(strategy).front();
  return strategy.empty() ||
         std::ranges::any_of(judged_strategies(sense), [&](const std::string& known) { return matches(name, known); });
}

Cause waived_cause(const Waiver& waiver) {
  std::vector<std::string> names;
  for (const CauseText& text : cause_texts()) names.emplace_back(text.name);
  return static_cast<Cause>(Field(waiver.cause, "waivers.cause").choice(names));
}

void check_strategy_name(const std::string& strategy, std::optional<Sense> sense, const std::string& origin) {
  // Which plug-ins there are is known only once the flags have named them.
  if (strategy.empty() || has_wildcard(strategy) || plugin::is_path(strategy)) return;
  const Spec spec = Spec::parse(strategy, origin);
  if (!fits_a_built_in(strategy, sense)) {
    throw Error(fmt::format("{}: there is no {}strategy '{}' to judge; {}", origin,
                            sense ? fmt::format("{} ", name_of(*sense)) : "", lower_case(spec.name),
                            suggest(spec.name, judged_strategies(sense))));
  }
  // Making the factory checks the options.
  for (const StrategyEntry& entry : strategy_registry()) {
    if (matches(entry.name, spec.name)) factory_for(entry.sense, spec);
  }
}

void check_repeatable(const Row& row, Findings& findings) {
  for (const Timing& timing : row.timings) {
    for (const Repetition& repetition : timing.repetitions) {
      if (repetition.result_hash == row.timings.front().repetitions.front().result_hash) continue;
      (row.claim == Claim::kExact ? findings.failures : findings.notes)
          .push_back(row_name(row.key) + " gave other percepts when run again, and only its first pass was judged");
      return;
    }
  }
}

void check_exact(const Row& row, const Score& score, Findings& findings) {
  if (row.claim != Claim::kExact || score.defects(true) == 0) return;
  using enum Verdict;
  findings.failures.push_back(
      fmt::format("{} claims to be exact, and has {} missed, {} phantom, {} wrong_grade and {} glimpse",
                  row_name(row.key), score[kMissed], score[kPhantom], score[kWrongGrade], score[kGlimpse]));
}

const Waiver* waiver_for(Cause cause, const Row& row, const Scenario& scenario) {
  const auto waiver = std::ranges::find_if(scenario.waivers, [&](const Waiver& each) {
    const Cause waived = waived_cause(each);
    const bool covers = waived == cause || (waived == Cause::kOutsideZone && is_outside_zone(cause));
    return covers && names_row(each.strategy, row.key);
  });
  return waiver == scenario.waivers.end() ? nullptr : &*waiver;
}

/// The counts of kLimitedVerdicts, less what the scenario waives.
std::array<std::uint64_t, 3> unwaived(const Row& row, const Score& score, const Scenario& scenario,
                                      Findings& findings) {
  std::array<std::uint64_t, 3> counts{};
  for (const auto& [kind, count] : score.causes) {
    const auto limited = std::ranges::find(kLimitedVerdicts, kind.first);
    if (limited == kLimitedVerdicts.end()) continue;
    const Cause cause = kind.second;
    const Waiver* waiver = waiver_for(cause, row, scenario);
    if (waiver == nullptr) {
      counts[static_cast<std::size_t>(limited - kLimitedVerdicts.begin())] += count;
    } else {
      findings.notes.push_back(fmt::format("{}: {} {} with cause {} waived: {}", row_name(row.key), count,
                                           name_of(kind.first), name_of(cause), waiver->reason));
    }
  }
  return counts;
}

void check_limits(const Row& row, const Score& score, const Scenario& scenario, Findings& findings) {
  const std::array<std::uint64_t, 3> counts = unwaived(row, score, scenario, findings);
  for (const Limit& limit : scenario.limits) {
    if (!applies_to(limit, row.key)) continue;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const std::string_view verdict = name_of(kLimitedVerdicts[i]);
      if (limit.counts[i] && counts[i] > *limit.counts[i]) {
        findings.failures.push_back(fmt::format("{} has {} {}, and the limit at {} is {}", row_name(row.key), counts[i],
                                                verdict, limit.origin, *limit.counts[i]));
      }
      const std::uint64_t whole = kLimitedVerdicts[i] == Verdict::kPhantom ? score.reported() : score.expected;
      const double share = static_cast<double>(counts[i]) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
      if (limit.shares[i] && share > *limit.shares[i]) {
        findings.failures.push_back(fmt::format("{} has a {}_share of {:.4g}, and the limit at {} is {}",
                                                row_name(row.key), verdict, share, limit.origin, *limit.shares[i]));
      }
    }
  }
}

}  // namespace

bool applies_to(const Limit& limit, const RowKey& key) {
  return names_row(limit.strategy, key) && (!limit.sense || name_of(*limit.sense) == key.sense);
}

void check_limit_names(const Scenario& scenario) {
  for (const Limit& limit : scenario.limits) check_strategy_name(limit.strategy, limit.sense, limit.origin);
  for (const Waiver& waiver : scenario.waivers) {
    waived_cause(waiver);
    check_strategy_name(waiver.strategy, std::nullopt, waiver.cause.origin);
  }
}

bool is_limited(const RowKey& key, const Scenario& scenario) {
  return std::ranges::any_of(scenario.limits, [&](const Limit& limit) { return applies_to(limit, key); });
}

void check_idle_limits(std::span<const Row> rows, const Scenario& scenario, Findings& findings) {
  if (std::ranges::none_of(rows, [](const Row& row) { return row.score.has_value(); })) return;
  for (const Limit& limit : scenario.limits) {
    if (std::ranges::any_of(rows, [&](const Row& row) { return applies_to(limit, row.key); })) continue;
    const auto unheld_plugin = std::ranges::find_if(rows, [&](const Row& row) {
      const auto names_it = [&](const Limit& other) { return !other.strategy.empty() && applies_to(other, row.key); };
      return plugin::is_path(row.key.strategy) && (!limit.sense || name_of(*limit.sense) == row.key.sense) &&
             std::ranges::none_of(scenario.limits, names_it);
    });
    const bool built_in = fits_a_built_in(limit.strategy, limit.sense);
    if (!built_in && unheld_plugin != rows.end()) {
      findings.errors.push_back(fmt::format("{}: the limit for '{}' fits nothing that ran; did you mean '{}'?",
                                            limit.origin, limit.strategy,
                                            spec_parts(plugin::file_and_options(unheld_plugin->key.strategy)).front()));
    } else if (!built_in && !plugin::is_path(limit.strategy)) {
      findings.errors.push_back(
          fmt::format("{}: the limit for '{}' fits no strategy; name a built-in one, or a plug-in's file", limit.origin,
                      limit.strategy));
    } else {
      findings.warnings.push_back(
          fmt::format("{}: this limit fits no strategy that ran, so it checks nothing", limit.origin));
    }
  }
}

void check_row(const Row& row, const Scenario& scenario, Findings& findings) {
  check_repeatable(row, findings);
  if (!row.score) return;
  check_exact(row, *row.score, findings);
  check_limits(row, *row.score, scenario, findings);
}

void check_trace_row(const Row& row, const Scenario& scenario, Findings& findings) {
  if (!row.score) return;
  if (is_limited(row.key, scenario)) {
    check_limits(row, *row.score, scenario, findings);
    return;
  }
  const auto [missed, phantom, wrong_grade] = unwaived(row, *row.score, scenario, findings);
  if (missed + phantom + wrong_grade == 0) return;
  const auto is_unwaived = [&](Cause cause) { return waiver_for(cause, row, scenario) == nullptr; };
  findings.failures.push_back(
      fmt::format("{} by {} has {} missed, {} phantom and {} wrong_grade. {}. Mend the sensor, give the scenario the "
                  "rule that it is meant to follow, or accept some defects with [[limits]] or [[waivers]]",
                  row.key.sense, row_name(row.key), missed, phantom, wrong_grade,
                  commonest_cause(*row.score, row.mismatches, is_unwaived)));
}

}  // namespace sensebench

#include "bench/report/terminal/summary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bench/report/terminal/breakdown_report.hpp"
#include "bench/results/ranking.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

Span count_cell(const PairShare& count, bool forbidden) {
  if (count.pairs == 0) return {"0"};
  return {fmt::format("{} ({})", with_commas(count.pairs), percent(count.share())),
          forbidden ? Tone::kBad : Tone::kWarning};
}

std::string speed_against(const RankedSensor& sensor, const RankedSensor& best) {
  if (!sensor.timing) return "";
  if (&sensor == &best) return "1x";
  const bool faster = clearly_faster(*sensor.timing, *best.timing);
  if (!faster && !clearly_faster(*best.timing, *sensor.timing)) return "within noise";
  const double ratio = std::max(sensor.ms(), best.ms()) / std::max(std::min(sensor.ms(), best.ms()), 1e-9);
  return fmt::format("{:.{}f}x {}", ratio, ratio < 10 ? 1 : 0, faster ? "faster" : "slower");
}

void print_ranking(const std::vector<RankedSensor>& sensors, const Comparison& comparison, Console& console) {
  const auto best = std::ranges::find_if(sensors, &RankedSensor::winner);
  const bool timed = sensors.back().timing.has_value();
  const bool threaded = std::ranges::any_of(sensors, [](const RankedSensor& each) { return each.threads() > 1; });
  const bool stale = std::ranges::any_of(sensors, [](const RankedSensor& each) { return each.stale() > 0; });

  std::vector<std::vector<Span>> rows{{{sensors.front().key.sense},
                                       {},
                                       {threaded ? "threads" : ""},
                                       {timed ? "ms a tick" : ""},
                                       {timed ? "speed" : ""},
                                       {"missed"},
                                       {"made up"},
                                       {"wrong grade"},
                                       {stale ? "stale" : ""}}};
  for (const RankedSensor& sensor : sensors) {
    const Claim claim = std::ranges::find(comparison.rows, sensor.key, &Row::key)->claim;
    const bool commended = sensor.winner && (sensors.size() > 1 || !sensor.accuracy().inexact);
    std::vector<Span>& cells = rows.emplace_back();
    cells.push_back({sensor_name(sensor.key), commended ? Tone::kGood : Tone::kPlain});
    cells.push_back({claim == Claim::kApproximate ? "" : std::string(name_of(claim)), Tone::kFaint});
    cells.push_back({threaded && sensor.timing ? std::to_string(sensor.threads()) : ""});
    cells.push_back({sensor.timing ? three_digits(sensor.ms()) : ""});
    cells.push_back({best == sensors.end() ? "" : speed_against(sensor, *best)});
    if (!sensor.score) continue;
    for (const PairShare& count : sensor.defect_shares()) cells.push_back(count_cell(count, sensor.claims_exact));
    if (stale) cells.push_back({with_commas(sensor.stale())});
  }
  console.table(rows, 2);
}

/// The three commonest causes of a row's defects, and how many pairs have another.
void print_causes(const Row& row, Console& console) {
  std::map<Cause, std::uint64_t> totals;
  for (const auto& [kind, count] : row.score->causes) {
    if (kind.first != Verdict::kGlimpse || row.claim == Claim::kExact) totals[kind.second] += count;
  }
  std::vector<std::pair<Cause, std::uint64_t>> causes(totals.begin(), totals.end());
  std::ranges::stable_sort(causes, std::greater{}, &std::pair<Cause, std::uint64_t>::second);
  std::string text;
  std::uint64_t others = 0;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (i >= 3) others += causes[i].second;
    if (i >= 3) continue;
    const auto [cause, pairs] = causes[i];
    text += fmt::format("{} {} {}{}", i == 0 ? "" : ",", with_commas(pairs), name_of(cause),
                        things_on_line(row.mismatches, cause));
  }
  if (others > 0) text += fmt::format(", {} other", with_commas(others));
  if (!text.empty()) console.line(fmt::format("  {}:{}", sensor_name(row.key), text), Tone::kFaint);
}

void print_overflows(const Row& row, Console& console) {
  if (row.timings.empty()) return;
  const std::uint64_t overflows = row.timings.front().repetitions.front().work.overflows;
  if (overflows == 0) return;
  console.line(fmt::format("  {}: {} queries overflowed their {}", sensor_name(row.key), with_commas(overflows),
                           row.key.sense == "sight" ? "buffer" : "node pool"),
               Tone::kFaint);
}

/// One sentence on which to pick, or that the run cannot tell; empty unless two were both timed and judged.
std::string advice_for(std::vector<RankedSensor> sensors) {
  std::erase_if(sensors, [](const RankedSensor& each) { return !each.competes(); });
  if (sensors.size() < 2) return "";
  const RankedSensor& best = *std::ranges::find_if(sensors, &RankedSensor::winner);
  const Accuracy accuracy = best.accuracy();
  const std::string defects = percent(PairShare{accuracy.defects, best.score->judged()}.share());
  std::vector<std::string> names;
  std::size_t exact = 0;
  std::size_t as_accurate = 0;
  for (const RankedSensor& each : sensors) {
    if (each.winner)
      names.push_back(sensor_name(each.key) +
                      (each.threads() > 1 ? fmt::format(" on {} threads", each.threads()) : ""));
    if (!each.accuracy().inexact) ++exact;
    if (each.accuracy() == accuracy) ++as_accurate;
  }
  if (names.size() > 1) {
    return fmt::format("A tie: {} {}, and their times are within the noise.", in_a_list(names),
                       accuracy.inexact ? fmt::format("have the fewest defects ({})", defects) : "are exact");
  }
  if (accuracy.inexact)
    return fmt::format("Pick {}: none here is exact, and it has the fewest defects ({}).", names.front(), defects);
  return fmt::format("Pick {}: the {} exact {} here{}, at {} ms a tick.", names.front(),
                     as_accurate > 1 ? "fastest" : "only", best.key.sense,
                     exact > as_accurate ? " that is never stale" : "", three_digits(best.ms()));
}

}  // namespace

std::string heading_of(const std::string& case_name, const Comparison& comparison) {
  return fmt::format("{}: {}, {}, {}, {}", case_name, comparison.level, counted(comparison.agents, "agent"),
                     counted(comparison.targets, "target"), counted(comparison.ticks, "tick"));
}

void print_comparison(const Results& results, Console& console) {
  for (const std::string& diagnosis : results.findings.diagnoses) console.line(diagnosis + ".", Tone::kWarning);
  for_each_comparison(results, [&](const CaseResult& result, const Comparison& comparison) {
    console.line(heading_of(result.name, comparison), Tone::kStrong);
    for (const Row& row : comparison.rows) {
      if (row.score) print_defect_patterns(row, console);
    }
    const Tables tables = tables_of(comparison);
    for (const char* sense : kRankedSenses) {
      const std::vector<RankedSensor> sensors = rank_sensors(tables.of_sense(sense));
      if (sensors.empty()) continue;
      console.line();
      print_ranking(sensors, comparison, console);
      for (const Row& row : comparison.rows) {
        if (row.key.sense != sense || !row.score) continue;
        print_causes(row, console);
        print_breakdown(row, console);
        print_overflows(row, console);
      }
      if (const std::string advice = advice_for(sensors); !advice.empty()) console.line("  " + advice, Tone::kGood);
    }
    console.line();
  });
}

}  // namespace sensebench

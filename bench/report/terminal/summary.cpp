#include "bench/report/terminal/summary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bench/results/merit.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

/// A row on one number of threads; with no timing, a row that was judged and not timed.
struct Placing {
  const Row* row;
  const Timing* timing;
  MeanTime time;
  bool front_runner = false;

  bool competes() const { return timing != nullptr && row->score && row->score->judged() > 0; }
  /// For one that was judged.
  Rightness rightness() const { return rightness_of(*row->score, row->claim == Claim::kExact); }
  std::string name() const {
    return sensor_name(row->key) + (timing->threads > 1 ? fmt::format(" on {} threads", timing->threads) : "");
  }
};

/// In order of mean time.
std::vector<Placing> standings_of(const Comparison& comparison, const std::string& sense) {
  std::vector<Placing> standings;
  for (const Row& row : comparison.rows) {
    if (row.key.sense != sense) continue;
    if (row.timings.empty() && row.score) standings.push_back({.row = &row, .timing = nullptr});
    for (const Timing& timing : row.timings) {
      const TickTimes ms = summarise(timing.repetitions);
      standings.push_back({&row, &timing, {ms.mean, ms.interval, ms.median, timing.repetitions.size()}});
    }
  }
  std::ranges::stable_sort(standings, {}, [](const Placing& each) { return each.time.ms; });

  std::vector<Placing*> rivals;
  std::vector<Merit> merits;
  for (Placing& each : standings) {
    if (!each.competes()) continue;
    rivals.push_back(&each);
    merits.push_back({each.rightness(), each.time});
  }
  for (const std::size_t index : front_runners(merits)) rivals[index]->front_runner = true;
  return standings;
}

/// The first of the front runners, against which speeds are given. Null if none was timed and judged.
const Placing* best_of(const std::vector<Placing>& standings) {
  const auto found = std::ranges::find_if(standings, &Placing::front_runner);
  return found == standings.end() ? nullptr : &*found;
}

Span count_cell(const PairShare& count, bool forbidden) {
  if (count.pairs == 0) return {"0"};
  return {fmt::format("{} ({})", with_commas(count.pairs), percent(count.share())),
          forbidden ? Tone::kBad : Tone::kWarning};
}

std::string speed_against(const Placing& standing, const Placing* best) {
  if (best == nullptr || standing.timing == nullptr) return "";
  if (&standing == best) return "1x";
  const bool faster = clearly_faster(standing.time, best->time);
  if (!faster && !clearly_faster(best->time, standing.time)) return "within noise";
  const auto [less, more] = std::minmax(standing.time.ms, best->time.ms);
  const double ratio = more / std::max(less, 1e-9);
  return fmt::format("{:.{}f}x {}", ratio, ratio < 10 ? 1 : 0, faster ? "faster" : "slower");
}

void print_standings(const std::vector<Placing>& standings, const std::string& sense, Console& console) {
  const Placing* best = best_of(standings);
  const auto any = [&](const auto& test) { return std::ranges::any_of(standings, test); };
  const bool timed = any([](const Placing& s) { return s.timing != nullptr; });
  const bool threaded = any([](const Placing& s) { return s.timing != nullptr && s.timing->threads > 1; });
  const bool stale = any([](const Placing& s) { return s.row->score && (*s.row->score)[Verdict::kStale] > 0; });

  std::vector<std::vector<Span>> rows{{{sense},
                                       {},
                                       {threaded ? "threads" : ""},
                                       {timed ? "ms a tick" : ""},
                                       {timed ? "speed" : ""},
                                       {"missed"},
                                       {"made up"},
                                       {"wrong grade"},
                                       {stale ? "stale" : ""}}};
  for (const Placing& standing : standings) {
    const Row& row = *standing.row;
    const bool commended = standing.front_runner && (standings.size() > 1 || !standing.rightness().inexact);
    std::vector<Span>& cells = rows.emplace_back();
    cells.push_back({sensor_name(row.key), commended ? Tone::kGood : Tone::kPlain});
    cells.push_back({row.claim == Claim::kApproximate ? "" : std::string(name_of(row.claim)), Tone::kFaint});
    cells.push_back({threaded && standing.timing != nullptr ? std::to_string(standing.timing->threads) : ""});
    cells.push_back({standing.timing != nullptr ? three_digits(standing.time.ms) : ""});
    cells.push_back({speed_against(standing, best)});
    if (!row.score) continue;
    const Score& score = *row.score;
    const bool exact = row.claim == Claim::kExact;
    for (const PairShare& count : defect_shares(score, exact)) cells.push_back(count_cell(count, exact));
    if (stale) cells.push_back({with_commas(score[Verdict::kStale])});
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
    if (i < 3)
      text += fmt::format("{} {} {}", i == 0 ? "" : ",", with_commas(causes[i].second), name_of(causes[i].first));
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
std::string advice_for(const std::vector<Placing>& standings, const std::string& sense) {
  if (std::ranges::count_if(standings, &Placing::competes) < 2) return "";
  const Placing& best = *best_of(standings);
  const Rightness rightness = best.rightness();
  const std::string defects =
      percent(static_cast<double>(rightness.defects) / static_cast<double>(best.row->score->judged()));
  std::vector<std::string> names;
  std::size_t exact = 0;
  std::size_t as_right = 0;
  for (const Placing& each : standings) {
    if (each.front_runner) names.push_back(each.name());
    if (each.competes() && !each.rightness().inexact) ++exact;
    if (each.competes() && each.rightness() == rightness) ++as_right;
  }
  if (names.size() > 1) {
    return fmt::format("A tie: {} {}, and their times are within the noise.", in_a_list(names),
                       rightness.inexact ? fmt::format("have the fewest defects ({})", defects) : "are exact");
  }
  if (rightness.inexact)
    return fmt::format("Pick {}: none here is exact, and it has the fewest defects ({}).", best.name(), defects);
  return fmt::format("Pick {}: the {} exact {} here{}, at {} ms a tick.", best.name(),
                     as_right > 1 ? "fastest" : "only", sense, exact > as_right ? " that is never stale" : "",
                     three_digits(best.time.ms));
}

}  // namespace

std::string heading_of(const std::string& case_name, const Comparison& comparison) {
  return fmt::format("{}: {}, {}, {}, {}", case_name, comparison.level, counted(comparison.agents, "agent"),
                     counted(comparison.targets, "target"), counted(comparison.ticks, "tick"));
}

void print_comparison(const Results& results, Console& console) {
  for (const CaseResult& result : results.cases) {
    for (const Comparison& comparison : result.comparisons) {
      console.line(heading_of(result.name, comparison), Tone::kStrong);
      for (const std::string sense : {"sight", "hearing", "decision"}) {
        const std::vector<Placing> standings = standings_of(comparison, sense);
        if (standings.empty()) continue;
        console.line();
        print_standings(standings, sense, console);
        for (const Row& row : comparison.rows) {
          if (row.key.sense != sense || !row.score) continue;
          print_causes(row, console);
          print_overflows(row, console);
        }
        if (const std::string advice = advice_for(standings, sense); !advice.empty())
          console.line("  " + advice, Tone::kGood);
      }
      console.line();
    }
  }
}

}  // namespace sensebench

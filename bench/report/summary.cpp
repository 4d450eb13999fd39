#include "bench/report/summary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bench/report/merit.hpp"
#include "bench/report/numbers.hpp"

namespace sensebench {
namespace {

/// A row on one number of threads; with no timing, a row that was judged and not timed.
struct Placing {
  const Row* row;
  const Timing* timing;
  double ms;

  /// For one that was judged.
  PickRank rank() const { return pick_rank(*row->score, row->claim == Claim::kExact, ms); }
};

/// Fastest first.
std::vector<Placing> standings_of(const Heat& heat, const std::string& sense) {
  std::vector<Placing> standings;
  for (const Row& row : heat.rows) {
    if (row.key.sense != sense) continue;
    if (row.timings.empty() && row.score) standings.push_back({&row, nullptr, 0});
    for (const Timing& timing : row.timings) standings.push_back({&row, &timing, summarise(timing.repetitions).mean});
  }
  std::ranges::stable_sort(standings, {}, &Placing::ms);
  return standings;
}

/// The one to pick. Null if none was timed and judged.
const Placing* best_of(const std::vector<Placing>& standings) {
  const Placing* best = nullptr;
  for (const Placing& standing : standings) {
    if (standing.timing == nullptr || !standing.row->score) continue;
    if (best == nullptr || standing.rank() < best->rank()) best = &standing;
  }
  return best;
}

Span count_cell(const PairShare& count, bool forbidden) {
  if (count.pairs == 0) return {"0"};
  return {fmt::format("{} ({})", with_commas(count.pairs), percent(count.share())),
          forbidden ? Tone::kBad : Tone::kWarning};
}

std::string speed_against(const Placing& standing, const Placing* best) {
  if (best == nullptr || standing.timing == nullptr) return "";
  if (&standing == best) return "1x";
  const double ratio = std::max(standing.ms, best->ms) / std::max(std::min(standing.ms, best->ms), 1e-9);
  return fmt::format("{:.{}f}x {}", ratio, ratio < 10 ? 1 : 0, standing.ms > best->ms ? "slower" : "faster");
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
    std::vector<Span>& cells = rows.emplace_back();
    cells.push_back({entrant_name(row.key), &standing == best ? Tone::kGood : Tone::kPlain});
    cells.push_back({row.claim == Claim::kApproximate ? "" : std::string(name_of(row.claim)), Tone::kFaint});
    cells.push_back({threaded && standing.timing != nullptr ? std::to_string(standing.timing->threads) : ""});
    cells.push_back({standing.timing != nullptr ? three_digits(standing.ms) : ""});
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
  if (!text.empty()) console.line(fmt::format("  {}:{}", entrant_name(row.key), text), Tone::kFaint);
}

void print_overflows(const Row& row, Console& console) {
  if (row.timings.empty()) return;
  const std::uint64_t overflows = row.timings.front().repetitions.front().work.overflows;
  if (overflows == 0) return;
  console.line(fmt::format("  {}: {} queries overflowed their {}", entrant_name(row.key), with_commas(overflows),
                           row.key.sense == "sight" ? "buffer" : "node pool"),
               Tone::kFaint);
}

/// One sentence on which to pick; empty if none was both timed and judged.
std::string advice_for(const std::vector<Placing>& standings, const std::string& sense) {
  const Placing* best = best_of(standings);
  if (best == nullptr || best->row->score->judged() == 0) return "";
  const std::string name = entrant_name(best->row->key);
  if (!best->rank().inexact) {
    return fmt::format("Pick {}: the fastest exact {} here, at {} ms a tick.", name, sense, three_digits(best->ms));
  }
  const double share = static_cast<double>(best->rank().defects) / static_cast<double>(best->row->score->judged());
  return fmt::format("Pick {}: none here is exact, and it has the fewest defects ({}).", name, percent(share));
}

}  // namespace

std::string heading_of(const std::string& case_name, const Heat& heat) {
  return fmt::format("{}: {}, {}, {}, {}", case_name, heat.level, counted(heat.agents, "agent"),
                     counted(heat.targets, "target"), counted(heat.ticks, "tick"));
}

void print_comparison(const Results& results, Console& console) {
  for (const CaseResult& result : results.cases) {
    for (const Heat& heat : result.heats) {
      console.line(heading_of(result.name, heat), Tone::kStrong);
      for (const std::string sense : {"sight", "hearing", "decision"}) {
        const std::vector<Placing> standings = standings_of(heat, sense);
        if (standings.empty()) continue;
        console.line();
        print_standings(standings, sense, console);
        for (const Row& row : heat.rows) {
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

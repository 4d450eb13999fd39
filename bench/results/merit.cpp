#include "bench/results/merit.hpp"

#include <algorithm>

namespace sensebench {

bool clearly_faster(const MeanTime& a, const MeanTime& b) {
  // An interval knows only its own process. The next has another memory layout and other neighbours, which move a mean
  // by more. A lone pass may also have been disturbed from end to end, with nothing to show it.
  constexpr double kBetweenProcesses = 1.15;
  constexpr double kBetweenLonePasses = 1.5;
  const double allowance = std::min(a.repetitions, b.repetitions) > 1 ? kBetweenProcesses : kBetweenLonePasses;
  // One stall can stretch an interval down to 0, however slow the strategy. It does not move the median tick.
  const double least_ms = std::max(b.interval.low, b.median_ms / 2);
  return std::max(a.interval.high, a.ms) * allowance < std::min(least_ms, b.ms);
}

Rightness rightness_of(const Score& score, bool claims_exact) {
  const std::uint64_t defects = score.defects(claims_exact);
  const bool exact = claims_exact && defects == 0;
  return {.inexact = !exact, .exact_but_stale = exact && score[Verdict::kStale] > 0, .defects = defects};
}

std::vector<std::size_t> front_runners(std::span<const Merit> merits) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < merits.size(); ++i) {
    const auto beats_it = [&](const Merit& other) {
      return other.rightness == merits[i].rightness ? clearly_faster(other.time, merits[i].time)
                                                    : other.rightness < merits[i].rightness;
    };
    if (std::ranges::none_of(merits, beats_it)) indices.push_back(i);
  }
  return indices;
}

double PairShare::share() const {
  return pairs == 0 ? 0 : static_cast<double>(pairs) / static_cast<double>(std::max(out_of, pairs));
}

std::array<PairShare, 3> defect_shares(const Score& score, bool claims_exact) {
  const std::uint64_t made_up = score[Verdict::kPhantom] + (claims_exact ? score[Verdict::kGlimpse] : 0);
  return {{{score[Verdict::kMissed], score.expected},
           {made_up, score.reported()},
           {score[Verdict::kWrongGrade], score.expected}}};
}

}  // namespace sensebench

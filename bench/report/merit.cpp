#include "bench/report/merit.hpp"

#include <algorithm>

namespace sensebench {

PickRank pick_rank(const Score& score, bool claims_exact, double ms) {
  const std::uint64_t defects = score.defects(claims_exact);
  const bool exact = claims_exact && defects == 0;
  return {.inexact = !exact, .exact_but_stale = exact && score[Verdict::kStale] > 0, .defects = defects, .ms = ms};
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

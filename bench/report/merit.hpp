#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "bench/measure/judge.hpp"

// How the terminal and the page both weigh a strategy.

namespace sensebench {

/// The least is the one to pick: the fastest that is exact and never behind, or else the nearest to that.
struct PickRank {
  bool inexact = true;  ///< It does not claim to be exact, or has a defect.
  bool exact_but_stale = false;
  std::uint64_t defects = 0;
  double ms = 0;

  friend auto operator<=>(const PickRank&, const PickRank&) = default;
};
PickRank pick_rank(const Score& score, bool claims_exact, double ms);

struct PairShare {
  std::uint64_t pairs = 0;
  std::uint64_t out_of = 0;

  double share() const;
};
/// Those missed, those made up, and those of the wrong grade.
std::array<PairShare, 3> defect_shares(const Score& score, bool claims_exact);

}  // namespace sensebench

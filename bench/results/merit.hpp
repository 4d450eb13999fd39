#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/judge/judge.hpp"
#include "bench/timing/statistics.hpp"

// How the terminal and the page both weigh a strategy.

namespace sensebench {

/// A mean tick time, with what is known of its noise.
struct MeanTime {
  double ms = 0;
  Interval interval;  ///< At 95%, within its run.
  double median_ms = 0;
  std::size_t repetitions = 1;
};

/// Whether `a` is less than `b` by more than noise could account for. No report ranks two times otherwise.
bool clearly_faster(const MeanTime& a, const MeanTime& b);

/// The least is the best: exact and never behind, or else the nearest to that.
struct Rightness {
  bool inexact = true;  ///< It does not claim to be exact, or has a defect.
  bool exact_but_stale = false;
  std::uint64_t defects = 0;

  friend auto operator<=>(const Rightness&, const Rightness&) = default;
};
Rightness rightness_of(const Score& score, bool claims_exact);

struct Merit {
  Rightness rightness;
  MeanTime time;
};

/// The indices of those to choose from, in order: the most right, less any that another of them is clearly faster
/// than. More than one is a tie.
std::vector<std::size_t> front_runners(std::span<const Merit> merits);

struct PairShare {
  std::uint64_t pairs = 0;
  std::uint64_t out_of = 0;

  double share() const;
};
/// Those missed, those made up, and those of the wrong grade.
std::array<PairShare, 3> defect_shares(const Score& score, bool claims_exact);

}  // namespace sensebench

#pragma once

#include <array>
#include <compare>
#include <optional>
#include <vector>

#include "bench/results/tables.hpp"

// Which sensor to pick, for both the terminal and the page.

namespace sensebench {

/// Sensors are ranked among those of the same sense.
inline constexpr std::array kRankedSenses{"sight", "hearing", "decision"};

/// Whether the mean tick of `a` is less than that of `b` by more than noise could account for.
bool clearly_faster(const TimingRow& a, const TimingRow& b);

/// The least is the best: exact and never stale, then exact, then the fewest defects.
struct Accuracy {
  bool inexact = true;  ///< The sensor does not claim to be exact, or has a defect.
  bool exact_but_stale = false;
  std::uint64_t defects = 0;

  friend auto operator<=>(const Accuracy&, const Accuracy&) = default;
};

/// Whether a sensor is on the Pareto front of cost and errors.
enum class TradeOff : std::uint8_t {
  kBeaten,    ///< Or it has no rival, or was not both timed and judged.
  kTied,      ///< Another has as many errors, at a cost within the noise.
  kUnbeaten,  ///< Each of the others has more errors, or is clearly slower.
};

struct PairShare {
  std::uint64_t pairs = 0;
  std::uint64_t out_of = 0;

  double share() const;
};

/// A sensor on one number of threads, with its cost and its verdicts.
struct RankedSensor {
  RowKey key;
  std::optional<TimingRow> timing;
  std::optional<Score> score;
  bool claims_exact = false;
  bool winner = false;  ///< None is more accurate, or as accurate and clearly faster. Several winners are a tie.
  TradeOff trade_off = TradeOff::kBeaten;

  double ms() const { return timing ? timing->ms.mean : 0; }
  std::uint32_t threads() const { return timing ? timing->threads : 1; }
  bool best_trade_off() const { return trade_off != TradeOff::kBeaten; }
  bool judged() const { return score && score->judged() > 0; }
  bool competes() const { return timing && judged(); }
  std::uint64_t stale() const { return score ? (*score)[Verdict::kStale] : 0; }

  // The rest need a score.
  Accuracy accuracy() const;
  /// The share of judged pairs that are defects or stale. Stale pairs count, as they are the price of a slow schedule.
  double error_share() const { return PairShare{accuracy().defects + stale(), score->judged()}.share(); }
  /// False negatives, false positives and wrong grades.
  std::array<PairShare, 3> defect_shares() const;
};

/// `tables` are of one sense in one comparison. The cheapest sensor comes first.
std::vector<RankedSensor> rank_sensors(const Tables& tables);

}  // namespace sensebench

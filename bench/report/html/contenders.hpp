#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/judge/judge.hpp"
#include "bench/report/html/tables.hpp"
#include "bench/results/merit.hpp"

namespace sensebench::page {

/// How a contender stands against all the others, in cost and errors.
enum class TradeOff : std::uint8_t {
  kBeaten,    ///< Or it has no rival, or was not both timed and judged.
  kTied,      ///< Only those that are as right, at a cost within the noise, match it.
  kUnbeaten,  ///< Each of the others is less right, or clearly slower.
};

/// A sensor on one number of threads, with its cost and its verdicts.
struct Contender {
  RowKey key;
  std::string name;
  const Record* timing = nullptr;
  std::optional<Score> score;
  bool claims_exact = false;
  MeanTime time;
  TradeOff trade_off = TradeOff::kBeaten;

  double ms() const { return time.ms; }
  bool best_trade_off() const { return trade_off != TradeOff::kBeaten; }
  bool competes() const { return timing != nullptr && judged(); }
  bool judged() const { return score && score->judged() > 0; }
  std::uint64_t defects() const { return score ? score->defects(claims_exact) : 0; }
  std::uint64_t stale() const { return score ? (*score)[Verdict::kStale] : 0; }
  /// Of the judged pairs, those that are defects or stale: a slow schedule is cheap, and not for nothing.
  double error_share() const;
};

/// The verdicts in a row of correctness.csv.
Score score_in(const Record& correctness);

/// "batched under deadline, 4 threads", for a row of any table.
std::string contender_name(const Record& record);

/// Of one sense at one crowd size, cheapest first.
std::vector<Contender> contenders_of(const Tables& tables);

}  // namespace sensebench::page

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/measure/judge.hpp"
#include "bench/report/page/tables.hpp"

namespace sensebench::page {

/// An entrant on one number of threads, with its cost and its verdicts.
struct Contender {
  RowKey key;
  std::string name;
  const Record* timing = nullptr;
  std::optional<Score> score;
  bool claims_exact = false;
  bool best_trade_off = false;  ///< No other is both cheaper and at least as right.

  double ms() const { return timing != nullptr ? timing->number("tick_ms_mean").value_or(0) : 0; }
  bool judged() const { return score && score->judged() > 0; }
  std::uint64_t defects() const { return score ? score->defects(claims_exact) : 0; }
  std::uint64_t stale() const { return score ? (*score)[Verdict::kStale] : 0; }
  /// Of the judged pairs, those that are defects or stale: a slow schedule is cheap, and not for nothing.
  double error_share() const;
};

/// "batched under deadline, 4 threads", for a row of any table.
std::string contender_name(const Record& record);

/// Of one sense at one crowd size, cheapest first.
std::vector<Contender> contenders_of(const Tables& tables);

}  // namespace sensebench::page

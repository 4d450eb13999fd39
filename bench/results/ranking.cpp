#include "bench/results/ranking.hpp"

#include <algorithm>

namespace sensebench {
namespace {

bool is_winner(const RankedSensor& sensor, const std::vector<RankedSensor>& all) {
  return std::ranges::none_of(all, [&](const RankedSensor& rival) {
    if (!rival.competes()) return false;
    return rival.accuracy() == sensor.accuracy() ? clearly_faster(*rival.timing, *sensor.timing)
                                                 : rival.accuracy() < sensor.accuracy();
  });
}

TradeOff trade_off_of(const RankedSensor& sensor, const std::vector<RankedSensor>& all) {
  if (std::ranges::count_if(all, &RankedSensor::competes) < 2) return TradeOff::kBeaten;
  TradeOff trade_off = TradeOff::kUnbeaten;
  for (const RankedSensor& rival : all) {
    if (&rival == &sensor || !rival.competes()) continue;
    if (sensor.error_share() < rival.error_share() || clearly_faster(*sensor.timing, *rival.timing)) continue;
    if (rival.error_share() < sensor.error_share() || clearly_faster(*rival.timing, *sensor.timing))
      return TradeOff::kBeaten;
    trade_off = TradeOff::kTied;
  }
  return trade_off;
}

}  // namespace

bool clearly_faster(const TimingRow& a, const TimingRow& b) {
  // A confidence interval covers only the noise within one process. Another process has another memory layout and other
  // neighbours, which move the mean further. A single repetition may also have been disturbed throughout, undetectably.
  constexpr double kBetweenProcesses = 1.15;
  constexpr double kBetweenLonePasses = 1.5;
  const double allowance = std::min(a.repetitions, b.repetitions) > 1 ? kBetweenProcesses : kBetweenLonePasses;
  // One stall can stretch an interval down to 0, however slow the strategy. It does not move the median tick.
  const double least_ms = std::max(b.ms.interval.low, b.ms.median / 2);
  return std::max(a.ms.interval.high, a.ms.mean) * allowance < std::min(least_ms, b.ms.mean);
}

double PairShare::share() const {
  return pairs == 0 ? 0 : static_cast<double>(pairs) / static_cast<double>(std::max(out_of, pairs));
}

Accuracy RankedSensor::accuracy() const {
  const std::uint64_t defects = score->defects(claims_exact);
  const bool exact = claims_exact && defects == 0;
  return {.inexact = !exact, .exact_but_stale = exact && stale() > 0, .defects = defects};
}

std::array<PairShare, 3> RankedSensor::defect_shares() const {
  const Score& pairs = *score;
  const std::uint64_t made_up = pairs[Verdict::kPhantom] + (claims_exact ? pairs[Verdict::kGlimpse] : 0);
  return {{{pairs[Verdict::kMissed], pairs.expected},
           {made_up, pairs.reported()},
           {pairs[Verdict::kWrongGrade], pairs.expected}}};
}

std::vector<RankedSensor> rank_sensors(const Tables& tables) {
  std::vector<RankedSensor> sensors;
  for (const TimingRow& timing : tables.timing) sensors.push_back({.key = timing.key, .timing = timing});
  for (const CorrectnessRow& row : tables.correctness) {
    if (std::ranges::count(sensors, row.key, &RankedSensor::key) == 0) sensors.push_back({.key = row.key});
    for (RankedSensor& sensor : sensors) {
      if (sensor.key != row.key) continue;
      sensor.score = row.score;
      sensor.claims_exact = row.claims_exact;
    }
  }
  std::ranges::stable_sort(sensors, {}, &RankedSensor::ms);
  for (RankedSensor& sensor : sensors) {
    if (!sensor.competes()) continue;
    sensor.winner = is_winner(sensor, sensors);
    sensor.trade_off = trade_off_of(sensor, sensors);
  }
  return sensors;
}

}  // namespace sensebench

#include "bench/report/html/contenders.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sensebench::page {
namespace {

Contender contender_in(const Record& record, const Record* timing, const Record* correctness) {
  Contender contender{.key = record.key, .name = contender_name(record), .timing = timing};
  if (timing != nullptr) {
    const auto ms = [&](const char* column) { return timing->number(column).value_or(0); };
    contender.time = {ms("tick_ms_mean"),
                      {ms("tick_ms_low"), ms("tick_ms_high")},
                      ms("tick_ms_median"),
                      timing->count("repetitions")};
  }
  if (correctness == nullptr) return contender;
  contender.claims_exact = correctness->text("exact") == "true";
  contender.score = score_in(*correctness);
  return contender;
}

TradeOff trade_off_of(const Contender& contender, const std::vector<Contender>& all) {
  if (!contender.competes() || std::ranges::count_if(all, &Contender::competes) < 2) return TradeOff::kBeaten;
  TradeOff standing = TradeOff::kUnbeaten;
  for (const Contender& rival : all) {
    if (&rival == &contender || !rival.competes()) continue;
    if (contender.error_share() < rival.error_share() || clearly_faster(contender.time, rival.time)) continue;
    if (rival.error_share() < contender.error_share() || clearly_faster(rival.time, contender.time))
      return TradeOff::kBeaten;
    standing = TradeOff::kTied;
  }
  return standing;
}

}  // namespace

Score score_in(const Record& correctness) {
  Score score{.expected = correctness.count("expected")};
  for (std::size_t i = 0; i < kVerdictNames.size(); ++i) score.verdicts[i] = correctness.count(kVerdictNames[i]);
  return score;
}

double Contender::error_share() const {
  const std::uint64_t pairs = score ? score->judged() : 0;
  return pairs == 0 ? 0 : static_cast<double>(defects() + stale()) / static_cast<double>(pairs);
}

std::string contender_name(const Record& record) {
  const std::uint64_t threads = record.count("threads");
  return sensor_name(record.key) + (threads > 1 ? fmt::format(", {} threads", threads) : "");
}

std::vector<Contender> contenders_of(const Tables& tables) {
  std::vector<Contender> contenders;
  for (const Record* verdicts : tables.rows("correctness")) {
    if (tables.find("timing", verdicts->key) == nullptr)
      contenders.push_back(contender_in(*verdicts, nullptr, verdicts));
  }
  for (const Record* timing : tables.rows("timing"))
    contenders.push_back(contender_in(*timing, timing, tables.find("correctness", timing->key)));
  std::ranges::stable_sort(contenders, {}, &Contender::ms);
  for (Contender& contender : contenders) contender.trade_off = trade_off_of(contender, contenders);
  return contenders;
}

}  // namespace sensebench::page

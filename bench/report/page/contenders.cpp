#include "bench/report/page/contenders.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

namespace sensebench::page {
namespace {

Contender contender_in(const Record& record, const Record* timing, const Record* correctness) {
  Contender contender{.key = record.key, .name = contender_name(record), .timing = timing};
  if (correctness == nullptr) return contender;
  contender.claims_exact = correctness->text("exact") == "true";
  Score& score = contender.score.emplace(Score{.expected = correctness->count("expected")});
  for (std::size_t i = 0; i < kVerdictNames.size(); ++i) score.verdicts[i] = correctness->count(kVerdictNames[i]);
  return contender;
}

}  // namespace

double Contender::error_share() const {
  const std::uint64_t pairs = score ? score->judged() : 0;
  return pairs == 0 ? 0 : static_cast<double>(defects() + stale()) / static_cast<double>(pairs);
}

std::string contender_name(const Record& record) {
  const std::uint64_t threads = record.count("threads");
  return entrant_name(record.key) + (threads > 1 ? fmt::format(", {} threads", threads) : "");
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

  double least_share = std::numeric_limits<double>::infinity();
  for (Contender& contender : contenders) {
    contender.best_trade_off = contenders.size() > 1 && contender.timing != nullptr && contender.judged() &&
                               contender.error_share() < least_share;
    if (contender.best_trade_off) least_share = contender.error_share();
  }
  return contenders;
}

}  // namespace sensebench::page

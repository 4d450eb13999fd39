#include "bench/judge/reactions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace sensebench {
namespace {

constexpr double kDurationStepS = 1e-5;

}  // namespace

void Durations::add(double seconds) {
  least_ = count_ == 0 ? seconds : std::min(least_, seconds);
  most_ = count_ == 0 ? seconds : std::max(most_, seconds);
  ++count_;
  ++counts_[std::llround(seconds / kDurationStepS)];
}

Durations& Durations::operator+=(const Durations& other) {
  if (other.count_ == 0) return *this;
  least_ = count_ == 0 ? other.least_ : std::min(least_, other.least_);
  most_ = count_ == 0 ? other.most_ : std::max(most_, other.most_);
  count_ += other.count_;
  for (const auto& [step, count] : other.counts_) counts_[step] += count;
  return *this;
}

std::optional<double> Durations::quantile(double share) const {
  if (count_ == 0) return std::nullopt;
  if (share <= 0) return least_;
  std::uint64_t so_far = 0;
  for (const auto& [step, count] : counts_) {
    so_far += count;
    if (so_far < count_ && static_cast<double>(so_far) >= share * static_cast<double>(count_)) {
      return std::clamp(static_cast<double>(step) * kDurationStepS, least_, most_);
    }
  }
  return most_;
}

std::uint64_t Reactions::episodes() const {
  return std::accumulate(outcomes.begin(), outcomes.end(), std::uint64_t{0});
}

void Reactions::add(const Episode& episode, Outcome outcome) {
  const auto index = static_cast<std::size_t>(outcome);
  ++outcomes[index];
  if (outcome != Outcome::kUnnoticed && outcome != Outcome::kBrief) {
    lags.add(episode.lag_s);
    reactions.add(episode.reaction_s());
  }
  if (index >= worst.size()) return;
  // Worst first. Ties go by time and name, so that the choice does not depend on the order in which episodes end.
  const auto rank = [&](const Episode& e) {
    const double badness =
        outcome == Outcome::kEarly ? -e.reaction_s() : (outcome == Outcome::kLate ? e.reaction_s() : e.lag_s);
    return std::tuple(-badness, e.tick, std::string_view(e.observer), std::string_view(e.target));
  };
  if (!worst[index] || rank(episode) < rank(*worst[index])) worst[index] = episode;
}

Reactions& Reactions::operator+=(const Reactions& other) {
  measured = measured || other.measured;
  for (std::size_t i = 0; i < outcomes.size(); ++i) outcomes[i] += other.outcomes[i];
  lags += other.lags;
  reactions += other.reactions;
  return *this;
}

}  // namespace sensebench

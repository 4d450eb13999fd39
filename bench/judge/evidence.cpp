#include "bench/judge/evidence.hpp"

#include <algorithm>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kPairsSampledATick = 48;
constexpr double kEnoughPairs = 10;

}  // namespace

void Evidence::sample(const Truth& truth, const Answers& answers) {
  const std::vector<Percept>& percepts = truth.percepts();
  const std::size_t stride = percepts.size() / kPairsSampledATick + 1;
  for (std::size_t i = Random(truth.frame().tick).below(static_cast<std::uint32_t>(stride)); i < percepts.size();
       i += stride) {
    const auto [observer, target, grade] = percepts[i];
    const Diagnosis if_missed = diagnose(truth, *truth.pair(observer, target), grade, Grade::kNone, 0);
    Tally& tally = tallies_[if_missed.otherwise ? std::optional(if_missed.cause) : std::nullopt];
    ++tally.pairs;
    if (!find_grade(answers.percepts(), observer, target)) ++tally.missed;
  }
}

bool Evidence::favours(Cause other, Cause first) const {
  if (other == Cause::kLoseSightLate) return 10 * gained_outside_.size() < kept_outside_.size();
  if (other == Cause::kTracksUnseen)
    return wrong_beliefs_.contains(other) && 10 * wrong_beliefs_.at(other) >= wrong_beliefs_.at(first);
  const auto with = tallies_.find(first);
  const auto without = tallies_.find(std::nullopt);
  if (with == tallies_.end() || with->second.pairs < kEnoughPairs) return false;
  const bool has_control = without != tallies_.end() && without->second.pairs >= kEnoughPairs;
  const double usual = has_control ? without->second.missed / without->second.pairs : 0;
  // A true cause is missed every time, but for the answers that are stale.
  return with->second.missed / with->second.pairs < std::min(0.25 + usual, (1 + usual) / 2);
}

}  // namespace sensebench

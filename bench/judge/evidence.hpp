#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_set>

#include "bench/judge/answers.hpp"
#include "bench/judge/causes.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench {

/// What a whole run says about the causes that one tick cannot settle.
///
/// A target that is kept too long looks like one seen too far, too wide or in the dark. But a sensor with those faults
/// also gains targets out there.
///
/// A miss with a body on the line may be a coincidence, and so may one with smoke or a material on it, or by a listener
/// with a range of its own. It is one if the sensor misses other pairs about as often.
///
/// An observer that tracks what nobody senses will also track what a colleague happens to, and was not told of it.
class Evidence {
 public:
  /// Notes a phantom beyond the zones' bounds.
  void add_stray(std::uint64_t key, bool seen_before) { (seen_before ? kept_outside_ : gained_outside_).insert(key); }
  /// Notes a believed position that is wrong.
  void add_belief(Cause fault) { ++wrong_beliefs_[fault]; }
  /// Notes a few of the rule's percepts, and whether the sensor has them.
  void sample(const Truth& truth, const Answers& answers);

  /// Whether the `other` cause of a mismatch is likelier than the `first`.
  bool favours(Cause other, Cause first) const;

 private:
  struct Tally {
    double pairs = 0;
    double missed = 0;
  };

  std::unordered_set<std::uint64_t> gained_outside_;  ///< By pair_key().
  std::unordered_set<std::uint64_t> kept_outside_;
  std::map<Cause, std::uint64_t> wrong_beliefs_;
  std::map<std::optional<Cause>, Tally> tallies_;  ///< By the doubtful cause that a miss would get, if any.
};

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "bench/fit/edits.hpp"
#include "bench/fit/footage.hpp"
#include "core/base/random.hpp"

namespace sensebench::fit {

/// One pair in one still, and what the sensor said of it.
struct Observation {
  std::uint32_t still = 0;
  std::uint32_t observer = 0;  ///< Into Frame::observers.
  std::uint32_t target = 0;    ///< Into Frame::targets or, for hearing, Frame::sounds.
  Reported said = Reported::kNone;
  bool kept = false;     ///< It saw the target at its last look.
  bool fresh = false;    ///< The answer was surely worked out in this frame, and is not repeated from an earlier one.
  bool excused = false;  ///< The judge takes it for a glimpse.
  float weight = 1;      ///< The number of pairs that it stands for.

  bool agrees_with(Grade grade) const {
    return said == Reported::kUngraded ? grade != Grade::kNone : static_cast<Grade>(said) == grade;
  }
};

/// The error of an answer that is wrong, but that the judge would let pass. It only breaks ties.
inline constexpr float kExcusedError = 0.05F;

/// A weighted sample of what one kind said by one sense, small enough to try thousands of hypotheses on.
class Observations {
 public:
  Observations(const Observations&) = delete;
  Observations& operator=(const Observations&) = delete;
  virtual ~Observations() = default;

  const Scope& scope() const { return scope_; }
  const std::vector<Observation>& sample() const { return sample_; }

  /// Draws the sample afresh, with as many as it can of the pairs that `guess` gets wrong.
  virtual void draw(const Hypothesis& guess) = 0;
  /// 0 if the hypothesis explains that observation of the sample, and otherwise 1 or kExcusedError. It is thread-safe.
  virtual float error(const Hypothesis& guess, std::size_t index) const = 0;
  /// What the hypothesis pays, in errors, for predicting less.
  virtual double vagueness(const Hypothesis& /*guess*/) const { return 0; }

  /// Simple hypotheses for a search to start from, each made from `base`.
  virtual std::vector<Hypothesis> seeds(const Hypothesis& base) const = 0;
  virtual std::vector<Edit> edits(const Hypothesis& guess) const = 0;

 protected:
  explicit Observations(Scope scope) : scope_(std::move(scope)) {}

  Scope scope_;
  std::vector<Observation> sample_;
};

/// Keeps an even sample of all that it is offered.
class Reservoir {
 public:
  explicit Reservoir(std::size_t size) : size_(size) {}

  void offer(const Observation& observation) {
    ++offered_;
    if (kept_.size() < size_) {
      kept_.push_back(observation);
    } else if (const std::uint64_t place = random_.bits() % offered_; place < size_) {
      kept_[place] = observation;
    }
  }

  /// Each goes with the weight of those that it stands for.
  void pour_into(std::vector<Observation>& sample) const {
    for (Observation observation : kept_) {
      observation.weight = static_cast<float>(offered_) / static_cast<float>(kept_.size());
      sample.push_back(observation);
    }
  }

 private:
  std::size_t size_;
  std::uint64_t offered_ = 0;
  Random random_{1};
  std::vector<Observation> kept_;
};

/// What the footage shows of a kind, but for the reach, which depends on the sense.
Scope scope_of(const World& world, const Footage& footage, KindId kind, Sense sense, Purpose purpose);

}  // namespace sensebench::fit

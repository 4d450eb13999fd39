#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "bench/fit/lines.hpp"
#include "bench/fit/observations.hpp"

namespace sensebench::fit {

/// The observations of sight.
///
/// A trace does not say when its agents looked, but an answer that has just changed must be fresh. So a hypothesis has
/// to get each change right in its own frame, which pins the bounds from both sides. Any other answer need only have
/// been right within `hold_s`.
class Sightings final : public Observations {
 public:
  /// It keeps references to all but the last two.
  Sightings(const World& world, const Lines& lines, const Footage& footage, KindId kind, Purpose purpose);

  void draw(const Hypothesis& guess) override;
  float error(const Hypothesis& guess, std::size_t index) const override { return error_of(guess, sample_[index]); }
  double vagueness(const Hypothesis& guess) const override;
  std::vector<Hypothesis> seeds(const Hypothesis& base) const override;
  std::vector<Edit> edits(const Hypothesis& guess) const override;

 private:
  /// Calls `visit(observation)` for each pair that is in reach or reported, of an even share of the observers' rows.
  template <typename Visit>
  void for_each_pair(const Visit& visit) const;
  bool changes_soon(const Observation& observation) const;

  float error_of(const Hypothesis& guess, const Observation& observation) const;
  /// The grade that a look in an earlier still gives. None if the footage does not show the pair then.
  std::optional<Grade> look(const Hypothesis& guess, const Observation& observation, std::size_t still) const;
  Grade grade(const Hypothesis& guess, const Still& still, const Agent& observer, const Agent& target, bool kept) const;
  Clues clues(const Hypothesis& guess) const;

  const Lines& lines_;
  const std::deque<Still>& stills_;
  std::uint64_t row_stride_ = 1;
  double usual_reach_m_ = 0;  ///< Nearly all that is seen is nearer.
  double changes_ = 0;
};

}  // namespace sensebench::fit

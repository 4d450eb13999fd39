#pragma once

#include <cstddef>
#include <deque>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "bench/fit/lines.hpp"
#include "bench/fit/observations.hpp"

namespace sensebench::fit {

/// The observations of hearing: a listener and a sound each. The ways between them hardly depend on the hypothesis, so
/// they are measured once.
class Hearings final : public Observations {
 public:
  /// It keeps references to the first three. `eye_is_known` if sight has settled the height of the ears.
  Hearings(const World& world, const Lines& lines, const Footage& footage, KindId kind, Purpose purpose,
           bool eye_is_known = false);

  /// For how long after a sound the sensor reports it.
  double lag_s() const { return lag_s_; }

  void draw(const Hypothesis& guess) override;
  float error(const Hypothesis& guess, std::size_t index) const override;
  std::vector<Hypothesis> seeds(const Hypothesis& base) const override;
  std::vector<Edit> edits(const Hypothesis& guess) const override { return hearing_edits(guess, scope_); }

 private:
  struct Ways {
    std::vector<reference::Hit> hits;  ///< Between the eyes.
    double round_m = std::numeric_limits<double>::infinity();
  };

  void measure_timing();
  void choose_sample();
  /// What the listener says of a sound within the delay. None if it was still reporting an earlier one.
  std::optional<Reported> answer(std::size_t still, AgentId listener, AgentId source) const;
  void measure_walks();
  std::pair<Vec3d, Vec3d> line_of(const Hypothesis& guess, const Observation& observation) const;
  double share_left(const Hypothesis& guess, std::size_t index) const;

  const Lines& lines_;
  const std::deque<Still>& stills_;
  double delay_s_ = 0;  ///< From a sound to its first report.
  double lag_s_ = 0;
  double usual_acuity_ = 1;  ///< Nearly all that is heard is within this multiple of its range.
  double reach_in_ranges_ = 1;
  std::vector<Ways> ways_;  ///< By observation.
  float drawn_eye_height_m_ = 0;
};

}  // namespace sensebench::fit

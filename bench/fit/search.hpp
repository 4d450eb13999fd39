#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "bench/fit/observations.hpp"
#include "core/base/parallel.hpp"

namespace sensebench::fit {

/// The cost of a hypothesis as one of its parameters varies. It is exact where it is low.
class Profile {
 public:
  void add(double value, double cost) { costs_.emplace(value, cost); }
  double least() const;
  /// The longest run of values that cost at most `slack` more than the least.
  Interval best_run(double slack) const;
  /// An interval that holds every such value.
  Interval bounds(double slack) const;

 private:
  std::map<double, double> costs_;  ///< By value.
};

/// Looks for the hypothesis with the least cost, which is its errors and its vagueness.
///
/// Errors are counted, so a wrong row costs one wherever it lies, and cannot pull a bound toward itself. But a count
/// has no gradient, so each parameter is scanned over its whole domain.
class Search {
 public:
  /// It keeps references to both.
  Search(const Observations& observations, const Workers& workers) : observations_(observations), workers_(workers) {}

  /// By observation.
  std::vector<float> errors(const Hypothesis& guess) const;
  double total_error(const Hypothesis& guess) const;
  double cost(const Hypothesis& guess) const { return total_error(guess) + observations_.vagueness(guess); }
  /// The difference in cost that chance could make, and so the price of one more trait.
  double noise(const Hypothesis& guess) const;

  Profile scan(const Hypothesis& guess, Parameter parameter, double slack) const;
  /// Moves each of the parameters that the hypothesis has to its best value, in turn.
  Hypothesis tuned(Hypothesis guess, const std::vector<Parameter>& parameters) const;
  Hypothesis tuned(const Edit& edit) const { return tuned(tuned(edit.edited, edit.own), edit.coupled); }
  /// Tunes the zones alone, and makes the edits that remove a large share of the errors. While such an edit is still to
  /// be made, the best heights and timing are absurd ones that happen to mimic it, from which no single step leads
  /// back.
  Hypothesis roughed_out(Hypothesis guess) const { return climbed(std::move(guess), Pass::kRough); }
  /// Makes the edits that pay for themselves, and tunes all parameters after each.
  Hypothesis improved(Hypothesis guess) const { return climbed(std::move(guess), Pass::kFine); }
  /// Gives a parameter the value that it has in `meant` or else the roundest, if that fits as well.
  Hypothesis rounded(const Hypothesis& guess, Parameter parameter, const Hypothesis& meant) const;

 private:
  enum class Pass : std::uint8_t { kRough, kFine };

  std::vector<float> errors(const Hypothesis& guess, std::span<const std::uint32_t> indices) const;
  Hypothesis polished(Hypothesis guess, Pass pass) const;
  Hypothesis climbed(Hypothesis guess, Pass pass) const;

  const Observations& observations_;
  const Workers& workers_;
};

}  // namespace sensebench::fit

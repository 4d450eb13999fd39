#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "bench/fit/hypothesis.hpp"
#include "bench/timing/statistics.hpp"

namespace sensebench::fit {

/// An eye or a ray that starts lower than this is taken to start at the feet.
inline constexpr double kKneeM = 0.4;

enum class Quantity : std::uint8_t {
  // Of a zone.
  kRange,
  kAngle,
  kVerticalAngle,
  kWedgeHeight,
  kKeepRange,
  kKeepAngle,
  // Of an aim point.
  kAimHeight,
  // Of sight.
  kEyeHeight,
  kRayHeight,
  kDarkFactor,
  kRangeScale,
  kAngleScale,
  kAge,
  kHold,
  // The eye and the aim point together, and against each other. A change in one can hide a change in the other, so the
  // search also walks these diagonals. Their value is the eye's height.
  kLift,
  kTilt,
  // Of hearing.
  kAcuity,
  kThroughWalls,
  kMaxRange,
  kAlertShare,
  kTrade,  ///< A diagonal too: the acuity, with as far a reach through one wall as before.
};

/// One number of a hypothesis.
struct Parameter {
  Quantity quantity = Quantity::kRange;
  std::size_t index = 0;  ///< Of its zone or its aim point.

  friend auto operator<=>(const Parameter&, const Parameter&) = default;
};

struct QuantitySpec {
  std::string_view name;  ///< Empty for a diagonal.
  std::string_view unit;
  double step = 0;     ///< The resolution of the search.
  double margin = 0;   ///< Widens each end of an interval, for the play that is left in the other parameters.
  double settled = 0;  ///< A value is settled if its interval reaches no farther than this from it.
  int knots = 2;       ///< The values that a scan starts from: more where an answer can flip more than once.
};
const QuantitySpec& spec_of(Quantity quantity);

/// Those that the hypothesis has, and that its footage can tell anything about.
std::vector<Parameter> parameters_of(const Hypothesis& guess, const Scope& scope);
Interval domain_of(Parameter parameter, const Hypothesis& guess, const Scope& scope);
/// None if the hypothesis has no such parameter.
std::optional<double> value_of(Parameter parameter, const Hypothesis& guess);
Hypothesis with_value(Hypothesis guess, Parameter parameter, double value, const Scope& scope);

}  // namespace sensebench::fit

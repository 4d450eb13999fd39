#pragma once

#include <string>

#include "bench/text/limits.hpp"

namespace sensebench {

/// The numbers that a key or a column takes.
struct Range {
  double low = 0;
  double high = 0;
  bool low_allowed = true;

  static constexpr Range from(double low, double high) { return {low, high, true}; }
  static constexpr Range above(double low, double high) { return {low, high, false}; }

  bool holds(double value) const { return (low_allowed ? value >= low : value > low) && value <= high; }
  /// "above 0 and at most 360".
  std::string in_words() const;
};

inline constexpr Range kShare = Range::from(0, 1);
inline constexpr Range kMetres = Range::above(0, 1e5);
inline constexpr Range kCoordinate = Range::from(-kMaxCoordinateM, kMaxCoordinateM);
inline constexpr Range kSeconds = Range::from(0, 1e6);

}  // namespace sensebench

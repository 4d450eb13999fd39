#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bench/text/limits.hpp"

// Numbers as people read them.

namespace sensebench {

/// 12,345.
std::string with_commas(std::uint64_t count);
/// "1 agent", "1,000 agents".
std::string counted(std::uint64_t count, std::string_view noun);
/// "a", "a and b", "a, b and c", and after the fifth, "and 3 more".
std::string in_a_list(std::span<const std::string> names);
/// To three digits, with no exponent: 0.0312, 4.70, 153.
std::string three_digits(double value);
/// "2.4%", and never "0.0%" or "100%" for a share that is not quite that.
std::string percent(double share);
/// "+12.5%", "-3.0%".
std::string signed_percent(double change);
/// Sixteen hexadecimal digits after an "h", which keeps a spreadsheet from taking them for a number.
std::string hash_text(std::uint64_t hash);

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

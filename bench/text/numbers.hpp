#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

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

}  // namespace sensebench

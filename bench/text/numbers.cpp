#include "bench/text/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

namespace sensebench {

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string in_a_list(std::span<const std::string> names) {
  constexpr std::size_t kMostNamed = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kMostNamed); ++i)
    text += (i == 0 ? "" : (i + 1 == names.size() ? " and " : ", ")) + names[i];
  return names.size() > kMostNamed ? fmt::format("{} and {} more", text, names.size() - kMostNamed) : text;
}

std::string three_digits(double value) {
  // From 9.995 on, a value rounds up to the next power of ten, which has one more digit before the point.
  const int decimals = value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value / 0.9995))), 0, 6) : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string percent(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return share == 0 || share == 1 ? fmt::format("{:.0f}%", share * 100) : fmt::format("{:.1f}%", share * 100);
}

std::string signed_percent(double change) { return fmt::format("{:+.1f}%", change * 100); }

std::string hash_text(std::uint64_t hash) { return fmt::format("h{:016x}", hash); }

std::string Range::in_words() const {
  return low_allowed ? fmt::format("from {} to {}", low, high) : fmt::format("above {} and at most {}", low, high);
}

}  // namespace sensebench

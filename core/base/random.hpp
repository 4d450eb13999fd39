#pragma once

#include <cstdint>

#include "core/base/hash.hpp"

namespace sensebench {

/// SplitMix64 with distributions of its own: the standard library's differ between vendors, and a seed must give the
/// same frames everywhere. Draw one number a statement, as C++ leaves the order of arguments open.
class Random {
 public:
  /// The streams of one seed are unrelated, so that each agent can have its own.
  explicit constexpr Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix_bits(mix_bits(seed + kGamma) + stream)) {}

  constexpr std::uint64_t bits() { return mix_bits(state_ += kGamma); }
  /// In [0, 1).
  constexpr double unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  constexpr double between(double low, double high) { return low + (high - low) * unit(); }
  constexpr float between(float low, float high) { return low + (high - low) * static_cast<float>(unit()); }
  /// In [0, count).
  constexpr std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>(((bits() >> 32U) * count) >> 32U);
  }
  constexpr bool chance(double share) { return unit() < share; }

 private:
  static constexpr std::uint64_t kGamma = 0x9E3779B97F4A7C15ULL;
  std::uint64_t state_;
};

}  // namespace sensebench

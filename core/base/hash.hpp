#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace sensebench {

/// The finaliser of SplitMix64 (Steele, Lea, Flood 2014): a bijection in which every input bit stirs every output bit.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31U);
}

/// A fingerprint of a sequence of values, to tell inputs apart. It is no defence against a forger.
class Hasher {
 public:
  /// `T` must have no padding.
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  Hasher& add_all(std::span<const T> values) {
    const std::span<const std::byte> bytes = std::as_bytes(values);
    stir(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
      stir(word);
    }
    return *this;
  }
  template <typename T>
    requires std::is_arithmetic_v<T>
  Hasher& add(T value) {
    return add_all(std::span<const T>(&value, 1));
  }
  Hasher& add(std::string_view text) { return add_all(std::span<const char>(text)); }

  std::uint64_t value() const { return state_; }

 private:
  void stir(std::uint64_t word) { state_ = mix_bits(state_ ^ word) + 0x9E3779B97F4A7C15ULL; }

  std::uint64_t state_ = 0;
};

}  // namespace sensebench

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"

namespace sensebench {

/// A list for loops whose tests cannot be predicted. offer() always writes its value and counts it only if it is
/// wanted, so the loop has no branch to get wrong, and the cache misses of many of its turns overlap.
template <typename T>
class Shortlist {
 public:
  explicit Shortlist(std::size_t room = 0) : values_(room) {}

  /// Comes before that many offers. It may move the values.
  void expect(std::size_t offers) {
    if (size_ + offers > values_.size()) [[unlikely]] {
      values_.resize(2 * (size_ + offers));
    }
  }
  void offer(const T& value, bool wanted) {
    assert(size_ < values_.size());
    values_[size_] = value;
    size_ += wanted ? 1 : 0;
  }
  void add(const T& value) {
    expect(1);
    offer(value, true);
  }

  void clear() { size_ = 0; }
  /// Empties the list and returns what it held. A loop over that may offer one value for each that it has read.
  std::span<const T> take() {
    const std::span<const T> held = all();
    clear();
    return held;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) { return values_[index]; }
  const T& operator[](std::size_t index) const { return values_[index]; }
  std::span<T> all() { return {values_.data(), size_}; }
  std::span<const T> all() const { return {values_.data(), size_}; }
  std::size_t memory_bytes() const { return heap_bytes(values_); }

 private:
  std::vector<T> values_;
  std::size_t size_ = 0;
};

/// Calls `visit(index)`, in order, for each index from `first` to before `last` that passes `test`. It shortlists a
/// block at a time, so the test has no branch.
template <typename Test, typename Visit>
void for_each_that(std::size_t first, std::size_t last, const Test& test, const Visit& visit) {
  std::array<std::size_t, 256> passed;
  while (first < last) {
    std::size_t count = 0;
    for (const std::size_t end = std::min(last, first + passed.size()); first < end; ++first) {
      passed[count] = first;
      count += test(first) ? 1U : 0U;
    }
    for (const std::size_t index : std::span(passed).first(count)) visit(index);
  }
}

/// `a && b && ...` with no branch.
template <typename... Tests>
constexpr bool all_hold(Tests... tests) {
  return (static_cast<unsigned>(tests) & ...) != 0;
}

/// `wanted ? std::min(least, other) : least` with no branch, for numbers from +0 up, which sort as their bits do.
constexpr double least_if(double least, double other, bool wanted) {
  using Bits = std::uint64_t;
  return std::bit_cast<double>(std::min(std::bit_cast<Bits>(least), std::bit_cast<Bits>(other) | (Bits{wanted} - 1)));
}

}  // namespace sensebench

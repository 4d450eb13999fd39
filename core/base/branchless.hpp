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

/// A list for filtering on unpredictable conditions. push_if() always writes its value and advances the size only if
/// the value is wanted, so there is no branch to mispredict and the cache misses of many iterations overlap.
template <typename T>
class BranchlessList {
 public:
  using value_type = T;  // For heap_bytes().

  explicit BranchlessList(std::size_t room = 0) : values_(room) {}

  /// Call before that many calls of push_if(). It may reallocate.
  void reserve_more(std::size_t pushes) {
    if (size_ + pushes > values_.size()) [[unlikely]] {
      values_.resize(2 * (size_ + pushes));
    }
  }
  void push_if(const T& value, bool wanted) {
    assert(size_ < values_.size());
    values_[size_] = value;
    size_ += wanted ? 1 : 0;
  }
  void add(const T& value) {
    reserve_more(1);
    push_if(value, true);
  }
  void append(std::span<const T> more) {
    reserve_more(more.size());
    std::ranges::copy(more, end());
    size_ += more.size();
  }
  /// For SIMD, which writes a whole vector at end() and then takes in as many values as it wanted.
  T* end() { return values_.data() + size_; }
  void take_in(std::size_t count) { size_ += count; }

  void clear() { size_ = 0; }
  /// Empties the list and returns its old contents in place. A loop over them may push one value for each that it
  /// reads.
  std::span<const T> drain() {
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
  std::size_t capacity() const { return values_.capacity(); }

 private:
  std::vector<T> values_;
  std::size_t size_ = 0;
};

/// Calls `visit(index)`, in order, for each index in [first, last) that passes `test`. It filters a block at a time,
/// with no branch on the test.
template <typename Test, typename Visit>
void for_each_if(std::size_t first, std::size_t last, const Test& test, const Visit& visit) {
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
constexpr bool all_true(Tests... tests) {
  return (static_cast<unsigned>(tests) & ...) != 0;
}

/// Branchless `wanted ? std::min(least, other) : least`, for non-negative numbers, which sort as their bits do.
constexpr double min_if(double least, double other, bool wanted) {
  using Bits = std::uint64_t;
  return std::bit_cast<double>(std::min(std::bit_cast<Bits>(least), std::bit_cast<Bits>(other) | (Bits{wanted} - 1)));
}

}  // namespace sensebench

#pragma once

#include <cstddef>

namespace sensebench {

/// SIMD may read and write this many values past the end of a list, which must have room for them.
inline constexpr std::size_t kSimdOverrun = 16;

/// Asks for the cache lines of a record: one for each line of its size, and that of its last byte.
template <typename T>
[[gnu::always_inline]] inline void prefetch_record(const T& record) {
  constexpr std::size_t kLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&record);
  for (std::size_t offset = 0; offset + kLine <= sizeof(T); offset += kLine) __builtin_prefetch(bytes + offset);
  if constexpr (alignof(T) < kLine) __builtin_prefetch(bytes + sizeof(T) - 1);
}

/// The heap memory that some vectors of plain values hold.
template <typename... Vectors>
std::size_t heap_bytes(const Vectors&... vectors) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some vectors do hold pointers.
  return (std::size_t{0} + ... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

/// Makes room for `count` values and, when it has to grow, half as many again, so that a count that wavers from tick to
/// tick stops causing allocations.
template <typename Vector>
void keep_room(Vector& vector, std::size_t count) {
  if (vector.capacity() < count) vector.reserve(count + count / 2);
}

}  // namespace sensebench

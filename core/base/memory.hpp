#pragma once

#include <cstddef>

#ifndef __GNUC__
#include <xmmintrin.h>
#endif

namespace sensebench {

/// SIMD may read and write this many values past the end of a list, which must have room for them.
inline constexpr std::size_t kSimdOverrun = 16;

/// A prefetch never faults, so any address will do.
inline void prefetch_line(const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // To GCC a function that only prefetches has no effect, and it drops the calls to one. This counts as an effect.
  asm volatile("");
#else
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// Prefetches every cache line of a record.
template <typename T>
void prefetch_record(const T& record) {
  constexpr std::size_t kLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&record);
  for (std::size_t offset = 0; offset < sizeof(T); offset += kLine) prefetch_line(bytes + offset);
  if constexpr (alignof(T) < kLine) prefetch_line(bytes + sizeof(T) - 1);
}

/// The heap memory that some vectors of plain values hold.
template <typename... Vectors>
std::size_t heap_bytes(const Vectors&... vectors) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some vectors do hold pointers.
  return (std::size_t{0} + ... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

/// Reserves `count` values, with 50% headroom when the vector has to grow, so that a count that varies from tick to
/// tick stops causing allocations.
template <typename Vector>
void keep_room(Vector& vector, std::size_t count) {
  if (vector.capacity() < count) vector.reserve(count + count / 2);
}

}  // namespace sensebench

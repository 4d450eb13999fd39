#pragma once

#include <cstddef>

namespace sensebench {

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

#pragma once

#include <cstddef>

namespace sensebench {

/// The heap memory that some vectors of plain values hold.
template <typename... Vectors>
std::size_t heap_bytes(const Vectors&... vectors) {
  return (std::size_t{0} + ... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

}  // namespace sensebench

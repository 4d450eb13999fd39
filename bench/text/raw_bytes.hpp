#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Plain values as they lie in memory, for binary files and messages.

namespace sensebench {

template <typename Array>
std::string_view raw_bytes(const Array& array) {
  return {reinterpret_cast<const char*>(array.data()), std::span(array).size_bytes()};
}

/// Moves one value from the front of `bytes`. False if there are too few bytes.
template <typename T>
bool take_raw(std::string_view& bytes, T& value) {
  if (bytes.size() < sizeof value) return false;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  return true;
}

/// The same for `count` values. The count is checked before anything is allocated.
template <typename Array>
bool take_raw(std::string_view& bytes, Array& array, std::uint64_t count) {
  if (count > bytes.size() / sizeof(typename Array::value_type)) return false;
  array.resize(count);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(array.data()), raw_bytes(array).size()));
  return true;
}

}  // namespace sensebench

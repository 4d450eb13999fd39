#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace sensebench::reference {

/// An array whose clear() costs time only for the entries that were set.
class ClearableTable {
 public:
  static constexpr std::uint32_t kBlank = std::numeric_limits<std::uint32_t>::max();

  explicit ClearableTable(std::size_t size) : values_(size, kBlank) {}

  std::uint32_t operator[](std::uint32_t key) const { return values_[key]; }
  void set(std::uint32_t key, std::uint32_t value) {
    values_[key] = value;
    keys_.push_back(key);
  }
  void clear() {
    for (const std::uint32_t key : keys_) values_[key] = kBlank;
    keys_.clear();
  }

 private:
  std::vector<std::uint32_t> values_;
  std::vector<std::uint32_t> keys_;
};

}  // namespace sensebench::reference

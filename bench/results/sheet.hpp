#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"

namespace sensebench {

/// A result table that has been read back. Its cells are kept as they were written.
struct Sheet {
  using Line = std::vector<std::string>;

  std::string name;  ///< For messages.
  std::vector<std::string> columns;
  std::vector<Line> lines;  ///< Each has a cell for every column.

  /// Throws an Error unless the bytes are a whole table with the columns of a RowKey.
  static Sheet parse(const std::string& bytes, std::string name);

  std::optional<std::size_t> find(std::string_view column) const;
  /// These throw an Error if there is no such column, or a cell is not what it should be. An empty cell is no number.
  std::string text(const Line& line, std::string_view column) const;
  std::optional<double> number(const Line& line, std::string_view column) const;
  RowKey key(const Line& line) const;

  std::string csv() const;
};

}  // namespace sensebench

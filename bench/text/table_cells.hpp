#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The grammar of a table: rows into cells, and cells into numbers.

namespace sensebench {

enum class RowFault : std::uint8_t { kNone, kOpenQuote, kTextAfterQuote, kTooManyCells };

/// Cuts a row into cells without their quotes and padding. They point into `row`, which is unescaped in place.
RowFault split_row(std::string& row, char separator, std::vector<std::string_view>& cells);

/// "Tick ms" and "tick_ms" name the same column.
std::string column_key(std::string_view heading);

struct CellNumber {
  double value = 0;
  char decimal_mark = 0;        ///< '.', ',' or 0 for none.
  bool may_be_grouped = false;  ///< As in 1,234 or 12.500, where the mark could stand for thousands.
};

/// A finite number with a decimal point or comma. It may have thousands separators where they are unambiguous: 1,234.5.
std::optional<CellNumber> parse_cell_number(std::string_view cell);

}  // namespace sensebench

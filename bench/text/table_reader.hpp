#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/text/line_reader.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {

/// Reads a CSV file a row at a time, as programs write it and as people and spreadsheets save it: in any encoding that
/// a TextDecoder takes; with commas, semicolons, tabs or bars; with decimal points or commas; with quoted cells, a
/// `sep=` line, titles above the header, and blank rows, `#` comments or the header again below it.
///
/// Every Error names the file, the line and the cause.
class TableReader {
 public:
  using Column = std::size_t;
  using Axes = std::array<Column, 3>;

  /// The header is the first line that names all of `required`, which are in lower case. There must be at least one.
  TableReader(const std::filesystem::path& path, std::vector<std::string> required, std::string encoding = {});
  /// `name` stands for the bytes in messages.
  static TableReader of_bytes(const std::string& bytes, std::string name, std::vector<std::string> required);

  const std::string& name() const { return lines_.name(); }
  /// The headings, in lower case.
  const std::vector<std::string>& columns() const { return columns_; }
  /// Throws an Error if two columns have the name.
  std::optional<Column> find(std::string_view name) const;
  /// Also throws if none has.
  Column column(std::string_view name) const;
  /// The columns x, y and z, each with `prefix` before it.
  Axes axes(const std::string& prefix) const {
    return {column(prefix + "x"), column(prefix + "y"), column(prefix + "z")};
  }

  /// Moves to the next row, and returns false at the end.
  bool next();
  /// Goes back to before the first row.
  void rewind();

  /// The line on which the row starts, from 1; before the first row, that of the header.
  std::size_t line() const { return line_; }
  /// "pairs.csv:12".
  std::string place() const;
  /// Whether the file ends in this row with no line end, so that its last cell may have lost its tail.
  bool cut_short() const { return lines_.unfinished(); }
  /// Whether the row has fewer cells than the header.
  bool short_row() const { return cells_.size() < columns_.size(); }

  /// Valid until next(). A cell past the end of a short row is empty.
  std::string_view text(Column column) const { return column < cells_.size() ? cells_[column] : std::string_view(); }
  /// The same for a cell of names, in which bytes that do not decode are an Error.
  std::string_view names(Column column) const;
  /// Whether there is such a column, and its cell is not empty.
  bool filled(std::optional<Column> column) const { return column && !text(*column).empty(); }
  bool any_filled(const Axes& axes) const { return filled(axes[0]) || filled(axes[1]) || filled(axes[2]); }
  /// Finite. The first number with a decimal mark settles which mark the file uses.
  double number(Column column);
  double number(Column column, Range range);
  /// The index of the name that the cell is, in any letter case. `lead` starts the advice if it is none of them.
  std::size_t choice(Column column, std::span<const std::string> names, std::string_view lead = "") const;

  /// Throws "pairs.csv:12: light is '7'; " followed by `fix`, unless the fault is in the encoding.
  [[noreturn]] void reject(Column column, std::string_view fix) const;

 private:
  TableReader(LineReader lines, std::vector<std::string> required);

  void find_header();
  bool read_row();
  bool holds_data() const;
  /// Whether a number near the row has `mark` where it cannot stand for thousands.
  bool shown_to_be_decimal(char mark) const;

  LineReader lines_;
  std::vector<std::string> required_;
  std::vector<std::string> columns_;
  std::string header_;  ///< As it was written.
  char separator_ = ',';
  char decimal_mark_ = 0;
  std::size_t decimal_mark_line_ = 0;
  std::size_t header_line_ = 0;
  std::size_t line_ = 0;
  std::string row_;
  std::vector<std::string_view> cells_;  ///< Into `row_`, so move a reader only before its first row.
};

}  // namespace sensebench

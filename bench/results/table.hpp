#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/text/csv.hpp"

// How typed rows become a CSV file, and come back from one. A row is a struct with a RowKey named `key`, and a function
// `columns(Columns& column)` that calls `column(name, member)` for each column after the key's, in the file's order.

namespace sensebench {

/// A result table as text. Its cells are kept as they were written, so that a merge or an update changes none.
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

/// Throws an Error that says what is wrong with a result file, and how to mend it.
[[noreturn]] void reject_result_file(std::string_view file, std::string_view fault);

/// What to do about a missing column or a bad number. The column of a std::optional may always be missing.
enum class Damage : std::uint8_t { kReject, kKeepDefault };

/// Visits a row's columns, to copy each member to its cell or each cell to its member.
class Columns {
 public:
  /// For writing.
  Columns() = default;
  /// For reading.
  Columns(const Sheet& sheet, const Sheet::Line& line, Damage damage) : sheet_(&sheet), line_(&line), damage_(damage) {}

  /// Text, a bool or a number.
  template <typename T>
  void operator()(std::string_view name, T& value) {
    if (sheet_ == nullptr) return write_only(name, value);
    if constexpr (std::is_same_v<T, std::string>) {
      value = read_text(name);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = read_text(name) == "true";
    } else if (const std::optional<double> number = read_number(name, std::is_signed_v<T>)) {
      value = static_cast<T>(std::min(*number, static_cast<double>(std::numeric_limits<T>::max())));
    }
  }
  template <typename T>
  void operator()(std::string_view name, std::optional<T>& value) {
    if_present(value, [&](T& present) { (*this)(name, present); });
  }
  /// PREFIXlow and PREFIXhigh.
  void operator()(std::string_view prefix, Interval& interval);
  /// PREFIXx, PREFIXy and PREFIXz.
  void operator()(std::string_view prefix, Vec3& position);

  /// An enum with `count` values, by name_of(). An unknown name is always an Error.
  template <typename Enum>
  void operator()(std::string_view name, Enum& value, std::size_t count) {
    if (sheet_ == nullptr) return write_only(name, name_of(value));
    const std::string text = read_text(name);
    if (text.empty() && tolerates_gaps()) return;
    for (std::size_t i = 0; i < count; ++i) {
      value = static_cast<Enum>(i);
      if (name_of(value) == text) return;
    }
    reject(name);
  }

  /// The columns that `list(*value)` names are all empty where there is no value.
  template <typename T, typename List>
  void if_present(std::optional<T>& value, const List& list) {
    T present = value.value_or(T{});
    const std::size_t first_cell = cells_.size();
    const std::size_t filled_before = cells_filled_;
    const bool was_optional = std::exchange(optional_, true);
    list(present);
    optional_ = was_optional;
    if (cells_filled_ > filled_before) value = present;
    for (std::size_t i = first_cell; !value && i < cells_.size(); ++i) cells_[i] = {};
  }

  /// A column that nothing reads back, such as one that follows from the others.
  void write_only(std::string_view name, Cell cell);
  void key(RowKey& key);

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Cell>& cells() const { return cells_; }

 private:
  bool tolerates_gaps() const { return optional_ || damage_ == Damage::kKeepDefault; }
  std::string read_text(std::string_view name);
  std::optional<double> read_number(std::string_view name, bool may_be_negative);
  [[noreturn]] void reject(std::string_view name) const;

  std::vector<std::string> names_;
  std::vector<Cell> cells_;
  const Sheet* sheet_ = nullptr;
  const Sheet::Line* line_ = nullptr;
  Damage damage_ = Damage::kReject;
  bool optional_ = false;  ///< Inside if_present().
  std::size_t cells_filled_ = 0;
};

template <typename TableRow>
TableRow read_row(const Sheet& sheet, const Sheet::Line& line, Damage damage = Damage::kReject) {
  TableRow row;
  row.key = sheet.key(line);
  Columns columns(sheet, line, damage);
  row.columns(columns);
  return row;
}

/// Builds a table's file a row at a time.
template <typename TableRow>
class TableWriter {
 public:
  explicit TableWriter(const std::vector<TableRow>& rows = {}) {
    for (const TableRow& row : rows) add(row);
  }

  void add(TableRow row) { csv_.add(columns_of(std::move(row)).cells()); }
  const std::string& text() const { return csv_.text(); }

 private:
  static Columns columns_of(TableRow row) {
    Columns columns;
    columns.key(row.key);
    row.columns(columns);
    return columns;
  }

  Csv csv_{columns_of({}).names()};
};

}  // namespace sensebench

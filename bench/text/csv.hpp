#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sensebench {

/// A value on its way into a CSV file. Numbers are the same under any locale, and an unknown value is empty.
class Cell {
 public:
  Cell() = default;
  /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
  Cell(std::string_view text);
  Cell(const std::string& text) : Cell(std::string_view(text)) {}
  Cell(const char* text) : Cell(std::string_view(text)) {}
  Cell(bool value) : text_(value ? "true" : "false") {}
  Cell(std::integral auto value) : text_(std::to_string(value)) {}
  /// To seven digits.
  Cell(double value);
  /// Exactly.
  Cell(float value);
  template <typename T>
  Cell(const std::optional<T>& value) : Cell(value ? Cell(*value) : Cell()) {}

  /// A cell that was read from a file. It stays as it is, unless it is a formula with no apostrophe in front.
  static Cell verbatim(std::string_view text);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// The text that a Cell was made from.
std::string_view without_formula_guard(std::string_view cell);

/// In quotes, if any reader could take a part of it for a separator or for padding.
std::string csv_quoted(std::string_view text);

/// Builds an RFC 4180 file with one header row.
class Csv {
 public:
  explicit Csv(const std::vector<std::string>& columns);

  void add(const std::vector<Cell>& cells);
  const std::string& text() const { return text_; }

 private:
  std::size_t columns_;
  std::string text_;
};

}  // namespace sensebench

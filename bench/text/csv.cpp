#include "bench/text/csv.hpp"

#include <cassert>
#include <cmath>

#include <fmt/format.h>

#include "bench/text/escape.hpp"
#include "bench/text/text.hpp"

namespace sensebench {
namespace {

/// Text that has apostrophes in front of a formula gets one more as well, so that the guard can always be taken off.
bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

}  // namespace

Cell::Cell(std::string_view text) : text_((needs_formula_guard(text) ? "'" : "") + valid_utf8(text)) {}

Cell::Cell(double value) {
  if (!std::isfinite(value)) return;
  text_ = std::abs(value) >= 1e6 ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

Cell::Cell(float value) : text_(fmt::format("{}", value)) {}

Cell Cell::verbatim(std::string_view text) {
  if (!parse_number(text)) return without_formula_guard(text);
  Cell cell;
  cell.text_ = text;
  return cell;
}

std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_formula_guard(cell) ? cell.substr(1) : cell;
}

std::string csv_quoted(std::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos && !text.starts_with(' ') && !text.ends_with(' '))
    return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

Csv::Csv(const std::vector<std::string>& columns) : columns_(columns.size()) {
  add(std::vector<Cell>(columns.begin(), columns.end()));
}

void Csv::add(const std::vector<Cell>& cells) {
  assert(cells.size() == columns_);
  for (std::size_t i = 0; i < columns_; ++i) {
    text_ += csv_quoted(cells[i].text());
    text_ += i + 1 < columns_ ? "," : "\r\n";
  }
}

}  // namespace sensebench

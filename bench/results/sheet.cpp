#include "bench/results/sheet.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "bench/text/csv.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/table_reader.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

[[noreturn]] void reject_sheet(const std::string& place, const std::string& fault) {
  throw Error(fmt::format("{} {}; restore the file, or make the results again", place, fault));
}

}  // namespace

Sheet Sheet::parse(const std::string& bytes, std::string name) {
  TableReader table = TableReader::of_bytes(bytes, name, {"case", "level", "sense", "strategy", "schedule", "agents"});
  Sheet sheet{.name = std::move(name), .columns = table.columns()};
  while (table.next()) {
    Line& line = sheet.lines.emplace_back();
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) line.emplace_back(table.text(column));
    if (table.cut_short() && line.back().empty()) reject_sheet(table.place(), "is cut short");
  }
  return sheet;
}

std::optional<std::size_t> Sheet::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column);
  if (found == columns.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

std::string Sheet::text(const Line& line, std::string_view column) const {
  const std::optional<std::size_t> at = find(column);
  if (!at) reject_sheet(name, fmt::format("has no column {}", column));
  return std::string(without_formula_guard(line[*at]));
}

std::optional<double> Sheet::number(const Line& line, std::string_view column) const {
  const std::string cell = text(line, column);
  const std::optional<double> value = parse_number(cell);
  if (!cell.empty() && (!value || *value < 0)) reject_sheet(name, fmt::format("has '{}' in column {}", cell, column));
  return value;
}

RowKey Sheet::key(const Line& line) const {
  const double agents = std::min<double>(number(line, "agents").value_or(0), 2 * kMaxAgents);
  return {text(line, "case"),     text(line, "level"),    text(line, "sense"),
          text(line, "strategy"), text(line, "schedule"), static_cast<std::uint32_t>(agents)};
}

std::string Sheet::csv() const {
  Csv file(columns);
  for (const Line& line : lines) {
    std::vector<Cell> cells;
    cells.reserve(line.size());
    for (const std::string& cell : line) cells.push_back(Cell::verbatim(cell));
    file.add(cells);
  }
  return file.text();
}

}  // namespace sensebench

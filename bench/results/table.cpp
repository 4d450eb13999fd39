#include "bench/results/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/text/table_cells.hpp"
#include "bench/text/table_reader.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {

void reject_result_file(std::string_view file, std::string_view fault) {
  throw Error(fmt::format("{} {}; restore the file, or make the results again", file, fault));
}

Sheet Sheet::parse(const std::string& bytes, std::string name) {
  RowKey key;
  Columns required;
  required.key(key);
  TableReader table = TableReader::of_bytes(bytes, name, required.names());
  Sheet sheet{.name = std::move(name), .columns = table.columns()};
  while (table.next()) {
    Line& line = sheet.lines.emplace_back();
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) line.emplace_back(table.text(column));
    if (table.cut_short() && line.back().empty()) reject_result_file(table.place(), "is cut short");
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
  if (!at) reject_result_file(name, fmt::format("has no column {}", column));
  return std::string(without_formula_guard(line[*at]));
}

std::optional<double> Sheet::number(const Line& line, std::string_view column) const {
  const std::string cell = text(line, column);
  const std::optional<double> value = parse_number(cell);
  if (!cell.empty() && (!value || *value < 0))
    reject_result_file(name, fmt::format("has '{}' in column {}", cell, column));
  return value;
}

RowKey Sheet::key(const Line& line) const {
  RowKey key;
  Columns(*this, line, Damage::kReject).key(key);
  return key;
}

std::string Sheet::csv() const {
  Csv file(columns);
  for (const Line& line : lines) {
    std::vector<Cell> cells;
    for (const std::string& cell : line) cells.push_back(Cell::verbatim(cell));
    file.add(cells);
  }
  return file.text();
}

void Columns::key(RowKey& key) {
  Columns& column = *this;
  column("case", key.case_name);
  column("level", key.level);
  column("sense", key.sense);
  column("strategy", key.strategy);
  column("schedule", key.schedule);
  column("agents", key.agents);
}

void Columns::operator()(std::string_view prefix, Interval& interval) {
  (*this)(std::string(prefix) + "low", interval.low);
  (*this)(std::string(prefix) + "high", interval.high);
}

void Columns::operator()(std::string_view prefix, Vec3& position) {
  (*this)(std::string(prefix) + "x", position.x);
  (*this)(std::string(prefix) + "y", position.y);
  (*this)(std::string(prefix) + "z", position.z);
}

void Columns::write_only(std::string_view name, Cell cell) {
  if (sheet_ != nullptr) return;
  names_.emplace_back(name);
  cells_.push_back(std::move(cell));
}

std::string Columns::read_text(std::string_view name) {
  if (tolerates_gaps() && !sheet_->find(name)) return "";
  std::string text = sheet_->text(*line_, name);
  if (!text.empty()) ++cells_filled_;
  return text;
}

std::optional<double> Columns::read_number(std::string_view name, bool may_be_negative) {
  const std::string text = read_text(name);
  const std::optional<CellNumber> number = parse_cell_number(text);
  // No result is beyond these bounds, and within them no sum or scale overflows.
  if (number && (may_be_negative || number->value >= 0)) return std::clamp(number->value, -1e15, 1e15);
  if (!text.empty() && damage_ == Damage::kReject) reject(name);
  return std::nullopt;
}

void Columns::reject(std::string_view name) const {
  reject_result_file(sheet_->name, fmt::format("has '{}' in column {}", sheet_->text(*line_, name), name));
}

}  // namespace sensebench

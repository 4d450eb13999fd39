// CSV is read by hand because the reader must stream, and take tables as spreadsheets and people save them, which is
// far from RFC 4180: other encodings and separators, decimal commas, and titles above the header.

#include "bench/text/table_reader.hpp"

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/text/files.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "bench/text/table_cells.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

LineReader lines_of_table(const std::filesystem::path& path, std::string encoding) {
  require_file(path);
  auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*stream) throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return {std::move(stream), path.string(), std::move(encoding)};
}

/// The separator that a spreadsheet's `sep=;` line names.
std::optional<char> declared_separator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=" || line[4] == '"') return std::nullopt;
  return line[4];
}

std::vector<std::string> headings_of(std::string line, char separator) {
  std::vector<std::string_view> cells;
  if (split_row(line, separator, cells) != RowFault::kNone) return {};
  std::vector<std::string> headings(cells.size());
  std::ranges::transform(cells, headings.begin(), column_key);
  return headings;
}

std::string cell_for_message(std::string_view cell) {
  std::size_t size = std::min<std::size_t>(cell.size(), 40);
  while (size > 0 && size < cell.size() && (static_cast<unsigned char>(cell[size]) >> 6U) == 2) --size;
  std::string shown(cell.substr(0, size));
  std::ranges::replace(shown, '\0', '?');
  return cell.empty() ? "empty" : fmt::format("'{}{}'", shown, size < cell.size() ? "..." : "");
}

}  // namespace

TableReader::TableReader(const std::filesystem::path& path, std::vector<std::string> required, std::string encoding)
    : TableReader(lines_of_table(path, std::move(encoding)), std::move(required)) {}

TableReader TableReader::of_bytes(const std::string& bytes, std::string name, std::vector<std::string> required) {
  return {LineReader(std::make_unique<std::istringstream>(bytes), std::move(name)), std::move(required)};
}

TableReader::TableReader(LineReader lines, std::vector<std::string> required)
    : lines_(std::move(lines)), required_(std::move(required)) {
  assert(!required_.empty());
  find_header();
}

void TableReader::find_header() {
  std::string separators = ",;\t|";
  std::ptrdiff_t most_found = 0;
  std::size_t longest_line = 0;
  bool any_zero = false;
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (lines_.number() == 1 && (line->starts_with("PK\x03\x04") || line->starts_with("\x1F"))) {
      throw Error(fmt::format("{} is a workbook or an archive; save the table as CSV", name()));
    }
    if (lines_.number() > kMaxTitleLines) break;
    any_zero = any_zero || has_zero_bytes(*line);
    longest_line = std::max(longest_line, line->size());
    if (const std::optional<char> declared = declared_separator(*line)) separators.insert(0, 1, *declared);
    for (const char separator : separators) {
      std::vector<std::string> headings = headings_of(std::string(*line), separator);
      const std::ptrdiff_t found = std::ranges::count_if(
          required_, [&](const std::string& name) { return std::ranges::count(headings, name) > 0; });
      if (found <= most_found) continue;
      most_found = found;
      columns_ = std::move(headings);
      header_ = *line;
      separator_ = separator;
      line_ = header_line_ = lines_.number();
      if (found == std::ssize(required_)) return;
    }
  }
  if (most_found == 0 && any_zero)
    throw Error(
        fmt::format("{} has no header; {}, or add --encoding utf-16le (or utf-16be)", name(), kZeroBytesAdvice));
  if (most_found == 0) {
    const std::string limits = fmt::format(", among {} at most", kMaxTableColumns);
    throw Error(fmt::format("{} {}; its first row must name the columns {}{}", name(),
                            lines_.number() == 0 ? "is empty" : "has no header", fmt::join(required_, ", "),
                            longest_line > kMaxTableColumns ? limits : ""));
  }
  for (const std::string& name : required_) column(name);
}

std::optional<TableReader::Column> TableReader::find(std::string_view name) const {
  const auto found = std::find(columns_.begin(), columns_.end(), name);
  if (found == columns_.end()) return std::nullopt;
  if (std::find(found + 1, columns_.end(), name) != columns_.end()) {
    throw Error(
        fmt::format("{}:{}: two columns are named '{}'; rename or remove one", this->name(), header_line_, name));
  }
  return static_cast<Column>(found - columns_.begin());
}

TableReader::Column TableReader::column(std::string_view name) const {
  if (const std::optional<Column> found = find(name)) return *found;
  const auto shown = std::min<std::ptrdiff_t>(std::ssize(columns_), 30);
  throw Error(fmt::format("{}:{}: there is no column '{}' among {}; add it, or rename one", this->name(), header_line_,
                          name, fmt::join(columns_.begin(), columns_.begin() + shown, ", ")));
}

bool TableReader::next() {
  while (read_row()) {
    if (!holds_data()) continue;
    const auto last = std::find_if(cells_.rbegin(), cells_.rend(), [](std::string_view c) { return !c.empty(); });
    if (cells_.rend() - last > std::ssize(columns_)) {
      throw Error(
          fmt::format("{}: the row has {} cells, and the header {}; put quotes round a cell that holds a '{}'{}",
                      place(), cells_.rend() - last, columns_.size(), separator_,
                      separator_ == ',' ? ", and write decimals with a point" : ""));
    }
    return true;
  }
  cells_.clear();
  return false;
}

bool TableReader::read_row() {
  std::optional<std::string_view> line = lines_.next();
  while (line == header_) line = lines_.next();
  if (!line) return false;
  line_ = lines_.number();
  row_ = *line;
  RowFault fault = split_row(row_, separator_, cells_);

  for (std::string whole(fault == RowFault::kOpenQuote ? *line : ""); fault == RowFault::kOpenQuote && !cut_short();) {
    // Inside a cell, only a line with an odd number of quotes can end the row.
    do {
      line = lines_.next();
      if (!line || whole.size() > kMaxLineBytes) {
        throw Error(fmt::format("{}: a quote opens here and never closes; close it, or remove it", place()));
      }
      whole.append("\n").append(*line);
    } while (std::ranges::count(*line, '"') % 2 == 0);
    row_ = whole;
    fault = split_row(row_, separator_, cells_);
  }
  if (fault == RowFault::kTextAfterQuote) {
    throw Error(fmt::format("{}: cell {} goes on after its closing quote; write a quote inside a cell as \"\"", place(),
                            cells_.size()));
  }
  if (fault == RowFault::kTooManyCells) {
    throw Error(fmt::format("{}: the row has over {} cells; check its line ends", place(), kMaxTableColumns));
  }
  return true;
}

bool TableReader::holds_data() const {
  const bool more = std::any_of(cells_.begin() + 1, cells_.end(), [](std::string_view cell) { return !cell.empty(); });
  return more || (!cells_.front().empty() && !cells_.front().starts_with('#'));
}

void TableReader::rewind() {
  lines_.rewind();
  while (lines_.number() < header_line_) {
    if (!lines_.next()) throw Error(fmt::format("{} changed while it was read; try again", name()));
  }
  line_ = header_line_;
  cells_.clear();
}

std::string TableReader::place() const { return fmt::format("{}:{}", name(), line_); }

bool TableReader::shown_to_be_decimal(char mark) const {
  std::vector<std::string_view> cells;
  for (std::string& row : split(lines_.block(), '\n')) {
    split_row(row, separator_, cells);
    for (const std::string_view cell : cells) {
      const std::optional<CellNumber> number = parse_cell_number(cell);
      if (number && number->decimal_mark == mark && !number->may_be_grouped) return true;
    }
  }
  return false;
}

std::string_view TableReader::names(Column column) const {
  if (has_undecoded_bytes(text(column))) reject(column, kUndecodedAdvice);
  return text(column);
}

double TableReader::number(Column column) {
  const std::optional<CellNumber> number = parse_cell_number(text(column));
  if (!number) reject(column, "it must be a finite number");
  if (number->decimal_mark == 0 || number->decimal_mark == decimal_mark_) return number->value;

  const auto word_for = [](char mark) { return mark == '.' ? "point" : "comma"; };
  if (decimal_mark_ != 0) {
    reject(column, fmt::format("line {} has a decimal {}, so use that throughout, with no mark for thousands",
                               decimal_mark_line_, word_for(decimal_mark_)));
  }
  // Spreadsheets write semicolons where the comma is the decimal mark.
  const char usual_mark = separator_ == ';' ? ',' : '.';
  if (number->may_be_grouped && number->decimal_mark != usual_mark && !shown_to_be_decimal(number->decimal_mark)) {
    reject(column, fmt::format("its {} may mark decimals or thousands, so add a 0 at the end or remove the mark",
                               word_for(number->decimal_mark)));
  }
  decimal_mark_ = number->decimal_mark;
  decimal_mark_line_ = line_;
  return number->value;
}

double TableReader::number(Column column, Range range) {
  const double value = number(column);
  if (!range.holds(value)) reject(column, "it must be " + range.in_words());
  return value;
}

std::size_t TableReader::choice(Column column, std::span<const std::string> names, std::string_view lead) const {
  const std::optional<std::size_t> index = index_of_name(trimmed(text(column)), names);
  if (!index) reject(column, std::string(lead) + suggest(text(column), names));
  return *index;
}

void TableReader::reject(Column column, std::string_view fix) const {
  throw Error(fmt::format("{}: {} is {}; {}", place(), columns_[column], cell_for_message(text(column)),
                          has_undecoded_bytes(text(column)) ? kUndecodedAdvice : fix));
}

}  // namespace sensebench

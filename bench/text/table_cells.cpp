#include "bench/text/table_cells.hpp"

#include <algorithm>

#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"

namespace sensebench {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";

std::string_view without_padding(std::string_view cell) {
  while (!cell.empty() && (cell.front() == ' ' || cell.front() == '\t')) cell.remove_prefix(1);
  while (!cell.empty() && (cell.back() == ' ' || cell.back() == '\t')) cell.remove_suffix(1);
  return cell;
}

void replace_in_cell(std::string& text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  text = result.append(text, done);
}

bool only_digits(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= '0' && letter <= '9'; });
}

/// Whether `text` is a whole number with `mark` before every three digits.
bool is_grouped_by(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t first = text.find(mark);
  if (first == 0 || first > 3 || (text.size() - first) % 4 != 0) return false;
  if (text.front() == '0' || !only_digits(text.substr(0, first))) return false;
  for (std::size_t at = first; at < text.size(); at += 4) {
    if (text[at] != mark || !only_digits(text.substr(at + 1, 3))) return false;
  }
  return true;
}

/// The slow path, for thousands separators and typographic minus signs.
std::optional<CellNumber> number_as_people_write(std::string_view cell) {
  std::string text(cell);
  replace_in_cell(text, "\u2212", "-");
  for (const std::string_view gap : {kNoBreakSpace, std::string_view("\u202F")}) replace_in_cell(text, gap, " ");
  replace_in_cell(text, "\u2019", "'");
  text = std::string(without_padding(text));

  std::size_t mark_at = text.find_last_of(".,");
  if (mark_at != std::string::npos && text.find(text[mark_at]) != mark_at) mark_at = std::string::npos;
  const char mark = mark_at == std::string::npos ? '\0' : text[mark_at];
  const bool may_be_grouped = mark != 0 && is_grouped_by(text, mark);
  std::string whole = text.substr(0, mark_at);
  for (const char gap : {',', '.', ' ', '\''}) {
    if (is_grouped_by(whole, gap)) std::erase(whole, gap);
  }
  const std::optional<double> value = parse_number(mark == 0 ? whole : whole + '.' + text.substr(mark_at + 1));
  if (!value) return std::nullopt;
  return CellNumber{*value, mark, may_be_grouped};
}

}  // namespace

RowFault split_row(std::string& row, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const std::string_view all = row;
  for (std::size_t at = 0; at <= all.size(); ++at) {
    if (cells.size() == kMaxTableColumns) return RowFault::kTooManyCells;
    while (at < all.size() && all[at] == ' ') ++at;
    const std::size_t start = at;
    if (at == all.size() || all[at] != '"') {
      at = std::min(all.find(separator, at), all.size());
      cells.push_back(without_padding(all.substr(start, at - start)));
      continue;
    }
    std::size_t kept = start;
    for (++at; at < all.size(); ++at) {
      if (all[at] == '"' && !all.substr(at).starts_with("\"\"")) break;
      if (all[at] == '"') ++at;
      row[kept++] = all[at];
    }
    cells.push_back(all.substr(start, kept - start));
    if (at == all.size()) return RowFault::kOpenQuote;
    const std::size_t end = std::min(all.find(separator, ++at), all.size());
    if (!without_padding(all.substr(at, end - at)).empty()) return RowFault::kTextAfterQuote;
    at = end;
  }
  return RowFault::kNone;
}

std::string column_key(std::string_view heading) {
  std::string key(heading);
  replace_in_cell(key, kNoBreakSpace, " ");
  replace_in_cell(key, "\uFEFF", "");
  key = lower_case(trimmed(std::string_view(key).substr(key.starts_with('#') ? 1 : 0)));
  std::ranges::replace(key, ' ', '_');
  return key;
}

std::optional<CellNumber> parse_cell_number(std::string_view cell) {
  const auto mark = std::ranges::find_if(cell, [](char letter) { return letter == '.' || letter == ','; });
  const auto mark_at = static_cast<std::size_t>(mark - cell.begin());
  const bool comma = mark != cell.end() && *mark == ',';
  const std::optional<double> value = parse_number(comma ? std::string(cell).replace(mark_at, 1, 1, '.') : cell);
  if (!value) return number_as_people_write(cell);
  if (mark == cell.end()) return CellNumber{*value};
  return CellNumber{*value, *mark, mark_at + 4 == cell.size() && is_grouped_by(cell, *mark)};
}

}  // namespace sensebench

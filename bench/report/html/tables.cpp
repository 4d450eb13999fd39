#include "bench/report/html/tables.hpp"

#include <algorithm>
#include <array>

#include "bench/results/sheet.hpp"
#include "bench/text/text.hpp"

namespace sensebench::page {
namespace {

constexpr std::array<std::string_view, 10> kTableNames{"timing",   "correctness", "causes",   "mismatches",
                                                       "exposure", "reaction",    "episodes", "capacity",
                                                       "outcomes", "heat_maps"};

Record record_in_line(const Sheet& sheet, const Sheet::Line& line) {
  Record record{.key = sheet.key(line)};
  for (const std::string& column : sheet.columns) record.cells[column] = sheet.text(line, column);
  return record;
}

}  // namespace

std::string Record::text(std::string_view column) const {
  const auto found = cells.find(column);
  return found == cells.end() ? "" : found->second;
}

std::optional<double> Record::number(std::string_view column) const {
  // No result is beyond these bounds, and within them no sum or scale overflows.
  const std::optional<double> value = parse_number(text(column));
  return value ? std::optional(std::clamp(*value, -1e15, 1e15)) : std::nullopt;
}

std::uint64_t Record::count(std::string_view column) const {
  return static_cast<std::uint64_t>(std::max(number(column).value_or(0), 0.0));
}

Tables::Tables(const FileSet& files) {
  for (const std::string_view name : kTableNames) {
    const auto file = files.find(std::string(name) + ".csv");
    if (file == files.end()) continue;
    const Sheet sheet = Sheet::parse(file->second, file->first);
    for (const Sheet::Line& line : sheet.lines)
      rows_.push_back({name, std::make_shared<Record>(record_in_line(sheet, line))});
  }
}

std::vector<const Record*> Tables::rows(std::string_view table) const {
  std::vector<const Record*> records;
  for (const Entry& entry : rows_) {
    if (entry.table == table) records.push_back(entry.record.get());
  }
  return records;
}

const Record* Tables::find(std::string_view table, const RowKey& key) const {
  const auto found =
      std::ranges::find_if(rows_, [&](const Entry& entry) { return entry.table == table && entry.record->key == key; });
  return found == rows_.end() ? nullptr : found->record.get();
}

Tables Tables::where(const std::function<bool(const RowKey&)>& wanted) const {
  Tables some;
  for (const Entry& entry : rows_) {
    if (wanted(entry.record->key)) some.rows_.push_back(entry);
  }
  return some;
}

Tables Tables::of_sense(std::string_view sense) const {
  return where([&](const RowKey& key) { return key.sense == sense; });
}

Tables Tables::of_row(const RowKey& key) const {
  return where([&](const RowKey& other) { return other == key; });
}

std::vector<Tables> Tables::by_case() const {
  std::vector<Tables> cases;
  std::map<std::string, std::size_t> places;
  for (const Entry& entry : rows_) {
    const auto [place, is_new] = places.try_emplace(entry.record->key.case_name, cases.size());
    if (is_new) cases.push_back(Tables());
    cases[place->second].rows_.push_back(entry);
  }
  return cases;
}

std::vector<Tables> Tables::by_crowd() const {
  std::map<std::uint32_t, std::vector<Entry>, std::greater<>> crowds;
  for (const Entry& entry : rows_) crowds[entry.record->key.agents].push_back(entry);
  std::vector<Tables> all;
  for (auto& [agents, entries] : crowds) all.emplace_back(Tables()).rows_ = std::move(entries);
  return all;
}

}  // namespace sensebench::page

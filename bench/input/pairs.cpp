#include "bench/input/pairs.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "bench/input/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

using PairColumn = std::optional<TableReader::Column>;
using AxisColumns = std::array<TableReader::Column, 3>;

AxisColumns axis_columns(const TableReader& table, const std::string& prefix) {
  return {table.column(prefix + "x"), table.column(prefix + "y"), table.column(prefix + "z")};
}

bool pair_cell_filled(const TableReader& table, PairColumn column) { return column && !table.text(*column).empty(); }

double pair_number(TableReader& table, TableReader::Column column, Range range) {
  const double value = table.number(column);
  if (!range.holds(value)) table.reject(column, "it must be " + range.in_words());
  return value;
}

Vec3d pair_vector(TableReader& table, const AxisColumns& axes) {
  return {pair_number(table, axes[0], kCoordinate), pair_number(table, axes[1], kCoordinate),
          pair_number(table, axes[2], kCoordinate)};
}

KindId pair_kind(const TableReader& table, TableReader::Column column, const std::vector<std::string>& kinds) {
  const auto found = std::ranges::find(kinds, lower_case(table.text(column)));
  if (found == kinds.end())
    table.reject(column, "the scenario has no such kind; " + suggest(table.text(column), kinds));
  return static_cast<KindId>(found - kinds.begin());
}

}  // namespace

std::vector<std::string> pair_columns() { return {"x", "y", "z", "tx", "ty", "tz"}; }

bool asks_about(const TableReader& table, Sense sense) {
  if (sense == Sense::kHearing) return table.find("range").has_value();
  return table.find("fx") || table.find("fy") || table.find("fz");
}

std::vector<PairRow> read_pairs(TableReader& table, const Scenario& scenario, bool sight, bool hearing) {
  const AxisColumns observer = axis_columns(table, "");
  const AxisColumns target = axis_columns(table, "t");
  const AxisColumns gaze = sight ? axis_columns(table, "f") : AxisColumns{};
  const TableReader::Column range = hearing ? table.column("range") : 0;
  const PairColumn height = table.find("height");
  const PairColumn light = table.find("light");
  const PairColumn observer_kind = table.find("kind");
  const PairColumn target_kind = table.find("tkind");
  std::vector<std::string> kinds(scenario.kinds.size());
  std::ranges::transform(scenario.kinds, kinds.begin(),
                         [](const KindSpec& spec) { return lower_case(spec.kind.name); });

  std::vector<PairRow> rows;
  while (table.next()) {
    const auto filled = [&](PairColumn column) { return pair_cell_filled(table, column); };
    PairRow row{.observer = narrow(pair_vector(table, observer)), .target = narrow(pair_vector(table, target))};
    if (hearing && (!sight || filled(range))) row.range_m = narrow(pair_number(table, range, Range::from(0, 1e9)));
    if (sight && (!row.range_m || std::ranges::any_of(gaze, filled)))
      row.gaze = narrow(normalized(pair_vector(table, gaze)));
    if (filled(height)) row.height_m = narrow(pair_number(table, *height, Range::above(0, 1000)));
    if (filled(light)) row.light = narrow(pair_number(table, *light, kShare));
    if (filled(observer_kind)) row.observer_kind = pair_kind(table, *observer_kind, kinds);
    if (filled(target_kind)) row.target_kind = pair_kind(table, *target_kind, kinds);
    rows.push_back(row);
  }
  if (rows.empty()) throw Error(fmt::format("{} has no row under its header; add a pair", table.name()));
  return rows;
}

}  // namespace sensebench

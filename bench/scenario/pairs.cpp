#include "bench/scenario/pairs.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {
namespace {

Vec3d pair_vector(TableReader& table, const TableReader::Axes& axes) {
  return {table.number(axes[0], kCoordinate), table.number(axes[1], kCoordinate), table.number(axes[2], kCoordinate)};
}

}  // namespace

std::vector<std::string> pair_columns() { return {"x", "y", "z", "tx", "ty", "tz"}; }

bool asks_about(const TableReader& table, Sense sense) {
  if (sense == Sense::kHearing) return table.find("range").has_value();
  return table.find("fx") || table.find("fy") || table.find("fz");
}

std::vector<PairRow> read_pairs(TableReader& table, const Scenario& scenario, bool sight, bool hearing) {
  using Axes = TableReader::Axes;
  using Column = TableReader::Column;
  // In a scan's findings, x, y and z are the finding's own place, and some rows have no witness pair.
  const bool witnesses = table.find("finding") && table.find("ox");
  const Axes observer = table.axes(witnesses ? "o" : "");
  const Axes target = table.axes("t");
  const Axes gaze = sight ? table.axes("f") : Axes{};
  const Column range = hearing ? table.column("range") : 0;
  const std::optional<Column> height = table.find("height");
  const std::optional<Column> light = table.find("light");
  const std::optional<Column> observer_kind = table.find("kind");
  const std::optional<Column> target_kind = table.find("tkind");
  const std::optional<Column> time = table.find("time");
  const std::optional<Column> kept = table.find("kept");
  const auto optional_point = [&](const std::string& prefix) {
    const std::optional<Axes> axes = table.find(prefix + "x") ? std::optional(table.axes(prefix)) : std::nullopt;
    return [&table, axes] {
      return axes && table.any_filled(*axes) ? std::optional(narrow(pair_vector(table, *axes))) : std::nullopt;
    };
  };
  const auto eye = optional_point("e");
  const auto target_eye = optional_point("te");
  const std::vector<std::string> switches{"false", "true", "0", "1", "no", "yes"};
  const std::vector<std::string> kinds = scenario.kind_names();
  const auto kind_in = [&](Column column) {
    return static_cast<KindId>(table.choice(column, kinds, "the scenario has no such kind; "));
  };

  std::vector<PairRow> rows;
  while (table.next()) {
    if (witnesses && !(sight && table.any_filled(gaze)) && !(hearing && table.filled(range))) {
      rows.emplace_back();
      continue;
    }
    PairRow row{.observer = narrow(pair_vector(table, observer)), .target = narrow(pair_vector(table, target))};
    if (hearing && (!sight || table.filled(range))) row.range_m = narrow(table.number(range, Range::from(0, 1e9)));
    if (sight && (!row.range_m || table.any_filled(gaze))) row.gaze = narrow(normalized(pair_vector(table, gaze)));
    if (table.filled(height)) row.height_m = narrow(table.number(*height, Range::above(0, 1000)));
    if (table.filled(light)) row.light = narrow(table.number(*light, kShare));
    if (table.filled(observer_kind)) row.observer_kind = kind_in(*observer_kind);
    if (table.filled(target_kind)) row.target_kind = kind_in(*target_kind);
    if (table.filled(time)) row.time_s = table.number(*time, kSeconds);
    if (table.filled(kept)) row.kept = table.choice(*kept, switches) % 2 == 1;
    row.eye = eye();
    row.target_eye = target_eye();
    rows.push_back(row);
  }
  if (rows.empty()) throw Error(fmt::format("{} has no row under its header; add a pair", table.name()));
  return rows;
}

}  // namespace sensebench

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/text/table_reader.hpp"

namespace sensebench {

/// One row of a pairs file, in metres with Y up.
struct PairRow {
  Vec3 observer;
  Vec3 target;
  KindId observer_kind = kGuardKind;
  KindId target_kind = kPlayerKind;
  std::optional<Vec3> gaze;      ///< Of length 1, or zero. Without it the row does not ask about sight.
  std::optional<float> range_m;  ///< Of the target's sound. Without it the row does not ask about hearing.
  float height_m = kBodyHeight;
  std::optional<float> light;  ///< In place of the scenario's lighting.
  std::optional<Vec3> eye;     ///< In place of the kind's eye height, and so is the target's.
  std::optional<Vec3> target_eye;
  double time_s = 0;  ///< For the scenario's doors and blockers.
  bool kept = false;  ///< The observer saw the target at its last look.
};

/// The columns that every pairs file has.
std::vector<std::string> pair_columns();
/// Whether the table has a column that only this sense uses.
bool asks_about(const TableReader& table, Sense sense);

/// At least one row, each of which asks about one of the senses wanted. A row of a scan's findings may ask nothing.
std::vector<PairRow> read_pairs(TableReader& table, const Scenario& scenario, bool sight, bool hearing);

}  // namespace sensebench

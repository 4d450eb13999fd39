#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/text/table_reader.hpp"

// The grammar of a trace: its columns, and one row.

namespace sensebench {

/// The columns that hold lists of names. Those before kOpen are what the engine reported, and those after it are events
/// that stand in for kSees.
enum TraceList : std::uint8_t { kSees, kHears, kReacts, kOpen, kGains, kLoses };
inline constexpr std::array<std::string_view, 6> kTraceListNames{"sees", "hears", "reacts", "open", "gains", "loses"};

/// For an agent whose row does not give them. No row can hold these values.
inline constexpr float kUnknownLight = -1;
inline constexpr Vec3 kUnknownEye{Box3::kFar, 0, 0};

/// In metres, with Y up. Its text holds until the table moves on.
struct TraceRow {
  double time_s = 0;
  std::string_view id;
  std::optional<Role> role;        ///< None for a blocker or a sound.
  Agent agent;                     ///< With no id and no anchor. A sound's source is one too.
  std::optional<Blocker> blocker;  ///< With no id.
  float noise_m = 0;
  std::optional<Vec3> believed_at;
  std::array<std::string_view, kTraceListNames.size()> lists;
};

std::vector<std::string> required_trace_columns();
/// Whether `gains` and `loses` take the place of `sees`.
inline bool logs_sight_events(const TableReader& table) {
  return !table.find("sees") && table.find("gains") && table.find("loses");
}
/// A kind whose eye is at its feet is a camera on a wall, which has no capsule and needs no floor.
inline bool has_legs(const Agent& agent, const Scenario& scenario) {
  return scenario.kinds[agent.kind].kind.sight.eye_height_m > 0;
}
/// By Blocker::Shape.
inline std::vector<std::string> blocker_shape_names() { return {"box", "sphere", "capsule"}; }

/// Reads the row that a table is on. It keeps references to the table and the scenario, which must have a trace.
class TraceRows {
 public:
  TraceRows(TableReader& table, const Scenario& scenario);

  bool has(TraceList list) const { return lists_[list].has_value(); }
  bool has_beliefs() const { return belief_.has_value(); }
  bool is_last_column(TraceList list) const { return lists_[list] == table_.columns().size() - 1; }
  /// The row's time must not be before `earliest_s`.
  TraceRow read(double earliest_s);
  /// After an Error from read(): whether it was about the last cell.
  bool failed_in_last_column() const { return reading_ + 1 == table_.columns().size(); }

 private:
  using Column = TableReader::Column;
  using Axes = TableReader::Axes;

  // Each of these notes the column that it is reading.
  double number(Column column, Range range);
  float length_m(Column column, Range range);
  std::string_view names(Column column);
  Vec3 point(const Axes& axes);
  Vec3 direction(const Axes& axes);
  std::size_t choice(Column column, const std::vector<std::string>& names, std::string_view lead = "");
  Agent agent_in(Role role);
  Agent sound_source();
  Blocker blocker();
  Quaternion rotation();
  /// A column that only the rows of one role need.
  Column needed_column(std::string_view name) const;
  /// All three columns or none.
  std::optional<Axes> optional_axes(const std::string& prefix) const;

  TableReader& table_;
  const Scenario& scenario_;
  const Transform& transform_;
  std::vector<std::string> roles_ = role_names();  ///< And then "blocker" and "sound".
  std::vector<std::string> kinds_;
  Column reading_ = 0;

  Column time_ = table_.column("time");
  Column id_ = table_.column("id");
  Column role_ = table_.column("role");
  Axes feet_ = table_.axes("");
  Axes gaze_ = table_.axes("f");
  std::optional<Axes> eye_ = optional_axes("e");
  std::optional<Axes> belief_ = optional_axes("k");
  std::optional<Column> kind_ = table_.find("kind");
  std::optional<Column> height_ = table_.find("height");
  std::optional<Column> light_ = table_.find("light");
  std::optional<Column> noise_ = table_.find("noise");
  std::array<std::optional<Column>, kTraceListNames.size()> lists_;
};

}  // namespace sensebench

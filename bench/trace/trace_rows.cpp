#include "bench/trace/trace_rows.hpp"

#include <cmath>

#include <fmt/format.h>

#include "bench/text/limits.hpp"

namespace sensebench {
namespace {

constexpr Range kTraceNumber = Range::from(-kMaxFileCoordinate, kMaxFileCoordinate);

}  // namespace

std::vector<std::string> required_trace_columns() { return {"time", "id", "role", "x", "y", "z", "fx", "fy", "fz"}; }

TraceRows::TraceRows(TableReader& table, const Scenario& scenario)
    : table_(table), transform_(scenario.trace->transform), kinds_(scenario.kind_names()) {
  if (table.find("ex") || table.find("ey") || table.find("ez")) eye_ = table.axes("e");
  for (std::size_t list = 0; list < lists_.size(); ++list) lists_[list] = table.find(kTraceListNames[list]);
}

TraceRow TraceRows::read(double earliest_s) {
  TraceRow row{.time_s = number(time_, Range::from(-1e10, 1e10))};
  if (row.time_s < earliest_s) {
    table_.reject(time_, "that is before the row above, so sort the rows by time, and keep one session to a file");
  }
  row.id = names(id_);
  if (row.id.empty() || row.id.size() > kMaxTraceIdBytes) {
    table_.reject(id_, fmt::format("name the agent, in {} bytes at most", kMaxTraceIdBytes));
  }
  row.role = static_cast<Role>(choice(role_, roles_));
  row.agent = agent_in(row.role);
  if (table_.filled(noise_)) row.noise_m = length_m(*noise_, Range::from(0, kMetres.high));
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    if (!lists_[list]) continue;
    const bool is_ignored = list != kOpen && !observes(row.role);
    row.lists[list] = is_ignored ? table_.text(*lists_[list]) : names(*lists_[list]);
  }
  return row;
}

Agent TraceRows::agent_in(Role role) {
  Agent agent{.kind = observes(role) ? kGuardKind : kPlayerKind, .feet = point(feet_)};
  if (table_.filled(kind_))
    agent.kind = static_cast<KindId>(choice(*kind_, kinds_, "add it to the scenario's [kinds], or "));
  if (observes(role) || table_.any_filled(gaze_)) agent.gaze = direction(gaze_);
  if (table_.filled(height_)) agent.height_m = length_m(*height_, Range::from(0.001, 1000));
  agent.light = table_.filled(light_) ? narrow(number(*light_, kShare)) : kUnknownLight;
  agent.eye = eye_ && table_.any_filled(*eye_) ? point(*eye_) : kUnknownEye;
  return agent;
}

double TraceRows::number(Column column, Range range) {
  reading_ = column;
  return table_.number(column, range);
}

std::string_view TraceRows::names(Column column) {
  reading_ = column;
  return table_.names(column);
}

float TraceRows::length_m(Column column, Range range) {
  const double metres = number(column, kTraceNumber) * transform_.scale;
  if (!range.holds(metres)) {
    table_.reject(column, fmt::format("in metres it must be {}, so check it and --trace-scale", range.in_words()));
  }
  return narrow(metres);
}

Vec3 TraceRows::point(const Axes& axes) {
  const auto along = [&](Column column) {
    const double value = number(column, kTraceNumber);
    if (std::abs(value) * transform_.scale > kMaxCoordinateM) {
      table_.reject(column, "that is over 1,000 km from the origin, so check --trace-scale");
    }
    return value;
  };
  return transform_.point({along(axes[0]), along(axes[1]), along(axes[2])});
}

Vec3 TraceRows::direction(const Axes& axes) {
  const Vec3d given{number(axes[0], kTraceNumber), number(axes[1], kTraceNumber), number(axes[2], kTraceNumber)};
  // One that is as near to length 1 as floats allow stays as it is, so that a recording replays exactly.
  return transform_.direction(std::abs(length_squared(given) - 1) < 1e-6 ? given : normalized(given));
}

std::size_t TraceRows::choice(Column column, const std::vector<std::string>& names, std::string_view lead) {
  reading_ = column;
  return table_.choice(column, names, lead);
}

}  // namespace sensebench

#include "bench/trace/trace_rows.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/frames/props.hpp"
#include "bench/text/limits.hpp"

namespace sensebench {
namespace {

constexpr Range kTraceNumber = Range::from(-kMaxFileCoordinate, kMaxFileCoordinate);

}  // namespace

std::vector<std::string> required_trace_columns() { return {"time", "id", "role", "x", "y", "z", "fx", "fy", "fz"}; }

TraceRows::TraceRows(TableReader& table, const Scenario& scenario)
    : table_(table), scenario_(scenario), transform_(scenario.trace->transform), kinds_(scenario.kind_names()) {
  roles_.insert(roles_.end(), {"blocker", "sound"});
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    if (list <= kOpen || logs_sight_events(table)) lists_[list] = table.find(kTraceListNames[list]);
  }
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
  const std::size_t role = choice(role_, roles_);
  if (roles_[role] == "blocker") {
    row.blocker = blocker();
  } else if (roles_[role] == "sound") {
    row.agent = sound_source();
    row.noise_m = length_m(needed_column("noise"), Range::from(0, kMetres.high));
  } else {
    row.role = static_cast<Role>(role);
    row.agent = agent_in(*row.role);
    if (table_.filled(noise_)) row.noise_m = length_m(*noise_, Range::from(0, kMetres.high));
    if (belief_ && table_.any_filled(*belief_)) row.believed_at = point(*belief_);
  }
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    if (!lists_[list]) continue;
    const bool is_ignored = list != kOpen && !observes(row.role.value_or(Role::kTarget));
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
  if (scenario_.trace->centred && has_legs(agent, scenario_)) agent.feet.y -= agent.height_m / 2;
  agent.light = table_.filled(light_) ? narrow(number(*light_, kShare)) : kUnknownLight;
  agent.eye = eye_ && table_.any_filled(*eye_) ? point(*eye_) : kUnknownEye;
  return agent;
}

Agent TraceRows::sound_source() {
  Agent source{.kind = kPlayerKind, .feet = point(feet_)};
  source.eye = mouth_of_sound(source.feet);
  if (!table_.filled(kind_)) return source;
  const std::optional<KindId> kind = scenario_.kind_on_layer(names(*kind_));
  // Where nobody tells layers apart, a game's own name for a sound changes nothing.
  const auto picks_layers = [](const KindSpec& spec) {
    return spec.kind.hearing.senses != 0 && spec.kind.hearing.senses != kAllLayers;
  };
  if (!kind && std::ranges::any_of(scenario_.kinds, picks_layers))
    table_.reject(*kind_, "the scenario has no such layer, so add a kind of that name to its [kinds]");
  source.kind = kind.value_or(kPlayerKind);
  return source;
}

Blocker TraceRows::blocker() {
  static const std::vector<std::string> kShapes = blocker_shape_names();
  Blocker blocker{.shape = static_cast<Blocker::Shape>(choice(needed_column("shape"), kShapes)),
                  .centre = point(feet_)};

  // Sizes turn with the axes, and have no sign. A capsule stands along the file's up axis.
  const auto size_m = [&](std::string_view name) {
    return length_m(needed_column(name), Range::from(0, kMetres.high));
  };
  const auto [up, depth] = transform_.z_up ? std::pair("sz", "sy") : std::pair("sy", "sz");
  const float width_m = size_m("sx");
  const auto as_wide = [&](std::string_view name) {
    if (table_.filled(table_.find(name)) && std::abs(size_m(name) - width_m) > 0.01F * width_m) {
      table_.reject(*table_.find(name),
                    fmt::format("a {} is round, so that must be the same as sx; a capsule's height is {}",
                                kShapes[static_cast<std::size_t>(blocker.shape)], up));
    }
    return width_m;
  };
  blocker.size = {width_m, blocker.shape == Blocker::Shape::kSphere ? as_wide(up) : size_m(up),
                  blocker.shape == Blocker::Shape::kBox ? size_m(depth) : as_wide(depth)};
  blocker.rotation = rotation();
  if (const auto see_through = table_.find("see_through"); table_.filled(see_through))
    blocker.see_through_m = length_m(*see_through, Range::from(0, kMetres.high));
  return blocker;
}

Quaternion TraceRows::rotation() {
  constexpr std::array<std::string_view, 4> kNames{"qx", "qy", "qz", "qw"};
  if (std::ranges::none_of(kNames, [&](std::string_view name) { return table_.filled(table_.find(name)); })) return {};
  const auto part = [&](std::size_t index) { return number(needed_column(kNames[index]), kTraceNumber); };
  const Vec3d axis{part(0), part(1), part(2)};
  const double w = part(3);
  double size = std::sqrt(length_squared(axis) + w * w);
  if (size == 0)
    table_.reject(needed_column("qw"), "a quaternion is never all zeros; for no rotation write 0, 0, 0, 1");
  if (std::abs(size - 1) < 1e-6) size = 1;  // So that a recording replays exactly.
  // A mirror reverses the sense of a rotation as well as moving its axis.
  return {transform_.direction(axis / (transform_.flip_axis ? -size : size)), narrow(w / size)};
}

TraceRows::Column TraceRows::needed_column(std::string_view name) const {
  const std::optional<Column> column = table_.find(name);
  if (!column) table_.reject(role_, fmt::format("this row needs a column '{}', so add one", name));
  return *column;
}

std::optional<TraceRows::Axes> TraceRows::optional_axes(const std::string& prefix) const {
  const bool any = table_.find(prefix + "x") || table_.find(prefix + "y") || table_.find(prefix + "z");
  return any ? std::optional(table_.axes(prefix)) : std::nullopt;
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

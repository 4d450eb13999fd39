#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/settings/field.hpp"

// The readers behind read_scenario(). Each takes its own keys from the top-level table.

namespace sensebench {

LevelSpec read_level_keys(Fields& top);
/// None unless the table names a file.
std::optional<TraceSpec> read_trace_table(const Field& field);
/// Fills in the kinds and the noises.
void read_rule_keys(Fields& top, Scenario& scenario);
/// Fills in the crowd, the placements and the lighting. The kinds must be there.
void read_agent_keys(Fields& top, Scenario& scenario);

/// Fills in the blockers and the sounds. The kinds and the placements must be there.
void read_prop_keys(Fields& top, Scenario& scenario);

/// [x, y, z], or [x, z] for a point on the floor.
Vec3 read_floor_point(const Field& field);
/// [x, y, z], for what does not stand on a floor.
Vec3 read_free_point(const Field& field);
/// The keys at, route, speed, wait, appear and vanish.
void read_itinerary(Fields& table, Itinerary& itinerary, Vec3 (*read_point)(const Field&));
/// The key `name`, which a trace's lists can hold; empty if it is absent.
std::string read_name(Fields& table);
Role read_role(const Field& field);
/// The name in an `encoding` key, or an empty one for null.
std::string read_encoding(const Setting* key);

}  // namespace sensebench

#include "bench/scenario/play_spec.hpp"

#include <algorithm>

#include "bench/scenario/scenario_parts.hpp"

namespace sensebench {
namespace {

constexpr Range kDuration = Range::above(0, 1e5);
constexpr Range kTally = Range::from(1, 1e9);

void read_stealth(Fields& table, StealthSpec& spec) {
  for (const Field& goal : table.list("goals")) spec.goals.push_back(read_floor_point(goal));
  table.read("trip", spec.trip_m, kMetres);
  if (const auto trip = table["trip"]; trip && !spec.goals.empty() && trip->is_tied_to(table.require("goals")))
    trip->reject_as_unused("every trip leads to one of the goals, so remove one of the two keys");
  table.read("search_radius", spec.search_radius_m, kMetres);
  table.read("shout", spec.shout_m, Range::from(0, kMetres.high));
  table.read("search_for", spec.search_s, kSeconds);
  if (const auto decider = table["decider"]) spec.decider = decider->choice(decider_names());
  if (const auto area = table["lamp_area"]; area && (!area->is(Setting::Type::kSwitch) || area->flag())) {
    spec.lamp_area_m2 = narrow(area->number(Range::from(10, 1e9)));
  }
}

void read_deathmatch(Fields& table, DeathmatchSpec& spec) {
  if (const auto tempers = table["tempers"]) {
    spec.tempers.clear();
    for (const std::size_t temper : tempers->choices({"patroller", "pursuer", "tracker"}))
      spec.tempers.push_back(static_cast<Temper>(temper));
    if (spec.tempers.empty()) tempers->reject("name at least one of patroller, pursuer and tracker");
  }
  table.read("nearest_only", spec.nearest_only);
  table.read("aim_delay", spec.aim_s, kSeconds);
  table.read("shot_interval", spec.shot_interval_s, kSeconds);
  table.read("ammunition", spec.ammunition, kTally);
  table.read("reload", spec.reload_s, kSeconds);
  table.read("accuracy", spec.accuracy, kShare);
  table.read("hits_to_kill", spec.hits_to_kill, kTally);
}

void read_forage(Fields& table, ForageSpec& spec) {
  table.read("food", spec.food_share, Range::from(0, 10));
  table.read("starve_after", spec.starve_s, kDuration);
  table.read("tire_after", spec.tire_s, kDuration);
  table.read("remember_for", spec.remember_s, kSeconds);
}

/// Refuses the keys that a play would silently ignore.
void refuse_scripted_moves(const Field& game, const Scenario& scenario) {
  const CrowdSpec& crowd = scenario.crowd;
  if (crowd.pitch_deg > 0 || crowd.teleports_per_s > 0 || crowd.respawns_per_s > 0) {
    game.reject("a play moves its own agents, so remove crowd.pitch, crowd.teleports and crowd.respawns");
  }
  if (std::ranges::any_of(scenario.placements, [](const Placement& place) { return !place.jumps.empty(); })) {
    game.reject("a play moves its own agents, so remove `teleport` from every [[place]]");
  }
}

}  // namespace

std::vector<std::string> decider_names() { return {kDeciderNames.begin(), kDeciderNames.end()}; }

PlaySpec read_play(const Field& field, const Scenario& scenario) {
  Fields table(field);
  PlaySpec spec;
  const Field game = table.require("game");
  spec.game = static_cast<GameName>(game.choice({"stealth", "deathmatch", "forage"}));
  table.read("seconds", spec.seconds, kDuration);
  table.read("seeds", spec.seeds, Range::from(1, 1000));
  table.read("warm_up", spec.warm_up_s, Range::from(0, 1000));
  table.read("respawn", spec.respawn_s, kSeconds);
  table.read("turn_rate", spec.movement.turn_deg_per_s, Range::above(0, 1e5));
  table.read("planning_nodes", spec.movement.planning_nodes, kTally);
  table.read("path_ticks", spec.movement.path_ticks, Range::from(0, 1e6));
  if (spec.game == GameName::kStealth) read_stealth(table, spec.stealth);
  if (spec.game == GameName::kDeathmatch) read_deathmatch(table, spec.deathmatch);
  if (spec.game == GameName::kForage) read_forage(table, spec.forage);
  table.finish();
  refuse_scripted_moves(game, scenario);
  return spec;
}

}  // namespace sensebench

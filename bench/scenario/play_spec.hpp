#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/settings/field.hpp"
#include "core/base/vec3.hpp"

// A scenario's [play] table as plain data. docs/simulate.md describes every key.

namespace sensebench {

enum class GameName : std::uint8_t { kStealth, kDeathmatch, kForage };

struct MovementSpec {
  double turn_deg_per_s = 360;
  std::uint32_t planning_nodes = 20'000;  ///< Polygons that all the path searches of one tick may visit.
  std::uint32_t path_ticks = 2;           ///< The longest wait for a path that is within budget.
};

/// The forms that a guard's logic can take.
inline constexpr auto kDeciderNames =
    std::to_array<std::string_view>({"state-machine", "hierarchical", "decision-tree", "behaviour-tree"});

struct StealthSpec {
  std::vector<Vec3> goals;  ///< With none, each trip leads to a point about `trip_m` away.
  float trip_m = 25;
  float search_radius_m = 6;
  double search_s = 6;
  std::size_t decider = 0;            ///< Into kDeciderNames.
  std::optional<float> lamp_area_m2;  ///< The ground area per generated lamp.
  float shout_m = 0;                  ///< The range of the sound that a guard makes as it turns alert; 0 for none.
};

enum class Temper : std::uint8_t {
  kPatroller,  ///< Keeps to its route, and shoots.
  kPursuer,    ///< Goes after what it sees.
  kTracker,    ///< Always knows where its enemy is, and still shoots only on sight.
};

struct DeathmatchSpec {
  std::vector<Temper> tempers{Temper::kPatroller, Temper::kPursuer, Temper::kTracker};  ///< Assigned round-robin.
  bool nearest_only = false;  ///< A bot tests its nearest enemy, and no other.
  double aim_s = 0.3;
  double shot_interval_s = 0.25;
  std::uint32_t ammunition = 10;
  double reload_s = 2;
  double accuracy = 0.5;  ///< The chance that a shot with a clear line hits.
  std::uint32_t hits_to_kill = 4;
};

struct ForageSpec {
  double food_share = 0.3;  ///< Items of food for each animal, unless the scenario sets `targets`.
  double starve_s = 30;     ///< From a meal to death.
  double tire_s = 40;       ///< From rested to worn out.
  double remember_s = 20;
};

struct PlaySpec {
  GameName game = GameName::kStealth;
  double seconds = 60;  ///< How long `simulate` plays, unless the scenario sets `ticks`.
  std::uint32_t seeds = 5;
  double warm_up_s = 0;  ///< Played before the first frame that strategies are timed on.
  double respawn_s = 2;
  MovementSpec movement;
  StealthSpec stealth;
  DeathmatchSpec deathmatch;
  ForageSpec forage;
};

std::vector<std::string> decider_names();

/// The scenario's crowd and placements must have been read.
PlaySpec read_play(const Field& field, const Scenario& scenario);

}  // namespace sensebench

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenario/level_options.hpp"
#include "bench/settings/setting.hpp"
#include "bench/settings/spec.hpp"
#include "core/geometry/blocker.hpp"
#include "core/geometry/level.hpp"
#include "core/mind/awareness.hpp"
#include "core/model/rule.hpp"
#include "core/navmesh/bake.hpp"

// A scenario as plain data. docs/scenarios.md describes every key.

namespace sensebench {

enum class Role : std::uint8_t { kObserver, kTarget, kBoth };
inline std::vector<std::string> role_names() { return {"observer", "target", "both"}; }
constexpr bool observes(Role role) { return role != Role::kTarget; }
constexpr bool is_target(Role role) { return role != Role::kObserver; }

/// Every scenario has these two kinds, which make up the crowd unless others take a share of it.
inline constexpr KindId kGuardKind = 0;
inline constexpr KindId kPlayerKind = 1;

struct KindSpec {
  Kind kind;
  std::string layer;                                   ///< Its name, in lower case.
  std::optional<std::vector<std::string>> blocked_by;  ///< Patterns of groups.
  Role role = Role::kObserver;
  double share = 0;  ///< Of the crowd's observers or targets.
};

/// Geometry written in the scenario itself.
struct Solid {
  std::string group = "Wall";
  std::optional<Box3> box;
  std::vector<Vec3> polygon;  ///< If there is no box: flat and convex.
};

struct DoorSpec {
  std::vector<std::string> groups;  ///< Patterns; each matching node is a separate door.
  bool open = false;                ///< At the start.
  std::vector<double> toggles_s;    ///< The times at which it opens or closes.
  double period_s = 0;              ///< If above 0, it is open for half of each period, each door with its own phase.
};

/// What some of the level's groups are made of. The shares are those of a range that one such wall leaves.
struct Material {
  std::vector<std::string> groups;  ///< Patterns.
  float sight = 0;
  std::optional<float> sound;  ///< Without one, that of an ordinary wall.
  bool walk = false;           ///< It is left out of the bake.
};

struct LevelSpec {
  Setting source;                  ///< Text: a generated level with its options, or a path.
  std::optional<Setting> navmesh;  ///< Text: a path.
  LevelOptions options;
  bool scale_given = false;
  bool up_given = false;
  Transform navmesh_transform;  ///< The level's transform, overridden by the navmesh_* keys.
  bool navmesh_scale_given = false;
  bool navmesh_up_given = false;
  bool navmesh_flip_given = false;
  BakeSettings bake;
  std::vector<Solid> solids;
  std::vector<std::vector<Vec3>> navmesh_polygons;
  std::vector<Material> materials;  ///< The first that fits a group wins, over `glass` and `curtains` too.
  std::vector<std::string> glass;
  std::vector<std::string> curtains;
  std::vector<DoorSpec> doors;

  bool navmesh_transform_given() const { return navmesh_scale_given || navmesh_up_given || navmesh_flip_given; }
  /// If no navmesh is given, one is baked.
  bool navmesh_given() const { return navmesh || !navmesh_polygons.empty(); }
};

/// The Y of a point that was given as [x, z], until fill_in_heights() has put it on the floor.
inline constexpr float kHeightLeftOut = std::numeric_limits<float>::infinity();
constexpr bool lacks_height(Vec3 point) { return point.y == kHeightLeftOut; }

struct PointLight {
  Vec3 at;
  float range_m = 10;   ///< The intensity falls linearly to 0 over this distance.
  float intensity = 1;  ///< At the light itself.
};

struct Lighting {
  float ambient = 1;
  std::vector<PointLight> points;
};

enum class Gait : std::uint8_t { kSneak, kWalk, kRun };
inline std::vector<std::string> gait_names() { return {"sneak", "walk", "run"}; }

/// The sounds that targets make.
struct Noises {
  std::array<float, 3> ranges_m{0, 10, 20};  ///< By Gait.
  double interval_s = 0.25;                  ///< 0 for every tick.

  float loudest_m() const { return std::ranges::max(ranges_m); }
};

struct CrowdSpec {
  std::optional<Vec3> near;              ///< A point on the ground that the crowd is to use.
  std::optional<float> radius_m;         ///< The crowd starts within this of `near`, or of the ground's middle.
  std::optional<std::uint32_t> targets;  ///< By default, a tenth of the observers.
  bool everyone_a_target = false;
  double crouch_share = 0;  ///< Of the targets.
  double pitch_deg = 0;     ///< Observers look up or down by as much as this.
  double teleports_per_s = 0;
  double respawns_per_s = 0;  ///< An agent vanishes, and a moment later its id comes back as another.

  /// How many agents of the crowd are targets but not observers.
  std::uint32_t targets_beside(std::uint32_t observers) const {
    return everyone_a_target ? 0 : targets.value_or((observers + 9) / 10);
  }
};

/// Where something that the scenario places goes, and when it is there.
struct Itinerary {
  std::vector<Vec3> route;      ///< A loop; a single point stands still.
  std::vector<double> waits_s;  ///< At each point of the route.
  float speed_mps = 1.5F;
  double appear_s = 0;
  double vanish_s = std::numeric_limits<double>::infinity();
};

/// An agent that the scenario places by hand.
struct Placement : Itinerary {
  struct Jump {
    double time_s = 0;
    Vec3 to;
  };
  struct Stance {
    double time_s = 0;
    float height_m = kBodyHeight;
  };

  std::string name;    ///< Placements of one name share an id, one after the other.
  std::string origin;  ///< How a message names it, like "guards.toml:14: place[2] (sentry)".
  KindId kind = kGuardKind;
  Role role = Role::kObserver;
  std::optional<Vec3> gaze;  ///< Without one it faces the way it walks, or +X.
  double sweep_deg = 0;      ///< The full angle of the gaze's swing.
  double sweep_period_s = 4;
  float height_m = kBodyHeight;
  std::optional<float> light;  ///< In place of the scenario's lighting.
  float noise_m = 0;
  std::vector<Jump> jumps;      ///< In order of time; each moves the whole route.
  std::vector<Stance> stances;  ///< In order of time; each takes the place of `height_m`.
};

struct BlockerSpec : Itinerary {
  std::string name;
  Blocker blocker;     ///< With no id, centre or rotation.
  double yaw_deg = 0;  ///< As it appears. This and its turn are right-handed about +Y, and so take +X toward -Z.
  double turn_deg_per_s = 0;
};

/// A sound that no agent makes.
struct SoundSpec {
  std::string name;
  Vec3 at;
  float range_m = 0;
  KindId kind = kPlayerKind;    ///< One that is on its layer.
  std::vector<double> times_s;  ///< In order.
  double every_s = 0;           ///< If above 0, it sounds at every multiple of this, from 0.
};

/// The defects that the scenario's owner accepts. The arrays hold missed, phantom and wrong_grade.
struct Limit {
  std::string origin;
  std::string strategy;  ///< Empty for all.
  std::optional<Sense> sense;
  std::array<std::optional<std::uint64_t>, 3> counts;
  std::array<std::optional<double>, 3> shares;
};

/// Defects of this cause do not count toward the limits.
struct Waiver {
  Setting cause;  ///< Text.
  std::string strategy;
  std::string reason;
};

struct ReactionBudget {
  double earliest_s = 0.2;
  double latest_s = 0.4;
  AwarenessRule awareness;
  std::array<double, 3> allowed{};  ///< The shares of episodes that may be early, late and unnoticed.

  bool is_metered(Sense sense) const { return sense == Sense::kSight && awareness.meter; }
  double spare_s() const { return awareness.spare_s(latest_s); }
};

/// What to compare. An empty list leaves the choice to the command.
struct Selection {
  std::vector<Spec> sight;
  std::vector<Spec> hearing;
  std::vector<Spec> schedules;
};

struct PlaySpec;

/// An engine's recording, which takes the place of the crowd and the placed agents.
struct TraceSpec {
  Setting file;  ///< Text: a path.
  Transform transform;
  bool centred = false;       ///< Whether agents' positions are the middles of their capsules, and not their feet.
  double lag_s = 0.4;         ///< How old an answer may be and count as stale.
  double position_age_s = 0;  ///< How old the targets' positions are when the sensor looks.
  std::optional<std::uint32_t> ticks;  ///< A limit on the frames to play.
  bool on_floor = true;                ///< Whether to check that most agents stand on the level.
};

struct Scenario {
  LevelSpec level;
  std::optional<TraceSpec> trace;
  std::vector<std::uint32_t> agents{1000, 10000};  ///< Crowd sizes, in observers.
  double tick_hz = 60;
  std::uint32_t ticks = 60;
  std::uint32_t repetitions = 3;
  std::uint64_t seed = 1;
  std::vector<std::uint32_t> threads{1};
  Selection selection;
  std::uint32_t evict_mb = 0;

  std::vector<KindSpec> kinds;
  Noises noises;
  Lighting lighting;
  CrowdSpec crowd;
  std::vector<Placement> placements;
  std::vector<BlockerSpec> blockers;
  std::vector<SoundSpec> sounds;
  std::vector<Limit> limits;
  std::vector<Waiver> waivers;
  ReactionBudget reaction;
  std::optional<double> frame_ms;
  std::shared_ptr<const PlaySpec> play;  ///< Null unless the agents act on what they sense.

  /// The text encoding of the level, the trace and the pairs file.
  const std::string& encoding() const { return level.options.encoding; }
  /// By KindId.
  std::vector<std::string> kind_names() const;
  /// The first kind on the layer of this name or, failing that, the kind of this name.
  std::optional<KindId> kind_on_layer(std::string_view name) const;
  /// Whether hearing needs a navmesh.
  bool hears_round_corners() const;
};

/// Checks every key, and throws an Error for the first that is wrong.
Scenario read_scenario(const Setting& settings);

/// The names that have a generator.
std::vector<std::string> generator_names();

/// Whether `level` is `none`, which leaves only the scenario's solids.
bool is_no_level(std::string_view level);

/// Whether `level` names a generator or is `none`, and so is no file.
bool is_generated_level(std::string_view level);

}  // namespace sensebench

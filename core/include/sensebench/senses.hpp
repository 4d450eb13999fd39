// The front door of the library. It compiles without exceptions or RTTI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "core/base/parallel.hpp"
#include "core/geometry/level.hpp"
#include "core/mind/awareness.hpp"
#include "core/model/frame.hpp"
#include "core/model/rule.hpp"
#include "core/model/strategy.hpp"
#include "core/navmesh/bake.hpp"

class dtNavMesh;  // NOLINT(readability-identifier-naming): Detour's.

namespace sensebench {

/// Names a thing for as long as it exists. One that is all zero names nothing.
template <typename Tag>
struct Handle {
  std::uint64_t bits = 0;

  constexpr explicit operator bool() const { return bits != 0; }
  friend constexpr auto operator<=>(Handle, Handle) = default;
};
using AgentHandle = Handle<struct AgentTag>;
using BlockerHandle = Handle<struct BlockerTag>;
using DoorHandle = Handle<struct DoorTag>;
using SoundHandle = Handle<struct SoundTag>;

enum class ErrorCode : std::uint8_t {
  kNone,
  kStaleHandle,
  kBadValue,     ///< Such as a NaN, or a kind that the rule lacks.
  kOutOfMemory,  ///< After it, update() fails for good.
};

/// A call that fails changes nothing.
struct Status {
  ErrorCode code = ErrorCode::kNone;
  const char* message = "";  ///< A literal.

  constexpr explicit operator bool() const { return code == ErrorCode::kNone; }
};

/// A value, or why there is none.
template <typename T>
class Result {
 public:
  explicit Result(T value) : value_(std::move(value)) {}
  explicit Result(std::string error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  const char* error() const { return error_.c_str(); }

 private:
  std::optional<T> value_;
  std::string error_;
};

/// The ground that sound travels over: baked from the level, or the game's own.
using NavMeshSource = std::variant<BakeSettings, const dtNavMesh*, NavMesh>;

/// Senses::create() copies its polygons.
inline NavMeshSource from_detour(const dtNavMesh& mesh) { return &mesh; }

struct SensesDef {
  Level level = {};  ///< If it has no groups, all of it is one solid group.
  Rule rule = {};
  NavMeshSource navmesh = {};  ///< Used only if some kind hears round corners.
  AwarenessRule awareness = {};
  double latest_reaction_s = 0.4;  ///< Agents look as seldom as this allows.
  float loudest_m = 20;            ///< A sound from this far away gets the longest delay.
  std::size_t memory_size = 16;    ///< The lost targets that each observer remembers.
  double memory_s = 60;            ///< And for how long.
  ParallelFor parallel_for = {};
};

struct Pose {
  Vec3 feet = {};
  Vec3 gaze{1, 0, 0};  ///< Of any length. Zero looks in every direction.
  float height_m = kBodyHeight;
  float light = 1;               ///< From 0 to 1.
  std::optional<Vec3> eye = {};  ///< By default, at the kind's eye height over the feet, and lower in a crouch.
};

struct AgentDef {
  KindId kind = 0;
  bool observes = true;    ///< It sees and hears.
  bool is_target = false;  ///< It can be seen. Anyone can be heard.
  Pose pose = {};
  void* user = nullptr;
};

struct Event {
  enum class Type : std::uint8_t {
    kGained,  ///< Sight of the target, or a change of its grade.
    kLost,
    kHeard,
    kAlertnessChanged,
  };
  Type type = Type::kGained;
  Grade grade = Grade::kNone;                    ///< Of the sighting or the sound.
  Alertness alertness = Alertness::kPatrolling;  ///< What the observer acts on, after this update.
  Vec3 last_known = {};                          ///< Where the target was last seen, or the sound made.
  AgentHandle observer = {};
  AgentHandle target = {};  ///< None for a sound that no agent made.
  SoundHandle sound = {};   ///< For kHeard.
};

/// A target as an observer saw it at a look.
struct Sighting {
  AgentHandle target = {};
  Vec3 where = {};
  Grade grade = Grade::kNone;
};

/// A target as an observer remembers it.
struct LastSeen {
  AgentHandle target = {};
  Vec3 where = {};
  double age_s = 0;
};

/// What the latest update took.
struct UpdateCost {
  double anchors_ms = 0;
  double sight_ms = 0;
  double hearing_ms = 0;
  double minds_ms = 0;  ///< Awareness, memory and events.
  Work sight_work = {};
  Work hearing_work = {};
};

/// The sight and hearing of a crowd, exact by its rule. See docs/library.md.
///
/// No call throws. A call that makes a handle gives none if it fails, and last_error() says why. A query about a stale
/// handle gives nothing. Const calls may run on several threads at once, while no other call does.
class Senses {
 public:
  static Result<Senses> create(SensesDef def) noexcept;
  Senses(Senses&& other) noexcept;
  Senses& operator=(Senses&& other) noexcept;
  ~Senses();

  AgentHandle add_agent(const AgentDef& def) noexcept;
  Status remove_agent(AgentHandle agent) noexcept;
  /// For a disguise, or a guard who looks harder when alert. It keeps what it knows.
  Status set_kind(AgentHandle agent, KindId kind) noexcept;
  /// For one that is knocked out, or hides. One that starts to observe again has forgotten everything.
  Status set_roles(AgentHandle agent, bool observes, bool is_target) noexcept;
  Status set_pose(AgentHandle agent, const Pose& pose) noexcept;
  /// Keeps the height and the light.
  Status set_pose(AgentHandle agent, Vec3 feet, Vec3 gaze) noexcept;

  /// By its name in Level::doors. Doors start shut.
  DoorHandle find_door(std::string_view name) noexcept;
  Status set_door(DoorHandle door, bool open) noexcept;

  /// A blocker's `id` is ignored.
  BlockerHandle add_blocker(const Blocker& blocker) noexcept;
  Status set_blocker(BlockerHandle handle, const Blocker& blocker) noexcept;
  Status remove_blocker(BlockerHandle handle) noexcept;

  /// A sound is heard in the next update, as far as `range_m`. This one is on the layer of `kind`.
  SoundHandle emit_sound(Vec3 at, float range_m, KindId kind = 0) noexcept;
  /// At the agent's feet. Its sounds between two updates merge into the loudest.
  SoundHandle emit_sound(AgentHandle source, float range_m) noexcept;

  /// Everyone looks in the next update, as they should after a cut.
  void look_now() noexcept;
  /// Moves the clock on. With a `dt_s` of 0 nothing happens, and there are no events.
  Status update(double dt_s) noexcept;

  /// Of the latest update: sight, then hearing, then alertness. This and seen_by() hold until the next.
  std::span<const Event> events() const noexcept;

  bool exists(AgentHandle agent) const noexcept;
  void* user_of(AgentHandle agent) const noexcept;
  /// If not, it hears, and is heard, only along straight lines.
  bool is_on_navmesh(AgentHandle agent) const noexcept;
  Alertness alertness(AgentHandle observer) const noexcept;
  /// Where the last thing that it saw or heard was. None once that has worn off.
  std::optional<Vec3> last_known(AgentHandle observer) const noexcept;
  /// At its last look.
  std::span<const Sighting> seen_by(AgentHandle observer) const noexcept;
  /// In the latest update.
  bool has_looked(AgentHandle observer) const noexcept;

  /// What it sees or remembers of the targets on `layers` that still exist, the latest first. Returns how many it
  /// wrote.
  std::size_t recall(AgentHandle observer, std::span<LastSeen> out, LayerMask layers = kAllLayers) const noexcept;
  std::optional<LastSeen> last_seen(AgentHandle observer, AgentHandle target) const noexcept;
  /// Drops a lost target from its memory.
  Status forget(AgentHandle observer, AgentHandle target) noexcept;

  /// Of the latest call that failed.
  Status last_error() const noexcept;
  UpdateCost cost() const noexcept;
  /// Beyond the level, its ray scenes and the navmesh.
  std::size_t memory_bytes() const noexcept;

 private:
  struct State;
  explicit Senses(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace sensebench

#include "core/include/sensebench/senses.hpp"

#include <algorithm>
#include <exception>
#include <new>

#include <oneapi/tbb/task_arena.h>

#include "core/base/error.hpp"
#include "core/navmesh/detour_ground.hpp"
#include "core/navmesh/doors.hpp"
#include "core/senses/checks.hpp"
#include "core/senses/perception.hpp"

namespace sensebench {
namespace {

using library::bad_value;
using library::Roster;

constexpr Status kStaleAgent{ErrorCode::kStaleHandle, "there is no such agent; it may have been removed"};
constexpr Status kStaleBlocker{ErrorCode::kStaleHandle, "there is no such blocker; it may have been removed"};
constexpr Status kNoSuchKind = bad_value("the rule has no such kind");
constexpr Status kNoRole = bad_value("an agent must observe, or be a target");
constexpr Status kNoMemory{ErrorCode::kOutOfMemory, "memory ran out"};

NavMesh navmesh_for_senses(SensesDef& def, const Workers& workers) {
  const auto walks = [](const Kind& kind) { return kind.hearing.senses != 0 && kind.hearing.round_corners; };
  if (std::ranges::none_of(def.rule.kinds, walks)) return {};
  NavMesh mesh;
  if (const auto* settings = std::get_if<BakeSettings>(&def.navmesh)) {
    mesh = bake_navmesh(def.level, *settings, workers);
  } else if (const auto* detour = std::get_if<const dtNavMesh*>(&def.navmesh)) {
    if (*detour != nullptr) mesh = navmesh_from_detour(**detour);
    if (!mesh.polygons.empty()) cut_doors(mesh, def.level);
  } else {
    return std::get<NavMesh>(std::move(def.navmesh));
  }
  if (mesh.polygons.empty()) {
    throw Error(
        "the navmesh has no polygon, so nothing could be heard round a corner; give the level a floor, give a "
        "navmesh's polygons flags other than 0, or turn hearing.round_corners off");
  }
  return mesh;
}

/// Embree builds on the threads of the TBB arena that it is called in, and this arena has only the caller's.
std::unique_ptr<World> world_on_this_thread(SensesDef& def, const Workers& workers) {
  NavMesh mesh = navmesh_for_senses(def, workers);
  return tbb::task_arena(1).execute(
      [&] { return std::make_unique<World>(std::move(def.level), def.rule, std::move(mesh)); });
}

Status check_sound_range(float range_m) {
  return range_m > 0 && range_m <= 1e5F ? Status{} : bad_value("a sound's range must be above 0 and at most 100 km");
}

}  // namespace

struct Senses::State {
  explicit State(SensesDef& def)
      : workers(def.parallel_for),
        world(world_on_this_thread(def, workers)),
        roster(*world),
        perception(*world, workers, roster, def),
        memory_s(def.memory_s) {}

  /// Runs `change` if `checked` holds, and gives what it does, or else the default of that type.
  template <typename Change>
  auto make(Status checked, const Change& change) noexcept -> decltype(change()) {
    try {
      if (checked) return change();
    } catch (const std::exception&) {
      checked = kNoMemory;
      is_broken = true;
    }
    last_error = checked;
    return {};
  }

  template <typename Change>
  Status apply(Status checked, const Change& change) noexcept {
    return make(checked, [&] { return change(), true; }) ? Status{} : last_error;
  }

  Status check_kind(KindId kind) const { return kind < world->rule().kinds.size() ? Status{} : kNoSuchKind; }

  /// Calls `visit(last_seen, layer)` for what an observer sees and then for what it remembers, the latest first, until
  /// that returns false.
  template <typename Visit>
  void for_each_known(AgentHandle handle, const Visit& visit) const {
    const Agent* observer = roster.observer(handle);
    if (observer == nullptr) return;
    const double now_s = roster.frame().time_s;
    const std::span<const Sighting> in_view = perception.looks().of(observer->id);
    const auto offer = [&](AgentHandle target, Vec3 where, double when_s) {
      const Agent* agent = roster.agent(target);
      return agent == nullptr || visit(LastSeen{target, where, now_s - when_s}, world->kind_of(*agent).layer);
    };
    for (const Sighting& sighting : in_view) {
      if (!offer(sighting.target, sighting.where, perception.looks().looked_s(observer->id))) return;
    }
    for (const Recollection& seen : perception.memory(observer->id).seen_on(kAllLayers)) {
      const AgentHandle target{Roster::bits_of(seen.id, seen.generation)};
      if (now_s - seen.when_s > memory_s) return;
      if (std::ranges::count(in_view, target, &Sighting::target) == 0 && !offer(target, seen.where, seen.when_s))
        return;
    }
  }

  Workers workers;
  std::unique_ptr<World> world;
  Roster roster;
  library::Perception perception;
  double memory_s;
  Status last_error;
  bool is_broken = false;
};

Result<Senses> Senses::create(SensesDef def) noexcept try {
  if (def.level.groups.empty()) def.level.groups.push_back({"level"});
  library::check_def(def);
  return Result<Senses>(Senses(std::make_unique<State>(def)));
} catch (const std::bad_alloc&) {
  return Result<Senses>(kNoMemory.message);  // Short enough for the string to need none.
} catch (const std::exception& error) {
  return Result<Senses>(error.what());
}

Senses::Senses(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Senses::Senses(Senses&& other) noexcept = default;
Senses& Senses::operator=(Senses&& other) noexcept = default;
Senses::~Senses() = default;

AgentHandle Senses::add_agent(const AgentDef& def) noexcept {
  Status checked = state_->check_kind(def.kind);
  if (checked) checked = def.observes || def.is_target ? library::check_pose(def.pose) : kNoRole;
  return state_->make(checked, [&] {
    const AgentHandle agent = state_->roster.add(def);
    if (def.observes) state_->perception.welcome(Roster::id_of(agent.bits));
    return agent;
  });
}

Status Senses::remove_agent(AgentHandle agent) noexcept {
  return state_->apply(exists(agent) ? Status{} : kStaleAgent, [&] { state_->roster.remove(agent); });
}

Status Senses::set_kind(AgentHandle agent, KindId kind) noexcept {
  return state_->apply(exists(agent) ? state_->check_kind(kind) : kStaleAgent,
                       [&] { state_->roster.set_kind(agent, kind); });
}

Status Senses::set_roles(AgentHandle agent, bool observes, bool is_target) noexcept {
  const Status checked = observes || is_target ? Status{} : kNoRole;
  return state_->apply(exists(agent) ? checked : kStaleAgent, [&] {
    const bool starts = observes && state_->roster.observer(agent) == nullptr;
    state_->roster.set_roles(agent, observes, is_target);
    if (starts) state_->perception.welcome(Roster::id_of(agent.bits));
  });
}

Status Senses::set_pose(AgentHandle agent, const Pose& pose) noexcept {
  return state_->apply(exists(agent) ? library::check_pose(pose) : kStaleAgent,
                       [&] { state_->roster.place(agent, pose); });
}

Status Senses::set_pose(AgentHandle agent, Vec3 feet, Vec3 gaze) noexcept {
  const Agent* was = state_->roster.agent(agent);
  return set_pose(agent, was != nullptr ? Pose{feet, gaze, was->height_m, was->light} : Pose{});
}

DoorHandle Senses::find_door(std::string_view name) noexcept {
  const std::vector<std::string>& doors = state_->world->level().doors;
  const auto door = std::ranges::find(doors, name);
  return state_->make(door != doors.end() ? Status{} : bad_value("the level has no door of that name"),
                      [&] { return DoorHandle{static_cast<std::uint64_t>(door - doors.begin()) + 1}; });
}

Status Senses::set_door(DoorHandle door, bool open) noexcept {
  std::vector<std::uint8_t>& doors = state_->roster.frame().open_doors;
  return state_->apply(
      door && door.bits <= doors.size() ? Status{} : Status{ErrorCode::kStaleHandle, "there is no such door"},
      [&] { doors[door.bits - 1] = open ? 1 : 0; });
}

BlockerHandle Senses::add_blocker(const Blocker& blocker) noexcept {
  return state_->make(library::check_blocker(blocker), [&] { return state_->roster.add(blocker); });
}

Status Senses::set_blocker(BlockerHandle handle, const Blocker& blocker) noexcept {
  return state_->apply(state_->roster.has(handle) ? library::check_blocker(blocker) : kStaleBlocker,
                       [&] { state_->roster.place(handle, blocker); });
}

Status Senses::remove_blocker(BlockerHandle handle) noexcept {
  return state_->apply(state_->roster.has(handle) ? Status{} : kStaleBlocker, [&] { state_->roster.remove(handle); });
}

SoundHandle Senses::emit_sound(Vec3 at, float range_m, KindId kind) noexcept {
  Status checked = library::check_pose({.feet = at});
  if (checked) checked = check_sound_range(range_m);
  if (checked) checked = state_->check_kind(kind);
  return state_->make(checked, [&] { return state_->roster.emit(at, range_m, kind); });
}

SoundHandle Senses::emit_sound(AgentHandle source, float range_m) noexcept {
  return state_->make(exists(source) ? check_sound_range(range_m) : kStaleAgent,
                      [&] { return state_->roster.emit(source, range_m); });
}

void Senses::look_now() noexcept { state_->perception.look_now(); }

Status Senses::update(double dt_s) noexcept {
  state_->perception.idle();
  const Status checked =
      library::is_within(dt_s, 0, 1e6) ? Status{} : bad_value("dt must be from 0 to a million seconds");
  return state_->apply(state_->is_broken ? kNoMemory : checked, [&] {
    if (dt_s > 0) state_->perception.tick(dt_s);
  });
}

std::span<const Event> Senses::events() const noexcept { return state_->perception.events(); }

bool Senses::exists(AgentHandle agent) const noexcept { return state_->roster.agent(agent) != nullptr; }

void* Senses::user_of(AgentHandle agent) const noexcept {
  return exists(agent) ? state_->roster.find(agent.bits)->user : nullptr;
}

bool Senses::is_on_navmesh(AgentHandle agent) const noexcept {
  const Agent* found = state_->roster.agent(agent);
  return found != nullptr && state_->perception.anchors().find(found->feet, state_->roster.frame().open_doors).valid();
}

Alertness Senses::alertness(AgentHandle observer) const noexcept {
  const Agent* agent = state_->roster.observer(observer);
  return agent != nullptr ? state_->perception.alertness(agent->id) : Alertness::kPatrolling;
}

std::optional<Vec3> Senses::last_known(AgentHandle observer) const noexcept {
  const Agent* agent = state_->roster.observer(observer);
  const Minds& minds = state_->perception.minds();
  return agent != nullptr ? minds.of(*agent).last_known(state_->roster.frame().time_s, minds.timers()) : std::nullopt;
}

std::span<const Sighting> Senses::seen_by(AgentHandle observer) const noexcept {
  const Agent* agent = state_->roster.observer(observer);
  return agent != nullptr ? state_->perception.looks().of(agent->id) : std::span<const Sighting>{};
}

bool Senses::has_looked(AgentHandle observer) const noexcept {
  const Agent* agent = state_->roster.observer(observer);
  return agent != nullptr && state_->perception.looks().looked_s(agent->id) == state_->roster.frame().time_s;
}

std::size_t Senses::recall(AgentHandle observer, std::span<LastSeen> out, LayerMask layers) const noexcept {
  std::size_t count = 0;
  state_->for_each_known(observer, [&](const LastSeen& seen, LayerMask layer) {
    if (count < out.size() && (layer & layers) != 0) out[count++] = seen;
    return count < out.size();
  });
  return count;
}

std::optional<LastSeen> Senses::last_seen(AgentHandle observer, AgentHandle target) const noexcept {
  std::optional<LastSeen> found;
  state_->for_each_known(observer, [&](const LastSeen& seen, LayerMask /*layer*/) {
    if (seen.target == target) found = seen;
    return !found;
  });
  return found;
}

Status Senses::forget(AgentHandle observer, AgentHandle target) noexcept {
  return state_->apply(state_->roster.observer(observer) != nullptr && exists(target) ? Status{} : kStaleAgent, [&] {
    state_->perception.memory(Roster::id_of(observer.bits)).forget(Roster::id_of(target.bits));
  });
}

Status Senses::last_error() const noexcept { return state_->last_error; }

UpdateCost Senses::cost() const noexcept { return state_->perception.cost(); }

std::size_t Senses::memory_bytes() const noexcept {
  return state_->roster.memory_bytes() + state_->perception.memory_bytes();
}

}  // namespace sensebench

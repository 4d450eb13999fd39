#include "core/senses/roster.hpp"

#include <algorithm>

#include "core/base/memory.hpp"

namespace sensebench::library {
namespace {

/// Fills the gap with the last item, whose slot it tells.
template <typename Item>
void remove_from(std::vector<Item>& items, std::vector<Roster::Slot>& slots, AgentId id,
                 std::uint32_t Roster::Slot::* place) {
  const std::uint32_t index = slots[id].*place;
  if (index == Roster::kNowhere) return;
  items[index] = items.back();
  slots[items[index].id].*place = index;
  slots[id].*place = Roster::kNowhere;
  items.pop_back();
}

/// With room for one more, so that adding it cannot fail.
template <typename Item>
std::uint32_t next_place_in(std::vector<Item>& items) {
  keep_room(items, items.size() + 1);
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace

Roster::Roster(const World& world) : world_(world) {
  constexpr std::size_t kUsualSounds = 256;
  frame_.open_doors.resize(world.level().doors.size());
  sounds_.reserve(kUsualSounds);
  frame_.sounds.reserve(kUsualSounds);
  frame_.emitters.reserve(kUsualSounds);
}

AgentId Roster::take_id() {
  // Ids come in batches, as each rise of the limit makes every table by id grow.
  constexpr AgentId kBatch = 64;
  if (free_ids_.empty()) {
    keep_room(free_ids_, slots_.size() + kBatch);
    slots_.resize(slots_.size() + kBatch);
    frame_.id_limit = static_cast<AgentId>(slots_.size());
    for (AgentId count = 1; count <= kBatch; ++count) free_ids_.push_back(frame_.id_limit - count);
  }
  const AgentId id = free_ids_.back();
  free_ids_.pop_back();
  return id;
}

void Roster::give_up(AgentId id) {
  slots_[id] = {.generation = std::max(slots_[id].generation + 1, 1U)};
  free_ids_.push_back(id);
}

AgentHandle Roster::add(const AgentDef& def) {
  const std::uint32_t observer = def.observes ? next_place_in(frame_.observers) : kNowhere;
  const std::uint32_t target = def.is_target ? next_place_in(frame_.targets) : kNowhere;
  const AgentId id = take_id();
  const Agent agent{.id = id, .generation = slots_[id].generation, .kind = def.kind};
  slots_[id] = {.generation = agent.generation, .observer = observer, .target = target, .user = def.user};
  if (def.observes) frame_.observers.push_back(agent);
  if (def.is_target) frame_.targets.push_back(agent);
  place(handle_of(agent), def.pose);
  return handle_of(agent);
}

void Roster::remove(AgentHandle agent) {
  const AgentId id = id_of(agent.bits);
  remove_from(frame_.observers, slots_, id, &Slot::observer);
  remove_from(frame_.targets, slots_, id, &Slot::target);
  give_up(id);
}

void Roster::set_roles(AgentHandle handle, bool observes, bool is_target) {
  const Agent copy = *agent(handle);
  const auto set_role = [&](bool has_it, std::vector<Agent>& agents, std::uint32_t Slot::* place) {
    if (!has_it) return remove_from(agents, slots_, copy.id, place);
    if (slots_[copy.id].*place != kNowhere) return;
    slots_[copy.id].*place = next_place_in(agents);
    agents.push_back(copy);
  };
  set_role(observes, frame_.observers, &Slot::observer);
  set_role(is_target, frame_.targets, &Slot::target);
}

void Roster::set_kind(AgentHandle agent, KindId kind) {
  for_each_copy(agent, [&](Agent& copy) {
    const bool has_own_eye = copy.eye != eye_of(copy, world_);
    copy.kind = kind;
    if (!has_own_eye) copy.eye = eye_of(copy, world_);
  });
}

void Roster::place(AgentHandle agent, const Pose& pose) {
  const Vec3 gaze = narrow(normalized(widen(pose.gaze)));
  for_each_copy(agent, [&](Agent& copy) {
    copy.feet = pose.feet;
    copy.gaze = gaze;
    copy.height_m = pose.height_m;
    copy.light = pose.light;
    copy.eye = pose.eye ? *pose.eye : eye_of(copy, world_);
  });
}

BlockerHandle Roster::add(const Blocker& blocker) {
  const std::uint32_t index = next_place_in(frame_.blockers);
  const AgentId id = take_id();
  slots_[id].blocker = index;
  frame_.blockers.emplace_back();
  const BlockerHandle handle{bits_of(id, slots_[id].generation)};
  place(handle, blocker);
  return handle;
}

void Roster::remove(BlockerHandle blocker) {
  remove_from(frame_.blockers, slots_, id_of(blocker.bits), &Slot::blocker);
  give_up(id_of(blocker.bits));
}

void Roster::place(BlockerHandle handle, const Blocker& blocker) {
  const AgentId id = id_of(handle.bits);
  Blocker& placed = frame_.blockers[slots_[id].blocker] = blocker;
  placed.id = id;
  if (placed.shape != Blocker::Shape::kBox) placed.size.z = placed.size.x;
  if (placed.shape == Blocker::Shape::kSphere) placed.size.y = placed.size.x;
}

SoundHandle Roster::emit(Vec3 at, float range_m, KindId kind) {
  const std::uint32_t index = next_place_in(sounds_);
  const AgentId id = take_id();
  slots_[id].sound = index;
  const Agent source{
      .id = id, .generation = slots_[id].generation, .kind = kind, .feet = at, .eye = mouth_of_sound(at)};
  return sounds_.emplace_back(WaitingSound{{++sounds_made_}, source, range_m}).handle;
}

SoundHandle Roster::emit(AgentHandle source, float range_m) {
  Slot& slot = slots_[id_of(source.bits)];
  if (slot.sound == kNowhere) {
    slot.sound = next_place_in(sounds_);
    sounds_.push_back({{++sounds_made_}, *agent(source), 0, true});
  }
  WaitingSound& sound = sounds_[slot.sound];
  sound.range_m = std::max(sound.range_m, range_m);
  return sound.handle;
}

void Roster::play_sounds() {
  for (const WaitingSound& sound : sounds_) {
    const Slot* slot = find(handle_of(sound.source).bits);
    if (slot == nullptr) continue;
    if (slot->target != kNowhere) {
      frame_.sounds.push_back({slot->target, sound.range_m});
    } else {
      frame_.emit(sound.is_agent ? frame_.observers[slot->observer] : sound.source, sound.range_m);
    }
  }
}

void Roster::clear_sounds() {
  for (const WaitingSound& sound : sounds_) {
    if (find(handle_of(sound.source).bits) == nullptr) continue;
    slots_[sound.source.id].sound = kNowhere;
    if (!sound.is_agent) give_up(sound.source.id);
  }
  sounds_.clear();
  frame_.sounds.clear();
  frame_.emitters.clear();
}

std::size_t Roster::memory_bytes() const {
  return heap_bytes(slots_, free_ids_, sounds_, frame_.observers, frame_.targets, frame_.blockers, frame_.sounds,
                    frame_.emitters);
}

}  // namespace sensebench::library

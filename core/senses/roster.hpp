#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/include/sensebench/senses.hpp"
#include "core/model/world.hpp"

namespace sensebench::library {

/// Hands out the ids of agents, blockers and sounds, and keeps them in the Frame that the strategies read.
///
/// A handle is an id and its generation, which changes when the id is given up. So an old handle fits no slot.
class Roster {
 public:
  static constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

  struct Slot {
    std::uint32_t generation = 1;
    std::uint32_t observer = kNowhere;  ///< Into the frame's lists, and so are the next two.
    std::uint32_t target = kNowhere;
    std::uint32_t blocker = kNowhere;
    std::uint32_t sound = kNowhere;  ///< Into the sounds that are waiting, or were in the latest update.
    void* user = nullptr;

    bool is_agent() const { return observer != kNowhere || target != kNowhere; }
  };

  explicit Roster(const World& world);

  Frame& frame() { return frame_; }
  const Frame& frame() const { return frame_; }
  const Slot& slot(AgentId id) const { return slots_[id]; }

  static constexpr AgentId id_of(std::uint64_t bits) { return static_cast<AgentId>(bits); }
  static constexpr std::uint64_t bits_of(AgentId id, std::uint32_t generation) {
    return std::uint64_t{generation} << 32U | id;
  }
  static constexpr AgentHandle handle_of(const Agent& agent) { return {bits_of(agent.id, agent.generation)}; }
  /// Of an agent, and none for the id of a sound.
  AgentHandle handle_of(AgentId id) const {
    return slots_[id].is_agent() ? AgentHandle{bits_of(id, slots_[id].generation)} : AgentHandle{};
  }

  /// Each is null for a stale handle.
  const Slot* find(std::uint64_t bits) const {
    const AgentId id = id_of(bits);
    return id < slots_.size() && bits_of(id, slots_[id].generation) == bits ? &slots_[id] : nullptr;
  }
  const Agent* agent(AgentHandle handle) const {
    const Slot* slot = find(handle.bits);
    if (slot == nullptr || !slot->is_agent()) return nullptr;
    return slot->observer != kNowhere ? &frame_.observers[slot->observer] : &frame_.targets[slot->target];
  }
  const Agent* observer(AgentHandle handle) const {
    const Slot* slot = find(handle.bits);
    return slot != nullptr && slot->observer != kNowhere ? &frame_.observers[slot->observer] : nullptr;
  }
  bool has(BlockerHandle handle) const {
    const Slot* slot = find(handle.bits);
    return slot != nullptr && slot->blocker != kNowhere;
  }

  // The handles must not be stale.
  AgentHandle add(const AgentDef& def);
  void remove(AgentHandle agent);
  void set_kind(AgentHandle agent, KindId kind);
  void set_roles(AgentHandle handle, bool observes, bool is_target);
  void place(AgentHandle agent, const Pose& pose);
  BlockerHandle add(const Blocker& blocker);
  void remove(BlockerHandle blocker);
  void place(BlockerHandle handle, const Blocker& blocker);
  SoundHandle emit(Vec3 at, float range_m, KindId kind);
  SoundHandle emit(AgentHandle source, float range_m);

  /// Puts the waiting sounds in the frame, with no anchors.
  void play_sounds();
  /// Of the sound that a source makes in the frame.
  SoundHandle sound_of(AgentId source) const { return sounds_[slots_[source].sound].handle; }
  void clear_sounds();

  std::size_t memory_bytes() const;

 private:
  struct WaitingSound {
    SoundHandle handle;
    Agent source;  ///< Of an agent, only the id and the generation count.
    float range_m = 0;
    bool is_agent = false;
  };

  /// An agent that both observes and is a target stands in two lists.
  template <typename Change>
  void for_each_copy(AgentHandle agent, const Change& change) {
    const Slot& slot = slots_[id_of(agent.bits)];
    if (slot.observer != kNowhere) change(frame_.observers[slot.observer]);
    if (slot.target != kNowhere) change(frame_.targets[slot.target]);
  }
  AgentId take_id();
  void give_up(AgentId id);

  const World& world_;
  Frame frame_;
  std::vector<Slot> slots_;  ///< By id.
  std::vector<AgentId> free_ids_;
  std::vector<WaitingSound> sounds_;
  std::uint64_t sounds_made_ = 0;
};

}  // namespace sensebench::library

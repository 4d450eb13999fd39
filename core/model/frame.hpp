#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/blocker.hpp"
#include "core/model/percept.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// A standing target is a capsule of this size. A crouch squeezes it, and its aim points, toward the feet.
inline constexpr float kBodyHeight = 1.8F;
inline constexpr float kBodyRadius = 0.3F;

/// An index into Rule::kinds.
using KindId = std::uint32_t;

struct Agent {
  AgentId id = 0;
  std::uint32_t generation = 0;  ///< Changes when the id passes to another agent.
  KindId kind = 0;
  Vec3 feet;
  Vec3 eye;
  Vec3 gaze{1, 0, 0};  ///< Of length 1, or zero; it may pitch.
  float height_m = kBodyHeight;
  float light = 1;  ///< How well lit the agent is, 0 to 1.
  Anchor anchor;
};

/// For a sound that no agent makes: the point that stands for its eye.
constexpr Vec3 mouth_of_sound(Vec3 at) { return at + Vec3{0, 0.1F, 0}; }

/// The capsule of an agent's body, as a solid blocker.
inline Blocker body_of(const Agent& agent) {
  const float width_m = std::min(2 * kBodyRadius, agent.height_m);
  return {.id = agent.id,
          .shape = Blocker::Shape::kCapsule,
          .centre = agent.feet + Vec3{0, agent.height_m / 2, 0},
          .size = {width_m, agent.height_m, width_m}};
}

/// Made at its source's feet. A source makes one a frame at most.
struct Sound {
  static constexpr std::uint32_t kEmitterBit = 1U << 31U;

  std::uint32_t source = 0;  ///< Into Frame::targets or, with kEmitterBit, into Frame::emitters.
  float range_m = 0;         ///< Above 0.
};

/// The world on one tick. An agent that both observes and is a target stands in both lists, with one id.
/// From tick to tick the lists may change in length and order, and any agent may jump anywhere.
struct Frame {
  std::uint32_t tick = 0;
  double time_s = 0;
  AgentId id_limit = 0;  ///< Above every id in this frame; it never falls.
  std::vector<Agent> observers;
  std::vector<Agent> targets;
  std::vector<Sound> sounds;
  std::vector<std::uint8_t> open_doors;  ///< As OpenDoors.
  /// The sources of this tick's sounds that are no targets, and so are heard and never seen: a bottle, an alarm, or an
  /// observer who shouts.
  std::vector<Agent> emitters;
  std::vector<Blocker> blockers;

  const Agent& source_of(const Sound& sound) const {
    return sound.source < Sound::kEmitterBit ? targets[sound.source] : emitters[sound.source - Sound::kEmitterBit];
  }
  void emit(const Agent& source, float range_m) {
    sounds.push_back({Sound::kEmitterBit + static_cast<std::uint32_t>(emitters.size()), range_m});
    emitters.push_back(source);
  }
};

/// Finds agents by id in one of a frame's lists. It points into the list, and holds as long as that does.
class AgentIndex {
 public:
  void update(const std::vector<Agent>& agents, AgentId id_limit) {
    agents_.assign(id_limit, nullptr);
    for (const Agent& agent : agents) agents_[agent.id] = &agent;
  }
  /// Indexes whatever a sense can perceive: the targets and, for hearing, the emitters.
  void update(const Frame& frame, Sense sense) {
    update(frame.targets, frame.id_limit);
    if (sense == Sense::kSight) return;
    for (const Agent& emitter : frame.emitters) agents_[emitter.id] = &emitter;
  }
  /// Null if no agent in the list has this id.
  const Agent* find(AgentId id) const { return id < agents_.size() ? agents_[id] : nullptr; }

 private:
  std::vector<const Agent*> agents_;
};

}  // namespace sensebench

#pragma once

#include <map>
#include <vector>

#include "core/geometry/level.hpp"
#include "core/model/rule.hpp"
#include "core/navmesh/navmesh.hpp"
#include "core/rays/rays.hpp"
#include "core/rays/wall_counter.hpp"

namespace sensebench {

/// All that stays the same from frame to frame, with the ray scenes that a game's physics would already hold.
/// Strategies keep a reference to it.
class World {
 public:
  /// Sight alone needs no navmesh.
  World(Level level, Rule rule, NavMesh navmesh = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  const Level& level() const { return level_; }
  const Rule& rule() const { return rule_; }
  const NavMesh& navmesh() const { return navmesh_; }
  const Kind& kind_of(const Agent& agent) const { return rule_.kinds[agent.kind]; }

  /// The walls that stop a kind's sight, and those that only shorten it.
  const RayScene& sight_rays(KindId kind) const { return *sight_rays_[kind]; }
  const WallCounter& translucent_walls(KindId kind) const { return translucent_walls_[kind]; }
  /// Every wall that a sound may meet, and what they leave of it for a kind of listener.
  const RayScene& sound_rays() const { return *sound_rays_; }
  const WallCounter& sound_walls(KindId kind) const { return sound_walls_[kind]; }
  const RayScene& walker_rays() const { return *walker_rays_; }
  const RayScene& light_rays() const { return *light_rays_; }

 private:
  const RayScene* scene_for(const GroupMask& groups);

  Level level_;
  Rule rule_;  ///< Every kind's walls are filled in.
  NavMesh navmesh_;
  std::map<GroupMask, RayScene> scenes_;  ///< In most levels everything blocks everything, and this holds one.
  std::vector<const RayScene*> sight_rays_;
  const RayScene* sound_rays_;
  const RayScene* walker_rays_;
  const RayScene* light_rays_;
  WallCounter::Scenes counting_scenes_;
  std::vector<WallCounter> translucent_walls_;
  std::vector<WallCounter> sound_walls_;
};

/// Where the eyes are for an agent of this kind, place and height.
inline Vec3 eye_of(const Agent& agent, const World& world) {
  return agent.feet + Vec3{0, world.kind_of(agent).sight.eye_height_m * (agent.height_m / kBodyHeight), 0};
}

}  // namespace sensebench

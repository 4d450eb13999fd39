#include "core/model/world.hpp"

#include <utility>

namespace sensebench {

World::World(Level level, Rule rule, NavMesh navmesh)
    : level_(std::move(level)),
      rule_(std::move(rule)),
      navmesh_(std::move(navmesh)),
      sound_rays_(scene_for(groups_that(level_, &Group::blocks_sound))),
      walker_rays_(scene_for(groups_that(level_, &Group::blocks_walkers))),
      light_rays_(scene_for(groups_that(level_, &Group::blocks_sight))) {
  for (Kind& kind : rule_.kinds) {
    if (kind.sight.blocked_by.empty()) kind.sight.blocked_by = groups_that(level_, &Group::blocks_sight);
    sight_rays_.push_back(scene_for(kind.sight.blocked_by));
  }
}

const RayScene* World::scene_for(const GroupMask& groups) {
  return &scenes_.try_emplace(groups, level_, groups).first->second;
}

}  // namespace sensebench

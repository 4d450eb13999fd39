#include "core/model/world.hpp"

#include <utility>

namespace sensebench {
namespace {

void fill_in_walls(Walls& walls, const GroupMask& is_wall) {
  walls.pools.resize(is_wall.size());
  if (!walls.shares.empty()) return;
  for (const bool wall : is_wall) walls.shares.push_back(wall ? walls.ordinary_share : 1);
}

}  // namespace

World::World(Level level, Rule rule, NavMesh navmesh)
    : level_(std::move(level)),
      rule_(std::move(rule)),
      navmesh_(std::move(navmesh)),
      sound_rays_(scene_for(groups_that(level_, &Group::blocks_sound))),
      walker_rays_(scene_for(groups_that(level_, &Group::blocks_walkers))),
      light_rays_(scene_for(groups_that(level_, &Group::blocks_sight))) {
  for (Kind& kind : rule_.kinds) {
    fill_in_walls(kind.sight.walls, groups_that(level_, &Group::blocks_sight));
    fill_in_walls(kind.hearing.walls, groups_that(level_, &Group::blocks_sound));
    sight_rays_.push_back(scene_for(kind.sight.walls.opaque()));
    translucent_walls_.emplace_back(level_, kind.sight.walls, kind.sight.walls.translucent(), counting_scenes_);
    sound_walls_.emplace_back(level_, kind.hearing.walls, groups_that(level_, &Group::blocks_sound), counting_scenes_);
  }
}

const RayScene* World::scene_for(const GroupMask& groups) {
  return &scenes_.try_emplace(groups, level_, groups).first->second;
}

}  // namespace sensebench

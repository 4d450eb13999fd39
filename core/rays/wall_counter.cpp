#include "core/rays/wall_counter.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <memory_resource>
#include <tuple>
#include <vector>

namespace sensebench {

WallCounter::WallCounter(const Level& level, const Walls& walls, const GroupMask& groups, Scenes& scenes)
    : level_(&level), walls_(&walls) {
  float worst_share = 1;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (!groups[group]) continue;
    best_share_ = std::max(best_share_, walls.shares[group]);
    worst_share = std::min(worst_share, walls.shares[group]);
  }
  all_alike_ = worst_share >= best_share_;
  if (best_share_ > 0 && worst_share < 1)
    rays_ = &scenes.try_emplace(groups, level, groups, RayScene::Use::kAllHits).first->second;
}

float WallCounter::share(const Segment& segment, OpenDoors doors) const {
  assert(rays_ != nullptr);
  // Enough for all but freak segments to stay off the heap.
  constexpr std::size_t kUsualHits = 256;
  std::array<std::byte, kUsualHits * (sizeof(RayHit) + sizeof(float)) + 64> stack;
  std::pmr::monotonic_buffer_resource arena(stack.data(), stack.size(), std::pmr::new_delete_resource());
  std::pmr::vector<RayHit> hits(&arena);
  std::pmr::vector<float> shares(&arena);
  hits.reserve(kUsualHits);
  shares.reserve(kUsualHits);

  rays_->all_hits(segment, doors, hits);
  const auto group_of = [&](const RayHit& hit) { return level_->triangles[hit.triangle].group; };
  const auto pool_of = [&](const RayHit& hit) {
    return walls_->counts_groups ? group_of(hit) : walls_->pools[group_of(hit)];
  };
  std::ranges::sort(hits, {}, [&](const RayHit& hit) { return std::tuple(pool_of(hit), hit.fraction); });

  const float thickness = walls_->counts_groups ? 1 : Walls::kThicknessM / distance(segment.from, segment.to);
  const RayHit* wall = nullptr;
  for (const RayHit& hit : hits) {
    if (wall != nullptr && pool_of(*wall) == pool_of(hit) && hit.fraction - wall->fraction < thickness) continue;
    wall = &hit;
    shares.push_back(walls_->shares[group_of(hit)]);
  }

  std::ranges::sort(shares);
  float product = 1;
  for (std::size_t i = 0; i < std::min<std::size_t>(shares.size(), walls_->most); ++i) product *= shares[i];
  return product;
}

}  // namespace sensebench

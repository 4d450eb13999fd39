#include "core/hearing/wave/wave.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

constexpr std::uint32_t kNoGoal = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t kUsualCount = 1024;

}  // namespace

Wave::Wave(const Paving& paving, const BakedBends& baked)
    : paving_(paving), baked_(baked), sweep_(paving), walk_to_(paving.corners().size(), kNoWalk) {
  reached_.reserve(paving.corners().size());
  front_.reserve(kUsualCount);
  next_goal_.reserve(kUsualCount);
  first_goal_.reserve(16 * kUsualCount);
}

std::uint64_t Wave::spread(const Place& start, std::span<Goal> goals, double limit_m, OpenDoors doors) {
  goals_ = goals;
  limit_m_ = limit_m;
  steps_ = 0;
  file_goals();
  sweep({.root = start, .reach_m = limit_m, .doors = doors}, 0);
  while (!front_.empty() && waiting_ > 0) {
    std::ranges::pop_heap(front_, std::greater{}, &Front::walk_m);
    const auto [walk_m, arrival] = front_.back();
    front_.pop_back();
    if (walk_m > walk_to_[corner_of(arrival)]) continue;
    const BakedBends::View& view = baked_.view(bend_of(arrival));
    if (limit_m - walk_m < widen(view.reach_m)) {
      replay(view, walk_m);
    } else {
      sweep(sweep_from(paving_, bend_of(arrival), limit_m - walk_m, doors), walk_m);
    }
  }

  for (const CornerId corner : reached_) walk_to_[corner] = kNoWalk;
  reached_.clear();
  front_.clear();
  return steps_;
}

void Wave::file_goals() {
  waiting_ = goals_.size();
  const std::size_t buckets = std::bit_ceil(std::min(16 * goals_.size(), paving_.tiles().size()));
  bucket_mask_ = static_cast<std::uint32_t>(buckets - 1);
  first_goal_.assign(buckets, kNoGoal);
  keep_room(next_goal_, goals_.size());
  next_goal_.resize(goals_.size());
  for (std::uint32_t i = 0; i < goals_.size(); ++i) next_goal_[i] = std::exchange(first_goal(goals_[i].place.tile), i);
}

void Wave::sweep(const SweepOrder& order, double walked_m) {
  sweep_.run(order);
  steps_ += sweep_.beams().size() + sweep_.corners().size();
  for (const Beam& beam : sweep_.beams()) {
    if (first_goal(tile_of(beam.entry)) != kNoGoal) light(tile_of(beam.entry), beam.wedge, order.root.at, walked_m);
  }
  for (const CornerId id : sweep_.corners()) {
    const Corner& corner = paving_.corners()[id];
    const Vec2d heading = wide(corner.at) - order.root.at;
    const double walk_m = walked_m + length(heading);
    if (walk_m <= limit_m_) arrive(arrival_at(corner, id, heading), walk_m);
  }
}

void Wave::replay(const BakedBends::View& view, double walked_m) {
  const float reach_m = narrow(limit_m_ - walked_m);
  for (const Patch* patch = baked_.patches(view); patch->nearest_m <= reach_m; ++patch, ++steps_) {
    if (first_goal(patch->tile) != kNoGoal) light(patch->tile, baked_.wedge_of(patch), wide(view.at), walked_m);
  }
  for (const Link* link = baked_.links(view); link->length_m <= reach_m; ++link, ++steps_) {
    arrive(link->arrival, walked_m + widen(link->length_m));
  }
}

// Only the shortest walk to a corner is followed up, as it could stand in for any other. If that one is blunt, no
// shortest walk bends there at all.
inline void Wave::arrive(Arrival arrival, double walk_m) {
  double& best_m = walk_to_[corner_of(arrival)];
  if (walk_m >= best_m) return;
  if (best_m == kNoWalk) reached_.push_back(corner_of(arrival));
  best_m = walk_m;
  if (!can_bend(arrival)) return;
  front_.push_back({walk_m, arrival});
  std::ranges::push_heap(front_, std::greater{}, &Front::walk_m);
}

void Wave::light(TileId tile, const Wedge& wedge, Vec2d root, double walked_m) {
  for (std::uint32_t* chain = &first_goal(tile); *chain != kNoGoal;) {
    Goal& goal = goals_[*chain];
    const Vec2d heading = goal.place.at - root;
    if (goal.place.tile == tile && wedge.holds(heading))
      goal.walk_m = std::min(goal.walk_m, walked_m + length(heading));
    if (goal.walk_m <= goal.enough_m) {
      *chain = next_goal_[*chain];
      --waiting_;
    } else {
      chain = &next_goal_[*chain];
    }
  }
}

std::size_t Wave::memory_bytes() const {
  return sweep_.memory_bytes() + heap_bytes(first_goal_, next_goal_, walk_to_, reached_, front_);
}

}  // namespace sensebench::wave

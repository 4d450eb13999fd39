#include "core/hearing/wave/wave.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <limits>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

constexpr double kUnreached = std::numeric_limits<double>::infinity();

}  // namespace

Waves::Waves(const TriMesh& tri_mesh, const BakedBends& baked)
    : tri_mesh_(tri_mesh),
      baked_(baked),
      corners_(tri_mesh.corners().size()),
      sweep_(tri_mesh),
      best_walk_m_(kMaxSources * corners_, kUnreached) {
  to_sweep_.reserve(2048);
}

std::uint64_t Waves::spread(std::span<const Source> sources, std::span<const Goal> goals, OpenDoors doors,
                            std::span<float> walks_m) {
  assert(sources.size() <= kMaxSources);
  steps_ = followed_ = 0;
  goals_.reset(sources, goals, walks_m);
  start(sources, doors);
  goals_.rebuild();

  // The search is label-correcting: a corner that later gets a shorter walk is expanded again, so the order changes the
  // work but not the walks. Sweeps are expensive and go nearest first (Dijkstra), which seldom repeats one. Baked links
  // are cheap and go in rounds (Bellman-Ford), which batches their cache misses.
  for (route_new_fronts(); !to_sweep_.empty() || followed_ < baked_fronts_.size(); route_new_fronts()) {
    if (to_sweep_.empty()) {
      follow_links();
    } else {
      sweep_nearest_front(doors);
    }
  }
  visit_baked_views();

  for (const Front& front : fronts_.drain()) best_walk_m(front) = kUnreached;
  return steps_;
}

void Waves::start(std::span<const Source> sources, OpenDoors doors) {
  std::array<Root, kMaxSources> roots;
  std::array<Origin, kMaxSources> origins;
  std::size_t count = 0;
  for (std::uint32_t source = 0; source < sources.size(); ++source) {
    if (!sources[source].anchor.valid() || !goals_.any_waiting(source)) continue;
    limit_m_[source] = widen(sources[source].limit_m);
    roots[count] = {tri_mesh_.locate(sources[source].anchor), limit_m_[source]};
    origins[count] = {to_float(roots[count].location.at), sources[source].limit_m, 0, source};
    ++count;
  }
  sweep_.run(std::span(roots).first(count), doors);
  use_sweep(roots, origins, 0);
}

/// A front uses its baked view if that view covers all the range the sound has left. Otherwise it needs a sweep.
void Waves::route_new_fronts() {
  baked_fronts_.reserve_more(bending_.size());
  for (const Front& front : bending_.drain()) {
    if (reach_m(front) < widen(baked_[bend_of(front.arrival)].reach_m)) {
      baked_fronts_.push_if(front, is_useful(front));
    } else {
      to_sweep_.push_back(front);
      std::ranges::push_heap(to_sweep_, std::greater{}, &Front::walk_m);
    }
  }
}

void Waves::sweep_nearest_front(OpenDoors doors) {
  std::ranges::pop_heap(to_sweep_, std::greater{}, &Front::walk_m);
  const Front front = to_sweep_.back();
  to_sweep_.pop_back();
  if (!is_useful(front)) return;
  const Root root = root_of(tri_mesh_, bend_of(front.arrival), reach_m(front));
  const Origin origin{to_float(root.location.at), narrow(root.reach_m), narrow(front.walk_m), front.source};
  sweep_.run({&root, 1}, doors);
  use_sweep({&root, 1}, {&origin, 1}, front.walk_m);
}

/// One Bellman-Ford round: relaxes the baked links of each front added since the last round.
void Waves::follow_links() {
  const auto past = [](const Front& front, const Link& link) {
    return Front{front.walk_m + widen(link.length_m), link.arrival, front.source};
  };
  const std::span<const Front> fresh = baked_fronts_.all().subspan(std::exchange(followed_, baked_fronts_.size()));
  linked_.reserve_more(fresh.size() * BendView().first_links.size());
  far_reaching_.reserve_more(fresh.size());
  for (const Front front : fresh) {
    const BendView& view = baked_[bend_of(front.arrival)];
    prefetch_line(baked_.windows(view));
    const float reach = narrow(reach_m(front));
    for (const Link link : view.first_links) linked_.push_if(past(front, link), link.length_m <= reach);
    far_reaching_.push_if(front, view.first_links.back().length_m <= reach);
  }
  for (const Front& front : far_reaching_.all()) prefetch_line(baked_.later_links(baked_[bend_of(front.arrival)]));
  for (const Front& front : linked_.all()) prefetch_line(&best_walk_m(front));
  for (const Front front : far_reaching_.drain()) {
    const BendView& view = baked_[bend_of(front.arrival)];
    linked_.reserve_more(view.later_count);
    const float reach = narrow(reach_m(front));
    for (const Link* link = baked_.later_links(view); link->length_m <= reach; ++link) {
      linked_.push_if(past(front, *link), true);
    }
  }
  steps_ += linked_.size();
  fronts_.reserve_more(linked_.size());
  bending_.reserve_more(linked_.size());
  for (const Front& front : linked_.drain()) arrive(front);
}

// Finds the goals in the baked views. It runs last, when each corner's walk is final, so no view is read twice. Each
// round reads one more cache line of windows for every origin that still has range left.
void Waves::visit_baked_views() {
  origins_.clear();
  origins_.reserve_more(baked_fronts_.size());
  cursors_.reserve_more(baked_fronts_.size());
  for (const Front& front : baked_fronts_.drain()) {
    const BendView& view = baked_[bend_of(front.arrival)];
    const bool useful = is_useful(front);
    cursors_.push_if({baked_.windows(view), static_cast<std::uint32_t>(origins_.size()), front.source}, useful);
    origins_.push_if({view.at, narrow(reach_m(front)), narrow(front.walk_m), front.source}, useful);
  }
  while (!cursors_.empty()) {
    constexpr std::uint32_t kPerLine = WindowLine().size();
    std::swap(round_, cursors_);
    const std::span<const WindowCursor> round = round_.drain();
    cursors_.reserve_more(round.size());
    steps_ += round.size() * kPerLine;
    filtered_.reserve_more(round.size() * kPerLine);
    std::uint32_t next = 0;
    for (const WindowCursor cursor : round) {
      const bool reaches_on = cursor.line->back().nearest_m <= origins_[cursor.origin].reach_m;
      prefetch_line(cursor.line + std::size_t{reaches_on});
      cursors_.push_if({cursor.line + 1, cursor.origin, cursor.source}, reaches_on);
      const GoalIndex::Filter filter = goals_.filter(cursor.source);
      for (const Window& window : *cursor.line) filtered_.push_if(next++, filter.may_wait_in(window.polygon));
    }
    goals_.reserve_more(filtered_.size());
    for (const std::uint32_t index : filtered_.drain()) {
      const WindowCursor& cursor = round[index / kPerLine];
      goals_.add_visit(cursor.origin, origins_[cursor.origin], (*cursor.line)[index % kPerLine]);
    }
  }
  goals_.resolve_visits(origins_.all());
}

/// Updates the goals and corners that the last sweep found. `origins` parallels `roots`, and `walk_m` is the walk to
/// every root, in double precision.
void Waves::use_sweep(std::span<const Root> roots, std::span<const Origin> origins, double walk_m) {
  steps_ += sweep_.beams().size() + sweep_.corners().size();
  goal_beams_.reserve_more(sweep_.beams().size());
  for (const Beam& beam : sweep_.beams()) {
    const NavTriangle& triangle = tri_mesh_.triangles()[triangle_of(beam.entry)];
    goal_beams_.push_if(&beam, all_true(starts_window(triangle, beam),
                                        goals_.filter(origins[beam.root].source).may_wait_in(triangle.polygon)));
  }
  windows_.clear();
  windows_.reserve_more(goal_beams_.size());
  goals_.reserve_more(goal_beams_.size());
  for (const Beam* beam : goal_beams_.drain()) {
    windows_.push_if(window_of(tri_mesh_.triangles()[triangle_of(beam->entry)], *beam, roots[beam->root].location.at),
                     true);
    goals_.add_visit(beam->root, origins[beam->root], windows_.all().back());
  }
  for (const CornerInView seen : sweep_.corners()) {
    prefetch_line(&best_walk_m_[origins[seen.root].source * corners_ + seen.corner]);
  }
  goals_.resolve_visits(origins);

  fronts_.reserve_more(sweep_.corners().size());
  bending_.reserve_more(sweep_.corners().size());
  for (const CornerInView seen : sweep_.corners()) {
    const Origin& origin = origins[seen.root];
    const Corner& corner = tri_mesh_.corners()[seen.corner];
    const Vec2d heading = to_double(corner.at) - roots[seen.root].location.at;
    arrive({walk_m + length(heading), arrival_at(corner, seen.corner, heading), origin.source});
  }
}

// Edge relaxation. Only the shortest walk to a corner is expanded, since it can replace any other as the prefix of a
// longer walk. If that walk is a dead end, no shortest walk from this source bends at the corner at all.
inline void Waves::arrive(const Front& front) {
  double& best_m = best_walk_m(front);
  const bool better = all_true(front.walk_m < best_m, reach_m(front) >= 0);
  best_m = min_if(best_m, front.walk_m, better);
  const bool goes_on = all_true(better, can_bend(front.arrival));
  prefetch_line(&baked_[bend_of(front.arrival) * BendId{goes_on}]);
  fronts_.push_if(front, better);
  bending_.push_if(front, goes_on);
}

std::size_t Waves::memory_bytes() const {
  return sweep_.memory_bytes() + goals_.memory_bytes() +
         heap_bytes(best_walk_m_, to_sweep_, fronts_, bending_, far_reaching_, baked_fronts_, origins_, goal_beams_,
                    windows_, linked_, cursors_, round_, filtered_);
}

}  // namespace sensebench::wave

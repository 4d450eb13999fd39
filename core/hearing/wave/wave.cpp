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

Waves::Waves(const Paving& paving, const BakedBends& baked)
    : paving_(paving),
      baked_(baked),
      corners_(paving.corners().size()),
      sweep_(paving),
      best_walk_m_(kMostSources * corners_, kUnreached) {
  to_sweep_.reserve(2048);
}

std::uint64_t Waves::spread(std::span<const Source> sources, std::span<const Goal> goals, OpenDoors doors,
                            std::span<float> walks_m) {
  assert(sources.size() <= kMostSources);
  steps_ = followed_ = 0;
  goals_.file(sources, goals, walks_m);
  start(sources, doors);
  goals_.refile();

  // A front that is overtaken is simply followed up again, so the order changes the work and not the walks. Sweeps are
  // dear, and go nearest first (Dijkstra), which seldom repeats one. Links are cheap, and go in rounds (Bellman-Ford).
  for (sort_new_fronts(); !to_sweep_.empty() || followed_ < baked_fronts_.size(); sort_new_fronts()) {
    if (to_sweep_.empty()) {
      follow_links();
    } else {
      sweep_nearest_front(doors);
    }
  }
  light_baked_views();

  for (const Front& front : fronts_.take()) best_walk_m(front) = kUnreached;
  return steps_;
}

void Waves::start(std::span<const Source> sources, OpenDoors doors) {
  std::array<Root, kMostSources> roots;
  std::array<Lamp, kMostSources> lamps;
  std::size_t count = 0;
  for (std::uint32_t source = 0; source < sources.size(); ++source) {
    if (!sources[source].anchor.valid() || !goals_.any_waiting(source)) continue;
    limit_m_[source] = widen(sources[source].limit_m);
    roots[count] = {paving_.place_of(sources[source].anchor), limit_m_[source]};
    lamps[count] = {slim(roots[count].place.at), sources[source].limit_m, 0, source};
    ++count;
  }
  sweep_.run(std::span(roots).first(count), doors);
  use_sweep(roots, lamps, 0);
}

void Waves::sort_new_fronts() {
  baked_fronts_.expect(bending_.size());
  for (const Front& front : bending_.take()) {
    if (reach_m(front) < widen(baked_[bend_of(front.arrival)].reach_m)) {
      baked_fronts_.offer(front, is_useful(front));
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
  const Root root = root_of(paving_, bend_of(front.arrival), reach_m(front));
  const Lamp lamp{slim(root.place.at), narrow(root.reach_m), narrow(front.walk_m), front.source};
  sweep_.run({&root, 1}, doors);
  use_sweep({&root, 1}, {&lamp, 1}, front.walk_m);
}

void Waves::follow_links() {
  const auto past = [](const Front& front, const Link& link) {
    return Front{front.walk_m + widen(link.length_m), link.arrival, front.source};
  };
  const std::span<const Front> fresh = baked_fronts_.all().subspan(std::exchange(followed_, baked_fronts_.size()));
  linked_.expect(fresh.size() * BendView().first_links.size());
  far_reaching_.expect(fresh.size());
  for (const Front front : fresh) {
    const BendView& view = baked_[bend_of(front.arrival)];
    prefetch_line(baked_.patches(view));
    const float reach = narrow(reach_m(front));
    for (const Link link : view.first_links) linked_.offer(past(front, link), link.length_m <= reach);
    far_reaching_.offer(front, view.first_links.back().length_m <= reach);
  }
  for (const Front& front : far_reaching_.all()) prefetch_line(baked_.later_links(baked_[bend_of(front.arrival)]));
  for (const Front& front : linked_.all()) prefetch_line(&best_walk_m(front));
  for (const Front front : far_reaching_.take()) {
    const BendView& view = baked_[bend_of(front.arrival)];
    linked_.expect(view.later_count);
    const float reach = narrow(reach_m(front));
    for (const Link* link = baked_.later_links(view); link->length_m <= reach; ++link) {
      linked_.offer(past(front, *link), true);
    }
  }
  steps_ += linked_.size();
  fronts_.expect(linked_.size());
  bending_.expect(linked_.size());
  for (const Front& front : linked_.take()) arrive(front);
}

// Each round takes every lamp through one more line of its patches.
void Waves::light_baked_views() {
  lamps_.clear();
  lamps_.expect(baked_fronts_.size());
  lightings_.expect(baked_fronts_.size());
  for (const Front& front : baked_fronts_.take()) {
    const BendView& view = baked_[bend_of(front.arrival)];
    const bool useful = is_useful(front);
    lightings_.offer({baked_.patches(view), static_cast<std::uint32_t>(lamps_.size()), front.source}, useful);
    lamps_.offer({view.at, narrow(reach_m(front)), narrow(front.walk_m), front.source}, useful);
  }
  while (!lightings_.empty()) {
    constexpr std::uint32_t kInALine = PatchLine().size();
    std::swap(round_, lightings_);
    const std::span<const Lighting> round = round_.take();
    lightings_.expect(round.size());
    steps_ += round.size() * kInALine;
    sifted_.expect(round.size() * kInALine);
    std::uint32_t place = 0;
    for (const Lighting lighting : round) {
      const bool reaches_on = lighting.line->back().nearest_m <= lamps_[lighting.lamp].reach_m;
      prefetch_line(lighting.line + std::size_t{reaches_on});
      lightings_.offer({lighting.line + 1, lighting.lamp, lighting.source}, reaches_on);
      const GoalIndex::Sieve sieve = goals_.sieve(lighting.source);
      for (const Patch& patch : *lighting.line) sifted_.offer(place++, sieve.may_wait_in(patch.polygon));
    }
    goals_.expect(sifted_.size());
    for (const std::uint32_t sifted : sifted_.take()) {
      const Lighting& lighting = round[sifted / kInALine];
      goals_.shine(lighting.lamp, lamps_[lighting.lamp], (*lighting.line)[sifted % kInALine]);
    }
  }
  goals_.settle(lamps_.all());
}

/// Lights the goals and reaches the corners that the last sweep found. `lamps` has one for each of its roots, and
/// `walk_m` is the walk to each, unrounded.
void Waves::use_sweep(std::span<const Root> roots, std::span<const Lamp> lamps, double walk_m) {
  steps_ += sweep_.beams().size() + sweep_.corners().size();
  lit_beams_.expect(sweep_.beams().size());
  for (const Beam& beam : sweep_.beams()) {
    const Tile& tile = paving_.tiles()[tile_of(beam.entry)];
    lit_beams_.offer(
        &beam, all_hold(starts_patch(tile, beam), goals_.sieve(lamps[beam.root].source).may_wait_in(tile.polygon)));
  }
  patches_.clear();
  patches_.expect(lit_beams_.size());
  goals_.expect(lit_beams_.size());
  for (const Beam* beam : lit_beams_.take()) {
    patches_.offer(patch_of(paving_.tiles()[tile_of(beam->entry)], *beam, roots[beam->root].place.at), true);
    goals_.shine(beam->root, lamps[beam->root], patches_.all().back());
  }
  for (const CornerInView seen : sweep_.corners()) {
    prefetch_line(&best_walk_m_[lamps[seen.root].source * corners_ + seen.corner]);
  }
  goals_.settle(lamps);

  fronts_.expect(sweep_.corners().size());
  bending_.expect(sweep_.corners().size());
  for (const CornerInView seen : sweep_.corners()) {
    const Lamp& lamp = lamps[seen.root];
    const Corner& corner = paving_.corners()[seen.corner];
    const Vec2d heading = wide(corner.at) - roots[seen.root].place.at;
    arrive({walk_m + length(heading), arrival_at(corner, seen.corner, heading), lamp.source});
  }
}

// Only the shortest walk to a corner is followed up, as it could stand in for any other. If that one is blunt, no
// shortest walk bends there at all.
inline void Waves::arrive(const Front& front) {
  double& best_m = best_walk_m(front);
  const bool better = all_hold(front.walk_m < best_m, reach_m(front) >= 0);
  best_m = least_if(best_m, front.walk_m, better);
  const bool goes_on = all_hold(better, can_bend(front.arrival));
  prefetch_line(&baked_[bend_of(front.arrival) * BendId{goes_on}]);
  fronts_.offer(front, better);
  bending_.offer(front, goes_on);
}

std::size_t Waves::memory_bytes() const {
  return sweep_.memory_bytes() + goals_.memory_bytes() + heap_bytes(best_walk_m_, to_sweep_) + fronts_.memory_bytes() +
         bending_.memory_bytes() + far_reaching_.memory_bytes() + baked_fronts_.memory_bytes() + lamps_.memory_bytes() +
         lit_beams_.memory_bytes() + patches_.memory_bytes() + linked_.memory_bytes() + lightings_.memory_bytes() +
         round_.memory_bytes() + sifted_.memory_bytes();
}

}  // namespace sensebench::wave

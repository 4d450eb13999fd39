#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/model/chunked_job.hpp"
#include "core/model/world.hpp"
#include "core/space/grid.hpp"

namespace sensebench {

constexpr Grade grade_of_travel(float travel_m, float range_m, const HearingRule& rule) {
  if (travel_m <= range_m * rule.alert_share) return Grade::kAlert;
  return travel_m <= range_m ? Grade::kSuspicious : Grade::kNone;
}

/// The travel distance by a walk of `walk_m` from anchor to anchor, with the steps to the anchors and the rise.
inline float travel_by_walk(const Agent& source, const Agent& listener, float walk_m) {
  const float walk =
      plan_distance(source.feet, source.anchor.point) + walk_m + plan_distance(listener.anchor.point, listener.feet);
  const float rise = listener.feet.y - source.feet.y;
  return std::sqrt(walk * walk + rise * rise);
}

/// A sound, and a listener within its range as the crow flies.
struct Earful {
  const Agent& source;
  const Agent& listener;
  const HearingRule& rule;
  float range_m;
  float straight_m;  ///< From feet to feet.
};

/// The sphere query that every hearing strategy starts from. No way is shorter than the straight line, so it loses
/// no one who could hear.
class Earshot {
 public:
  Earshot(const World& world, const Workers& workers) : world_(world), job_(workers) {}

  /// Grades each listener in earshot of each sound by `travel_m(earful, chunk)`, which is infinity for unheard.
  template <typename Travel>
  Work grade_pairs(const Frame& frame, Due due, std::vector<Percept>& out, const Travel& travel_m) {
    return for_each_sound(frame, due, out, [&](const Sound& sound, const Chunk& chunk) {
      for_each_listener(frame, due, sound, [&](const Earful& earful) {
        ++chunk.work.pairs_tested;
        const Grade grade = grade_of_travel(travel_m(earful, chunk), sound.range_m, earful.rule);
        if (grade != Grade::kNone) chunk.out.push_back({earful.listener.id, earful.source.id, grade});
      });
    });
  }

  /// Sorts the listeners, then calls `hear(sound, chunk)` for each sound, across the threads.
  template <typename Hear>
  Work for_each_sound(const Frame& frame, Due due, std::vector<Percept>& out, const Hear& hear) {
    if (frame.sounds.empty()) return {};
    const float loudest_m = std::ranges::max(frame.sounds, {}, &Sound::range_m).range_m;
    grid_.build(due.size(), loudest_m / 3, [&](std::size_t i) { return frame.observers[due[i]].feet; });
    return job_.run(frame.sounds.size(), 1, out, [&](const Chunk& chunk) { hear(frame.sounds[chunk.first], chunk); });
  }

  /// Inside for_each_sound(), calls `visit(earful)` for each listener in earshot.
  template <typename Visit>
  void for_each_listener(const Frame& frame, Due due, const Sound& sound, const Visit& visit) const {
    const Agent& source = frame.targets[sound.source];
    const LayerMask layer = world_.kind_of(source).layer;
    grid_.for_each_run(source.feet, sound.range_m, [&](std::uint32_t first, std::uint32_t last) {
      for (std::uint32_t slot = first; slot < last; ++slot) {
        const Agent& listener = frame.observers[due[grid_.points()[slot]]];
        const float straight_m = distance(source.feet, listener.feet);
        const HearingRule& rule = world_.kind_of(listener).hearing;
        if (straight_m > sound.range_m || (rule.senses & layer) == 0 || listener.id == source.id) continue;
        visit(Earful{source, listener, rule, sound.range_m, straight_m});
      }
    });
  }

  std::size_t memory_bytes() const { return grid_.memory_bytes() + job_.memory_bytes(); }

 private:
  const World& world_;
  Grid grid_;
  ChunkedJob job_;
};

}  // namespace sensebench

#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/hearing/audiences.hpp"
#include "core/model/chunked_job.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// The travel distance of a sound that has no way to a listener.
inline constexpr float kUnheard = std::numeric_limits<float>::infinity();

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

/// Whether the rule lets the sound go straight, and nothing stands between the eyes.
inline bool goes_direct(const Earful& earful, const RayScene& rays, OpenDoors doors, Work& work) {
  if (!earful.rule.direct) return false;
  ++work.rays;
  return !rays.blocked({earful.source.eye, earful.listener.eye}, doors);
}

/// The loop over sounds and their audiences, for strategies that take one listener at a time.
class Earshot {
 public:
  Earshot(const World& world, const Workers& workers) : world_(world), audiences_(workers), job_(workers) {}

  /// Grades each listener in earshot of each sound by `travel_m(earful, chunk)`.
  template <typename Travel>
  Work grade_pairs(const Frame& frame, Due due, std::vector<Percept>& out, const Travel& travel_m) {
    return for_each_sound(frame, due, out, [&](const Sound& /*sound*/, const Chunk& chunk) {
      grade_listeners(frame, chunk, [&](const Earful& earful) { return travel_m(earful, chunk); });
    });
  }

  /// Finds who is in earshot, then calls `hear(sound, chunk)` for each sound, across the threads.
  template <typename Hear>
  Work for_each_sound(const Frame& frame, Due due, std::vector<Percept>& out, const Hear& hear) {
    audiences_.gather(frame, due);
    return job_.run(frame.sounds.size(), 1, out, [&](const Chunk& chunk) { hear(frame.sounds[chunk.first], chunk); });
  }

  /// Inside for_each_sound(), grades each listener in earshot of that sound by `travel_m(earful)`.
  template <typename Travel>
  void grade_listeners(const Frame& frame, const Chunk& chunk, const Travel& travel_m) const {
    audiences_.prefetch_agents(frame, chunk.first);
    const Sound& sound = frame.sounds[chunk.first];
    const Agent& source = frame.targets[sound.source];
    const LayerMask layer = world_.kind_of(source).layer;
    for (const std::uint32_t observer : audiences_.of(chunk.first)) {
      const Agent& listener = frame.observers[observer];
      const float straight_m = distance(source.feet, listener.feet);
      const HearingRule& rule = world_.kind_of(listener).hearing;
      if (straight_m > sound.range_m || (rule.senses & layer) == 0 || listener.id == source.id) continue;
      ++chunk.work.pairs_tested;
      const Grade grade =
          grade_of_travel(travel_m(Earful{source, listener, rule, sound.range_m, straight_m}), sound.range_m, rule);
      if (grade != Grade::kNone) chunk.out.push_back({listener.id, source.id, grade});
    }
  }

  std::size_t memory_bytes() const { return audiences_.memory_bytes() + job_.memory_bytes(); }

 private:
  const World& world_;
  Audiences audiences_;
  ChunkedJob job_;
};

}  // namespace sensebench

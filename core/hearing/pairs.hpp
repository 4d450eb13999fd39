#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/hearing/broad_phase.hpp"
#include "core/model/chunked_job.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// The travel distance of a sound that cannot reach a listener.
inline constexpr float kUnheard = std::numeric_limits<float>::infinity();

/// The hearing rule for one sound and one kind of listener. All floats, so that it is a single SIMD load.
struct alignas(16) HearingLimits {
  float range_m = 0;  ///< Below 0 if the listener is deaf to the source's layer.
  float alert_m = 0;
  float direct = 0;         ///< 1 if the sound may go straight, or else 0.
  float round_corners = 0;  ///< The same for the way round.

  constexpr Grade grade(float travel_m) const {
    if (travel_m <= alert_m) return Grade::kAlert;
    return travel_m <= range_m ? Grade::kSuspicious : Grade::kNone;
  }
};

constexpr HearingLimits limits_of(const HearingRule& rule, LayerMask source_layer, const Sound& sound) {
  const bool audible = (rule.senses & source_layer) != 0;
  const float range_m = rule.range_m(sound.range_m);
  return {audible ? range_m : -1, range_m * rule.alert_share, rule.direct ? 1.0F : 0.0F,
          rule.round_corners ? 1.0F : 0.0F};
}

/// The travel distance by a walk of `walk_m` from anchor to anchor, with the steps to the anchors and the rise.
inline float travel_by_walk(const Agent& source, const Agent& listener, float walk_m) {
  const float walk =
      plan_distance(source.feet, source.anchor.point) + walk_m + plan_distance(listener.anchor.point, listener.feet);
  const float rise = listener.feet.y - source.feet.y;
  return std::sqrt(walk * walk + rise * rise);
}

/// A sound's source, and a listener within its straight-line range.
struct SoundListenerPair {
  const Agent& source;
  const Agent& listener;
  HearingLimits limits;
  float straight_m;  ///< From feet to feet.
};

/// The travel distance by the straight way, for a pair whose line between the eyes is known to hit a wall. It counts
/// the walls only if the mildest of them would leave the sound shorter than `to_beat_m`.
inline float travel_through_walls(const World& world, const Agent& source, const Agent& listener, OpenDoors doors,
                                  float to_beat_m) {
  const WallCounter& walls = world.sound_walls(listener.kind);
  const float straight_m = distance(source.feet, listener.feet);
  if (walls.best_share() == 0 || straight_m / walls.best_share() > to_beat_m) return kUnheard;
  const float share = walls.share_if_blocked({listener.eye, source.eye}, doors);
  return share > 0 ? straight_m / share : kUnheard;
}

/// The broad phase and the loop over its pairs, for strategies that take one listener at a time.
class PairLoop {
 public:
  PairLoop(const World& world, const Workers& workers)
      : world_(world), broad_phase_(world.rule(), workers), job_(workers) {}

  /// Grades each pair by `travel_m(pair, chunk)`, across the threads. Each sound gets its own copy of `travel_m`, which
  /// may keep state from one listener to the next.
  template <typename Travel>
  Work grade_pairs(const Frame& frame, Due due, std::vector<Percept>& out, const Travel& travel_m) {
    broad_phase_.gather(frame, due);
    return job_.run(frame.sounds.size(), 1, out, [&](const Chunk& chunk) { grade_sound(frame, chunk, travel_m); });
  }

  std::size_t memory_bytes() const { return broad_phase_.memory_bytes() + job_.memory_bytes(); }

 private:
  template <typename Travel>
  void grade_sound(const Frame& frame, const Chunk& chunk, Travel travel_m) const {
    broad_phase_.prefetch_agents(frame, chunk.first);
    const Sound& sound = frame.sounds[chunk.first];
    const Agent& source = frame.source_of(sound);
    const LayerMask layer = world_.kind_of(source).layer;
    for (const std::uint32_t observer : broad_phase_.of(chunk.first)) {
      const Agent& listener = frame.observers[observer];
      const float straight_m = distance(source.feet, listener.feet);
      const HearingLimits limits = limits_of(world_.kind_of(listener).hearing, layer, sound);
      if (straight_m > limits.range_m || listener.id == source.id) continue;
      ++chunk.work.pairs_tested;
      const Grade grade = limits.grade(travel_m(SoundListenerPair{source, listener, limits, straight_m}, chunk));
      if (grade != Grade::kNone) chunk.out.push_back({listener.id, source.id, grade});
    }
  }

  const World& world_;
  SoundBroadPhase broad_phase_;
  ChunkedJob job_;
};

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/hearing/sound_grid.hpp"
#include "core/model/frame.hpp"
#include "core/model/rule.hpp"
#include "core/model/strategy.hpp"

namespace sensebench {

/// The listeners within range of each sound: the sphere query that every hearing strategy starts from. No path is
/// shorter than the straight line, so it has no false negatives.
class SoundBroadPhase {
 public:
  SoundBroadPhase(const Rule& rule, const Workers& workers);

  /// No kind hears the sound from further than this.
  float reach_m(const Sound& sound) const { return keenest_.range_m(sound.range_m); }

  void gather(const Frame& frame, Due due);

  /// Indices into Frame::observers, in the same order on any number of threads. A few may be just out of range.
  std::span<const std::uint32_t> of(std::size_t sound) const {
    return std::span(listeners_).subspan(starts_[sound], starts_[sound + 1] - starts_[sound]);
  }

  void prefetch_agents(const Frame& frame, std::size_t sound) const {
    prefetch_record(frame.source_of(frame.sounds[sound]));
    for (const std::uint32_t listener : of(sound)) prefetch_record(frame.observers[listener]);
  }

  std::size_t pairs() const { return listeners_.size(); }

  std::size_t memory_bytes() const;

 private:
  void sort_by_sound(std::span<const SoundGrid::Matches> batches, std::size_t sounds);

  const Workers& workers_;
  HearingRule keenest_{.acuity = 0, .max_range_m = 0};
  SoundGrid grid_;
  std::vector<SoundGrid::Matches> batches_;
  std::vector<std::size_t> starts_;  ///< Of each sound's listeners, and then their end.
  std::vector<std::uint32_t> listeners_;
};

}  // namespace sensebench

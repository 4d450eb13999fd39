#include "core/hearing/broad_phase.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/memory.hpp"

namespace sensebench {

SoundBroadPhase::SoundBroadPhase(const Rule& rule, const Workers& workers) : workers_(workers) {
  for (const Kind& kind : rule.kinds) {
    keenest_.acuity = std::max(keenest_.acuity, kind.hearing.acuity);
    keenest_.max_range_m = std::max(keenest_.max_range_m, kind.hearing.max_range_m);
  }
}

void SoundBroadPhase::gather(const Frame& frame, Due due) {
  // Reserve for a busy tick even if this one is silent, so that later ticks do not allocate.
  constexpr std::size_t kUsualSounds = 64;
  const auto batches_for = [](std::size_t listeners) {
    return (listeners + SoundGrid::kMaxListeners - 1) / SoundGrid::kMaxListeners;
  };
  const std::size_t batches = batches_for(due.size());
  batches_.resize(std::max(batches_.size(), batches_for(frame.observers.size())));
  const std::size_t sounds = std::max({frame.sounds.size(), frame.targets.size() / 8, kUsualSounds});
  grid_.make_room(sounds);
  keep_room(starts_, sounds + 2);
  keep_room(listeners_, frame.observers.size());
  if (frame.sounds.empty()) return;

  grid_.build(frame, keenest_);
  workers_.parallel_for(batches, [&](std::size_t index, std::size_t /*thread*/) {
    const Due rest = due.subspan(index * SoundGrid::kMaxListeners);
    grid_.match(frame, rest.first(std::min(rest.size(), SoundGrid::kMaxListeners)), batches_[index]);
  });
  sort_by_sound(std::span(batches_).first(batches), frame.sounds.size());
}

// A counting sort. Counts are stored at sound + 2, so that the scatter pass leaves each sound's start at its index.
void SoundBroadPhase::sort_by_sound(std::span<const SoundGrid::Matches> batches, std::size_t sounds) {
  starts_.assign(sounds + 2, 0);
  for (const SoundGrid::Matches& batch : batches) {
    for (const std::uint32_t sound : std::span(batch.sounds).first(batch.count)) ++starts_[sound + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  keep_room(listeners_, starts_.back());
  listeners_.resize(starts_.back());
  for (const SoundGrid::Matches& batch : batches) {
    for (std::size_t i = 0, count = batch.count; i < count; ++i) {
      listeners_[starts_[batch.sounds[i] + 1]++] = batch.listeners[i];
    }
  }
}

std::size_t SoundBroadPhase::memory_bytes() const {
  std::size_t bytes = grid_.memory_bytes() + heap_bytes(batches_, starts_, listeners_);
  for (const SoundGrid::Matches& batch : batches_) bytes += heap_bytes(batch.sounds, batch.listeners);
  return bytes;
}

}  // namespace sensebench

#include "core/hearing/audiences.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kListenersInABatch = 1024;
constexpr float kCellsToARange = 3;
constexpr std::size_t kMostCellsOfASound = 81;
constexpr std::size_t kCellsForEachSound = 128;
constexpr std::size_t kUsualSounds = 64;

/// A little over the range, for rounding, and no more than arithmetic in float can bear.
float padded_range(const Sound& sound) { return std::min(sound.range_m * 1.0001F, 1e15F); }

}  // namespace

void Audiences::gather(const Frame& frame, Due due) {
  // Room for a busy tick is made on the first, which may well be silent.
  const std::size_t batches = (due.size() + kListenersInABatch - 1) / kListenersInABatch;
  while (batches_.size() < batches) batches_.push_back({std::vector<Match>(4 * kListenersInABatch)});
  const std::size_t sounds = std::max({frame.sounds.size(), frame.targets.size() / 8, kUsualSounds});
  keep_room(first_entry_, 3 * kCellsForEachSound * sounds);
  keep_room(entries_, kMostCellsOfASound * sounds);
  keep_room(balls_, sounds);
  keep_room(starts_, sounds + 2);
  keep_room(listeners_, due.size());
  if (frame.sounds.empty()) return;

  lay_out_grid(frame);
  enter_sounds(frame);
  workers_.parallel_for(batches, [&](std::size_t index, std::size_t /*thread*/) {
    const Due rest = due.subspan(index * kListenersInABatch);
    match(frame, rest.first(std::min(rest.size(), kListenersInABatch)), batches_[index]);
  });
  sort_by_sound(std::span(batches_).first(batches));
}

void Audiences::lay_out_grid(const Frame& frame) {
  Box3 box;
  float loudest_m = 0;
  for (const Sound& sound : frame.sounds) {
    box.add(frame.targets[sound.source].feet);
    loudest_m = std::max(loudest_m, padded_range(sound));
  }
  const Vec3 size = box.size();
  const auto cells = static_cast<float>(kCellsForEachSound * frame.sounds.size());
  const float cell_m =
      std::max({loudest_m / kCellsToARange, std::sqrt(size.x * size.z / cells), 8 * (size.x + size.z) / cells, 1e-3F});
  // The outermost cells also take everyone beyond the grid, so they are left empty.
  const float margin_m = loudest_m + cell_m;
  x_ = {box.min.x - margin_m, 1 / cell_m, std::floor((size.x + 2 * margin_m) / cell_m)};
  z_ = {box.min.z - margin_m, 1 / cell_m, std::floor((size.z + 2 * margin_m) / cell_m)};
  columns_ = static_cast<std::uint32_t>(x_.last) + 1;
  first_entry_.assign(columns_ * (static_cast<std::size_t>(z_.last) + 1), 0);
}

void Audiences::enter_sounds(const Frame& frame) {
  balls_.clear();
  entries_.assign(1, {});
  for (std::uint32_t sound = 0; sound < frame.sounds.size(); ++sound) {
    const Vec3 centre = frame.targets[frame.sounds[sound].source].feet;
    const float radius = padded_range(frame.sounds[sound]);
    balls_.push_back({centre, radius * radius});
    const std::uint32_t first_column = x_.cell_of(centre.x - radius);
    const std::uint32_t last_column = x_.cell_of(centre.x + radius);
    const std::uint32_t last_row = z_.cell_of(centre.z + radius);
    for (std::uint32_t row = z_.cell_of(centre.z - radius); row <= last_row; ++row) {
      for (std::uint32_t cell = row * columns_ + first_column; cell <= row * columns_ + last_column; ++cell) {
        entries_.push_back({sound, first_entry_[cell]});
        first_entry_[cell] = static_cast<std::uint32_t>(entries_.size() - 1);
      }
    }
  }
}

// Whether a listener has a sound nearby cannot be predicted, so nothing here branches on it: a result is always
// written, and counted only if it is wanted. Each round takes every listener one step along its cell's chain.
void Audiences::match(const Frame& frame, Due listeners, Batch& batch) const {
  struct Cursor {
    std::uint32_t listener;
    std::uint32_t entry;
  };
  std::array<Cursor, kListenersInABatch> cursors;
  const Agent* observers = frame.observers.data();
  std::size_t live = 0;
  for (const std::uint32_t listener : listeners) {
    const Vec3 feet = observers[listener].feet;
    const std::uint32_t entry = first_entry_[z_.cell_of(feet.z) * columns_ + x_.cell_of(feet.x)];
    cursors[live] = {listener, entry};
    live += entry != 0 ? 1 : 0;
  }

  std::size_t count = 0;
  while (live > 0) {
    if (batch.matches.size() < count + live) batch.matches.resize(2 * (count + live));
    for (const Cursor cursor : std::span(cursors).first(std::exchange(live, 0))) {
      const Entry entry = entries_[cursor.entry];
      const Ball& ball = balls_[entry.sound];
      batch.matches[count] = {entry.sound, cursor.listener};
      count += length_squared(observers[cursor.listener].feet - ball.centre) <= ball.radius_squared ? 1U : 0U;
      cursors[live] = {cursor.listener, entry.next};
      live += entry.next != 0 ? 1 : 0;
    }
  }
  batch.count = count;
}

// A counting sort. The counts stand two places on, so that placing the listeners leaves each sound's start in place.
void Audiences::sort_by_sound(std::span<const Batch> batches) {
  starts_.assign(balls_.size() + 2, 0);
  for (const Batch& batch : batches) {
    for (const Match& match : std::span(batch.matches).first(batch.count)) ++starts_[match.sound + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  keep_room(listeners_, starts_.back());
  listeners_.resize(starts_.back());
  for (const Batch& batch : batches) {
    for (const Match& match : std::span(batch.matches).first(batch.count)) {
      listeners_[starts_[match.sound + 1]++] = match.listener;
    }
  }
}

std::size_t Audiences::memory_bytes() const {
  std::size_t bytes = heap_bytes(first_entry_, entries_, balls_, batches_, starts_, listeners_);
  for (const Batch& batch : batches_) bytes += heap_bytes(batch.matches);
  return bytes;
}

}  // namespace sensebench

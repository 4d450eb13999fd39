#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/memory.hpp"
#include "core/geometry/grid.hpp"
#include "core/model/frame.hpp"
#include "core/model/strategy.hpp"

namespace sensebench {

/// The sounds of one tick, in the cells that they reach. A tick has far fewer sounds than listeners, so it is the
/// sounds that are put in a grid, and the listeners stream past it once.
struct SoundGrid {
  /// The most that one call of match() takes.
  static constexpr std::size_t kMostListeners = 1024;

  /// Rounding never makes cell_at() fall as its argument rises, so a listener between the ends of a sound's reach is in
  /// a cell between theirs.
  struct Axis {
    float origin = 0;
    float cells_per_m = 1;
    float last = 0;

    std::uint32_t cell_at(float at) const { return cell_of((at - origin) * cells_per_m, last); }
  };
  struct Ball {
    Vec3 centre;
    float radius_squared = 0;
  };
  /// A sound in a cell's chain. Entry 0 ends every chain.
  struct Entry {
    std::uint32_t sound = 0;
    std::uint32_t next = 0;
  };
  /// Pairs of a sound and a listener, on cache lines of their own. Only the first `count` are meant.
  struct alignas(128) Matches {
    std::vector<std::uint32_t> sounds = std::vector<std::uint32_t>(4 * kMostListeners);
    std::vector<std::uint32_t> listeners = sounds;
    std::size_t count = 0;
  };

  void make_room(std::size_t sounds);
  /// For a frame with some sound.
  void build(const Frame& frame);
  /// Finds the sounds that each listener is in range of. A few may be just out of it.
  void match(const Frame& frame, Due listeners, Matches& matches) const;

  std::size_t memory_bytes() const { return heap_bytes(first_entry, entries, balls); }

  Axis x;
  Axis z;
  std::uint32_t columns = 1;
  std::vector<std::uint32_t> first_entry;  ///< By cell.
  std::vector<Entry> entries;              ///< With one to spare, as SIMD reads two at a time.
  std::vector<Ball> balls;                 ///< By sound.
};

}  // namespace sensebench

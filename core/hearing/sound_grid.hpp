#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/memory.hpp"
#include "core/geometry/grid.hpp"
#include "core/model/frame.hpp"
#include "core/model/rule.hpp"
#include "core/model/strategy.hpp"

namespace sensebench {

/// A uniform grid of one tick's sounds, each in every cell that it reaches. A tick has far fewer sounds than listeners,
/// so it is cheaper to index the sounds and look each listener up once.
struct SoundGrid {
  /// The most that one call of match() takes.
  static constexpr std::size_t kMaxListeners = 1024;

  /// cell_at() is monotonic despite rounding, so a listener within a sound's extent is within its range of cells.
  struct Axis {
    float origin = 0;
    float cells_per_m = 1;
    float last = 0;

    std::uint32_t cell_at(float at) const { return cell_of((at - origin) * cells_per_m, last); }
  };
  struct Sphere {
    Vec3 centre;
    float radius_squared = 0;
  };
  /// A node of a cell's linked list. Entry 0 ends every list.
  struct Entry {
    std::uint32_t sound = 0;
    std::uint32_t next = 0;
  };
  /// Sound-listener pairs, aligned against false sharing. Only the first `count` are valid.
  struct alignas(128) Matches {
    std::vector<std::uint32_t> sounds = std::vector<std::uint32_t>(4 * kMaxListeners);
    std::vector<std::uint32_t> listeners = sounds;
    std::size_t count = 0;
  };

  void make_room(std::size_t sounds);
  /// The frame must have a sound. Each reaches as far as `listener` would hear it.
  void build(const Frame& frame, const HearingRule& listener);
  /// Finds the sounds that each listener is in range of. A few may be just out of it.
  void match(const Frame& frame, Due listeners, Matches& matches) const;

  std::size_t memory_bytes() const { return heap_bytes(first_entry, entries, spheres); }

  Axis x;
  Axis z;
  std::uint32_t columns = 1;
  std::vector<std::uint32_t> first_entry;  ///< By cell.
  std::vector<Entry> entries;              ///< With one to spare, as SIMD reads two at a time.
  std::vector<Sphere> spheres;             ///< By sound.
};

}  // namespace sensebench

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/model/frame.hpp"
#include "core/model/strategy.hpp"

namespace sensebench {

/// Who is within range of each sound. A tick has far fewer sounds than listeners, so it is the sounds that are put in a
/// grid, and the listeners stream past it once.
class Audiences {
 public:
  explicit Audiences(const Workers& workers) : workers_(workers) {}

  void gather(const Frame& frame, Due due);

  /// Indices into Frame::observers, in the same order on any number of threads. A few may be just out of range.
  std::span<const std::uint32_t> of(std::size_t sound) const {
    return std::span(listeners_).subspan(starts_[sound], starts_[sound + 1] - starts_[sound]);
  }

  std::size_t pairs() const { return listeners_.size(); }

  std::size_t memory_bytes() const;

 private:
  /// One axis of the grid. Rounding never makes cell_of() fall as its argument rises, so a listener between the ends of
  /// a sound's reach is in a cell between theirs.
  struct Axis {
    float origin = 0;
    float cells_per_m = 1;
    float last = 0;

    std::uint32_t cell_of(float at) const {
      return static_cast<std::uint32_t>(static_cast<int>(std::min(last, std::max(0.0F, (at - origin) * cells_per_m))));
    }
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
  struct Match {
    std::uint32_t sound = 0;
    std::uint32_t listener = 0;
  };
  /// What a run of listeners is in range of, on cache lines of its own.
  struct alignas(128) Batch {
    std::vector<Match> matches;  ///< Only the first `count` are meant.
    std::size_t count = 0;
  };

  void lay_out_grid(const Frame& frame);
  void enter_sounds(const Frame& frame);
  void match(const Frame& frame, Due listeners, Batch& batch) const;
  void sort_by_sound(std::span<const Batch> batches);

  const Workers& workers_;
  Axis x_;
  Axis z_;
  std::uint32_t columns_ = 1;
  std::vector<std::uint32_t> first_entry_;  ///< By cell.
  std::vector<Entry> entries_;
  std::vector<Ball> balls_;  ///< By sound.
  std::vector<Batch> batches_;
  std::vector<std::size_t> starts_;  ///< Of each sound's listeners, and then their end.
  std::vector<std::uint32_t> listeners_;
};

}  // namespace sensebench

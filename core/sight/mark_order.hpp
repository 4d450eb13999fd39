#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/sight/eye_grid.hpp"
#include "core/sight/outlook.hpp"
#include "core/space/grid.hpp"

namespace sensebench {

/// The marks of each kind in order of place, so that the rays to one find in the cache what those to the last one used.
class MarkOrder {
 public:
  void update(const Outlooks& outlooks) {
    grids_.resize(outlooks.size());
    for (const KindId kind : outlooks.kinds_present()) {
      const std::span<const Mark> marks = outlooks[kind].marks();
      grids_[kind].build(marks.size(), outlooks[kind].view().longest_range_m(),
                         [&](std::size_t mark) { return marks[mark].centre; });
      keep_room(near_, marks.size());
    }
  }

  /// The marks that `eyes` may see. A schedule may ask for one observer at a time, and most marks are far from that
  /// one.
  std::span<const std::uint32_t> near(const EyeGrid& eyes, KindId kind, const Outlook& outlook) {
    const Grid& grid = grids_[kind];
    if (eyes.size() > 1) return grid.points();
    near_.clear();
    if (eyes.size() == 0) return near_;
    const float reach_m = outlook.view().longest_range_m() + outlook.spread_m();
    grid.for_each_run(eyes.eye(0), reach_m, [&](std::uint32_t first, std::uint32_t last) {
      near_.insert(near_.end(), grid.points().begin() + first, grid.points().begin() + last);
    });
    return near_;
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = heap_bytes(near_);
    for (const Grid& grid : grids_) bytes += grid.memory_bytes();
    return bytes;
  }

 private:
  std::vector<Grid> grids_;  ///< By kind.
  std::vector<std::uint32_t> near_;
};

}  // namespace sensebench

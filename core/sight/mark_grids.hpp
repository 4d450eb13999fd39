#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/shortlist.hpp"
#include "core/geometry/grid.hpp"
#include "core/sight/outlook.hpp"

namespace sensebench {

/// The broad phase that an engine offers: which targets on an observer's layers lie in a sphere about its eye?
class MarkGrids {
 public:
  void update(const Outlooks& outlooks) {
    grids_.resize(outlooks.size());
    for (const KindId kind : outlooks.kinds_present()) {
      const std::span<const Mark> marks = outlooks[kind].marks();
      Sorted& sorted = grids_[kind];
      sorted.grid.build(marks.size(), outlooks[kind].view().longest_range_m() / 2,
                        [&](std::size_t mark) { return marks[mark].centre; });
      sorted.centres.clear();
      for (const std::uint32_t mark : sorted.grid.points()) sorted.centres.push_back(marks[mark].centre);
    }
  }

  /// Calls `visit(mark)` for each mark whose centre is within `radius_m` of the observer's eye.
  template <typename Visit>
  void overlap(const Agent& observer, float radius_m, const Visit& visit) const {
    const Sorted& sorted = grids_[observer.kind];
    const auto inside = [&, eye = observer.eye](std::size_t slot) {
      return length_squared(sorted.centres[slot] - eye) <= radius_m * radius_m;
    };
    sorted.grid.for_each_run(observer.eye, radius_m, [&](std::uint32_t first, std::uint32_t last) {
      for_each_that(first, last, inside, [&](std::size_t slot) { visit(sorted.grid.points()[slot]); });
    });
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = 0;
    for (const Sorted& sorted : grids_) bytes += sorted.grid.memory_bytes() + heap_bytes(sorted.centres);
    return bytes;
  }

 private:
  struct Sorted {
    Grid grid;
    std::vector<Vec3> centres;  ///< By slot.
  };
  std::vector<Sorted> grids_;  ///< By kind.
};

}  // namespace sensebench

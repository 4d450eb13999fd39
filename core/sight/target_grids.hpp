#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/geometry/grid.hpp"
#include "core/sight/sight_state.hpp"

namespace sensebench {

/// The broad phase that an engine offers: which targets on an observer's layers lie in a sphere about its eye?
class TargetGrids {
 public:
  /// It keeps a reference to `states`.
  explicit TargetGrids(const SightStates& states) : states_(states), grids_(states.size()) {}

  void update() {
    for (const KindId kind : states_.kinds_present()) update(kind);
  }
  void update(KindId kind) {
    const std::span<const SightTarget> targets = states_[kind].targets();
    Sorted& sorted = grids_[kind];
    sorted.grid.build(targets.size(), states_[kind].view().longest_range_m() / 2,
                      [&](std::size_t target) { return targets[target].centre; });
    sorted.centres.clear();
    for (const std::uint32_t target : sorted.grid.points()) sorted.centres.push_back(targets[target].centre);
  }

  /// Calls `visit(target)` for each target whose centre is within `radius_m` of the observer's eye.
  template <typename Visit>
  void overlap(const Agent& observer, float radius_m, const Visit& visit) const {
    const Sorted& sorted = grids_[observer.kind];
    const auto inside = [&, eye = observer.eye](std::size_t slot) {
      return length_squared(sorted.centres[slot] - eye) <= radius_m * radius_m;
    };
    sorted.grid.for_each_run(observer.eye, radius_m, [&](std::uint32_t first, std::uint32_t last) {
      for_each_if(first, last, inside, [&](std::size_t slot) { visit(sorted.grid.points()[slot]); });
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
  const SightStates& states_;
  std::vector<Sorted> grids_;  ///< By kind.
};

}  // namespace sensebench

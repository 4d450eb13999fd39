#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/grid.hpp"
#include "core/sight/eye_grid.hpp"
#include "core/sight/sight_state.hpp"

namespace sensebench {

/// The due observers of one kind, and what they look for.
struct ObserverBatch {
  KindId kind;
  const SightState& state;
  const EyeGrid& eyes;
  /// Indices into state.targets(), in spatial order, so that consecutive targets use the same BVH nodes.
  std::span<const std::uint32_t> targets;
  bool first_of_tick;  ///< The state has just been updated.

  /// For a ray to one of the target's aim points that no opaque wall stops.
  Grade grade_of_clear_ray(ZoneHit found, const SightTarget& target, Vec3 point, OpenDoors doors) const {
    if (!state.has_clutter()) return found.grade();
    return state.grade_past_clutter(eyes.observer(found.slot()), target, point, found.grade(), doors);
  }
};

/// The broad phase of `batched` and `coherent`: it sorts the targets spatially and puts the due observers in a grid.
class SightBroadPhase {
 public:
  explicit SightBroadPhase(const World& world) : states_(world), kinds_(states_.size()) {}

  void begin_tick();

  /// Calls `look(batch)` for each kind that can see and has an observer due.
  template <typename Look>
  void for_each_batch(const Frame& frame, Due due, const Look& look) {
    // Reading every observer is a large part of a short tick. Most crowds are of one kind, and so are read just once.
    std::size_t left = due.size();
    for (std::size_t step = 0; left > 0 && step < kinds_.size(); ++step) {
      const auto kind = static_cast<KindId>((frame.observers[due.front()].kind + step) % kinds_.size());
      if (is_looking(frame, due, kind)) look(batch_of(frame, due, kind, left));
    }
  }

  std::size_t memory_bytes() const;

 private:
  struct SortedTargets {
    Grid grid;
    bool current = false;  ///< The grid and the kind's SightState are up to date for this tick.
  };

  bool is_looking(const Frame& frame, Due due, KindId kind) const;
  /// Subtracts the kind's due observers from `left`.
  ObserverBatch batch_of(const Frame& frame, Due due, KindId kind, std::size_t& left);
  std::span<const std::uint32_t> targets_near_eyes(KindId kind);

  SightStates states_;
  std::vector<SortedTargets> kinds_;
  EyeGrid eyes_;
  std::vector<std::uint32_t> near_;
};

}  // namespace sensebench

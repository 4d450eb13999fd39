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

  void add_to(RayBundle& bundle, ZoneHit found) const {
    bundle.add(eyes.eye(found.slot()), eyes.id(found.slot()), found.bits);
  }

  /// For a bundle of rays to an aim point that no opaque wall stops, calls `seen(slot, grade)` for each that also gets
  /// past the bodies, the blockers and the translucent walls. It empties the bundle.
  template <typename Seen>
  void for_each_seen(RayBundle& bundle, const SightTarget& target, Vec3 point, OpenDoors doors,
                     const Seen& seen) const {
    const bool is_dimmed = state.is_dimmed();
    for (const std::uint32_t tag : state.occluders().keep_unhidden(bundle, point, target.id)) {
      const ZoneHit found{tag};
      const Grade grade =
          is_dimmed ? state.dimmed_grade(eyes.observer(found.slot()), target, point, doors) : found.grade();
      if (grade != Grade::kNone) seen(found.slot(), grade);
    }
  }
};

/// The broad phase of `batched` and `coherent`: it sorts the targets spatially and puts the due observers in a grid.
class SightBroadPhase {
 public:
  explicit SightBroadPhase(const World& world) : states_(world), target_grids_(states_.size()) {}

  void begin_tick() { states_.begin_tick(); }
  const SightStates& states() const { return states_; }

  /// Calls `look(batch)` for each kind that can see and has an observer due.
  template <typename Look>
  void for_each_batch(const Frame& frame, Due due, const Look& look) {
    // Reading every observer is a large part of a short tick. Most crowds are of one kind, and so are read just once.
    std::size_t left = due.size();
    for (std::size_t step = 0; left > 0 && step < states_.size(); ++step) {
      const auto kind = static_cast<KindId>((frame.observers[due.front()].kind + step) % states_.size());
      if (is_looking(frame, due, kind)) look(batch_of(frame, due, kind, left));
    }
  }

  std::size_t memory_bytes() const;

 private:
  bool is_looking(const Frame& frame, Due due, KindId kind) const;
  /// Subtracts the kind's due observers from `left`.
  ObserverBatch batch_of(const Frame& frame, Due due, KindId kind, std::size_t& left);
  std::span<const std::uint32_t> targets_near_eyes(KindId kind);

  SightStates states_;
  std::vector<Grid> target_grids_;  ///< By kind.
  EyeGrid eyes_;
  std::vector<std::uint32_t> near_;
};

}  // namespace sensebench

#pragma once

#include <span>
#include <vector>

#include "core/geometry/grid.hpp"
#include "core/model/frame.hpp"
#include "core/model/world.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// The blockers and bodies that stop one kind's sight on one tick. They all move, so they are sorted into a grid afresh
/// on each tick, and nothing is cached. Test a ray here only once the level has let it through: most never get that
/// far.
class MovingOccluders {
 public:
  /// The bounding circles of some shapes, in grid order, as a structure of arrays.
  struct Circles {
    Grid grid;
    float widest_m = 0;  ///< The greatest radius.
    std::vector<float> x, z, radius_m;
    std::vector<AgentId> id;
  };

  MovingOccluders(const World& world, LayerMask bodies);

  /// It points into the frame until the next call.
  void update(const Frame& frame);
  bool empty() const { return blockers_.empty() && bodies_.empty(); }
  /// Whether they stop a segment between two agents, whose own bodies do not count.
  bool hide(const Segment& segment, AgentId observer, AgentId target) const;

  std::size_t memory_bytes() const;

 private:
  std::vector<std::uint8_t> is_solid_;  ///< By kind; empty if no kind is.
  std::span<const Blocker> blockers_;
  std::vector<const Agent*> bodies_;
  // Apart, so that one wide cloud does not widen every search for bodies.
  Circles blocker_circles_;
  Circles body_circles_;
};

}  // namespace sensebench

#pragma once

#include <limits>
#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench {

/// The agents that a scenario puts in by hand. They go where it says, through walls if need be. Ids start at 0.
class Placed {
 public:
  Placed(const World& world, const Scenario& scenario);

  /// By id; empty for an agent with no name.
  const std::vector<std::string>& names() const { return names_; }
  const AnchorFinder& anchors() const { return anchors_; }

  void rewind();
  /// Moves on to the frame's time, and adds the agents to it.
  void enter_into(Frame& frame);

 private:
  struct Actor {
    const Placement* place = nullptr;
    AgentId id = 0;
    std::uint32_t generation = 0;
    double replaced_s = std::numeric_limits<double>::infinity();  ///< When the next of its name takes the id.
    Vec3 heading;                                                 ///< Zero until it first walks.
  };

  const World& world_;
  const Scenario& scenario_;
  AnchorFinder anchors_;
  std::vector<Actor> actors_;
  std::vector<std::string> names_;
};

}  // namespace sensebench

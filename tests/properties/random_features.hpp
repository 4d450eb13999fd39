#pragma once

#include <vector>

#include "core/base/random.hpp"
#include "core/navmesh/anchors.hpp"
#include "tests/properties/random_play.hpp"

// What a plot's features add to a plain rule and to plain frames.

namespace sensebench::test {

/// Each kind gets most of the features, with numbers of its own.
void add_features(Rule& rule, const Level& level, const Plot& plot);

/// `rotation`, and then a turn about the Y axis as by turned().
Quaternion turned_by(Quaternion rotation, double turn_deg);

/// The blockers, and the sounds with no agent. Their ids follow the agents'.
class RandomProps {
 public:
  explicit RandomProps(const Plot& plot);

  void act(double elapsed_s);
  void enter_into(Frame& frame, const AnchorFinder& anchors);

 private:
  struct Prop {
    Blocker blocker;
    Vec3 velocity;
    double spin_deg_per_s = 0;
    bool present = true;
  };

  Prop random_prop(AgentId id);

  Plot plot_;
  Random random_;
  std::vector<Prop> props_;
};

}  // namespace sensebench::test

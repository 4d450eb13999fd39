#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "bench/reference/known_walks.hpp"
#include "bench/reference/obstacle.hpp"
#include "bench/reference/pair.hpp"
#include "bench/reference/rays.hpp"
#include "bench/reference/walks.hpp"
#include "core/model/world.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench::reference {

/// How a sound gets to a listener.
struct Travel {
  bool direct = false;                                          ///< By the straight way, muffled or not.
  double distance_m = std::numeric_limits<double>::infinity();  ///< Infinity if no way is short enough to matter.
  std::optional<double> between_anchors_m = std::nullopt;       ///< The walk, if one was looked for and found.
};

/// The travel distance by the way round, given the length of the walk between these two anchors.
double travel_on_foot(const Pair& pair, const Anchor& source, const Anchor& listener, double between_anchors_m);

/// The hearing rule, word for word. It keeps what its searches learn, so each thread needs its own.
class Hearing {
 public:
  /// `anchors` is asked only where an agent is moved, to see whether an answer is borderline.
  Hearing(const World& world, const Rays& rays, const AnchorFinder& anchors, const KnownWalks* known = nullptr);

  const HearingRule& rule(const Pair& pair) const { return world_.kind_of(*pair.observer.agent).hearing; }
  bool senses(const Pair& pair) const;

  /// For pairs that share their target. A walk is followed as far as `limit_m`.
  std::vector<Travel> travels(std::span<const Pair> pairs, double limit_m);
  Travel travel(const Pair& pair, double limit_m) { return travels(std::span(&pair, 1), limit_m).front(); }

  /// How far this listener hears a sound of that range.
  double reach_m(const Pair& pair, float range_m) const;
  Grade grade(const Pair& pair, double travel_m, float range_m) const;
  /// Whether `test(grade)` holds for the pair after one of the 12 moves.
  bool grade_after_some_move(const Pair& pair, float range_m, const std::function<bool(Grade)>& test);

  /// What the walls between the eyes leave of a sound's range, whether or not the rule has a straight way.
  double share_left(const Pair& pair) const;
  /// The travel distance by the straight way; infinity if there is none.
  double straight_m(const Pair& pair) const;
  /// The groups on the line between the eyes, from the listener's.
  std::vector<Obstacle> obstacles(const Pair& pair) const;
  /// The shortest walk from the target to the observer, however long.
  std::optional<Walk> walk(const Pair& pair);
  /// Whether there is any walk at all.
  bool connected(const Pair& pair);

 private:
  /// As Walks::lengths().
  std::vector<double> walk_lengths(const Anchor& from, std::span<const Anchor> to, double limit_m, OpenDoors doors);

  const World& world_;
  const Rays& rays_;
  const AnchorFinder& anchors_;
  const KnownWalks* known_;
  GroupMask walls_;
  GroupMask every_group_;
  std::vector<GroupMask> opaque_;  ///< By kind.
  Walks walks_;
  std::vector<std::uint32_t> island_of_;  ///< By polygon, with the doors as in `island_doors_`.
  std::vector<std::uint8_t> island_doors_;
};

}  // namespace sensebench::reference

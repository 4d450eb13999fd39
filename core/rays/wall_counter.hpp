#pragma once

#include <map>
#include <optional>

#include "core/geometry/walls.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// Counts the walls on a segment, and gives the share of a range that they leave (see Walls). It is thread-safe.
class WallCounter {
 public:
  using Scenes = std::map<GroupMask, RayScene>;

  /// It counts the walls of `groups` alone. Counters share their ray scenes through `scenes`, and keep references to
  /// all their arguments but `groups`.
  WallCounter(const Level& level, const Walls& walls, const GroupMask& groups, Scenes& scenes);

  /// No segment that hits a wall has a higher share than this. It is 0 if there are no walls.
  float best_share() const { return best_share_; }
  /// `from` is the observer's end.
  float share(const Segment& segment, OpenDoors doors) const;
  /// The same for a segment that is known to hit a wall, which often needs no count.
  float share_if_blocked(const Segment& segment, OpenDoors doors) const {
    return rays_ == nullptr || (all_alike_ && walls_->most == 1) ? best_share_ : share(segment, doors);
  }

 private:
  const Level* level_;
  const Walls* walls_;
  const RayScene* rays_ = nullptr;  ///< Null if the shares are all 0 or all 1.
  float best_share_ = 0;
  bool all_alike_ = true;
};

}  // namespace sensebench

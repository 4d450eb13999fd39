#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/draw/canvas.hpp"
#include "bench/draw/pair_picture.hpp"
#include "bench/draw/replay_track.hpp"
#include "bench/frames/frame_source.hpp"

namespace sensebench {

/// What stands round the pair in a replay: the level and its doors, and the agents, blockers and sounds that are
/// nearest to the line between the two.
class ReplayScenery {
 public:
  /// Adds the next frame. `line` runs between the feet of the pair, and either of them may be absent.
  void add(const Frame& frame, const FrameSource& names, PlanEdge line, const Agent* observer, const Agent* target);

  /// Gives the replay a plan of `ground`, as an observer of this kind senses it, and the tracks of what comes into it.
  void finish(const World& world, const Kind& kind, Sense sense, const CutHeights& heights, const Box3& ground,
              PairReplay& replay) &&;

 private:
  struct Extra {
    TrackWriter track;
    double nearest_m;  ///< To the line, in any frame.
    Box3 ground;
  };

  void set(const char* role, const std::string& name, double off_line_m, const Box3& ground,
           TrackWriter::Values values);
  void add_agents(const Frame& frame, const FrameSource& names, PlanEdge line, const Agent* observer,
                  const Agent* target);
  void add_blockers(const Frame& frame, const FrameSource& names, PlanEdge line);
  void add_sounds(const Frame& frame, const FrameSource& names, PlanEdge line, const Agent* target);
  void draw_walls(const Level& level, const GroupMask& walls, Sense sense, const CutHeights& heights,
                  const Canvas& canvas, PairReplay& replay) const;
  bool was_open(std::size_t frame, DoorId door) const { return door < open_[frame].size() && open_[frame][door]; }

  std::map<std::pair<std::string, std::string>, Extra> extras_;  ///< By role and name.
  std::vector<std::vector<bool>> open_;                          ///< By frame and door.
};

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/hearing/wave/paving.hpp"

namespace sensebench::wave {

/// The directions in which straight lines from a sweep's root enter a tile by one edge.
struct Beam {
  Wedge wedge;
  EdgeId entry = 0;
};

struct SweepOrder {
  Place root;
  double reach_m = 0;
  Vec2d only_left_of;  ///< Leaves out the directions to the right of this one; zero leaves out none.
  OpenDoors doors;
  std::size_t most_beams = std::numeric_limits<std::size_t>::max();
};

/// Finds all the floor that can be walked to in a straight line from a point, by splitting beams at the far vertex of
/// each tile that they enter (triangular expansion: Bungiu, Hemmer, Hershberger, Huang and Kröller, 2014).
///
/// Beams pass from tile to tile through edges alone, so they keep to their storey and never slip through a point where
/// two walls touch. That also makes Wedge::holds() safe in its generosity: a point that is in a beam's tile and a hair
/// outside its wedge is joined to the beam by floor, and its walk is longer than the straight line by a hair at most.
class Sweep {
 public:
  explicit Sweep(const Paving& paving);

  /// Finds everything within the reach, and some things beyond it. Returns false if it gave up for too many beams.
  bool run(const SweepOrder& order);

  /// The first few are the tiles that touch the root, with wedges that hold every direction.
  std::span<const Beam> beams() const { return {beams_.data(), beam_count_}; }
  /// Those in view, some more than once.
  std::span<const CornerId> corners() const { return {corners_.data(), corner_count_}; }
  /// How far away the nearest door was that a beam met, open or shut.
  double nearest_door_m() const { return nearest_door_m_; }

  std::size_t memory_bytes() const;

 private:
  void gather_root_tiles(const SweepOrder& order);
  void leave_root_tile(const SweepOrder& order, const Tile& tile);
  void cross_tiles(const SweepOrder& order, std::size_t first, std::size_t last);
  EdgeId pass(EdgeId across, Vec2d from, Vec2d to, OpenDoors doors);
  void make_room(std::size_t more);

  const Paving& paving_;
  // These are filled without branches: a value is always written, and counted only if it is wanted.
  std::vector<Beam> beams_;
  std::vector<CornerId> corners_;
  std::size_t beam_count_ = 0;
  std::size_t corner_count_ = 0;
  double nearest_door_m_ = 0;
};

}  // namespace sensebench::wave

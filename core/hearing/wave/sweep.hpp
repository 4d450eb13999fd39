#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "core/base/shortlist.hpp"
#include "core/hearing/wave/paving.hpp"

namespace sensebench::wave {

/// A point to sweep from.
struct Root {
  Place place;
  double reach_m = 0;
  Vec2d only_left_of;  ///< Leaves out the directions to the right of this one; zero leaves out none.
};

/// The directions in which straight lines from a root enter a tile by one edge. A tile that touches the root has a
/// beam that holds every direction.
struct Beam {
  Wedge wedge;
  EdgeId entry = 0;
  std::uint32_t root = 0;
};

struct CornerInView {
  CornerId corner = 0;
  std::uint32_t root = 0;
};

/// Finds all the floor that can be walked to in a straight line from a point, by splitting beams at the far vertex of
/// each tile that they enter (triangular expansion: Bungiu, Hemmer, Hershberger, Huang and Kröller, 2014). Beams pass
/// from tile to tile through edges alone, so they keep to their storey and never slip through a point where two walls
/// touch. The beams of all roots advance together, a tile a round, so that their cache misses overlap.
class Sweep {
 public:
  explicit Sweep(const Paving& paving) : paving_(paving) {}

  /// Finds everything within each root's reach, and some things beyond it. Returns false if it gave up because it had
  /// more than `most_beams`.
  bool run(std::span<const Root> roots, OpenDoors doors,
           std::size_t most_beams = std::numeric_limits<std::size_t>::max());

  std::span<const Beam> beams() const { return beams_.all(); }
  /// Some are there more than once.
  std::span<const CornerInView> corners() const { return corners_.all(); }
  /// How far from its root the nearest door was that a beam met, open or shut.
  double nearest_door_m() const { return nearest_door_m_; }

  std::size_t memory_bytes() const { return beams_.memory_bytes() + corners_.memory_bytes(); }

 private:
  void gather_root_tiles(std::uint32_t root);
  void leave_root_tile(Beam beam);
  void cross_tile(const Beam& beam);
  EdgeId pass(EdgeId across, Vec2d from, Vec2d to);

  const Paving& paving_;
  std::span<const Root> roots_;
  OpenDoors doors_;
  Shortlist<Beam> beams_{4096};
  Shortlist<CornerInView> corners_{4096};
  double nearest_door_m_ = 0;
};

}  // namespace sensebench::wave

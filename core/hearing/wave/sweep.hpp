#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "core/base/branchless.hpp"
#include "core/hearing/wave/tri_mesh.hpp"

namespace sensebench::wave {

/// A point to sweep from.
struct Root {
  Location location;
  double reach_m = 0;
  Vec2d only_left_of;  ///< Directions to the right of this one are skipped; zero skips none.
};

/// The directions in which lines from a root enter a triangle through one edge. A triangle that touches the root gets a
/// beam with every direction.
struct Beam {
  Wedge wedge;
  EdgeId entry = 0;
  std::uint32_t root = 0;
};

struct CornerInView {
  CornerId corner = 0;
  std::uint32_t root = 0;
};

/// The visibility polygon of a point on the navmesh, by triangular expansion (Bungiu, Hemmer, Hershberger, Huang and
/// Kröller, 2014): a beam is split at the far vertex of each triangle that it enters, and stops at walls. Beams cross
/// only shared edges, so they stay on their storey and never leak through a point where two walls touch. The beams of
/// all roots advance one triangle per round, so that their cache misses overlap.
class Sweep {
 public:
  explicit Sweep(const TriMesh& tri_mesh) : tri_mesh_(tri_mesh) {}

  /// Finds everything within each root's reach, and some things beyond it. Returns false if it gave up because it had
  /// more than `max_beams`.
  bool run(std::span<const Root> roots, OpenDoors doors,
           std::size_t max_beams = std::numeric_limits<std::size_t>::max());

  std::span<const Beam> beams() const { return beams_.all(); }
  /// May contain duplicates.
  std::span<const CornerInView> corners() const { return corners_.all(); }
  /// The distance from its root to the nearest door, open or shut, that any beam met.
  double nearest_door_m() const { return nearest_door_m_; }

  std::size_t memory_bytes() const { return heap_bytes(beams_, corners_); }

 private:
  void gather_root_triangles(std::uint32_t root);
  void leave_root_triangle(Beam beam);
  void cross_triangle(const Beam& beam);
  EdgeId pass(EdgeId across, Vec2d from, Vec2d to);

  const TriMesh& tri_mesh_;
  std::span<const Root> roots_;
  OpenDoors doors_;
  BranchlessList<Beam> beams_{4096};
  BranchlessList<CornerInView> corners_{4096};
  double nearest_door_m_ = 0;
};

}  // namespace sensebench::wave

#pragma once

#include <cstdint>
#include <vector>

#include "bench/reference/exact_side.hpp"
#include "bench/reference/triangulation.hpp"

namespace sensebench::reference {

/// The visibility polygon of a point on the Triangulation, by triangular expansion with exact predicates.
///
/// Beams of directions are followed from triangle to triangle, and split at each vertex that they meet. They only pass
/// through sides, so storeys stay apart and a ramp may wind over itself. Every beam has a width, so none leaks through
/// a point where two floors touch; but it includes its two bounds, so a line may run along a wall or graze a corner. A
/// point is therefore visible exactly when the line to it has floor all along one side. A line that touches walls on
/// alternate sides is missed, but it touches a corner where the side changes, and is found as two lines.
class Visibility {
 public:
  /// The directions that enter a triangle through one side: from `right` anticlockwise to `left`, under half a turn.
  struct Beam {
    SideId entry = kNoSide;
    std::uint32_t depth = 0;  ///< How many triangles it has crossed.
    Vec3d right;
    Vec3d left;
  };

  /// Finds all that is in view within `reach_m`, and perhaps more. `from` is strictly inside its triangle, or one of
  /// its vertices.
  void look(const Triangulation& mesh, const Location& from, double reach_m, OpenDoors doors);

  /// The triangles that the point is in or on, which are wholly in view.
  const std::vector<std::uint32_t>& root_triangles() const { return root_triangles_; }
  /// The other triangles in view, each once for every beam that enters it.
  const std::vector<Beam>& beams() const { return beams_; }
  /// The vertices in view, each as a side that starts there. They may repeat.
  const std::vector<SideId>& vertices() const { return vertices_; }

  /// Whether a point of the beam's triangle is in view.
  bool shows(const Beam& beam, Vec3d point) const {
    return exact_side(from_, beam.right, point) >= 0 && exact_side(from_, beam.left, point) <= 0;
  }

 private:
  Vec3d from_;
  std::vector<std::uint32_t> root_triangles_;
  std::vector<Beam> beams_;
  std::vector<SideId> vertices_;
};

}  // namespace sensebench::reference

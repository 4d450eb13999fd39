#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/geometry/box_tree.hpp"
#include "core/geometry/level.hpp"

namespace sensebench::scan {

/// A place where an edge of the level comes near another surface, with air between them.
struct Mouth {
  Vec3d middle;
  Vec3d along;   ///< The edge's direction. This and the next are of length 1, and square to each other.
  Vec3d across;  ///< From the edge to the other side.
  double width_m = 0;
  std::array<std::uint32_t, 2> triangles{};  ///< One of each side.
};

/// The points at which a plane cuts a triangle's edges, as offsets from `origin`, which is on the plane.
std::optional<std::array<Vec3d, 2>> cut_triangle(const std::array<Vec3, 3>& triangle, Vec3d origin, Vec3d normal);

/// Finds the mouths of every narrow opening, wherever it leads. Whatever bounds a view is an edge, so it walks the
/// edges and measures the gap square to each.
class MouthFinder {
 public:
  static constexpr double kSpacingM = 0.125;  ///< Along an edge.

  /// Only the `walls` count, and only within `bounds`. It keeps a reference to the level.
  MouthFinder(const Level& level, const GroupMask& walls, const Box3& bounds, double gap_m);

  std::size_t edges() const { return edges_.size(); }
  /// It is thread-safe.
  std::vector<Mouth> mouths_along(std::size_t edge) const;

 private:
  struct Edge {
    Vec3 from;
    Vec3 to;
    Vec3 apex;  ///< The third corner of its triangle.
    std::uint32_t triangle = 0;
  };

  void add_mouths_at(Vec3d point, Vec3d along, std::uint32_t triangle, std::vector<Mouth>& mouths) const;

  const Level& level_;
  Box3 bounds_;
  double gap_m_;
  std::vector<std::uint32_t> triangles_;
  BoxTree tree_;  ///< Of those.
  std::vector<Edge> edges_;
};

}  // namespace sensebench::scan

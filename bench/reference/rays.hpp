#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"
#include "core/model/world.hpp"

namespace sensebench::reference {

/// How far along the segment, 0 to 1, it crosses the triangle, from either side and edges included. By the rule, a
/// triangle that the segment only lies on, at an end or all along, is not crossed.
std::optional<double> crossing(Vec3d from, Vec3d to, const std::array<Vec3d, 3>& triangle);

struct Hit {
  double fraction = 0;
  std::uint32_t group = 0;
};

/// The share of a range that is left past these hits, which are in order along a segment, by the walls' rule. `slack_m`
/// is added to every wall's thickness.
double share_past(std::span<const Hit> hits, double length_m, const Walls& walls, double slack_m = 0);

/// The triangles along one segment, for asking about many that run close beside it.
struct Corridor {
  std::vector<std::pair<std::array<Vec3d, 3>, std::uint32_t>> triangles;  ///< Each with its group.

  /// A triangle that blocks moves to the front, as it is likely to block the next segment too.
  bool blocked(Vec3d from, Vec3d to);
  /// In order from `from`.
  std::vector<Hit> hits(Vec3d from, Vec3d to) const;
  double share(Vec3d from, Vec3d to, const Walls& walls, double slack_m) const {
    return share_past(hits(from, to), distance(from, to), walls, slack_m);
  }
};

/// Segments against a level in double precision: crossing() on the triangles of a plain binary BVH.
class Rays {
 public:
  explicit Rays(const Level& level);

  bool blocked(Vec3d from, Vec3d to, const GroupMask& groups, OpenDoors doors) const;
  /// It answers as blocked() does for segments whose ends are within `margin` of these, along each axis.
  Corridor corridor(Vec3d from, Vec3d to, Vec3d margin, const GroupMask& groups, OpenDoors doors) const;

 private:
  struct Face {
    std::array<Vec3, 3> corners;
    std::uint32_t group = 0;
  };
  /// Nodes lie in depth-first order, so a node's first child is the next one.
  struct Node {
    Vec3d min;
    Vec3d max;
    std::uint32_t skip = 0;  ///< The first node after all that this one holds.
    std::uint32_t first_face = 0;
    std::uint32_t face_count = 0;  ///< 0 unless it is a leaf.
  };

  void add_node(std::uint32_t first, std::uint32_t last, int depth);
  /// Calls `visit(corners, group)` for each triangle whose box is within `margin` of the segment, until it returns
  /// true.
  template <typename Visit>
  void search(Vec3d from, Vec3d to, Vec3d margin, const GroupMask& groups, OpenDoors doors, const Visit& visit) const;

  const Level& level_;
  std::vector<Face> faces_;
  std::vector<Node> nodes_;
};

}  // namespace sensebench::reference

#pragma once

#include <vector>

#include "core/model/world.hpp"

namespace sensebench {

/// How badly a navmesh lies on a level.
struct NavMeshFaults {
  double off_floors = 0;          ///< The share of its area that is over 1 m from any floor.
  double through_walls = 0;       ///< The share of its polygons that a wall crosses.
  double area_through_walls = 0;  ///< The share of its area that those hold.

  double sum() const { return off_floors + through_walls; }
};

/// Short walks over a sample of a navmesh's polygons. They can be tried on the level in any place, which is much
/// cheaper than reading the navmesh again.
class NavMeshProbes {
 public:
  explicit NavMeshProbes(const NavMesh& mesh);

  double area_m2() const { return area_m2_; }
  const Box3& bounds() const { return bounds_; }

  /// With each coordinate of the navmesh multiplied by that of `stretch`. Doors count as open.
  NavMeshFaults faults_on(const World& world, Vec3 stretch) const;

 private:
  struct Polygon {
    double area_m2 = 0;
    std::vector<Vec3> stands;
    std::vector<Segment> walks;
  };

  std::vector<Polygon> polygons_;
  double area_m2_ = 0;
  Box3 bounds_;
};

}  // namespace sensebench

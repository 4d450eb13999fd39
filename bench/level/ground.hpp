#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// The polygons that a crowd is spread over, in order: the island of `start`, or else the largest island that is
/// no backdrop (see backdrops.hpp), no roof and not the inside of a solid. Empty only for an empty mesh.
///
/// A roof is mostly open to the sky, and lies mostly over other islands or looks down on a large covered one. The
/// inside of a solid lies mostly right under the surface of another island, with no ceiling between. So does a sealed
/// hall whose roof has no thickness, which is why such an island is still chosen where it is ten times as large as any
/// other.
std::vector<PolygonId> reachable_ground(const Level& level, const NavMesh& mesh, const RayScene& walls,
                                        std::optional<PolygonId> start);

/// Samples points uniformly by area from some polygons of a navmesh.
class GroundSampler {
 public:
  GroundSampler(const NavMesh& mesh, std::span<const PolygonId> ground);
  Anchor draw(Random& random) const;

 private:
  struct Piece {
    PolygonId polygon;
    std::array<Vec3, 3> corners;
  };
  const NavMesh& mesh_;
  std::vector<Piece> pieces_;
  std::vector<double> area_so_far_;
};

}  // namespace sensebench

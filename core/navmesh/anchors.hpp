#pragma once

#include "core/base/vec3.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// Puts agents on the navmesh. It is thread-safe, and the mesh and the walls must outlive it.
class AnchorFinder {
 public:
  static constexpr float kReachM = 2.0F;
  static constexpr float kAnkleM = 0.11F;  ///< Feet may sink this far into a floor.
  static constexpr float kHoverM = 0.3F;   ///< No other floor fits between a polygon and feet this close above it.

  AnchorFinder(const NavMesh& mesh, const RayScene& walls);

  /// The nearest navmesh point within kReachM that is not through a wall or a ceiling, or no anchor. Feet over a
  /// polygon keep their x and z. Feet up to 0.1 m under a floor count as standing on it.
  Anchor find(Vec3 feet, OpenDoors doors) const;
  /// For a thing that need not stand, as an alarm does not: the navmesh in a clear line below it, however far. If there
  /// is none, as beside a wall, it is the anchor of the floor below.
  Anchor below(Vec3 point, OpenDoors doors) const;

 private:
  /// The polygon whose height at the feet is nearest to theirs, among those from `drop_m` below to just above them.
  Anchor underfoot(Vec3 feet, float drop_m) const;
  Anchor nearest_in_view(Vec3 feet, OpenDoors doors) const;

  const NavMesh* mesh_;
  const RayScene* walls_;
  BoxTree tree_;
};

}  // namespace sensebench

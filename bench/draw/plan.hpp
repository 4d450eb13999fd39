#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "bench/draw/canvas.hpp"
#include "bench/level/storeys.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

// Ground in plan, for a Canvas.

namespace sensebench {

/// Edges on a grid of half pixels, so that their number is bounded by the picture and not by the level.
class PixelEdges {
 public:
  explicit PixelEdges(const Canvas& canvas) : step_m_(canvas.metres(0.5)) {}

  /// It cancels an edge that runs the other way, so that the edges of triangles add up to their outline.
  void add_side(Vec3d from, Vec3d to);
  void add_stroke(Vec3d from, Vec3d to);
  std::vector<PlanEdge> edges() const;

 private:
  using Spot = std::array<double, 2>;
  Spot spot(Vec3d point) const;

  double step_m_;
  std::map<std::pair<Spot, Spot>, int> counts_;
};

/// `box` with room round it for walls and for the coordinates of a grid.
Box3 with_margin(Box3 box);

/// To be filled: it may have seams where triangles meet without sharing a side.
std::vector<PlanEdge> surface_outline(const GroundSurface& surface, const Canvas& canvas);

/// The closed outline of the polygons that reach into `box`, whose heights choose the storey.
std::vector<PlanEdge> navmesh_outline(const NavMesh& mesh, const Box3& box);
/// The outline of the polygons that are `shown`.
std::vector<PlanEdge> navmesh_outline(const NavMesh& mesh, const std::vector<bool>& shown);

inline Pen navmesh_pen() { return {.label = "navmesh", .fill = ink::kSky, .fill_opacity = 0.2}; }

}  // namespace sensebench

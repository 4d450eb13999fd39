#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bench/draw/canvas.hpp"
#include "bench/level/storeys.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// The plans of a level's storeys, for other things to be drawn on:
///
///     const StoreyPlans plans(world.level(), surface_of(world.navmesh(), ground));
///     Canvas canvas(plans.bounds());
///     plans.draw_floor(storey, canvas);
///     ...  // Areas.
///     plans.draw_walls(storey, canvas);
///     ...  // Lines and marks.
class StoreyPlans {
 public:
  /// Keeps a reference to the level. Each layer of a plan gives up detail to stay within `layer_bytes`.
  StoreyPlans(const Level& level, GroundSurface ground, std::size_t layer_bytes = 100'000);

  const Storeys& storeys() const { return storeys_; }
  /// Of all the ground, with a margin for its walls and the coordinates. With no ground, of the level.
  Box3 bounds() const;
  /// The height of the first ground below a point, or beside it as far as a navmesh keeps from a wall.
  std::optional<float> ground_under(Vec3 point) const;
  /// The storey of a point at any height over its floor, such as a lamp or a crack.
  std::uint32_t storey_under(Vec3 point) const;
  /// The part of any surface that lies between the heights of a storey.
  GroundSurface part_of(const GroundSurface& surface, std::uint32_t storey) const;

  /// The storey's ground, and a grid with its coordinates.
  void draw_floor(std::uint32_t storey, Canvas& canvas,
                  const Pen& pen = {.label = "ground", .fill = ink::kSky, .fill_opacity = 0.2}) const;
  /// The walls, low walls, glass, curtains and doors that someone on the storey's ground would meet.
  void draw_walls(std::uint32_t storey, Canvas& canvas) const;
  /// The height of the ground, written at enough places to tell it everywhere, and in another colour that of any
  /// ground `beside` it.
  void draw_heights(std::uint32_t storey, Canvas& canvas, const GroundSurface& beside = {}) const;

 private:
  const Level& level_;
  GroundSurface ground_;
  BoxTree tree_;
  Storeys storeys_;
  std::size_t layer_bytes_;
};

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bench/draw/canvas.hpp"
#include "bench/level/storeys.hpp"

namespace sensebench {

/// The height of one storey's ground, in cells of a few pixels over a picture.
class GroundRaster {
 public:
  GroundRaster(const GroundSurface& ground, const Canvas& canvas);

  double cell_m() const { return widen(cell_m_); }
  /// Of the ground that is nearest in plan; NaN if the picture has none.
  float height_near(Vec3d point) const { return heights_m_[cell_at(point)]; }
  bool is_ground(Vec3d point) const { return is_ground_[cell_at(point)]; }
  /// The middles of the ground's cells, from the furthest from any rim or ledge to the nearest. The rim is left out.
  std::vector<Vec3> points_from_the_middle() const;

 private:
  std::size_t cell_at(Vec3d point) const;
  /// Breadth first: `enter(from, to)` says whether a neighbour joins `cells`.
  template <typename Enter>
  void flood(std::vector<std::size_t>& cells, const Enter& enter) const;

  float cell_m_;
  Vec3d corner_;
  std::size_t columns_;
  std::vector<float> heights_m_;
  std::vector<bool> is_ground_;
};

}  // namespace sensebench

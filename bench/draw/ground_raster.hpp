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
  /// A stretch of ground of about one height.
  struct Terrace {
    Vec3 middle;  ///< Its point that is furthest from its rim.
    std::size_t cells = 0;
  };

  GroundRaster(const GroundSurface& ground, const Canvas& canvas);

  double cell_m() const { return widen(cell_m_); }
  /// Of the ground that is nearest in plan; NaN if the picture has none.
  float height_near(Vec3d point) const { return heights_m_[cell_at(point)]; }
  /// The largest first. Each stays within `spread_m` of one height.
  std::vector<Terrace> terraces(float spread_m) const;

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

#include "bench/games/floor_grid.hpp"

#include <cmath>

namespace sensebench::play {

FloorGrid::FloorGrid(const GroundSurface& surface)
    : bounds(bounds_of(surface)), side_m(square_side_m(bounds)), storeys(surface) {
  for (const Vec3 middle : square_middles(surface, side_m)) ground.emplace(square_of(middle), middle);
}

Square FloorGrid::square_of(Vec3 feet) const {
  const auto index = [&](float coordinate) { return static_cast<std::int32_t>(std::floor(coordinate / side_m)); };
  return {storeys.at(feet.y), index(feet.x), index(feet.z)};
}

}  // namespace sensebench::play

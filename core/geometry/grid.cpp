#include "core/geometry/grid.hpp"

#include <numeric>

namespace sensebench {

void Grid::sort_places(float cell_m, float row_points) {
  const std::size_t count = places_.size();
  Place low = count == 0 ? Place{} : places_.front();
  Place high = low;
  for (const Place& place : places_) {
    low = {std::min(low.x, place.x), std::min(low.z, place.z)};
    high = {std::max(high.x, place.x), std::max(high.z, place.z)};
  }
  const Place size{high.x - low.x, high.z - low.z};
  const float most_cells = 4 * static_cast<float>(count) + 16;
  cell_m = std::max({cell_m, std::sqrt(size.x * size.z / most_cells), (size.x + size.z) / most_cells, 1e-3F});

  origin_ = low;
  cells_per_m_ = 1 / cell_m;
  row_height_ = std::max(1.0F, std::sqrt(size.x * size.z * row_points / static_cast<float>(count + 1)) * cells_per_m_);
  rows_per_cell_ = 1 / row_height_;
  const float rows_per_m = cells_per_m_ * rows_per_cell_;
  last_ = {std::floor(size.x * cells_per_m_), std::floor(size.z * rows_per_m)};
  slack_ = 1e-6F * (last_.x + 1 + (last_.z + 1) * row_height_);
  columns_ = static_cast<std::uint32_t>(last_.x) + 1;

  // A counting sort. Counts are stored at cell + 2, so that the scatter pass leaves each cell's start at its index.
  keep_room(starts_, 2 * static_cast<std::size_t>(most_cells) + 3);
  starts_.assign(columns_ * (static_cast<std::size_t>(last_.z) + 1) + 2, 0);
  keep_room(cells_, count);
  cells_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    cells_[i] = cell_of((places_[i].z - low.z) * rows_per_m, last_.z) * columns_ +
                cell_of((places_[i].x - low.x) * cells_per_m_, last_.x);
  }
  for (const std::uint32_t cell : cells_) ++starts_[cell + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  keep_room(points_, count);
  points_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) points_[starts_[cells_[i] + 1]++] = i;
}

}  // namespace sensebench

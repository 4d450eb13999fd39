#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/base/vec3.hpp"

namespace sensebench {

/// The cell of a coordinate given in cell widths, clamped to the grid. Monotonic in the coordinate.
inline std::uint32_t cell_of(float coordinate, float last_cell) {
  // Through int, which CPUs convert to in one instruction.
  return static_cast<std::uint32_t>(static_cast<int>(std::min(last_cell, std::max(0.0F, coordinate))));
}

/// Points sorted into cells in plan. Cells lie row by row, so the points near a place form a few unbroken runs
/// of slots, which suits both the cache and SIMD.
class Grid {
 public:
  /// Sorts the points `position(0)` to `position(count - 1)`; within a cell they keep their order. Cells are `cell_m`
  /// square, or larger where the points are so sparse that cells would far outnumber them. For fewer and longer runs,
  /// rows can be made so tall that a square of their height holds `row_points` on average.
  template <typename Position>
  void build(std::size_t count, float cell_m, const Position& position, float row_points = 0) {
    keep_room(places_, count);
    places_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 point = position(i);
      places_[i] = {point.x, point.z};
    }
    sort_places(cell_m, row_points);
  }

  /// For each slot, the index of the point in it.
  std::span<const std::uint32_t> points() const { return points_; }

  /// A circle in plan, in widths of a cell, and the rows that it touches.
  struct Circle {
    float x = 0;
    float z = 0;
    float radius = 0;
    std::uint32_t first_row = 0;
    std::uint32_t end_row = 0;
  };
  Circle circle(Vec3 centre, float radius_m) const {
    const float x = (centre.x - origin_.x) * cells_per_m_;
    const float z = (centre.z - origin_.z) * cells_per_m_;
    // The slack covers the rounding here and in the sort.
    const float radius = radius_m * cells_per_m_ * 1.0001F + slack_;
    if (x + radius < 0 || z + radius < 0 || x - radius > last_.x + 1 || z - radius > (last_.z + 1) * row_height_)
      return {};
    return {x, z, radius, cell_of((z - radius) * rows_per_cell_, last_.z),
            cell_of((z + radius) * rows_per_cell_, last_.z) + 1};
  }

  /// The slots from `first` to before `last`.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };
  /// It holds every point of the row that is in the circle, and some beyond it.
  Run run(const Circle& circle, std::uint32_t row) const {
    const float low = static_cast<float>(row) * row_height_;
    const float gap = std::max({low - circle.z, circle.z - (low + row_height_), 0.0F});
    const float half_width = std::sqrt(std::max(circle.radius * circle.radius - gap * gap, 0.0F));
    return {starts_[row * columns_ + cell_of(circle.x - half_width, last_.x)],
            starts_[row * columns_ + cell_of(circle.x + half_width, last_.x) + 1]};
  }

  /// Calls `visit(first, last)` for each run of the circle that is not empty.
  template <typename Visit>
  void for_each_run(Vec3 centre, float radius_m, const Visit& visit) const {
    const Circle near = circle(centre, radius_m);
    for (std::uint32_t row = near.first_row; row < near.end_row; ++row) {
      const auto [first, last] = run(near, row);
      if (first < last) visit(first, last);
    }
  }

  /// The cells that a box touches in plan. One beside the grid gets the border cells.
  struct Rectangle {
    std::uint32_t first_column = 0;
    std::uint32_t end_column = 0;
    std::uint32_t first_row = 0;
    std::uint32_t end_row = 0;
  };
  Rectangle rectangle(Vec3 low, Vec3 high) const {
    // The same operations as in the sort, and they are monotonic, so rounding loses no point.
    const float rows_per_m = cells_per_m_ * rows_per_cell_;
    return {
        cell_of((low.x - origin_.x) * cells_per_m_, last_.x), cell_of((high.x - origin_.x) * cells_per_m_, last_.x) + 1,
        cell_of((low.z - origin_.z) * rows_per_m, last_.z), cell_of((high.z - origin_.z) * rows_per_m, last_.z) + 1};
  }
  Run run(const Rectangle& cells, std::uint32_t row) const {
    return {starts_[row * columns_ + cells.first_column], starts_[row * columns_ + cells.end_column]};
  }

  std::size_t memory_bytes() const { return heap_bytes(places_, cells_, points_, starts_); }

 private:
  struct Place {
    float x = 0;
    float z = 0;
  };

  void sort_places(float cell_m, float row_points);

  Place origin_;
  Place last_;  ///< The last column and row.
  float cells_per_m_ = 1;
  float row_height_ = 1;  ///< In widths of a cell.
  float rows_per_cell_ = 1;
  float slack_ = 0;
  std::uint32_t columns_ = 1;
  std::vector<Place> places_;
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> points_;
  std::vector<std::uint32_t> starts_{0, 0};  ///< For each cell its first slot, and then the number of points.
};

}  // namespace sensebench

#include "bench/draw/ground_raster.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr double kCellPx = 2;

std::size_t cells_across(double pixels) { return static_cast<std::size_t>(pixels / kCellPx) + 1; }

}  // namespace

template <typename Enter>
void GroundRaster::flood(std::vector<std::size_t>& cells, const Enter& enter) const {
  for (std::size_t next = 0; next < cells.size(); ++next) {
    const std::size_t from = cells[next];
    const auto visit = [&](bool exists, std::size_t to) {
      if (exists && enter(from, to)) cells.push_back(to);
    };
    visit(from % columns_ > 0, from - 1);
    visit((from + 1) % columns_ > 0, from + 1);
    visit(from >= columns_, from - columns_);
    visit(from + columns_ < heights_m_.size(), from + columns_);
  }
}

GroundRaster::GroundRaster(const GroundSurface& ground, const Canvas& canvas)
    : cell_m_(narrow(canvas.metres(kCellPx))),
      corner_(in_plan(widen(canvas.view().min))),
      columns_(cells_across(canvas.size_px().x)),
      heights_m_(columns_ * cells_across(canvas.size_px().z), std::numeric_limits<float>::quiet_NaN()),
      is_ground_(heights_m_.size()) {
  // Clipped, as a triangle may be far larger than the picture, and moved to count the cells from its corner.
  const Vec3d size = canvas.size_px() * canvas.metres(1);
  const std::array frame{corner_, corner_ + Vec3d{0, 0, size.z}, corner_ + size, corner_ + Vec3d{size.x, 0, 0}};
  GroundSurface shown;
  for (const std::array<Vec3, 3>& triangle : ground) {
    std::vector<Vec3d> part = clip_in_plan(triangle, frame);
    for (Vec3d& point : part) point = point - corner_;
    add_fan(part, shown);
  }
  std::vector<std::size_t> known;
  for (const Vec3 middle : square_middles(shown, cell_m_)) {
    const std::size_t cell = cell_at(widen(middle) + corner_);
    if (!is_ground_[cell]) known.push_back(cell);
    is_ground_[cell] = true;
    heights_m_[cell] = std::fmin(heights_m_[cell], middle.y);
  }
  flood(known, [&](std::size_t from, std::size_t to) {
    if (!std::isnan(heights_m_[to])) return false;
    heights_m_[to] = heights_m_[from];
    return true;
  });
}

std::size_t GroundRaster::cell_at(Vec3d point) const {
  const auto index = [&](double metres, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(metres / cell_m(), 0.0, static_cast<double>(count - 1)));
  };
  return index(point.z - corner_.z, heights_m_.size() / columns_) * columns_ + index(point.x - corner_.x, columns_);
}

std::vector<Vec3> GroundRaster::points_from_the_middle() const {
  const float ledge_m = std::max(0.5F, 1.5F * cell_m_);
  std::vector<std::size_t> cells(heights_m_.size());
  std::iota(cells.begin(), cells.end(), std::size_t{0});
  std::vector<bool> reached(cells.size());
  flood(cells, [&](std::size_t from, std::size_t to) {
    const bool on_top_row = from < columns_;  // A rim even for ground that fills the picture.
    if (on_top_row || !is_ground_[from] || !is_ground_[to] || std::abs(heights_m_[to] - heights_m_[from]) > ledge_m)
      reached[from] = true;
    return false;
  });
  std::erase_if(cells, [&](std::size_t cell) { return !reached[cell]; });
  const std::size_t outside = cells.size();
  flood(cells, [&](std::size_t /*from*/, std::size_t to) {
    if (reached[to]) return false;
    reached[to] = true;
    return true;
  });

  std::vector<Vec3> points;
  for (std::size_t i = cells.size(); i-- > outside;) {
    const std::size_t row = cells[i] / columns_;
    const Vec3d offset{static_cast<double>(cells[i] % columns_) + 0.5, 0, static_cast<double>(row) + 0.5};
    points.push_back(narrow(corner_ + offset * cell_m()) + Vec3{0, heights_m_[cells[i]], 0});
  }
  return points;
}

}  // namespace sensebench

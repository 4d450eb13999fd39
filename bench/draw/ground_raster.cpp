#include "bench/draw/ground_raster.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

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

std::vector<GroundRaster::Terrace> GroundRaster::terraces(float spread_m) const {
  const auto band = [&](std::size_t cell) { return std::round(heights_m_[cell] / (2 * spread_m)); };
  std::vector<Terrace> terraces;
  std::vector<bool> found(heights_m_.size());
  std::vector<bool> peeled(heights_m_.size());
  for (std::size_t seed = 0; seed < found.size(); ++seed) {
    if (!is_ground_[seed] || found[seed]) continue;
    const auto belongs = [&](std::size_t cell) { return is_ground_[cell] && band(cell) == band(seed); };
    // Peels the terrace from its rim inward, so that the last cell is its middle.
    std::vector<std::size_t> rim;
    const auto peel = [&](std::size_t cell) { return !peeled[cell] && (peeled[cell] = true); };
    std::vector<std::size_t> cells{seed};
    found[seed] = true;
    flood(cells, [&](std::size_t from, std::size_t to) {
      if (belongs(to)) return !found[to] && (found[to] = true);
      if (peel(from)) rim.push_back(from);
      return false;
    });
    flood(rim, [&](std::size_t /*from*/, std::size_t to) { return belongs(to) && peel(to); });
    const std::size_t middle = rim.empty() ? cells[cells.size() / 2] : rim.back();
    const std::size_t row = middle / columns_;
    const Vec3d offset{static_cast<double>(middle % columns_) + 0.5, 0, static_cast<double>(row) + 0.5};
    terraces.push_back({narrow(corner_ + offset * cell_m()) + Vec3{0, heights_m_[middle], 0}, cells.size()});
  }
  std::ranges::stable_sort(terraces, std::greater{}, &Terrace::cells);
  return terraces;
}

}  // namespace sensebench

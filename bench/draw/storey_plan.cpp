#include "bench/draw/storey_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/draw/ground_raster.hpp"
#include "bench/draw/plan.hpp"
#include "bench/draw/section.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

enum WallLayer : std::uint8_t { kLowWallLayer, kWallLayer, kGlassLayer, kCurtainLayer, kDoorLayer, kWallLayers };

Pen pen_of(WallLayer layer) {
  const std::array<Pen, kWallLayers> pens{Pen{.label = "low wall or ledge", .stroke = ink::kGrey, .width_px = 1.2},
                                          Pen{.label = "wall", .stroke = ink::kBlack, .width_px = 1.2},
                                          Pen{.label = "glass", .stroke = ink::kBlue, .width_px = 2},
                                          Pen{.label = "curtain", .stroke = ink::kGreen, .width_px = 2},
                                          Pen{.label = "door", .stroke = ink::kVermilion, .width_px = 3}};
  return pens[layer];
}

WallLayer layer_of(const Group& group, WallLayer plain) {
  if (group.door != kNoDoor) return kDoorLayer;
  if (!group.blocks_sound) return kCurtainLayer;
  return group.blocks_sight ? plain : kGlassLayer;
}

/// The part of a convex outline where `side * (y - height_m)` is 0 or more.
std::vector<Vec3d> clip_in_height(const std::vector<Vec3d>& outline, double height_m, double side) {
  std::vector<Vec3d> kept;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3d a = outline[i];
    const Vec3d b = outline[(i + 1) % outline.size()];
    const bool keeps_a = side * (a.y - height_m) >= 0;
    if (keeps_a) kept.push_back(a);
    if (keeps_a != (side * (b.y - height_m) >= 0)) kept.push_back(lerp(a, b, (height_m - a.y) / (b.y - a.y)));
  }
  return kept;
}

std::vector<Box3> bounds_of_each(const GroundSurface& ground) {
  std::vector<Box3> boxes;
  for (const std::array<Vec3, 3>& triangle : ground) boxes.push_back(bounds_of(std::span(triangle)));
  return boxes;
}

/// At each of the points in turn that is not near an earlier one. A height that differs may be nearer.
void write_heights(std::span<const Vec3> points, std::string_view colour, Canvas& canvas) {
  constexpr std::size_t kMostHeights = 120;
  const float other_apart_m = narrow(canvas.metres(45));
  const float same_apart_m = narrow(canvas.metres(200));
  std::vector<Vec3> written;
  for (const Vec3 point : points) {
    const auto crowds = [&](Vec3 other) {
      const float apart_m = std::abs(other.y - point.y) < 0.25F ? same_apart_m : other_apart_m;
      return length_squared(in_plan(other - point)) < apart_m * apart_m;
    };
    if (std::ranges::any_of(written, crowds)) continue;
    // Adding 0 turns -0 into 0.
    const std::string text = fmt::format("y={:g}", std::round(point.y * 10) / 10 + 0.0F);
    if (canvas.label(widen(point), text, colour, Canvas::Beside::kNothing)) written.push_back(point);
    if (written.size() == kMostHeights) return;
  }
}

/// Cuts triangles with a surface that follows the ground in level steps, as one plane would miss the walls of a sunken
/// room and cut through a raised one.
class SteppedCut {
 public:
  SteppedCut(const GroundRaster& raster, const Canvas& canvas, double step_m)
      : raster_(raster), view_(canvas.view()), step_m_(step_m) {
    const Vec3d corner = in_plan(widen(view_.min));
    const Vec3d cells = canvas.size_px() * (canvas.metres(1) / raster.cell_m());
    for (int row = 0; row < cells.z; ++row) {
      for (int column = 0; column < cells.x; ++column) {
        const double step = step_near(corner + Vec3d{column + 0.5, 0, row + 0.5} * raster.cell_m());
        if (!std::isnan(step)) steps_.insert(step);
      }
    }
  }

  void add(const std::array<Vec3, 3>& triangle, double over_ground_m, PixelEdges& out) const {
    const Box3 box = bounds_of(std::span(triangle));
    if (!box.overlaps(view_)) return;
    for (auto step = steps_.lower_bound((widen(box.min.y) - over_ground_m) / step_m_); step != steps_.end(); ++step) {
      const Vec3d plane{0, *step * step_m_ + over_ground_m, 0};
      if (plane.y >= widen(box.max.y)) break;
      const PlanEdge cut =
          cut_triangle({widen(triangle[0]) - plane, widen(triangle[1]) - plane, widen(triangle[2]) - plane});
      add_beside_step(cut, *step, out);
    }
  }

 private:
  double step_near(Vec3d point) const { return std::round(widen(raster_.height_near(point)) / step_m_); }

  /// Keeps the stretches of `cut` that have ground of this step on either side, as a ledge has on one.
  void add_beside_step(const PlanEdge& cut, double step, PixelEdges& out) const {
    const Vec3d along = in_plan(cut.to - cut.from);
    const Vec3d aside = normalized(Vec3d{along.z, 0, -along.x}) * std::max(1.5 * raster_.cell_m(), step_m_);
    const int pieces = static_cast<int>(std::clamp(length(along) / raster_.cell_m(), 1.0, 2000.0));
    const auto at = [&](double piece) { return cut.from + along * (piece / pieces); };
    const auto is_kept = [&](int piece) {
      return step_near(at(piece + 0.5) + aside) == step || step_near(at(piece + 0.5) - aside) == step;
    };
    for (int first = 0, end = 0; first < pieces; first = end + 1) {
      for (end = first; end < pieces && is_kept(end);) ++end;
      if (end > first) out.add_stroke(at(first), at(end));
    }
  }

  const GroundRaster& raster_;
  Box3 view_;
  double step_m_;
  std::set<double> steps_;  ///< The ground's heights, in units of `step_m_`.
};

}  // namespace

StoreyPlans::StoreyPlans(const Level& level, GroundSurface ground, std::size_t layer_bytes)
    : level_(level),
      ground_(std::move(ground)),
      tree_(bounds_of_each(ground_)),
      storeys_(ground_),
      layer_bytes_(layer_bytes) {}

Box3 StoreyPlans::bounds() const { return with_margin(ground_.empty() ? level_.bounds() : bounds_of(ground_)); }

std::optional<float> StoreyPlans::ground_under(Vec3 point) const {
  constexpr float kReachM = 0.75F;  // A navmesh keeps clear of walls.
  constexpr float kSunkM = 0.5F;
  Box3 column = grown({point, point}, kReachM, kSunkM);
  column.min.y = -Box3::kFar;
  const Vec3d low = widen(column.min);
  const Vec3d high = widen(column.max);
  const std::array square{in_plan(low), Vec3d{low.x, 0, high.z}, in_plan(high), Vec3d{high.x, 0, low.z}};
  std::optional<float> highest;
  tree_.for_each(column, [&](std::uint32_t triangle) {
    const std::vector<Vec3d> part = clip_in_plan(ground_[triangle], square);
    if (part.empty() || std::ranges::min(part, {}, &Vec3d::y).y > high.y) return;
    const float height_m = std::min(narrow(std::ranges::max(part, {}, &Vec3d::y).y), point.y);
    highest = std::max(highest.value_or(height_m), height_m);
  });
  return highest;
}

std::uint32_t StoreyPlans::storey_under(Vec3 point) const { return storeys_.at(ground_under(point).value_or(point.y)); }

GroundSurface StoreyPlans::part_of(const GroundSurface& surface, std::uint32_t storey) const {
  const Box3 band = storeys_.part_of(bounds_of(surface), storey);
  GroundSurface part;
  for (const auto& [a, b, c] : surface) {
    const std::vector<Vec3d> above = clip_in_height({widen(a), widen(b), widen(c)}, widen(band.min.y), 1);
    add_fan(clip_in_height(above, widen(band.max.y), -1), part);
  }
  return part;
}

void StoreyPlans::draw_floor(std::uint32_t storey, Canvas& canvas, const Pen& pen) const {
  canvas.edges(surface_outline(part_of(ground_, storey), canvas), pen, layer_bytes_);
  canvas.grid();
}

void StoreyPlans::draw_walls(std::uint32_t storey, Canvas& canvas) const {
  constexpr double kStepM = 0.25;
  constexpr double kKneeM = 0.61;  // Off the round heights at which faces end.
  constexpr double kEyeM = 1.56;
  const Box3 all = level_.bounds();
  if (all.empty()) return;
  // A level that was read in the wrong unit is drawn too, so that this can be seen.
  const double scale = all.size().y < 0.5F ? std::max(widen(all.size().y), 1e-6) / 3 : 1;
  GroundSurface ground = part_of(ground_, storey);
  if (ground_.empty()) {
    const Box3 view = canvas.view();
    const Vec3 corner{view.min.x, all.min.y, view.min.z};
    ground.push_back({corner, corner + Vec3{0, 0, view.size().z}, corner + Vec3{view.size().x, 0, 0}});
  }
  const GroundRaster raster(ground, canvas);
  const SteppedCut cut(raster, canvas, kStepM * scale);

  std::vector<PixelEdges> layers(kWallLayers, PixelEdges(canvas));
  for (const Triangle& triangle : level_.triangles) {
    const Group& group = level_.groups[triangle.group];
    cut.add(level_.corners(triangle), kKneeM * scale, layers[layer_of(group, kLowWallLayer)]);
    cut.add(level_.corners(triangle), kEyeM * scale, layers[layer_of(group, kWallLayer)]);
  }
  for (std::size_t layer = 0; layer < kWallLayers; ++layer)
    canvas.edges(layers[layer].edges(), pen_of(static_cast<WallLayer>(layer)), layer_bytes_);
}

void StoreyPlans::draw_heights(std::uint32_t storey, Canvas& canvas, const GroundSurface& beside) const {
  const GroundRaster own(part_of(ground_, storey), canvas);
  write_heights(own.points_from_the_middle(), ink::kBlack, canvas);
  if (beside.empty()) return;
  std::vector<Vec3> points = GroundRaster(part_of(beside, storey), canvas).points_from_the_middle();
  std::erase_if(points, [&](Vec3 point) { return own.is_ground(widen(point)); });
  write_heights(points, ink::kVermilion, canvas);
}

}  // namespace sensebench

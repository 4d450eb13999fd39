#include "bench/draw/section.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

namespace sensebench {
namespace {

Vec3d canvas_direction(double radians) { return {std::cos(radians), 0, std::sin(radians)}; }

/// Bisects from a value for which `test` holds toward one for which it does not.
template <typename Test>
double last_that_holds(double in, double out, const Test& test) {
  for (int step = 0; step < 12; ++step) (test((in + out) / 2) ? in : out) = (in + out) / 2;
  return in;
}

}  // namespace

Section Section::upright_through(Vec3d left, Vec3d other) {
  const Vec3d along = normalized(in_plan(other - left));
  return {left, along == Vec3d{} ? Vec3d{1, 0, 0} : along, {0, -1, 0}};
}

PlanEdge cut_triangle(const std::array<Vec3d, 3>& corners) {
  // From the side that rises through the plane to the one that falls, so that neighbours join end to start.
  PlanEdge edge;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d a = corners[i];
    const Vec3d b = corners[(i + 1) % 3];
    if ((a.y > 0) != (b.y > 0)) (b.y > 0 ? edge.from : edge.to) = lerp(a, b, a.y / (a.y - b.y));
  }
  return edge;
}

void for_each_cut(const Level& level, const GroupMask& groups, const Section& section, const Box3& view,
                  const std::function<void(std::uint32_t, const PlanEdge&)>& visit) {
  for (const Triangle& triangle : level.triangles) {
    if (!groups[triangle.group]) continue;
    std::array<Vec3d, 3> corners;
    Box3 box;
    for (std::size_t i = 0; i < 3; ++i) {
      corners[i] = section.to_canvas(widen(level.vertices[triangle.corners[i]]));
      box.add(narrow(corners[i]));
    }
    if (box.min.y > 0 || box.max.y <= 0 || !box.overlaps(view)) continue;
    visit(triangle.group, cut_triangle(corners));
  }
}

std::vector<PlanEdge> cut_level(const Level& level, const GroupMask& groups, const Section& section, const Box3& view) {
  std::vector<PlanEdge> edges;
  for_each_cut(level, groups, section, view,
               [&](std::uint32_t /*group*/, const PlanEdge& edge) { edges.push_back(edge); });
  return edges;
}

// The furthest point of the shape in each direction.
std::vector<Vec3d> silhouette(const Blocker& shape, const Section& section) {
  constexpr int kDirections = 48;
  const Vec3d core = widen(shape.core());
  std::vector<Vec3d> points;
  for (int i = 0; i < kDirections; ++i) {
    const Vec3d out =
        section.to_world(canvas_direction(2 * std::numbers::pi * (i + 0.5) / kDirections)) - section.origin;
    const Vec3d local = shape.rotation.inverse().rotate(out);
    const Vec3d corner{std::copysign(core.x, local.x), std::copysign(core.y, local.y), std::copysign(core.z, local.z)};
    points.push_back(
        section.to_canvas(widen(shape.centre) + shape.rotation.rotate(corner) + out * widen(shape.radius_m())));
  }
  return points;
}

std::vector<std::vector<Vec3d>> outlines_about(const Section& section, Vec3d eye, Vec3d gaze, double radius_m,
                                               const std::function<bool(Vec3d)>& holds) {
  constexpr int kLines = 180;
  constexpr int kStops = 32;
  const Vec3d centre = section.to_canvas(eye);
  // The near and the far end of the region, on the line in one direction.
  const auto stretch_at = [&](double radians) -> std::optional<PlanEdge> {
    const auto at = [&](double metres) { return centre + canvas_direction(radians) * metres; };
    const auto inside = [&](double metres) { return holds(section.to_world(at(metres))); };
    for (int stop = 1; stop < kStops; ++stop) {
      const double metres = radius_m * stop / kStops;
      if (inside(metres))
        return PlanEdge{at(last_that_holds(metres, 0, inside)), at(last_that_holds(metres, radius_m, inside))};
    }
    return std::nullopt;
  };

  std::vector<std::vector<Vec3d>> outlines;
  std::vector<PlanEdge> fan;
  const auto close_fan = [&] {
    std::vector<Vec3d>& outline = outlines.emplace_back();
    for (const PlanEdge& stretch : fan) outline.push_back(stretch.to);
    for (; !fan.empty(); fan.pop_back()) outline.push_back(fan.back().from);
  };
  const auto add_edge = [&](double in, double out) {
    fan.push_back(
        *stretch_at(last_that_holds(in, out, [&](double radians) { return stretch_at(radians).has_value(); })));
  };
  const double step = 2 * std::numbers::pi / kLines;
  const double behind = std::atan2(dot(gaze, section.down), dot(gaze, section.right)) - std::numbers::pi;
  for (int line = 0; line <= kLines; ++line) {
    const double radians = behind + step * line;
    if (const std::optional<PlanEdge> stretch = stretch_at(radians)) {
      if (fan.empty() && line > 0) add_edge(radians, radians - step);
      fan.push_back(*stretch);
    } else if (!fan.empty()) {
      add_edge(behind + step * (line - 1), radians);
      close_fan();
    }
  }
  if (!fan.empty()) close_fan();
  return outlines;
}

}  // namespace sensebench

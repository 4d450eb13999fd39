#include "bench/draw/pair_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>

#include <fmt/format.h>

#include "bench/draw/plan.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

Vec3d toward_bearing(Vec3d centre, double radians, double radius_m) {
  return centre + Vec3d{std::cos(radians), 0, std::sin(radians)} * radius_m;
}

void append_arc(std::vector<Vec3d>& points, Vec3d centre, double radius_m, double from, double to) {
  constexpr int kSteps = 64;
  for (int i = 0; i <= kSteps; ++i)
    points.push_back(toward_bearing(centre, std::lerp(from, to, 1.0 * i / kSteps), radius_m));
}

/// A zone's section at one height, so that a point at that height is in the zone when it is in the outline.
std::vector<Vec3d> zone_section(const Zone& zone, const reference::Body& observer, double range_scale,
                                double height_m) {
  const bool wedge = zone.shape == Shape::kWedge;
  if (wedge && (height_m < observer.feet.y || height_m > observer.feet.y + widen(zone.height_m))) return {};
  const Vec3d gaze = wedge ? normalized(in_plan(observer.gaze)) : observer.gaze;
  const double rise = wedge ? 0 : height_m - observer.eye.y;
  const double range = widen(zone.range_m) * range_scale;
  if (std::abs(rise) >= range) return {};

  constexpr int kRings = 120;
  const double heading = std::atan2(gaze.z, gaze.x);
  const double least_cos = std::cos(widen(zone.angle_deg) / 360 * std::numbers::pi);
  std::vector<std::pair<double, double>> rings;  // A radius, and how far to either side the zone holds it.
  for (int ring = 1; ring <= kRings; ++ring) {
    const double radius = std::sqrt(range * range - rise * rise) * ring * ring / (kRings * kRings);
    const double needed = least_cos * std::hypot(radius, rise) - rise * gaze.y;
    const double most = radius * length(in_plan(gaze));
    if (gaze == Vec3d{} || needed <= -most) {
      rings.emplace_back(radius, std::numbers::pi);
    } else if (needed <= most) {
      rings.emplace_back(radius, std::acos(needed / most));
    }
  }
  if (rings.empty()) return {};
  std::vector<Vec3d> points;
  for (const auto& [radius, half] : rings) points.push_back(toward_bearing(observer.eye, heading - half, radius));
  append_arc(points, observer.eye, rings.back().first, heading - rings.back().second, heading + rings.back().second);
  for (const auto& [radius, half] : std::views::reverse(rings))
    points.push_back(toward_bearing(observer.eye, heading + half, radius));
  append_arc(points, observer.eye, rings.front().first, heading + rings.front().second, heading - rings.front().second);
  return points;
}

Pen grade_pen(Grade grade, std::string_view region) {
  const bool alert = grade == Grade::kAlert;
  return {.label = fmt::format("{} {}", name_of(grade), region),
          .stroke = ink::kOrange,
          .dashed = !alert,
          .fill = alert ? ink::kOrange : ink::kYellow,
          .fill_opacity = 0.16};
}

void draw_reach(Canvas& canvas, const Kind& kind, const reference::Pair& pair, const PairSketch& sketch) {
  if (sketch.sense == Sense::kSight) {
    for (const Zone& zone : kind.sight.zones | std::views::take(16) | std::views::reverse) {
      canvas.line(zone_section(zone, pair.observer, sketch.range_scale, sketch.rays.front().to.y),
                  grade_pen(zone.grade, "zone, at aim height"));
    }
    return;
  }
  if (sketch.sound_range_m <= 0) return;
  for (const Grade grade : {Grade::kSuspicious, Grade::kAlert}) {
    std::vector<Vec3d> circle;
    const double share = grade == Grade::kAlert ? widen(kind.hearing.alert_share) : 1;
    append_arc(circle, pair.target.feet, sketch.sound_range_m * share, 0, 2 * std::numbers::pi);
    canvas.line(circle, grade_pen(grade, "range, in the open"));
  }
}

/// Walls are cut at the height of the ray. A paler cut shows what is lower, or else the target's own storey.
void draw_storey_walls(Canvas& canvas, const World& world, const reference::Pair& pair, const PairSketch& sketch) {
  const Level& level = world.level();
  GroupMask stops = sketch.sense == Sense::kSight ? world.kind_of(*pair.observer.agent).sight.blocked_by
                                                  : groups_that(level, &Group::blocks_sound);
  for (std::size_t i = 0; i < stops.size(); ++i) stops[i] = stops[i] && !is_open(pair.doors, level.groups[i].door);
  GroupMask passes = stops;
  passes.flip();

  const PairSketch::Ray& ray = sketch.rays.front();
  const bool one_storey = std::abs(pair.observer.feet.y - pair.target.feet.y) < 1.5;
  const double main_m = one_storey ? ray.blocked_at.value_or(lerp(ray.from, ray.to, 0.5)).y : pair.observer.eye.y;
  const double other_m =
      one_storey ? std::max(pair.observer.feet.y, pair.target.feet.y) + 0.4 : pair.target.feet.y + 1.2;
  const auto cut = [&](const GroupMask& groups, double height_m, std::string_view what, Pen pen,
                       std::size_t max_bytes) {
    pen.label = fmt::format("{} at y = {:.2f}", what, height_m);
    canvas.edges(cut_level(level, groups, height_m, canvas.view()), pen, max_bytes);
  };
  cut(stops, other_m, one_storey ? "low obstacles" : "target's storey", {.stroke = ink::kGrey}, 4000);
  cut(passes, main_m, "no obstacle", {.stroke = ink::kSky, .width_px = 2}, 1500);
  cut(stops, main_m, "walls", {.stroke = ink::kBlack, .width_px = 1.6}, 8000);
}

}  // namespace

std::string draw_pair(const World& world, const reference::Pair& pair, const PairSketch& sketch,
                      const std::string& title) {
  Box3 box;
  for (const Vec3d point : {pair.observer.feet, pair.target.feet}) box.add(narrow(point));
  for (const Vec3d corner : sketch.way) box.add(narrow(corner));
  const float margin_m = 4 + 0.15F * std::max(box.size().x, box.size().z);
  Canvas canvas(grown(box, margin_m, 0));

  Box3 storeys = canvas.view();
  storeys.min.y = box.min.y - 1;
  storeys.max.y = box.max.y + 1;
  canvas.edges(navmesh_outline(world.navmesh(), storeys), navmesh_pen(), 6000);
  draw_reach(canvas, world.kind_of(*pair.observer.agent), pair, sketch);
  draw_storey_walls(canvas, world, pair, sketch);

  canvas.line(sketch.way, {.label = "the sound's shortest walk", .stroke = ink::kGreen, .width_px = 3.5});
  for (const PairSketch::Ray& ray : sketch.rays | std::views::take(5)) {
    canvas.line(std::array{ray.from, ray.blocked_at.value_or(ray.to)},
                {.label = "clear line", .stroke = ink::kBlue, .width_px = 2});
    if (!ray.blocked_at) continue;
    canvas.line(std::array{*ray.blocked_at, ray.to},
                {.label = "blocked line", .stroke = ink::kVermilion, .width_px = 2, .dashed = true});
    canvas.mark(*ray.blocked_at, Canvas::Mark::kCross,
                {.label = "blocking point", .stroke = ink::kVermilion, .width_px = 3});
  }
  if (sketch.sense == Sense::kSight) {
    canvas.line(std::array{pair.observer.eye, pair.observer.eye + pair.observer.gaze * canvas.metres(34)},
                {.label = "gaze", .stroke = ink::kBlue, .width_px = 5});
  }
  canvas.mark(pair.observer.feet, Canvas::Mark::kDisc,
              {.label = "observer " + sketch.observer, .stroke = "#fff", .fill = ink::kBlue});
  canvas.mark(pair.target.feet, Canvas::Mark::kDiamond,
              {.label = "target " + sketch.target, .stroke = "#fff", .fill = ink::kBlack});
  return canvas.svg(title);
}

}  // namespace sensebench

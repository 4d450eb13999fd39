#include "bench/draw/pair_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>

#include <fmt/format.h>

#include "bench/draw/plan.hpp"
#include "bench/draw/section.hpp"
#include "bench/reference/sight.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

Pen grade_pen(Grade grade, std::string_view region) {
  const bool alert = grade == Grade::kAlert;
  return {.label = fmt::format("{} {}", name_of(grade), region),
          .stroke = ink::kOrange,
          .dashed = !alert,
          .fill = alert ? ink::kOrange : ink::kYellow,
          .fill_opacity = 0.16};
}

/// Zones are cut by the plane, so that a point in the plane is in a zone when it is in the outline.
void draw_zones(Canvas& canvas, const Section& section, const SightRule& rule, const reference::Pair& pair,
                double range_scale) {
  const reference::Body& observer = pair.observer;
  const auto draw = [&](const Zone& zone, const Pen& pen) {
    const auto holds = [&](Vec3d point) { return reference::Sight::holds(zone, observer, point, range_scale); };
    const double tall_m =
        zone.shape == Shape::kWedge ? widen(zone.height_m) + distance(observer.eye, observer.feet) : 0;
    const double radius_m = std::hypot(widen(zone.range_m) * range_scale, tall_m) * 1.01;
    for (const std::vector<Vec3d>& outline : outlines_about(section, observer.eye, observer.gaze, radius_m, holds))
      canvas.line(outline, pen);
  };
  for (const Zone& zone : rule.zones | std::views::take(8) | std::views::reverse) {
    if (zone.keeps())
      draw(zone.kept(), {.label = "lose-sight bounds",
                         .stroke = ink::kGrey,
                         .dashed = true,
                         .fill = ink::kGrey,
                         .fill_opacity = 0.08});
    draw(zone, grade_pen(zone.grade, "zone"));
  }
}

void draw_sound_ranges(Canvas& canvas, const HearingRule& rule, const reference::Pair& pair, double sound_range_m) {
  if (sound_range_m <= 0) return;
  for (const Grade grade : {Grade::kSuspicious, Grade::kAlert}) {
    const float width_m = 2 * rule.range_m(narrow(sound_range_m)) * (grade == Grade::kAlert ? rule.alert_share : 1);
    const Blocker ball{
        .shape = Blocker::Shape::kSphere, .centre = pair.target.agent->feet, .size = {width_m, width_m, width_m}};
    canvas.line(silhouette(ball, {}), grade_pen(grade, "range, in the open"));
  }
}

/// The groups that are walls to the sense, and those that are not.
std::pair<GroupMask, GroupMask> split_groups(const World& world, const reference::Pair& pair, Sense sense) {
  GroupMask stops = walls_to(world.kind_of(*pair.observer.agent), sense);
  for (std::size_t i = 0; i < stops.size(); ++i)
    stops[i] = stops[i] && !is_open(pair.doors(), world.level().groups[i].door);
  GroupMask passes = stops;
  passes.flip();
  return {stops, passes};
}

Pen passing_pen(Sense sense) {
  return {.label = fmt::format("lets {} through", sense == Sense::kSight ? "sight" : "sound"),
          .stroke = ink::kSky,
          .width_px = 2};
}

/// The rays, what is on them, and the two agents.
void draw_line_of_pair(Canvas& canvas, const Section& section, const reference::Pair& pair, const PairSketch& sketch) {
  const auto line = [&](Vec3d from, Vec3d to, const Pen& pen) {
    canvas.line(std::array{section.to_canvas(from), section.to_canvas(to)}, pen);
  };
  for (const auto& [label, blocker] : sketch.shapes | std::views::take(6)) {
    canvas.line(silhouette(blocker, section), {.label = label,
                                               .stroke = ink::kPurple,
                                               .width_px = 1.5,
                                               .dashed = blocker.see_through_m > 0,
                                               .fill = ink::kPurple,
                                               .fill_opacity = blocker.see_through_m > 0 ? 0.15 : 0.45});
  }
  for (const PairSketch::Ray& ray : sketch.rays | std::views::take(5)) {
    line(ray.from, ray.blocked_at.value_or(ray.to),
         {.label = ray.is_dimmed ? "line with less range" : "clear line",
          .stroke = ink::kBlue,
          .width_px = 2,
          .dashed = ray.is_dimmed});
    if (!ray.blocked_at) continue;
    line(*ray.blocked_at, ray.to, {.label = "blocked line", .stroke = ink::kVermilion, .width_px = 2, .dashed = true});
    canvas.mark(section.to_canvas(*ray.blocked_at), Canvas::Mark::kCross,
                {.label = "blocking point", .stroke = ink::kVermilion, .width_px = 3});
  }
  if (sketch.sense == Sense::kSight) {
    line(pair.observer.eye, pair.observer.eye + pair.observer.gaze * canvas.metres(34),
         {.label = "gaze", .stroke = ink::kBlue, .width_px = 5});
  }
  canvas.mark(section.to_canvas(pair.observer.feet), Canvas::Mark::kDisc,
              {.label = "observer " + sketch.observer, .stroke = "#fff", .fill = ink::kBlue});
  canvas.mark(section.to_canvas(pair.target.feet), Canvas::Mark::kDiamond,
              {.label = "target " + sketch.target, .stroke = "#fff", .fill = ink::kBlack});
}

/// The upright plane through the first ray, in which a fault of height or of elevation shows.
Canvas draw_side_view(const World& world, const reference::Pair& pair, const PairSketch& sketch) {
  const Section section = Section::upright_through(pair.observer.eye, sketch.rays.front().to);
  Box3 box;
  for (const reference::Body* body : {&pair.observer, &pair.target}) {
    for (const Vec3d point : {body->feet, body->eye}) box.add(narrow(section.to_canvas(point)));
  }
  Canvas canvas(grown(box, 1 + 0.04F * box.size().x, 0), Canvas::Fit::kStrip);
  if (sketch.sense == Sense::kSight) {
    draw_zones(canvas, section, world.kind_of(*pair.observer.agent).sight, pair, sketch.range_scale);
    canvas.line(silhouette(body_of(*pair.target.agent), section),
                {.label = "target's body", .stroke = ink::kBlack, .fill = ink::kGrey, .fill_opacity = 0.3});
  }
  const auto [stops, passes] = split_groups(world, pair, sketch.sense);
  canvas.edges(cut_level(world.level(), passes, section, canvas.view()), passing_pen(sketch.sense), 1000);
  canvas.edges(cut_level(world.level(), stops, section, canvas.view()), {.stroke = ink::kBlack, .width_px = 1.6}, 3000);
  draw_line_of_pair(canvas, section, pair, sketch);
  return canvas;
}

void draw_storey_walls(Canvas& canvas, const World& world, const reference::Pair& pair, const PairSketch& sketch) {
  const Level& level = world.level();
  const auto [stops, passes] = split_groups(world, pair, sketch.sense);
  const auto [one_storey, main_m, other_m] = cut_heights(pair, sketch.rays.front());
  const auto cut = [&](const GroupMask& groups, double height_m, std::string_view what, Pen pen,
                       std::size_t max_bytes) {
    pen.label = fmt::format("{} at y = {:.2f}", what, height_m);
    canvas.edges(cut_level(level, groups, Section::level_at(height_m), canvas.view()), pen, max_bytes);
  };
  cut(stops, other_m, one_storey ? "low obstacles" : "target's storey", {.stroke = ink::kGrey}, 4000);
  canvas.edges(cut_level(level, passes, Section::level_at(main_m), canvas.view()), passing_pen(sketch.sense), 1500);
  cut(stops, main_m, "walls", {.stroke = ink::kBlack, .width_px = 1.6}, 8000);
}

}  // namespace

PairSketch::Ray PairSketch::Ray::through(Vec3d from, Vec3d to, std::span<const reference::Obstacle> obstacles,
                                         double share) {
  Ray ray{.from = from, .to = to, .is_dimmed = share > 0 && share < 1};
  if (share > 0 || obstacles.empty()) return ray;
  const auto stopper = std::ranges::find(obstacles, 0.0, &reference::Obstacle::share);
  if (stopper != obstacles.end()) ray.stopper = static_cast<std::size_t>(stopper - obstacles.begin());
  ray.blocked_at = lerp(from, to, obstacles[ray.stopper.value_or(obstacles.size() - 1)].fraction);
  return ray;
}

GroupMask walls_to(const Kind& kind, Sense sense) {
  return sense == Sense::kSight ? kind.sight.walls.opaque()
                                : kind.hearing.walls.groups_where([](float share) { return share < 1; });
}

CutHeights cut_heights(const reference::Pair& pair, const PairSketch::Ray& ray) {
  if (std::abs(pair.observer.feet.y - pair.target.feet.y) >= 1.5)
    return {.one_storey = false, .main_m = pair.observer.eye.y, .other_m = pair.target.feet.y + 1.2};
  return {.main_m = ray.blocked_at.value_or(lerp(ray.from, ray.to, 0.5)).y,
          .other_m = std::max(pair.observer.feet.y, pair.target.feet.y) + 0.4};
}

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
  const Kind& kind = world.kind_of(*pair.observer.agent);
  const double aim_height_m = sketch.rays.front().to.y;
  if (sketch.sense == Sense::kSight) {
    draw_zones(canvas, Section::level_at(aim_height_m), kind.sight, pair, sketch.range_scale);
  } else {
    draw_sound_ranges(canvas, kind.hearing, pair, sketch.sound_range_m);
  }
  draw_storey_walls(canvas, world, pair, sketch);

  canvas.line(sketch.way, {.label = "the sound's shortest walk", .stroke = ink::kGreen, .width_px = 3.5});
  draw_line_of_pair(canvas, {}, pair, sketch);
  const Canvas side = draw_side_view(world, pair, sketch);
  return canvas.svg(title, &side, "From the side: cut along the line, with the observer on the left");
}

}  // namespace sensebench

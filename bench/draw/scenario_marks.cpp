#include "bench/draw/scenario_marks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "bench/draw/section.hpp"
#include "bench/frames/props.hpp"
#include "bench/scenario/play_spec.hpp"

namespace sensebench {
namespace {

/// Of each sort of thing. More would be a blot.
constexpr std::size_t kMostMarks = 1000;
constexpr std::size_t kMostAreas = 100;

auto first_of(const auto& all, std::size_t most) { return std::span(all).first(std::min(all.size(), most)); }

/// From the middle and back to it, unless it is a whole circle.
std::vector<Vec3d> sector_outline(Vec3 middle, Vec3 ahead, double radius_m, double angle_deg) {
  constexpr int kPieces = 48;
  const double bearing = std::atan2(widen(ahead.z), widen(ahead.x));
  const double opening = std::min(angle_deg, 360.0) * std::numbers::pi / 180;
  std::vector<Vec3d> outline;
  for (int i = 0; i <= kPieces; ++i) {
    const double radians = bearing + opening * (static_cast<double>(i) / kPieces - 0.5);
    outline.push_back(widen(middle) + Vec3d{std::cos(radians), 0, std::sin(radians)} * radius_m);
  }
  if (angle_deg < 360) outline.insert(outline.end(), {widen(middle), outline.front()});
  return outline;
}

void draw_zones(const Placement& place, const SightRule& sight, Canvas& canvas) {
  if (!observes(place.role) || sight.senses == 0) return;
  const Vec3 start = place.route.front();
  const Vec3 ahead = place.gaze.value_or(place.route[1 % place.route.size()] - start);
  for (const Zone& zone : sight.zones) {
    const bool alerts = zone.grade == Grade::kAlert;
    const std::string_view colour = alerts ? ink::kVermilion : ink::kPurple;
    canvas.line(sector_outline(start, ahead, widen(zone.range_m), widen(zone.angle_deg)),
                {.label = alerts ? "alert zone, at the start" : "suspicious zone, at the start",
                 .stroke = colour,
                 .width_px = 0.5,
                 .fill = colour,
                 .fill_opacity = 0.1});
  }
  if (place.sweep_deg == 0 || sight.zones.empty()) return;
  const Zone& longest = *std::ranges::max_element(sight.zones, {}, &Zone::range_m);
  canvas.line(sector_outline(start, ahead, widen(longest.range_m), widen(longest.angle_deg) + place.sweep_deg),
              {.label = "sweep", .stroke = ink::kVermilion, .width_px = 0.5, .dashed = true});
}

/// A leg between two storeys is on the plans of both.
void draw_legs(const std::vector<Vec3>& route, const Pen& pen, const IsOnPlan& is_on_plan, Canvas& canvas) {
  const std::size_t legs = route.size() > 2 ? route.size() : route.size() - 1;
  for (std::size_t i = 0; i < std::min(legs, kMostMarks); ++i) {
    const Vec3 to = route[(i + 1) % route.size()];
    if (is_on_plan(route[i]) || is_on_plan(to)) canvas.line(std::array{widen(route[i]), widen(to)}, pen);
  }
}

void draw_named(Vec3 at, const std::string& name, Canvas::Mark mark, const Pen& pen, Canvas& canvas) {
  canvas.mark(widen(at), mark, pen);
  if (!name.empty()) canvas.label(widen(at), name, ink::kBlack);
}

void draw_agent(const Placement& place, const IsOnPlan& is_on_plan, Canvas& canvas) {
  const bool observer = observes(place.role);
  const std::string_view colour = observer ? ink::kBlue : ink::kVermilion;
  draw_legs(place.route, {.label = observer ? "observer's route" : "target's route", .stroke = colour, .width_px = 2},
            is_on_plan, canvas);
  if (is_on_plan(place.route.front())) {
    draw_named(place.route.front(), place.name, observer ? Canvas::Mark::kDisc : Canvas::Mark::kDiamond,
               {.label = observer ? "placed observer" : "placed target", .fill = colour}, canvas);
  }
  for (std::size_t i = 1; i < std::min(place.route.size(), kMostAreas); ++i) {
    if (!is_on_plan(place.route[i])) continue;
    canvas.mark(widen(place.route[i]), Canvas::Mark::kDot, {.fill = colour});
    canvas.label(widen(place.route[i]), std::to_string(i + 1), colour);
  }
  for (const Placement::Jump& jump : first_of(place.jumps, kMostAreas)) {
    if (is_on_plan(jump.to))
      canvas.mark(widen(jump.to), Canvas::Mark::kDisc, {.label = "teleport", .stroke = colour, .width_px = 1.5});
  }
}

void draw_blocker(const BlockerSpec& spec, const IsOnPlan& is_on_plan, Canvas& canvas) {
  draw_legs(spec.route, {.label = "blocker's route", .stroke = ink::kGreen, .width_px = 0.8, .dashed = true},
            is_on_plan, canvas);
  if (!is_on_plan(spec.route.front())) return;
  canvas.line(silhouette(blocker_at(spec, spec.appear_s), Section::level_at(0)),
              {.label = "blocker, as it appears", .stroke = ink::kGreen, .fill = ink::kGreen, .fill_opacity = 0.3});
}

}  // namespace

Box3 bounds_of_routes(const Scenario& scenario) {
  Box3 box;
  for (const Placement& place : first_of(scenario.placements, kMostMarks)) {
    for (const Vec3 point : place.route) box.add(point);
  }
  return box;
}

void draw_zones_and_light(const Scenario& scenario, const IsOnPlan& is_on_plan, Canvas& canvas) {
  for (const PointLight& lamp : first_of(scenario.lighting.points, kMostAreas)) {
    if (!is_on_plan(lamp.at)) continue;
    canvas.line(sector_outline(lamp.at, {}, widen(lamp.range_m), 360),
                {.label = "a lamp's range", .fill = ink::kYellow, .fill_opacity = 0.2});
  }
  for (const Placement& place : first_of(scenario.placements, kMostAreas)) {
    if (is_on_plan(place.route.front())) draw_zones(place, scenario.kinds[place.kind].kind.sight, canvas);
  }
}

void draw_placed(const Scenario& scenario, const IsOnPlan& is_on_plan, Canvas& canvas) {
  for (const BlockerSpec& blocker : first_of(scenario.blockers, kMostMarks)) draw_blocker(blocker, is_on_plan, canvas);
  for (const PointLight& lamp : first_of(scenario.lighting.points, kMostMarks)) {
    if (is_on_plan(lamp.at))
      canvas.mark(widen(lamp.at), Canvas::Mark::kStar,
                  {.label = "lamp", .stroke = ink::kBlack, .width_px = 0.6, .fill = ink::kYellow});
  }
  for (const Placement& place : first_of(scenario.placements, kMostMarks)) draw_agent(place, is_on_plan, canvas);
  for (const SoundSpec& sound : first_of(scenario.sounds, kMostMarks)) {
    if (is_on_plan(sound.at))
      draw_named(sound.at, sound.name, Canvas::Mark::kDiamond,
                 {.label = "sound", .stroke = ink::kPurple, .width_px = 2}, canvas);
  }
  if (!scenario.play) return;
  for (const Vec3 goal : first_of(scenario.play->stealth.goals, kMostMarks)) {
    if (!lacks_height(goal) && is_on_plan(goal))
      canvas.mark(widen(goal), Canvas::Mark::kDiamond, {.label = "goal", .fill = ink::kGreen});
  }
}

void draw_route_faults(std::span<const RouteFault> faults, const IsOnPlan& is_on_plan, Canvas& canvas) {
  for (const RouteFault& fault : first_of(faults, kMostMarks)) {
    if (is_on_plan(fault.at)) {
      canvas.mark(widen(fault.at), Canvas::Mark::kCross,
                  {.label = "route in a wall, or off the floor", .stroke = ink::kVermilion, .width_px = 3});
    }
  }
}

}  // namespace sensebench

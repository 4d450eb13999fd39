#include "bench/draw/inspection_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "bench/draw/plan.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/floors.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kLayerBytes = 400'000;

Vec3d facing_of(const std::array<Vec3, 3>& corners) {
  return normalized(cross(widen(corners[1]) - widen(corners[0]), widen(corners[2]) - widen(corners[0])));
}

void draw_floors(const Level& level, const BakeSettings& settings, Canvas& canvas) {
  PixelEdges outline(canvas);
  for (auto [corners, is_floor, of_liquid] : find_floors(level, settings)) {
    if (!is_floor) continue;
    if (facing_of(corners).y < 0) std::swap(corners[1], corners[2]);
    for (std::size_t i = 0; i < 3; ++i) outline.add_side(widen(corners[i]), widen(corners[(i + 1) % 3]));
  }
  canvas.edges(outline.edges(), {.label = "floor", .fill = ink::kGrey, .fill_opacity = 0.2}, kLayerBytes);
}

void draw_navmesh(const NavMesh& mesh, const std::vector<PolygonId>& crowd_ground, Canvas& canvas) {
  std::vector<bool> chosen(mesh.polygons.size());
  for (const PolygonId polygon : crowd_ground) chosen[polygon] = true;
  const std::vector<PlanEdge> crowd = navmesh_outline(mesh, chosen);
  chosen.flip();
  canvas.edges(
      navmesh_outline(mesh, chosen),
      {.label = "other navmesh", .stroke = ink::kOrange, .width_px = 0.5, .fill = ink::kOrange, .fill_opacity = 0.15},
      kLayerBytes);
  canvas.edges(
      crowd,
      {.label = "the crowd's ground", .stroke = ink::kBlue, .width_px = 0.5, .fill = ink::kSky, .fill_opacity = 0.5},
      kLayerBytes);
}

void draw_walls(const Level& level, Canvas& canvas) {
  const std::array pens{Pen{.label = "wall, on any storey", .stroke = ink::kBlack, .width_px = 0.7},
                        Pen{.label = "glass", .stroke = ink::kBlue, .width_px = 2},
                        Pen{.label = "curtain", .stroke = ink::kGreen, .width_px = 2},
                        Pen{.label = "door", .stroke = ink::kVermilion, .width_px = 3}};
  std::vector<PixelEdges> layers(pens.size(), PixelEdges(canvas));
  const float lowest_m = std::min(0.4F, level.bounds().size().y / 10);
  for (const Triangle& triangle : level.triangles) {
    std::array<Vec3, 3> corners = level.corners(triangle);
    if (std::abs(facing_of(corners).y) >= 0.3 || bounds_of(corners).size().y < lowest_m) continue;
    // From above, an upright triangle is its longest side.
    const auto side = [&](std::size_t i) { return plan_distance(corners[i], corners[(i + 1) % 3]); };
    const std::size_t longest = std::ranges::max({std::size_t{0}, std::size_t{1}, std::size_t{2}}, {}, side);
    const Group& group = level.groups[triangle.group];
    const std::size_t layer = group.door != kNoDoor ? 3 : (!group.blocks_sound ? 2 : (!group.blocks_sight ? 1 : 0));
    layers[layer].add_stroke(widen(corners[longest]), widen(corners[(longest + 1) % 3]));
  }
  for (std::size_t layer = 0; layer < pens.size(); ++layer)
    canvas.edges(layers[layer].edges(), pens[layer], kLayerBytes);
}

}  // namespace

std::string inspection_svg(const Inspection& inspection, const Scenario& scenario) {
  constexpr std::size_t kMostMarks = 1000;
  const World& world = *inspection.world;
  const auto placed = std::span(scenario.placements).first(std::min(scenario.placements.size(), kMostMarks));
  Box3 box = inspection.level_check.clip.value_or(world.level().bounds());
  if (!inspection.level_check.clip) {
    for (const Vec3 vertex : world.navmesh().vertices) box.add(vertex);
  }
  for (const Placement& place : placed) box.add(place.route.front());
  if (box.empty()) box.add({});
  Canvas canvas(grown(box, std::max(box.size().x, box.size().z) / (inspection.level_check.clip ? 5.0F : 40.0F), 0));

  draw_floors(world.level(), scenario.level.bake, canvas);
  if (inspection.navmesh) draw_navmesh(world.navmesh(), inspection.navmesh->crowd_ground, canvas);
  draw_walls(world.level(), canvas);
  for (const Placement& place : placed) {
    const bool observer = observes(place.role);
    canvas.mark(
        widen(place.route.front()), observer ? Canvas::Mark::kDisc : Canvas::Mark::kDiamond,
        {.label = observer ? "placed observer" : "placed target", .fill = observer ? ink::kBlue : ink::kVermilion});
  }
  return canvas.svg(inspection.name + (inspection.level_check.clip ? ": its built-up part" : ""));
}

}  // namespace sensebench

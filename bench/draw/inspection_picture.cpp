#include "bench/draw/inspection_picture.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/draw/plan.hpp"
#include "bench/draw/scenario_marks.hpp"
#include "bench/draw/storey_plan.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/floors.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kLayerBytes = 200'000;

/// A level's floors, and the navmesh on them by who can get there.
struct SortedGround {
  GroundSurface floors;
  GroundSurface crowd;
  GroundSurface other;     ///< On the crowd's storeys.
  GroundSurface overhead;  ///< Roofs, and floors with no stairs: they would hide the crowd's ground.
};

GroundSurface floors_of(const Level& level, const BakeSettings& settings) {
  GroundSurface floors;
  for (auto [corners, is_floor, of_liquid] : find_floors(level, settings)) {
    if (!is_floor) continue;
    if (plan_side(widen(corners[0]), widen(corners[1]), widen(corners[2])) < 0) std::swap(corners[1], corners[2]);
    floors.push_back(corners);
  }
  return floors;
}

SortedGround sort_ground(const Inspection& inspection) {
  const NavMesh& mesh = inspection.world->navmesh();
  const BakeSettings& bake = inspection.scenario.level.bake;
  SortedGround ground{.floors = floors_of(inspection.world->level(), bake)};
  if (!inspection.navmesh) return ground;
  const std::vector<PolygonId>& crowd = inspection.navmesh->crowd_ground;
  ground.crowd = surface_of(mesh, crowd);
  const float top_m = bounds_of(ground.crowd).max.y + bake.agent_height_m;
  std::erase_if(ground.floors, [&](const std::array<Vec3, 3>& corners) {
    return !crowd.empty() && std::ranges::min(corners, {}, &Vec3::y).y > top_m;
  });
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    if (std::ranges::binary_search(crowd, polygon)) continue;
    GroundSurface& part = centre_of(mesh, polygon).y > top_m ? ground.overhead : ground.other;
    std::ranges::copy(mesh.surface_of(polygon), std::back_inserter(part));
  }
  return ground;
}

Box3 box_to_draw(const Inspection& inspection) {
  const std::optional<Box3>& clip = inspection.level_check.clip;
  Box3 box = clip.value_or(inspection.world->level().bounds());
  if (!clip) {
    for (const Vec3 vertex : inspection.world->navmesh().vertices) box.add(vertex);
  }
  if (const Box3 routes = bounds_of_routes(inspection.scenario); !routes.empty()) {
    box.add(routes.min);
    box.add(routes.max);
  }
  return with_margin(clip ? with_margin(box) : box);
}

class InspectionSheets {
 public:
  explicit InspectionSheets(const Inspection& inspection)
      : inspection_(inspection),
        ground_(sort_ground(inspection)),
        box_(box_to_draw(inspection)),
        title_(inspection.name + (inspection.level_check.clip ? ": its built-up part" : "")),
        main_(inspection.world->level(), ground_.crowd.empty() ? ground_.floors : ground_.crowd, kLayerBytes),
        overhead_(inspection.world->level(), ground_.overhead, kLayerBytes) {}

  std::string svg() const {
    std::vector<std::pair<std::string, Canvas>> sheets;
    for (std::uint32_t storey = 0; storey < main_.storeys().count(); ++storey) {
      const std::string name = main_.storeys().name_of(storey);
      sheets.emplace_back(name.empty() ? title_ : fmt::format("{}, {}", title_, name), draw_main(storey));
    }
    for (std::uint32_t storey = 0; !ground_.overhead.empty() && storey < overhead_.storeys().count(); ++storey) {
      sheets.emplace_back(
          fmt::format("{}, out of the crowd's reach at y = {:g}", title_, overhead_.storeys().floor_m(storey)),
          draw_overhead(storey));
    }
    return Canvas::stacked_svg(title_, sheets);
  }

 private:
  static Pen other_pen() { return {.label = "other navmesh", .fill = ink::kOrange, .fill_opacity = 0.25}; }

  bool is_overhead(Vec3 point) const { return overhead_.ground_under(point).has_value(); }

  Canvas draw_main(std::uint32_t storey) const {
    Canvas canvas(box_, Canvas::Fit::kSheet);
    const Pen floor{.label = "floor", .fill = ink::kGrey, .fill_opacity = 0.15};
    if (ground_.crowd.empty()) {
      main_.draw_floor(storey, canvas, floor);
    } else {
      canvas.edges(surface_outline(main_.part_of(ground_.floors, storey), canvas), floor, kLayerBytes);
      canvas.edges(surface_outline(main_.part_of(ground_.other, storey), canvas), other_pen(), kLayerBytes);
      main_.draw_floor(storey, canvas, {.label = "the crowd's ground", .fill = ink::kSky, .fill_opacity = 0.35});
    }
    draw_over_floor(main_, storey, canvas,
                    [&](Vec3 point) { return !is_overhead(point) && main_.storey_under(point) == storey; });
    main_.draw_heights(storey, canvas, ground_.other);
    return canvas;
  }

  Canvas draw_overhead(std::uint32_t storey) const {
    Canvas canvas(box_, Canvas::Fit::kSheet);
    overhead_.draw_floor(storey, canvas, other_pen());
    draw_over_floor(overhead_, storey, canvas,
                    [&](Vec3 point) { return is_overhead(point) && overhead_.storey_under(point) == storey; });
    overhead_.draw_heights(storey, canvas);
    return canvas;
  }

  void draw_over_floor(const StoreyPlans& plans, std::uint32_t storey, Canvas& canvas,
                       const IsOnPlan& is_on_plan) const {
    draw_zones_and_light(inspection_.scenario, is_on_plan, canvas);
    plans.draw_walls(storey, canvas);
    draw_placed(inspection_.scenario, is_on_plan, canvas);
    draw_route_faults(inspection_.route_faults, is_on_plan, canvas);
  }

  const Inspection& inspection_;
  SortedGround ground_;
  Box3 box_;
  std::string title_;
  StoreyPlans main_;
  StoreyPlans overhead_;
};

}  // namespace

std::string inspection_svg(const Inspection& inspection) { return InspectionSheets(inspection).svg(); }

}  // namespace sensebench

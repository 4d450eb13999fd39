#pragma once

#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/scan/cells.hpp"
#include "bench/scan/site.hpp"
#include "tests/support/play.hpp"

namespace sensebench::test {

/// A level rectangle of navmesh, as an item of a scenario's `navmesh`.
inline std::string nav_rectangle(double x0, double z0, double x1, double z1, double y = 0) {
  return fmt::format("[[{0}, {4}, {1}], [{0}, {4}, {3}], [{2}, {4}, {3}], [{2}, {4}, {1}]],", x0, z0, x1, z1, y);
}

/// A scenario's ground, ready to be scanned.
struct GroundSite {
  explicit GroundSite(const std::string& toml, std::size_t threads = 1)
      : scenario(scenario_from("agents = 0\n" + toml)),
        world(build_world(scenario, 0, true, monitor)),
        polygons(crowd_ground(*world, scenario.crowd)),
        workers(threads),
        site{scenario, *world, polygons, workers},
        ground(scan::cut_into_cells(world->navmesh(), polygons)) {}

  scan::CellId cell_near(Vec3 point) const {
    const auto away_m = [&](const scan::Cell& cell) { return distance(cell.anchor.point, point); };
    return static_cast<scan::CellId>(std::ranges::min_element(ground.cells, {}, away_m) - ground.cells.begin());
  }

  Monitor monitor;
  Scenario scenario;
  std::unique_ptr<World> world;
  std::vector<PolygonId> polygons;
  Workers workers;
  scan::Site site;
  scan::GroundCells ground;
};

}  // namespace sensebench::test

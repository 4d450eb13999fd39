#include "bench/draw/heat_maps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/draw/plan.hpp"
#include "bench/draw/section.hpp"
#include "bench/results/tables.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

using HeatSquares = std::map<play::Square, double>;

constexpr std::array<std::string_view, 4> kMapTitles{"Where agents go", "Where targets are detected",
                                                     "Where nobody looks", "Where the mismatches are"};
constexpr std::array<std::string_view, 4> kMapUnits{"s", "detections", "", "pairs"};
/// From light to dark, so that they keep their order in grey.
constexpr std::array<std::string_view, 4> kHeatShades{"#FDD870", "#F59542", "#D6402B", "#7A0C2E"};
constexpr std::size_t kAnySize = 4'000'000;

/// The outline of the squares for which `shaded(value)` holds.
template <typename Test>
std::vector<PlanEdge> outline_of_squares(const HeatSquares& squares, double side_m, const Test& shaded) {
  constexpr std::array<std::array<int, 2>, 5> kCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  constexpr std::array<std::array<int, 2>, 4> kAcross{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  std::vector<PlanEdge> edges;
  for (const auto& each : squares) {
    if (!shaded(each.second)) continue;
    const play::Square square = each.first;
    const auto corner = [&](std::size_t i) {
      return Vec3d{side_m * (square.column + kCorners[i][0]), 0, side_m * (square.row + kCorners[i][1])};
    };
    for (std::size_t i = 0; i < kAcross.size(); ++i) {
      const auto next = squares.find({square.storey, square.column + kAcross[i][0], square.row + kAcross[i][1]});
      if (next == squares.end() || !shaded(next->second)) edges.push_back({corner(i), corner(i + 1)});
    }
  }
  return edges;
}

/// Each shade holds three times as much as the last. The scale is fixed, so that any two pictures can be compared.
void shade_squares(Canvas& canvas, const HeatSquares& squares, double side_m, std::string_view unit) {
  if (unit.empty()) {
    canvas.edges(outline_of_squares(squares, side_m, [](double /*value*/) { return true; }),
                 {.label = "never in view", .fill = kHeatShades[2]}, kAnySize);
    return;
  }
  double low = 0;
  double high = 1;
  for (const std::string_view shade : kHeatShades) {
    const bool last = shade == kHeatShades.back();
    const auto fits = [&](double value) { return value > low + 1e-9 && (last || value <= high + 1e-9); };
    const std::string_view noun = high == 1 && unit != "s" ? unit.substr(0, unit.size() - 1) : unit;
    const std::string label = last ? fmt::format("over {} {}", low, noun) : fmt::format("up to {} {}", high, noun);
    canvas.edges(outline_of_squares(squares, side_m, fits), {.label = label, .fill = shade}, kAnySize);
    low = high;
    high *= 3;
  }
}

std::string draw_heat_map(const Simulation& simulation, std::uint32_t storey, std::size_t map,
                          const HeatSquares& squares, const std::string& title) {
  const World& world = *simulation.world;
  const Box3 bounds = simulation.grid.storeys.part_of(simulation.grid.bounds, storey);
  Canvas canvas(grown(bounds, 2 * simulation.grid.side_m, 0));
  canvas.edges(navmesh_outline(world.navmesh(), bounds), navmesh_pen(), 60'000);
  shade_squares(canvas, squares, widen(simulation.grid.side_m), kMapUnits[map]);
  canvas.edges(cut_level(world.level(), groups_that(world.level(), &Group::blocks_walkers),
                         Section::level_at(widen(simulation.grid.storeys.floor_m(storey)) + 0.8), canvas.view()),
               {.label = "walls", .stroke = ink::kBlack, .width_px = 0.7}, 60'000);
  return canvas.svg(title);
}

/// One square of one heat map.
struct HeatSquareRow {
  RowKey key;
  std::string map;
  std::uint32_t storey = 1;
  double from_s = 0;
  double x = 0;
  double z = 0;
  double value = 0;

  void columns(Columns& column) {
    column("map", map);
    column("storey", storey);
    column("from_s", from_s);
    column("x", x);
    column("z", z);
    column("value", value);
  }
};

class HeatMapFiles {
 public:
  explicit HeatMapFiles(ResultFolder& folder) : folder_(folder) {}

  void add_lineup(const Simulation& simulation, const Lineup& lineup) {
    ++lineups_;
    for (std::size_t span = 0; span < lineup.telemetry.spans.size(); ++span) {
      for (std::uint32_t storey = 0; storey < simulation.grid.storeys.count(); ++storey) {
        for (std::size_t map = 0; map < play::kMapNames.size(); ++map) add_map(simulation, lineup, span, storey, map);
      }
    }
  }

  void finish() {
    folder_.add(HeatMapRow::kFile, index_.text());
    folder_.add("heat.csv", squares_.text());
  }

 private:
  void add_map(const Simulation& simulation, const Lineup& lineup, std::size_t span, std::uint32_t storey,
               std::size_t map) {
    const auto& [from_s, to_s, maps] = lineup.telemetry.spans[span];
    if (!maps[map]) return;
    const play::FloorGrid& grid = simulation.grid;
    HeatSquares squares = *maps[map];
    std::erase_if(squares, [&](const auto& each) { return each.first.storey != storey; });
    const std::string name(play::kMapNames[map]);
    double total = 0;
    for (const auto& [square, value] : squares) {
      total += value;
      squares_.add({lineup.key, name, storey + 1, from_s, (square.column + 0.5) * widen(grid.side_m),
                    (square.row + 0.5) * widen(grid.side_m), value});
    }

    const std::string file = fmt::format("heat-{}-{}-storey{}-span{}.svg", lineups_, name, storey + 1, span + 1);
    const std::string title = fmt::format("{}: {}, {:g} to {:g} s{}", kMapTitles[map], sensor_name(lineup.key), from_s,
                                          to_s, grid.storeys.count() > 1 ? ", " + grid.storeys.name_of(storey) : "");
    folder_.add(file, draw_heat_map(simulation, storey, map, squares, title));
    index_.add({lineup.key, name, storey + 1, grid.storeys.floor_m(storey), from_s, to_s, grid.side_m, total, file});
  }

  ResultFolder& folder_;
  std::size_t lineups_ = 0;
  TableWriter<HeatMapRow> index_;
  TableWriter<HeatSquareRow> squares_;
};

}  // namespace

void add_heat_maps(std::span<const Simulation> simulations, ResultFolder& folder) {
  HeatMapFiles files(folder);
  for (const Simulation& simulation : simulations) {
    for (const Lineup& lineup : simulation.lineups) files.add_lineup(simulation, lineup);
  }
  files.finish();
}

}  // namespace sensebench

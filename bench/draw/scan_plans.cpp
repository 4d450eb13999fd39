#include "bench/draw/scan_plans.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "bench/draw/finding_picture.hpp"
#include "bench/draw/scenario_marks.hpp"
#include "bench/draw/storey_plan.hpp"
#include "bench/results/table.hpp"
#include "bench/text/json.hpp"

namespace sensebench {
namespace {

/// For all plans together, and for each of their layers.
constexpr std::size_t kAllPlansBytes = 2'800'000;
constexpr std::size_t kLayersAPlan = 8;
/// Of each kind.
constexpr std::size_t kMostCloseUps = 20;
constexpr std::size_t kMostPins = 150;

using GridSquare = std::pair<std::int32_t, std::int32_t>;

/// The sides of the squares that no other square shares, all running the same way round.
std::vector<PlanEdge> outline_of_squares(const std::set<GridSquare>& squares) {
  constexpr std::array<GridSquare, 4> kCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  constexpr std::array<GridSquare, 4> kNeighbours{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  std::vector<PlanEdge> outline;
  for (const GridSquare& square : squares) {
    const auto moved = [&](GridSquare by) { return GridSquare{square.first + by.first, square.second + by.second}; };
    const auto corner = [&](std::size_t i) {
      const auto [column, row] = moved(kCorners[i % 4]);
      return Vec3d{static_cast<double>(column), 0, static_cast<double>(row)} * widen(scan::Cell::kSizeM);
    };
    for (std::size_t side = 0; side < 4; ++side) {
      if (!squares.contains(moved(kNeighbours[side]))) outline.push_back({corner(side), corner(side + 1)});
    }
  }
  return outline;
}

/// Draws the plans of one storey.
class ScannedStorey {
 public:
  ScannedStorey(const Scan& scan, const StoreyPlans& base, std::uint32_t storey, std::size_t layer_bytes)
      : scan_(scan), base_(base), storey_(storey), layer_bytes_(layer_bytes) {
    for (const FindingRow& row : scan.record.findings) {
      // A crack high in a wall belongs with the guard who looks through it.
      if (holds(row.witness ? row.witness->observer : row.at)) findings_.push_back(&row);
    }
    // Where a thin wall splits a square, the larger side stands for it.
    const std::vector<scan::Cell>& cells = scan.cells.cells;
    for (scan::CellId id = 0; id < cells.size(); ++id) {
      if (!holds(cells[id].anchor.point)) continue;
      scan::CellId& shown = squares_.try_emplace({cells[id].column, cells[id].row}, id).first->second;
      if (cells[id].area_m2 > cells[shown].area_m2) shown = id;
    }
  }

  std::vector<std::size_t> finding_ids() const {
    std::vector<std::size_t> ids(findings_.size());
    std::ranges::transform(findings_, ids.begin(), &FindingRow::id);
    return ids;
  }

  ScanPlans::Plan faults() const {
    Canvas canvas = floor();
    base_.draw_walls(storey_, canvas);
    pin(canvas, &FindingRow::is_fault);
    base_.draw_heights(storey_, canvas);
    return finish(canvas, "Cracks, gaps and leaks");
  }

  ScanPlans::Plan watch(const scan::StanceWatch& seen, scan::Stance stance, const ScanSpec& spec) const {
    struct Band {
      float most;
      const char* label;
      double opacity;
    };
    Canvas canvas = floor();
    shade(canvas, {.label = "never watched", .fill = ink::kBlue, .fill_opacity = 0.3},
          [&](scan::CellId cell) { return seen.shares[cell] == 0; });
    float least = 0;
    for (const Band& band : {Band{0.1F, "watched up to 10% of the time", 0.2}, Band{0.25F, "up to 25%", 0.42},
                             Band{0.5F, "up to 50%", 0.68}, Band{1, "over 50%", 1}}) {
      shade(canvas, {.label = band.label, .fill = ink::kOrange, .fill_opacity = band.opacity},
            [&](scan::CellId cell) { return seen.shares[cell] > least && seen.shares[cell] <= band.most; });
      least = band.most;
    }
    base_.draw_walls(storey_, canvas);
    draw_placed(scan_.scenario, [&](Vec3 at) { return base_.storey_under(at) == storey_; }, canvas);
    if (seen.way) trail(canvas, seen.way->corners, {.label = "unseen way", .stroke = ink::kGreen, .width_px = 4});
    if (spec.trip) {
      const Pen pen{.stroke = "#fff", .fill = ink::kGreen};
      spot(canvas, spec.trip->from, Canvas::Mark::kDiamond, pen, "start");
      spot(canvas, spec.trip->to, Canvas::Mark::kDiamond, pen, "goal");
    }
    pin(canvas, [&](const FindingRow& row) { return row.stance == name_of(stance); });
    return finish(canvas, fmt::format("Watched ground, {}", name_of(stance)));
  }

  ScanPlans::Plan sound(const scan::Carry& carry) const {
    Canvas canvas = floor();
    shade(canvas, {.label = "a guard is alerted", .fill = ink::kOrange, .fill_opacity = 0.8},
          [&](scan::CellId cell) { return carry.travel_m[cell] <= carry.alert_m; });
    shade(
        canvas, {.label = "a guard turns suspicious", .fill = ink::kYellow, .fill_opacity = 0.7},
        [&](scan::CellId cell) { return std::isfinite(carry.travel_m[cell]) && carry.travel_m[cell] > carry.alert_m; });
    base_.draw_walls(storey_, canvas);
    canvas.mark(widen(carry.at), Canvas::Mark::kCross,
                {.label = fmt::format("the sound, at y = {:g}", carry.at.y), .stroke = ink::kBlack, .width_px = 3});
    return finish(canvas, "The sound's reach");
  }

 private:
  bool holds(Vec3 feet) const { return base_.storeys().at(feet.y) == storey_; }

  Canvas floor() const {
    Canvas canvas(base_.bounds(), Canvas::Fit::kSheet);
    base_.draw_floor(storey_, canvas, {.label = "scanned ground", .fill = ink::kGrey, .fill_opacity = 0.18});
    return canvas;
  }

  ScanPlans::Plan finish(const Canvas& canvas, const std::string& subject) const {
    const std::string storey = base_.storeys().name_of(storey_);
    return {subject, canvas.svg(storey.empty() ? subject : fmt::format("{}: {}", subject, storey))};
  }

  void shade(Canvas& canvas, const Pen& pen, const std::function<bool(scan::CellId)>& is_shaded) const {
    std::set<GridSquare> shaded;
    for (const auto& [square, cell] : squares_) {
      if (is_shaded(cell)) shaded.insert(shaded.end(), square);
    }
    canvas.edges(outline_of_squares(shaded), pen, layer_bytes_);
  }

  /// The legs that have an end on this storey.
  void trail(Canvas& canvas, const std::vector<Vec3>& corners, const Pen& pen) const {
    std::vector<PlanEdge> legs;
    for (std::size_t i = 1; i < corners.size(); ++i) {
      if (holds(corners[i - 1]) || holds(corners[i])) legs.push_back({widen(corners[i - 1]), widen(corners[i])});
    }
    canvas.edges(legs, pen, layer_bytes_);
  }

  void spot(Canvas& canvas, Vec3 at, Canvas::Mark mark, const Pen& pen, std::string_view name) const {
    if (base_.storey_under(at) != storey_) return;
    canvas.mark(widen(at), mark, pen);
    canvas.label(widen(at), name, ink::kBlack);
  }

  /// The highest findings get the room for their numbers first.
  void pin(Canvas& canvas, const std::function<bool(const FindingRow&)>& is_shown) const {
    std::map<scan::FindingKind, std::size_t> pins;
    for (const FindingRow* row : findings_) {
      if (!is_shown(*row) || ++pins[row->kind] > kMostPins) continue;
      const bool open = row->accepted.empty();
      canvas.mark(widen(row->at), row->kind == scan::FindingKind::kCrack ? Canvas::Mark::kDisc : Canvas::Mark::kDiamond,
                  {.label = open ? std::string(name_of(row->kind)) : "accepted",
                   .stroke = "#fff",
                   .fill = open ? ink_of(row->kind) : ink::kGrey});
      canvas.label(widen(row->at), std::to_string(row->id), ink::kBlack);
    }
  }

  const Scan& scan_;
  const StoreyPlans& base_;
  std::uint32_t storey_;
  std::size_t layer_bytes_;
  std::vector<const FindingRow*> findings_;
  std::map<GridSquare, scan::CellId> squares_;
};

}  // namespace

ScanPlans draw_scan(const Scan& scan, const ScanSpec& spec, Monitor& monitor) {
  const GroundSurface ground = surface_of(scan.world->navmesh(), scan.ground);
  const std::uint32_t storeys = Storeys(ground).count();
  const std::size_t plans_a_storey = 1 + (scan.watch ? scan::kStances.size() : 0) + (scan.carry ? 1 : 0);
  const std::size_t layer_bytes =
      std::min<std::size_t>(100'000, kAllPlansBytes / (storeys * plans_a_storey * kLayersAPlan));
  const StoreyPlans base(scan.world->level(), ground, layer_bytes);

  ScanPlans plans;
  for (std::uint32_t storey = 0; storey < storeys; ++storey) {
    monitor.progress("drawing the plans", static_cast<double>(storey) / storeys);
    const ScannedStorey painter(scan, base, storey, layer_bytes);
    ScanPlans::Storey& drawn = plans.storeys.emplace_back(
        ScanPlans::Storey{base.storeys().name_of(storey), painter.finding_ids(), {painter.faults()}});
    for (const scan::Stance stance : scan::kStances) {
      if (scan.watch) drawn.plans.push_back(painter.watch(scan.watch->of(stance), stance, spec));
    }
    if (scan.carry) drawn.plans.push_back(painter.sound(*scan.carry));
  }
  std::map<scan::FindingKind, std::size_t> close_ups;
  for (const FindingRow& row : scan.record.findings) {
    if (row.is_fault() && ++close_ups[row.kind] <= kMostCloseUps)
      plans.close_ups[row.id] = draw_finding(*scan.world, row);
  }
  return plans;
}

std::string plans_file(const ScanPlans& plans) {
  nlohmann::ordered_json json{{"sensebench", "plans"}, {"storeys", nlohmann::ordered_json::array()}};
  for (const ScanPlans::Storey& storey : plans.storeys) {
    nlohmann::ordered_json pictures = nlohmann::ordered_json::array();
    for (const auto& [subject, svg] : storey.plans) pictures.push_back({{"subject", subject}, {"svg", svg}});
    json["storeys"].push_back({{"name", storey.name}, {"findings", storey.findings}, {"plans", pictures}});
  }
  json["close_ups"] = plans.close_ups;
  return json_text(json);
}

ScanPlans read_plans_file(const std::string& text) {
  ScanPlans plans;
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    for (const nlohmann::json& each : json.at("storeys")) {
      ScanPlans::Storey& storey = plans.storeys.emplace_back();
      each.at("name").get_to(storey.name);
      each.at("findings").get_to(storey.findings);
      for (const nlohmann::json& plan : each.at("plans")) storey.plans.push_back({plan.at("subject"), plan.at("svg")});
    }
    json.at("close_ups").get_to(plans.close_ups);
  } catch (const nlohmann::json::exception& error) {
    reject_result_file(kPlansFile, fmt::format("is damaged ({})", error.what()));
  }
  return plans;
}

}  // namespace sensebench

#include "bench/draw/finding_picture.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include <fmt/format.h>

#include "bench/draw/pair_picture.hpp"
#include "bench/draw/plan.hpp"
#include "bench/draw/section.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/reference/sight.hpp"
#include "bench/text/numbers.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

Vec3d nearest_on_edge(const PlanEdge& edge, Vec3d point) {
  const Vec3d along = edge.to - edge.from;
  return edge.from + along * std::clamp(dot(point - edge.from, along) / std::max(length_squared(along), 1e-18), 0., 1.);
}

/// The witness pair as bodies, and the line between them.
struct WitnessView {
  Agent observer;
  Agent target;
  PlanEdge line;
};

WitnessView view_of(const World& world, const FindingRow& finding, const scan::Witness& witness) {
  WitnessView view{{.kind = kGuardKind, .feet = witness.observer}, {.kind = kPlayerKind, .feet = witness.target}, {}};
  for (Agent* agent : {&view.observer, &view.target}) agent->eye = eye_of(*agent, world);
  view.line = {widen(view.observer.eye), widen(view.target.eye)};
  if (finding.sense() == Sense::kHearing) return view;
  const auto line_to = [&](const AimPoint& aim) {
    return PlanEdge{view.line.from, reference::aim_point(reference::Body(view.target), aim)};
  };
  const auto unfitness = [&](const AimPoint& aim) {
    const PlanEdge line = line_to(aim);
    return std::pair(world.sight_rays(kGuardKind).blocked({narrow(line.from), narrow(line.to)}),
                     distance(nearest_on_edge(line, widen(finding.at)), widen(finding.at)));
  };
  view.line = line_to(std::ranges::min(world.kind_of(view.observer).sight.aim_points, {}, unfitness));
  return view;
}

/// Where the line passes through a crack, which along a fence may be far from the finding's middle.
Vec3d crossing_of(const PlanEdge& line, const FindingRow& crack) {
  constexpr int kSteps = 2000;
  const Box3 extent = grown(crack.extent, 0.02F, 0.02F);
  std::optional<PlanEdge> inside;
  for (int step = 0; step <= kSteps; ++step) {
    const Vec3d point = lerp(line.from, line.to, static_cast<double>(step) / kSteps);
    if (extent.overlaps({narrow(point), narrow(point)})) inside = {inside ? inside->from : point, point};
  }
  constexpr double kThickestWallM = 1;
  if (inside && distance(inside->from, inside->to) < kThickestWallM) return lerp(inside->from, inside->to, 0.5);
  return nearest_on_edge(inside.value_or(line), widen(crack.at));
}

class FindingPainter {
 public:
  FindingPainter(const World& world, const FindingRow& finding)
      : world_(world),
        finding_(finding),
        walls_(walls_to(world.rule().kinds[kGuardKind], finding.sense())),
        focus_(widen(finding.at)) {
    if (finding.witness) witness_ = view_of(world, finding, *finding.witness);
    if (witness_ && is_crack()) focus_ = crossing_of(witness_->line, finding);
  }

  std::string svg(const std::string& title) const {
    constexpr double kWaistM = 1.1;
    const Section above = Section::level_at(focus_.y + (is_crack() ? 0 : kWaistM));
    const Section side = witness_ ? Section::upright_through(witness_->line.from, witness_->line.to)
                                  : Section::upright_through(focus_, focus_ + Vec3d{1, 0, 0});
    const bool is_upright = clearance_m(above) <= clearance_m(side);

    Canvas plan(is_crack() && is_upright ? close_up(above) : whole(above, 2));
    Box3 storey = plan.view();
    storey.min.y = (witness_ ? std::min(witness_->observer.feet.y, witness_->target.feet.y) : finding_.at.y) - 1;
    storey.max.y = std::max(storey.min.y + 2, finding_.extent.max.y);
    if (!is_crack()) plan.edges(navmesh_outline(world_.navmesh(), storey), navmesh_pen(), 6000);
    plan.grid();
    draw(plan, above, Section::level_at(widen(storey.min.y) + 1.4), "walls at knee height");

    Canvas strip(is_crack() && !is_upright ? close_up(side) : whole(side, 0.5F), Canvas::Fit::kStrip);
    Section beside = side;
    beside.origin = side.origin + cross(side.down, side.right) * (0.1 + std::min(finding_.size, 0.1));
    draw(strip, side, beside, "walls beside the cut");
    return plan.svg(title, &strip,
                    witness_ ? "From the side: cut along the line, with the observer on the left"
                             : "From the side: X to the right");
  }

 private:
  bool is_crack() const { return finding_.kind == scan::FindingKind::kCrack; }

  Box3 close_up(const Section& section) const {
    const Vec3 middle = narrow(section.to_canvas(focus_));
    return grown({middle, middle}, narrow(std::clamp(10 * finding_.size, 0.25, 1.5)), 0);
  }

  /// The witness pair or, without one, all of the finding.
  Box3 whole(const Section& section, float margin_m) const {
    const std::vector<Vec3> points =
        witness_ ? std::vector{witness_->observer.feet, witness_->observer.eye, witness_->target.feet,
                               witness_->target.eye, narrow(focus_)}
                 : std::vector{finding_.extent.min, finding_.extent.max + Vec3{0, kBodyHeight, 0}};
    Box3 box;
    for (const Vec3 point : points) box.add(narrow(section.to_canvas(widen(point))));
    return grown(box, margin_m, 0);
  }

  /// From the focus to the nearest wall in a plane.
  double clearance_m(const Section& section) const {
    const Vec3d focus = in_plan(section.to_canvas(focus_));
    Box3 view = close_up(section);
    view.min.y = -Box3::kFar;
    view.max.y = Box3::kFar;
    double least_m = std::numeric_limits<double>::infinity();
    for (const PlanEdge& edge : cut_level(world_.level(), walls_, section, view))
      least_m = std::min(least_m, distance(nearest_on_edge({in_plan(edge.from), in_plan(edge.to)}, focus), focus));
    return least_m;
  }

  /// A cut through an opening misses the wall that it is in, so a paler cut near by shows that.
  void draw(Canvas& canvas, const Section& section, const Section& near_by, const std::string& near_by_label) const {
    const Level& level = world_.level();
    canvas.edges(cut_level(level, walls_, near_by, canvas.view()), {.label = near_by_label, .stroke = ink::kGrey},
                 3000);
    canvas.edges(cut_level(level, walls_, section, canvas.view()),
                 {.label = "walls in the cut", .stroke = ink::kBlack, .width_px = 1.6}, 6000);
    if (witness_) draw_witness(canvas, section, *witness_);
    const auto across_m = narrow(canvas.metres(36));
    const Blocker ring{
        .shape = Blocker::Shape::kSphere, .centre = narrow(focus_), .size = {across_m, across_m, across_m}};
    canvas.line(silhouette(ring, section), {.label = std::string(name_of(finding_.kind)),
                                            .stroke = ink_of(finding_.kind),
                                            .width_px = 2,
                                            .fill = ink_of(finding_.kind),
                                            .fill_opacity = 0.1});
  }

  void draw_witness(Canvas& canvas, const Section& section, const WitnessView& witness) const {
    const auto body = [&](const Agent& agent, const char* label, std::string_view colour) {
      canvas.line(silhouette(body_of(agent), section),
                  {.label = label, .stroke = colour, .fill = colour, .fill_opacity = 0.2});
    };
    body(witness.observer, "observer", ink::kBlue);
    body(witness.target, "target", ink::kBlack);
    canvas.line(
        std::array{section.to_canvas(witness.line.from), section.to_canvas(witness.line.to)},
        {.label = is_crack() ? "line of sight" : "from eye to eye", .stroke = ink::kBlue, .dashed = !is_crack()});
  }

  const World& world_;
  const FindingRow& finding_;
  GroupMask walls_;
  Vec3d focus_;
  std::optional<WitnessView> witness_;
};

}  // namespace

std::string_view ink_of(scan::FindingKind kind) {
  constexpr std::array kInks{ink::kVermilion, ink::kBlue, ink::kPurple, ink::kGreen};
  return kInks[static_cast<std::size_t>(kind)];
}

std::vector<Step> finding_steps(const FindingRow& finding) {
  constexpr std::array<std::string_view, 4> kMeanings{"a guard sees a player through it, with the doors shut",
                                                      "no placed observer ever sees a player here",
                                                      "the navmesh is cut, so a guard does not hear a player near by",
                                                      "the navmesh passes through a wall, so a guard hears through it"};
  constexpr std::array<const char*, 4> kSizes{"width", "area", "length", "length"};
  const auto kind = static_cast<std::size_t>(finding.kind);
  std::vector<Step> steps{
      {std::string(name_of(finding.kind)), std::string(kMeanings[kind])},
      {"at", place_in_words(finding.at)},
      {kSizes[kind], size_in_words(finding)},
      {"extent", fmt::format("{} to {}", place_in_words(finding.extent.min), place_in_words(finding.extent.max))}};
  if (!finding.stance.empty()) steps.push_back({"stance", finding.stance});
  if (!finding.groups.empty()) steps.push_back({"groups", in_a_list(finding.groups)});
  if (finding.is_fault())
    steps.push_back({"ground", fmt::format("{} m² are affected", three_digits(finding.ground_m2))});
  if (const auto& pair = finding.witness) {
    steps.push_back({"observer", place_in_words(pair->observer)});
    steps.push_back({"target", fmt::format("{}, {:.1f} m away", place_in_words(pair->target),
                                           distance(pair->observer, pair->target))});
  }
  if (finding.range_m) steps.push_back({"sound", fmt::format("with a range of {:g} m", *finding.range_m)});
  if (!finding.accepted.empty()) steps.push_back({"accepted", finding.accepted});
  return steps;
}

std::string draw_finding(const World& world, const FindingRow& finding) {
  return FindingPainter(world, finding)
      .svg(fmt::format("Finding {}: {}, {}, at {}", finding.id, name_of(finding.kind), size_in_words(finding),
                       place_in_words(finding.at)));
}

}  // namespace sensebench

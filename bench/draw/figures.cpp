#include "bench/draw/figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "bench/draw/plan.hpp"
#include "bench/draw/replay_pass.hpp"
#include "bench/draw/section.hpp"
#include "bench/level/storeys.hpp"
#include "bench/timing/statistics.hpp"
#include "core/base/error.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

/// Each takes a few milliseconds to draw, and some 10 KB of the report.
constexpr std::size_t kMostPairFigures = 60;
constexpr double kSquaresAcross = 32;

/// One event of each row and kind comes before the second of any. Within a round, the defects of a strategy that claims
/// to be exact come first, and harmless glimpses last.
std::vector<PairEvent> events_to_show(const Comparison& comparison, bool with_episodes) {
  std::multimap<std::tuple<int, bool, bool, int>, PairEvent> ranked;
  for (const Row& row : comparison.rows) {
    const bool exact = row.claim == Claim::kExact;
    int kinds = 0;
    std::map<std::string, int> seen;
    for (const Mismatch& mismatch : row.mismatches) {
      if (!mismatch.observer_at || !mismatch.target_at) continue;
      PairEvent event = event_of({.key = row.key, .mismatch = mismatch});
      const int turn = seen[event.label]++;
      event.is_harmless = mismatch.verdict == Verdict::kGlimpse && !exact;
      const std::tuple rank(turn, !exact, event.is_harmless, turn == 0 ? kinds++ : 0);
      ranked.emplace(rank, std::move(event));
    }
    for (const Outcome outcome : kBadOutcomes) {
      const auto worst = row.reactions ? row.reactions->worst[static_cast<std::size_t>(outcome)] : std::nullopt;
      if (worst && with_episodes)
        ranked.emplace(std::tuple(-1, false, false, 0), event_of(EpisodeRow{row.key, outcome, *worst}));
    }
  }
  std::vector<PairEvent> events;
  for (auto& [rank, event] : ranked) {
    if (events.size() < kMostPairFigures) events.push_back(std::move(event));
  }
  return events;
}

/// Where the agents are, which may be a small part of the level.
Box3 ground_in_use(const Frame& first, const Comparison& comparison, std::span<const PairEvent> events) {
  Box3 box;
  for (const std::vector<Agent>* agents : {&first.observers, &first.targets}) {
    for (const Agent& agent : *agents) box.add(agent.feet);
  }
  for (const PairEvent& event : events) {
    for (const std::optional<Vec3>& at : {event.observer_at, event.target_at}) box.add(at.value_or(Vec3{}));
  }
  for (const Row& row : comparison.rows) {
    if (!row.score) continue;
    for (const auto& [metre, defects] : row.score->defects_by_place) box.add({metre[0], 0, metre[2]});
  }
  if (box.empty()) box.add(Vec3{});
  return grown(box, 4, 0);
}

/// The islands on which a frame's observers stand.
GroundSurface peopled_ground(const NavMesh& mesh, const Frame& frame) {
  const Islands islands = find_islands(mesh);
  std::set<std::uint32_t> peopled;
  for (const Agent& observer : frame.observers) {
    if (observer.anchor.valid()) peopled.insert(islands.of_polygon[observer.anchor.polygon]);
  }
  std::vector<PolygonId> ground;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    if (peopled.contains(islands.of_polygon[polygon])) ground.push_back(polygon);
  }
  return surface_of(mesh, ground);
}

double usual_eye_height_m(const Frame& frame, const Storeys& storeys, std::uint32_t storey) {
  std::vector<double> heights;
  for (const Agent& observer : frame.observers) {
    if (storeys.at(observer.feet.y) == storey) heights.push_back(widen(observer.eye.y));
  }
  return heights.empty() ? widen(storeys.floor_m(storey)) + 1.6 : quantile_of(heights, 0.5);
}

Pixel pixel_at(const Canvas& canvas, Vec3d point) {
  const Vec3d pixel = canvas.to_pixels(point);
  return {std::round(pixel.x * 10) / 10, std::round(pixel.z * 10) / 10};
}

DefectMap map_defects(const Row& row, const Storeys& storeys, std::uint32_t storey, const Canvas& canvas,
                      double square_m) {
  const auto snapped = [&](float metres) { return std::floor(widen(metres) / square_m) * square_m; };
  std::map<std::pair<double, double>, std::uint64_t> squares;
  for (const auto& [metre, defects] : row.score->defects_by_place) {
    if (storeys.at(metre[1]) == storey) squares[{snapped(metre[0]), snapped(metre[2])}] += defects;
  }
  DefectMap map{.key = row.key};
  for (const auto& [corner, defects] : squares)
    map.squares.push_back({pixel_at(canvas, {corner.first, 0, corner.second}), defects});
  return map;
}

std::vector<PairFigure> pair_figures_of(std::span<const PairEvent> events, const Scene& scene, ReplayPass replays,
                                        const Canvas& canvas) {
  std::vector<PairFigure> pair_figures(events.size());
  if (events.empty()) return pair_figures;
  std::vector<std::size_t> by_time(events.size());
  std::iota(by_time.begin(), by_time.end(), std::size_t{0});
  std::ranges::stable_sort(by_time, {}, [&](std::size_t i) { return events[i].tick; });
  Explainer explainer(scene);
  for (const std::size_t i : by_time) {
    const PairEvent& event = events[i];
    pair_figures[i] = {.key = event.key,
                       .tick = event.tick,
                       .observer = event.observer,
                       .target = event.target,
                       .is_episode = event.is_episode,
                       .observer_at = pixel_at(canvas, widen(event.observer_at.value_or(Vec3{}))),
                       .target_at = pixel_at(canvas, widen(event.target_at.value_or(Vec3{})))};
    replays.play_through(event.tick, explainer.reference());
    try {
      pair_figures[i].explanation = explainer.explain(event);
    } catch (const Error& error) {
      // A trace may have changed on disk by now, and a picture is not worth the results of the run.
      pair_figures[i].explanation.steps = {{"no picture", error.what()}};
    }
  }
  std::vector<std::optional<PairReplay>> recorded = std::move(replays).finish(explainer.reference());
  for (std::size_t i = 0; i < recorded.size(); ++i) pair_figures[i].replay = std::move(recorded[i]);
  return pair_figures;
}

void draw_storeys(const Scenario& scenario, const Scene& scene, Recordings& recordings, Comparison& comparison,
                  bool with_episodes) {
  if (comparison.rows.empty()) return;
  const std::vector<PairEvent> events = events_to_show(comparison, with_episodes);
  const Frame& first = scene.frames->at(0);
  const Box3 box = ground_in_use(first, comparison, events);
  const Canvas canvas(box, Canvas::Fit::kTight);
  const Level& level = scene.world->level();
  const Storeys storeys(peopled_ground(scene.world->navmesh(), first));
  // The storeys share the room that one plan would take on the page.
  const std::size_t count = storeys.count();
  const double squares_across = kSquaresAcross / std::sqrt(static_cast<double>(count));

  std::vector<StoreyFigures> all_figures;
  for (std::uint32_t storey = 0; storey < count; ++storey) {
    const std::vector<PlanEdge> floor = navmesh_outline(scene.world->navmesh(), storeys.part_of(canvas.view(), storey));
    const std::vector<PlanEdge> walls =
        cut_level(level, GroupMask(level.groups.size(), true),
                  Section::level_at(usual_eye_height_m(first, storeys, storey)), canvas.view());
    StoreyFigures& figures = all_figures.emplace_back(
        StoreyFigures{.case_name = comparison.rows.front().key.case_name,
                      .agents = comparison.agents,
                      .storey = storeys.name_of(storey),
                      .size = pixel_at(canvas, widen(canvas.view().max)),
                      .pixels_per_m = 1 / canvas.metres(1),
                      .square_m = std::ceil(widen(std::max(box.size().x, box.size().z)) / squares_across),
                      .floor = canvas.path_of(floor, 50'000 / count),
                      .walls = canvas.path_of(walls, 90'000 / count)});
    for (const Row& row : comparison.rows) {
      if (!row.score) continue;
      DefectMap map = map_defects(row, storeys, storey, canvas, figures.square_m);
      if (!map.squares.empty()) figures.maps.push_back(std::move(map));
    }
  }
  // Last, as it plays on from the first frame.
  std::vector<PairFigure> pair_figures =
      pair_figures_of(events, scene, ReplayPass(scenario, scene, comparison, recordings, events), canvas);
  for (std::size_t i = 0; i < pair_figures.size(); ++i)
    all_figures[storeys.at(events[i].observer_at.value_or(Vec3{}).y)].pair_figures.push_back(
        std::move(pair_figures[i]));
  comparison.pictures.clear();
  for (const StoreyFigures& figures : all_figures) comparison.pictures += figures_line(figures);
}

}  // namespace

void draw_figures(const Scenario& scenario, const Scene& scene, Recordings recordings, Comparison& comparison) {
  draw_storeys(scenario, scene, recordings, comparison, false);
}

void draw_figures_with_episodes(const Scenario& scenario, const Scene& scene, Recordings recordings,
                                Comparison& comparison) {
  draw_storeys(scenario, scene, recordings, comparison, true);
}

}  // namespace sensebench

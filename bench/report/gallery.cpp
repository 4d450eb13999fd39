#include "bench/report/gallery.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "bench/measure/statistics.hpp"
#include "bench/report/plan.hpp"
#include "core/base/error.hpp"
#include "core/space/box_tree.hpp"

namespace sensebench {
namespace {

/// Each takes a few milliseconds to draw, and some 10 KB of the report.
constexpr std::size_t kMostExhibits = 60;
constexpr double kSquaresAcross = 32;

/// One incident of each row and kind before the second of any. A broken claim to be exact leads, and glimpses trail.
std::vector<Incident> incidents_to_show(const Heat& heat, bool with_episodes) {
  std::multimap<std::tuple<int, bool, bool, int>, Incident> ranked;
  for (const Row& row : heat.rows) {
    const bool exact = row.claim == Claim::kExact;
    int kinds = 0;
    std::map<std::string, int> seen;
    for (const Mismatch& mismatch : row.mismatches) {
      if (!mismatch.observer_at || !mismatch.target_at) continue;
      Incident incident = incident_of(row.key, mismatch);
      const int turn = seen[incident.label]++;
      const bool harmless = mismatch.verdict == Verdict::kGlimpse && !exact;
      ranked.emplace(std::tuple(turn, !exact, harmless, turn == 0 ? kinds++ : 0), std::move(incident));
    }
    for (const Outcome outcome : kBadOutcomes) {
      const auto worst = row.reactions ? row.reactions->worst[static_cast<std::size_t>(outcome)] : std::nullopt;
      if (worst && with_episodes)
        ranked.emplace(std::tuple(-1, false, false, 0), incident_of(row.key, *worst, outcome));
    }
  }
  std::vector<Incident> incidents;
  for (auto& [rank, incident] : ranked) {
    if (incidents.size() < kMostExhibits) incidents.push_back(std::move(incident));
  }
  return incidents;
}

/// Where the agents are, which may be a small part of the level.
Box3 ground_in_use(const Frame& first, const Heat& heat, std::span<const Incident> incidents) {
  Box3 box;
  for (const std::vector<Agent>* agents : {&first.observers, &first.targets}) {
    for (const Agent& agent : *agents) box.add(agent.feet);
  }
  for (const Incident& incident : incidents) {
    for (const std::optional<Vec3>& at : {incident.observer_at, incident.target_at}) box.add(at.value_or(Vec3{}));
  }
  for (const Row& row : heat.rows) {
    if (!row.score) continue;
    for (const auto& [metre, defects] : row.score->defects_by_place) box.add({metre[0], 0, metre[2]});
  }
  if (box.empty()) box.add(Vec3{});
  return grown(box, 4, 0);
}

double usual_eye_height_m(const Frame& frame) {
  std::vector<double> heights;
  heights.reserve(frame.observers.size());
  for (const Agent& observer : frame.observers) heights.push_back(widen(observer.eye.y));
  return heights.empty() ? 1.6 : quantile_of(heights, 0.5);
}

Pixel pixel_at(const Canvas& canvas, Vec3d point) {
  const Vec3d pixel = canvas.to_pixels(point);
  return {std::round(pixel.x * 10) / 10, std::round(pixel.z * 10) / 10};
}

DefectMap map_defects(const Row& row, const Canvas& canvas, double square_m) {
  const auto snapped = [&](float metres) { return std::floor(widen(metres) / square_m) * square_m; };
  std::map<std::pair<double, double>, std::uint64_t> squares;
  for (const auto& [metre, defects] : row.score->defects_by_place)
    squares[{snapped(metre[0]), snapped(metre[2])}] += defects;
  DefectMap map{.key = row.key};
  for (const auto& [corner, defects] : squares)
    map.squares.push_back({pixel_at(canvas, {corner.first, 0, corner.second}), defects});
  return map;
}

std::vector<Exhibit> exhibits_of(std::span<const Incident> incidents, const Arena& arena, const Canvas& canvas) {
  std::vector<Exhibit> exhibits(incidents.size());
  if (incidents.empty()) return exhibits;
  std::vector<std::size_t> by_time(incidents.size());
  std::iota(by_time.begin(), by_time.end(), std::size_t{0});
  std::ranges::stable_sort(by_time, {}, [&](std::size_t i) { return incidents[i].tick; });
  Explainer explainer(arena);
  for (const std::size_t i : by_time) {
    const Incident& incident = incidents[i];
    exhibits[i] = {.key = incident.key,
                   .tick = incident.tick,
                   .observer = incident.observer,
                   .target = incident.target,
                   .is_episode = incident.is_episode,
                   .observer_at = pixel_at(canvas, widen(incident.observer_at.value_or(Vec3{}))),
                   .target_at = pixel_at(canvas, widen(incident.target_at.value_or(Vec3{})))};
    try {
      exhibits[i].explanation = explainer.explain(incident);
    } catch (const Error& error) {
      // A trace may have changed on disk by now, and a picture is not worth the results of the run.
      exhibits[i].explanation.steps = {{"no picture", error.what()}};
    }
  }
  return exhibits;
}

void draw_heat(const Arena& arena, Heat& heat, bool with_episodes) {
  if (heat.rows.empty()) return;
  const std::vector<Incident> incidents = incidents_to_show(heat, with_episodes);
  arena.frames->rewind();
  const Frame& first = arena.frames->next();
  const Box3 box = ground_in_use(first, heat, incidents);
  const Canvas canvas(box, Canvas::Fit::kTight);
  const Level& level = arena.world->level();
  const std::vector<PlanEdge> walls =
      cut_level(level, Blockers(level.groups.size(), true), usual_eye_height_m(first), canvas.view());

  Gallery gallery{.case_name = heat.rows.front().key.case_name,
                  .agents = heat.agents,
                  .size = pixel_at(canvas, widen(canvas.view().max)),
                  .pixels_per_m = 1 / canvas.metres(1),
                  .square_m = std::ceil(widen(std::max(box.size().x, box.size().z)) / kSquaresAcross),
                  .floor = canvas.path_of(navmesh_outline(arena.world->navmesh(), canvas.view()), 50'000),
                  .walls = canvas.path_of(walls, 90'000)};
  for (const Row& row : heat.rows) {
    if (row.score && !row.score->defects_by_place.empty())
      gallery.maps.push_back(map_defects(row, canvas, gallery.square_m));
  }
  gallery.exhibits = exhibits_of(incidents, arena, canvas);
  heat.pictures = gallery_line(gallery);
}

}  // namespace

void draw_gallery(const Arena& arena, Heat& heat) { draw_heat(arena, heat, false); }
void draw_gallery_with_episodes(const Arena& arena, Heat& heat) { draw_heat(arena, heat, true); }

}  // namespace sensebench

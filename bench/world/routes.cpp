#include "bench/world/routes.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/space/navmesh_query.hpp"

namespace sensebench {
namespace {

/// A straight part of a route, as steps that have no times yet.
using Leg = std::vector<RouteStep>;

/// Tries a few headings for one that leads somewhere. Empty if the walker is hemmed in.
Leg plan_leg(const NavMesh& mesh, const Anchor& from, Random& random) {
  constexpr double kLongEnoughM = 2;
  constexpr double kClearOfWallM = 0.1;
  Vec3 heading;
  std::vector<Crossing> best{{from.polygon, 0}};
  for (int attempt = 0; attempt < 8 && best.back().distance_m < kLongEnoughM; ++attempt) {
    const Vec3 tried = turned({1, 0, 0}, sin_cos_deg(random.between(0.0, 360.0)));
    std::vector<Crossing> crossings = walk_straight(mesh, from, tried, random.between(4.0, 16.0), {});
    if (crossings.back().distance_m <= best.back().distance_m) continue;
    best = std::move(crossings);
    heading = tried;
  }

  // A walk that met a wall stops at any point of its second half, or walkers would gather along the walls.
  const double length_m = (best.back().distance_m - kClearOfWallM) * random.between(0.5, 1.0);
  const auto at = [&](double distance_m) { return narrow(widen(from.point) + widen(heading) * distance_m); };
  Leg leg;
  double done_m = 0;
  for (const Crossing& crossing : best) {
    const double end_m = std::min(crossing.distance_m, length_m);
    if (end_m <= done_m) continue;
    leg.push_back({.from = at(done_m), .to = at(end_m), .heading = heading, .polygon = crossing.polygon});
    done_m = end_m;
  }
  return leg;
}

Leg reversed(const Leg& leg) {
  Leg back(leg.rbegin(), leg.rend());
  for (auto& step : back) step = {.from = step.to, .to = step.from, .heading = -step.heading, .polygon = step.polygon};
  return back;
}

}  // namespace

GroundSampler::GroundSampler(const NavMesh& mesh, std::span<const PolygonId> ground) : mesh_(mesh) {
  double area = 0;
  for (const PolygonId polygon : ground) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::size_t i = 2; i < edges.size(); ++i) {
      const std::array corners{mesh.vertices[edges[0].vertex], mesh.vertices[edges[i - 1].vertex],
                               mesh.vertices[edges[i].vertex]};
      area += std::max(plan_side(widen(corners[0]), widen(corners[1]), widen(corners[2])), 0.0);
      pieces_.push_back({polygon, corners});
      area_so_far_.push_back(area);
    }
  }
}

Anchor GroundSampler::draw(Random& random) const {
  const auto found =
      std::upper_bound(area_so_far_.begin(), area_so_far_.end() - 1, random.unit() * area_so_far_.back());
  const auto& [polygon, corners] = pieces_[static_cast<std::size_t>(found - area_so_far_.begin())];
  const double out = std::sqrt(random.unit());
  Vec3 point = narrow(lerp(widen(corners[0]), lerp(widen(corners[1]), widen(corners[2]), random.unit()), out));
  point.y = height_at(mesh_, polygon, point);
  return {polygon, point};
}

std::vector<Crossing> walk_straight(const NavMesh& mesh, const Anchor& from, Vec3 heading, double length_m,
                                    OpenDoors doors) {
  constexpr std::size_t kMostCrossings = 4096;
  const Vec3d start = widen(from.point);
  const Vec3d ahead = start + widen(heading);
  std::vector<Crossing> crossings;
  for (PolygonId polygon = from.polygon; crossings.size() < kMostCrossings;) {
    const double done_m = crossings.empty() ? 0 : crossings.back().distance_m;
    // The way out is the edge whose ends lie on either side of the line, in the order that faces forward.
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    const NavEdge* exit = nullptr;
    double exit_m = done_m;
    for (std::size_t i = 0; i < edges.size() && exit == nullptr; ++i) {
      const Vec3d a = widen(mesh.vertices[edges[i].vertex]);
      const Vec3d b = widen(mesh.vertices[edges[(i + 1) % edges.size()].vertex]);
      const double side_a = plan_side(start, ahead, a);
      const double side_b = plan_side(start, ahead, b);
      if (side_a > 0 || side_b <= 0) continue;
      exit = &edges[i];
      exit_m = std::max(done_m, dot(lerp(a, b, side_a / (side_a - side_b)) - start, widen(heading)));
    }
    crossings.push_back({polygon, std::min(exit_m, length_m)});
    if (exit == nullptr || exit_m >= length_m || !is_passable(*exit, doors)) break;
    polygon = exit->neighbour;
  }
  return crossings;
}

void plan_round(const NavMesh& mesh, const Anchor& start, float speed_mps, bool waits, Random& random,
                std::vector<RouteStep>& steps) {
  std::vector<Leg> legs;
  for (Anchor at = start; legs.size() < 3;) {
    Leg leg = plan_leg(mesh, at, random);
    if (leg.empty()) break;
    at = {leg.back().polygon, leg.back().to};
    legs.push_back(std::move(leg));
  }
  for (std::size_t i = legs.size(); i-- > 0;) legs.push_back(reversed(legs[i]));

  float time_s = 0;
  const auto add = [&](RouteStep step, float duration_s) {
    step.start_s = time_s;
    step.end_s = time_s += duration_s;
    if (step.end_s > step.start_s) steps.push_back(step);
  };
  for (std::size_t i = 0; i < legs.size(); ++i) {
    for (const RouteStep& step : legs[i]) add(step, plan_distance(step.from, step.to) / speed_mps);
    if (!waits) continue;
    const RouteStep& next = legs[(i + 1) % legs.size()].front();
    // 1 - cos runs from 0 to 2 as the turn goes from none to a half turn, which takes 1 s.
    const float turn_s = std::sqrt(std::max(1 - dot(legs[i].front().heading, next.heading), 0.0F) / 2);
    const RouteStep stand{
        .from = next.from, .to = next.from, .heading = legs[i].front().heading, .polygon = next.polygon};
    add(stand, random.chance(0.5) ? random.between(0.5F, 2.0F) : 0);
    add({.from = next.from, .to = next.from, .heading = next.heading, .polygon = next.polygon}, turn_s);
  }
  if (time_s == 0) add({.from = start.point, .to = start.point, .heading = {1, 0, 0}, .polygon = start.polygon}, 1);
}

}  // namespace sensebench

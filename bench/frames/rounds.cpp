#include "bench/frames/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/frames/walking.hpp"

namespace sensebench {
namespace {

/// A straight part of a round, as steps that have no times yet.
using Leg = std::vector<RoundStep>;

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

void plan_round(const NavMesh& mesh, const Anchor& start, float speed_mps, bool waits, Random& random,
                std::vector<RoundStep>& steps) {
  std::vector<Leg> legs;
  for (Anchor at = start; legs.size() < 3;) {
    Leg leg = plan_leg(mesh, at, random);
    if (leg.empty()) break;
    at = {leg.back().polygon, leg.back().to};
    legs.push_back(std::move(leg));
  }
  for (std::size_t i = legs.size(); i-- > 0;) legs.push_back(reversed(legs[i]));

  float time_s = 0;
  const auto add = [&](RoundStep step, float duration_s) {
    step.start_s = time_s;
    step.end_s = time_s += duration_s;
    if (step.end_s > step.start_s) steps.push_back(step);
  };
  for (std::size_t i = 0; i < legs.size(); ++i) {
    for (const RoundStep& step : legs[i]) add(step, plan_distance(step.from, step.to) / speed_mps);
    if (!waits) continue;
    const RoundStep& next = legs[(i + 1) % legs.size()].front();
    // 1 - cos runs from 0 to 2 as the turn goes from none to a half turn, which takes 1 s.
    const float turn_s = std::sqrt(std::max(1 - dot(legs[i].front().heading, next.heading), 0.0F) / 2);
    const RoundStep stand{
        .from = next.from, .to = next.from, .heading = legs[i].front().heading, .polygon = next.polygon};
    add(stand, random.chance(0.5) ? random.between(0.5F, 2.0F) : 0);
    add({.from = next.from, .to = next.from, .heading = next.heading, .polygon = next.polygon}, turn_s);
  }
  if (time_s == 0) add({.from = start.point, .to = start.point, .heading = {1, 0, 0}, .polygon = start.polygon}, 1);
}

}  // namespace sensebench

#include "bench/games/instincts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bench/frames/walking.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::play {

Need pick_need(double hunger, double tiredness, Random& random) {
  constexpr double kRoam = 8;
  const auto weight = [](double level) { return std::ldexp(1.0, static_cast<int>(std::clamp(level, 0.0, 1.0) * 10)); };
  const double eat = weight(hunger);
  const double rest = weight(tiredness);
  const double lot = random.between(0.0, eat + rest + kRoam);
  return lot < eat ? Need::kEat : (lot < eat + rest ? Need::kRest : Need::kRoam);
}

Vec3 way_out(const NavMesh& mesh, const Anchor& from, std::span<const Vec3> threats, OpenDoors doors) {
  constexpr int kDirections = 16;
  constexpr double kProbeM = 6;
  constexpr double kClearOfWallM = 0.1;
  const auto danger_at = [&](Vec3 point) {
    float danger = 0;
    for (const Vec3 threat : threats) danger += 1 / (1 + length_squared(in_plan(point - threat)));
    return danger;
  };
  Vec3 best = from.point;
  float least = std::numeric_limits<float>::infinity();
  for (int i = 0; i < kDirections; ++i) {
    const Vec3 heading = turned({1, 0, 0}, sin_cos_deg(360.0 * i / kDirections));
    const Crossing stop = walk_straight(mesh, from, heading, kProbeM, doors).back();
    const Vec3 run = heading * narrow(std::max(stop.distance_m - kClearOfWallM, 0.0));
    const Vec3 end = from.point + run;
    // The way there counts too, or it would run through a near threat to the room behind it.
    const float danger = danger_at(from.point + run / 4) + danger_at(from.point + run / 2) + danger_at(end);
    if (danger >= least) continue;
    least = danger;
    best = {end.x, height_at(mesh, stop.polygon, end), end.z};
  }
  return best;
}

}  // namespace sensebench::play

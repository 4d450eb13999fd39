#include "bench/frames/itinerary.hpp"

#include <algorithm>
#include <cmath>

#include "bench/frames/surroundings.hpp"

namespace sensebench {

Pose along_route(const Itinerary& itinerary, double time_s) {
  const std::vector<Vec3>& route = itinerary.route;
  const auto point = [&](std::size_t index) { return widen(route[index % route.size()]); };
  // A wait counts as the way that could be walked in its time.
  const double speed_mps = widen(itinerary.speed_mps);
  double loop_m = 0;
  for (std::size_t i = 0; i < route.size(); ++i)
    loop_m += itinerary.waits_s[i] * speed_mps + distance(point(i), point(i + 1));

  double left_m = loop_m > 0 ? std::fmod(std::max(time_s - itinerary.appear_s, 0.0) * speed_mps, loop_m) : 0;
  for (std::size_t i = 0; i < route.size(); ++i) {
    left_m -= itinerary.waits_s[i] * speed_mps;
    if (left_m < 0) return {point(i), {}};
    const double leg_m = distance(point(i), point(i + 1));
    if (left_m < leg_m) {
      return {lerp(point(i), point(i + 1), left_m / leg_m), narrow(normalized(in_plan(point(i + 1) - point(i))))};
    }
    left_m -= leg_m;
  }
  return {point(0), {}};
}

float height_at(const Placement& place, double time_s) {
  float height_m = place.height_m;
  for (const Placement::Stance& stance : place.stances) {
    if (has_come(stance.time_s, time_s)) height_m = stance.height_m;
  }
  return height_m;
}

}  // namespace sensebench

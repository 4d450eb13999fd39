#include "bench/reference/volumes.hpp"

#include <algorithm>
#include <cmath>

namespace sensebench::reference {
namespace {

/// How far a point is outside a shape; negative inside.
double signed_distance(const Blocker& shape, Vec3d point) {
  const Vec3d local = shape.rotation.inverse().rotate(point - widen(shape.centre));
  const Vec3d past = Vec3d{std::abs(local.x), std::abs(local.y), std::abs(local.z)} - widen(shape.core());
  const Vec3d outside{std::max(past.x, 0.0), std::max(past.y, 0.0), std::max(past.z, 0.0)};
  return length(outside) + std::min(std::max({past.x, past.y, past.z}), 0.0) - widen(shape.radius_m());
}

double distance_to_segment(Vec3d point, Vec3d from, Vec3d to) {
  const double along = from == to ? 0 : dot(point - from, to - from) / length_squared(to - from);
  return distance(point, lerp(from, to, std::clamp(along, 0.0, 1.0)));
}

}  // namespace

// Every shape is convex, so the signed distance along a line has a single valley. A ternary search goes down it until
// it is inside, and bisection then finds both ends. The strategies solve for the ends, so the two methods share
// nothing.
std::optional<Passage> passage_through(const Blocker& shape, Vec3d from, Vec3d to) {
  const auto gap_at = [&](double fraction) { return signed_distance(shape, lerp(from, to, fraction)); };
  const double length_m = distance(from, to);
  std::optional<double> inside;
  if (gap_at(0) <= 0) inside = 0;
  if (gap_at(1) <= 0) inside = 1;
  for (double low = 0, high = 1; !inside;) {
    const double left = std::lerp(low, high, 1.0 / 3);
    const double right = std::lerp(low, high, 2.0 / 3);
    const double left_gap = gap_at(left);
    const double right_gap = gap_at(right);
    // The distance changes no faster than the point moves.
    if (std::min(left_gap, right_gap) > (high - low) * length_m || high - low < 1e-12) return std::nullopt;
    if (std::min(left_gap, right_gap) <= 0) inside = left_gap <= 0 ? left : right;
    if (left_gap < right_gap) {
      high = right;
    } else {
      low = left;
    }
  }

  const auto surface_toward = [&](double end) {
    if (gap_at(end) <= 0) return end;
    double in = *inside;
    for (double out = end; std::abs(out - in) > 1e-12;) (gap_at((in + out) / 2) <= 0 ? in : out) = (in + out) / 2;
    return in;
  };
  return Passage{surface_toward(0), surface_toward(1)};
}

std::vector<Volume> volumes_near(const World& world, const Pair& pair, LayerMask layers, Vec3d from, Vec3d to,
                                 double margin_m) {
  constexpr double kSpareM = 0.01;
  std::vector<Volume> near;
  for (const Blocker& blocker : pair.frame->blockers) {
    if (distance_to_segment(widen(blocker.centre), from, to) <= length(widen(blocker.size)) + margin_m + kSpareM)
      near.push_back({blocker});
  }
  if (layers == 0) return near;

  const double reach_m = widen(kBodyRadius) + margin_m + kSpareM;
  const auto [west, east] = std::minmax(from.x, to.x);
  for (const std::vector<Agent>* agents : {&pair.frame->observers, &pair.frame->targets}) {
    for (const Agent& agent : *agents) {
      const Vec3d feet = widen(agent.feet);
      if (std::abs(feet.x - (west + east) / 2) > (east - west) / 2 + reach_m) continue;
      if (distance_to_segment(in_plan(feet), in_plan(from), in_plan(to)) > reach_m) continue;
      const bool is_own = agent.id == pair.observer.agent->id || agent.id == pair.target.agent->id;
      if (!is_own && (world.kind_of(agent).layer & layers) != 0) near.push_back({body_of(agent), true});
    }
  }
  return near;
}

bool volumes_hide(const std::vector<Volume>& volumes, Vec3d from, Vec3d to, double slack_m) {
  double opacity = 0;
  for (const auto& [shape, is_body] : volumes) {
    const std::optional<Passage> passage = passage_through(shape, from, to);
    if (!passage) continue;
    if (shape.see_through_m == 0) return true;
    opacity += ((passage->leave - passage->enter) * distance(from, to) + slack_m) / widen(shape.see_through_m);
  }
  return opacity > 1;
}

}  // namespace sensebench::reference

#include "core/geometry/blocker.hpp"

#include <cmath>
#include <limits>

namespace sensebench {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

/// The values of t for which the point `start + t * run` is inside a convex shape. It starts empty.
struct Stretch {
  double enter = kEndless;
  double leave = -kEndless;

  bool empty() const { return enter > leave; }
  Stretch operator&(Stretch other) const { return {std::max(enter, other.enter), std::min(leave, other.leave)}; }
  /// The union, for the parts of one convex shape.
  Stretch operator|(Stretch other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(enter, other.enter), std::max(leave, other.leave)};
  }
};

constexpr Stretch kWholeLine{-kEndless, kEndless};

Stretch through_slab(double start, double run, double half) {
  if (run == 0) return std::abs(start) <= half ? kWholeLine : Stretch{};
  const double middle = -start / run;
  return {middle - half / std::abs(run), middle + half / std::abs(run)};
}

Stretch through_ball(Vec3d start, Vec3d run, double radius) {
  const double run_squared = length_squared(run);
  if (run_squared == 0) return length_squared(start) <= radius * radius ? kWholeLine : Stretch{};
  const double nearest = -dot(start, run) / run_squared;
  const double room = radius * radius - length_squared(start + run * nearest);
  if (room < 0) return {};
  const double half = std::sqrt(room / run_squared);
  return {nearest - half, nearest + half};
}

Stretch through_box(Vec3d start, Vec3d run, Vec3d half) {
  return through_slab(start.x, run.x, half.x) & through_slab(start.y, run.y, half.y) &
         through_slab(start.z, run.z, half.z);
}

/// An upright cylinder, and a ball at each end of its axis.
Stretch through_capsule(Vec3d start, Vec3d run, Vec3d half_axis, double radius) {
  const Stretch cylinder =
      through_ball(in_plan(start), in_plan(run), radius) & through_slab(start.y, run.y, half_axis.y);
  return cylinder | through_ball(start - half_axis, run, radius) | through_ball(start + half_axis, run, radius);
}

}  // namespace

std::optional<double> length_inside(const Blocker& blocker, Vec3 from, Vec3 to) {
  const Quaternion to_local = blocker.rotation.inverse();
  const Vec3d start = to_local.rotate(widen(from) - widen(blocker.centre));
  const Vec3d run = to_local.rotate(widen(to) - widen(from));
  const Stretch line = blocker.shape == Blocker::Shape::kBox
                           ? through_box(start, run, widen(blocker.core()))
                           : through_capsule(start, run, widen(blocker.core()), widen(blocker.radius_m()));
  const Stretch inside = line & Stretch{0, 1};
  if (inside.empty()) return std::nullopt;
  return (inside.leave - inside.enter) * length(run);
}

}  // namespace sensebench

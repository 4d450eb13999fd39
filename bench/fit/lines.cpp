#include "bench/fit/lines.hpp"

#include <algorithm>
#include <cmath>

namespace sensebench::fit {
namespace {

bool is_inside(const Box3& box, Vec3 point) { return box.overlaps({point, point}); }

/// False only if the segment stays clear of the circle in plan.
bool nears_in_plan(Vec3 from, Vec3 to, Vec3 centre, float radius_m) {
  const Vec3 run = in_plan(to - from);
  const Vec3 offset = in_plan(centre - from);
  const float along = length_squared(run) > 0 ? std::clamp(dot(offset, run) / length_squared(run), 0.0F, 1.0F) : 0;
  return length_squared(offset - run * along) <= 1.01F * radius_m * radius_m;
}

bool body_hides(const Hypothesis& guess, const World& world, const Still& still, AgentId observer, AgentId target,
                Vec3 from, Vec3 to) {
  if (guess.sight.bodies == 0) return false;
  const auto x_of = [](const Agent* agent) { return agent->feet.x; };
  const auto first = std::ranges::lower_bound(still.by_x, std::min(from.x, to.x) - kBodyRadius, {}, x_of);
  const auto last = std::ranges::upper_bound(still.by_x, std::max(from.x, to.x) + kBodyRadius, {}, x_of);
  return std::any_of(first, last, [&](const Agent* agent) {
    return agent->id != observer && agent->id != target && nears_in_plan(from, to, agent->feet, kBodyRadius) &&
           (world.kind_of(*agent).layer & guess.sight.bodies) != 0 && length_inside(body_of(*agent), from, to);
  });
}

bool blocker_hides(const Hypothesis& guess, const Frame& frame, Vec3 from, Vec3 to) {
  if (guess.has(Quirk::kIgnoresBlockers)) return false;
  double opacity = 0;
  for (Blocker blocker : frame.blockers) {
    if (!nears_in_plan(from, to, blocker.centre, length(blocker.size))) continue;
    if (guess.has(Quirk::kUnturnedBlockers)) blocker.rotation = {};
    if (guess.has(Quirk::kBoxedBlockers)) {
      blocker.size = blocker.core() * 2 + Vec3{2, 2, 2} * blocker.radius_m();
      blocker.shape = Blocker::Shape::kBox;
    }
    const std::optional<double> inside_m = length_inside(blocker, from, to);
    if (!inside_m) continue;
    if (blocker.see_through_m == 0 || guess.has(Quirk::kSolidSmoke)) return true;
    if (!guess.has(Quirk::kClearSmoke)) opacity += *inside_m / widen(blocker.see_through_m);
  }
  return opacity > 1;
}

}  // namespace

Lines::Lines(const Level& level)
    : level_(level),
      every_group_(level.groups.size(), true),
      all_open_(level.doors.size(), 1),
      fast_(level, every_group_),
      exact_(level) {}

OpenDoors Lines::doors(const Hypothesis& guess, const Frame& frame) const {
  if (guess.has(Quirk::kDoorsShut)) return {};
  return guess.has(Quirk::kDoorsOpen) ? all_open_ : frame.open_doors;
}

std::vector<reference::Hit> Lines::hits(const Hypothesis& guess, Vec3d from, Vec3d to, OpenDoors doors) const {
  reference::Corridor corridor = exact_.corridor(from, to, {}, every_group_, doors);
  if (guess.has(Quirk::kCulledBackFaces)) {
    std::erase_if(corridor.triangles, [&](const auto& entry) {
      const auto& [a, b, c] = entry.first;
      return dot(cross(b - a, c - a), to - from) > 0;
    });
  }
  std::vector<reference::Hit> hits = corridor.hits(from, to);
  if (guess.hole) {
    std::erase_if(
        hits, [&](const reference::Hit& hit) { return is_inside(*guess.hole, narrow(lerp(from, to, hit.fraction))); });
  }
  return hits;
}

double Lines::wall_share(const Hypothesis& guess, Vec3d from, Vec3d to, OpenDoors doors) const {
  const std::optional<RayHit> first = first_hit(from, to, doors);
  if (!first) return 1;
  const Triangle& triangle = level_.triangles[first->triangle];
  const auto [a, b, c] = level_.corners(triangle);
  const bool is_overlooked = (guess.has(Quirk::kCulledBackFaces) && dot(cross(b - a, c - a), narrow(to - from)) > 0) ||
                             (guess.hole && is_inside(*guess.hole, narrow(lerp(from, to, widen(first->fraction)))));
  if (!is_overlooked && guess.sight.walls.shares[triangle.group] == 0) return 0;

  const double share = reference::share_past(hits(guess, from, to, doors), distance(from, to), guess.sight.walls);
  if (guess.has(Quirk::kClearMaterials)) return std::ceil(share);
  return guess.has(Quirk::kSolidMaterials) ? std::floor(share) : share;
}

double Lines::sight_share(const Hypothesis& guess, const World& world, const Still& still, AgentId observer,
                          AgentId target, Vec3d from, Vec3d to) const {
  if (guess.has(Quirk::kNoRay)) return 1;
  const double share = wall_share(guess, from, to, doors(guess, still.frame));
  const bool is_hidden = share == 0 || blocker_hides(guess, still.frame, narrow(from), narrow(to)) ||
                         body_hides(guess, world, still, observer, target, narrow(from), narrow(to));
  return is_hidden ? 0 : share;
}

}  // namespace sensebench::fit

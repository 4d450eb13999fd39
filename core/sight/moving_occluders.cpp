#include "core/sight/moving_occluders.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/memory.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

struct BoundingCircle {
  Vec3 centre;
  float radius_m = 0;
  AgentId id = 0;
};

template <typename CircleOf>
void sort_circles(MovingOccluders::Circles& circles, std::size_t count, const CircleOf& circle_of) {
  // The bounding rectangle of a bundle of rays then spans few rows, whose runs fill a SIMD vector or two.
  constexpr float kCellM = 4;
  constexpr float kRowPoints = 12;
  circles.grid.build(count, kCellM, [&](std::size_t i) { return circle_of(i).centre; }, kRowPoints);
  if (circles.id.size() < count + kSimdOverrun) {
    const auto grow = [&](auto&... columns) { (columns.resize(count + count / 2 + kSimdOverrun), ...); };
    grow(circles.x, circles.z, circles.radius_m, circles.id);
  }
  float widest_m = 0;
  for (std::size_t slot = 0; slot < count; ++slot) {
    const BoundingCircle circle = circle_of(circles.grid.points()[slot]);
    circles.x[slot] = circle.centre.x;
    circles.z[slot] = circle.centre.z;
    circles.radius_m[slot] = circle.radius_m;
    circles.id[slot] = circle.id;
    widest_m = std::max(widest_m, circle.radius_m);
  }
  circles.widest_m = widest_m;
}

/// Whether `stops(index)` holds for a shape whose circle is near the segment's line in plan.
template <typename Stops>
bool any_near_line(const MovingOccluders::Circles& circles, const Segment& segment, const Stops& stops) {
  const Vec3 run = segment.to - segment.from;
  const float run_m = length(in_plan(run));
  // Far more than the rounding of the test below.
  const float epsilon_m = 0.001F + 1e-5F * (run_m + circles.widest_m);
  Box3 box;
  box.add(segment.from);
  box.add(segment.to);
  box = grown(box, circles.widest_m + epsilon_m, 0);

  const Grid::Rectangle cells = circles.grid.rectangle(box.min, box.max);
  for (std::uint32_t row = cells.first_row; row < cells.end_row; ++row) {
    const auto [first, last] = circles.grid.run(cells, row);
    for (std::uint32_t slot = first; slot < last; ++slot) {
      const float aside = (circles.x[slot] - segment.from.x) * run.z - (circles.z[slot] - segment.from.z) * run.x;
      if (std::abs(aside) <= (circles.radius_m[slot] + epsilon_m) * run_m && stops(circles.grid.points()[slot]))
        return true;
    }
  }
  return false;
}

}  // namespace

MovingOccluders::MovingOccluders(const World& world, LayerMask bodies) {
  if (bodies == 0) return;
  for (const Kind& kind : world.rule().kinds) is_solid_.push_back((kind.layer & bodies) != 0 ? 1 : 0);
}

void MovingOccluders::update(const Frame& frame) {
  shapes_.blockers = frame.blockers;
  if (!shapes_.blockers.empty()) {
    sort_circles(shapes_.blocker_circles, shapes_.blockers.size(), [&](std::size_t i) {
      const Blocker& blocker = shapes_.blockers[i];
      return BoundingCircle{blocker.centre, length(blocker.core()) + blocker.radius_m(), blocker.id};
    });
    shapes_.blocker_axes.clear();
    keep_room(shapes_.blocker_axes, shapes_.blockers.size());
    for (const Blocker& blocker : shapes_.blockers) {
      const auto turned = [&](Vec3d axis) { return narrow(blocker.rotation.rotate(axis)); };
      shapes_.blocker_axes.push_back({turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})});
    }
  }

  if (is_solid_.empty()) return;
  shapes_.bodies.clear();
  keep_room(shapes_.bodies, frame.observers.size() + frame.targets.size());
  // An agent that is in both lists comes twice, which changes no answer.
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      if (is_solid_[agent.kind] != 0) shapes_.bodies.push_back(&agent);
    }
  }
  sort_circles(shapes_.body_circles, shapes_.bodies.size(), [&](std::size_t i) {
    return BoundingCircle{shapes_.bodies[i]->feet, kBodyRadius, shapes_.bodies[i]->id};
  });
}

bool MovingOccluders::hide(const Segment& segment, AgentId observer, AgentId target) const {
  double opacity = 0;
  const auto blocker_stops = [&](std::uint32_t index) {
    const std::optional<double> inside_m = length_inside(shapes_.blockers[index], segment.from, segment.to);
    if (!inside_m || shapes_.blockers[index].see_through_m == 0) return inside_m.has_value();
    opacity += *inside_m / widen(shapes_.blockers[index].see_through_m);
    return opacity > 1;
  };
  const auto body_stops = [&](std::uint32_t index) {
    const Agent& agent = *shapes_.bodies[index];
    return agent.id != observer && agent.id != target && length_inside(body_of(agent), segment.from, segment.to);
  };
  return (!shapes_.blockers.empty() && any_near_line(shapes_.blocker_circles, segment, blocker_stops)) ||
         (!shapes_.bodies.empty() && any_near_line(shapes_.body_circles, segment, body_stops));
}

std::size_t MovingOccluders::memory_bytes() const {
  std::size_t bytes = heap_bytes(shapes_.blocker_axes, shapes_.bodies);
  for (const Circles* circles : {&shapes_.blocker_circles, &shapes_.body_circles})
    bytes += circles->grid.memory_bytes() + heap_bytes(circles->x, circles->z, circles->radius_m, circles->id);
  return bytes;
}

}  // namespace sensebench

#include "core/sight/moving_occluders.hpp"

#include <algorithm>

#include "core/base/memory.hpp"

namespace sensebench {
namespace {

struct BoundingCircle {
  Vec3 centre;
  float radius_m = 0;
  AgentId id = 0;
};

template <typename CircleOf>
void sort_circles(MovingOccluders::Circles& circles, std::size_t count, const CircleOf& circle_of) {
  // A ray's bounding rectangle then spans one or two rows, and a row's run fills about one SIMD vector.
  constexpr float kCellM = 4;
  constexpr float kRowPoints = 8;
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

}  // namespace

MovingOccluders::MovingOccluders(const World& world, LayerMask bodies) {
  if (bodies == 0) return;
  for (const Kind& kind : world.rule().kinds) is_solid_.push_back((kind.layer & bodies) != 0 ? 1 : 0);
}

void MovingOccluders::update(const Frame& frame) {
  blockers_ = frame.blockers;
  if (!blockers_.empty()) {
    sort_circles(blocker_circles_, blockers_.size(), [&](std::size_t i) {
      const Blocker& blocker = blockers_[i];
      return BoundingCircle{blocker.centre, length(blocker.core()) + blocker.radius_m(), blocker.id};
    });
  }

  if (is_solid_.empty()) return;
  bodies_.clear();
  keep_room(bodies_, frame.observers.size() + frame.targets.size());
  // An agent that is in both lists comes twice, which changes no answer.
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      if (is_solid_[agent.kind] != 0) bodies_.push_back(&agent);
    }
  }
  sort_circles(body_circles_, bodies_.size(),
               [&](std::size_t i) { return BoundingCircle{bodies_[i]->feet, kBodyRadius, bodies_[i]->id}; });
}

std::size_t MovingOccluders::memory_bytes() const {
  std::size_t bytes = heap_bytes(bodies_);
  for (const Circles* circles : {&blocker_circles_, &body_circles_})
    bytes += circles->grid.memory_bytes() + heap_bytes(circles->x, circles->z, circles->radius_m, circles->id);
  return bytes;
}

}  // namespace sensebench

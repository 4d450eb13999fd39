#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/base/quaternion.hpp"
#include "core/base/vec3.hpp"

namespace sensebench {

/// A volume that stops sight and may move, come and go: a truck, a crate, a cloud of smoke.
struct Blocker {
  enum class Shape : std::uint8_t { kBox, kSphere, kCapsule };

  std::uint32_t id = 0;  ///< From the same range as the agents' ids.
  Shape shape = Shape::kBox;
  Vec3 centre;
  Vec3 size;  ///< In full, along its own axes. A capsule's axis is its Y, and X is the diameter of a round shape.
  Quaternion rotation;
  float see_through_m = 0;  ///< Sight ends after this length inside it. With 0 it is solid.

  /// Every shape is a box, grown by a radius. This is the radius, and core() is half that box's size.
  constexpr float radius_m() const { return shape == Shape::kBox ? 0 : size.x / 2; }
  constexpr Vec3 core() const {
    if (shape == Shape::kBox) return size / 2;
    return {0, shape == Shape::kCapsule ? std::max(size.y - size.x, 0.0F) / 2 : 0, 0};
  }
};

/// The length of a segment that is inside the blocker, or none if the two do not touch.
std::optional<double> length_inside(const Blocker& blocker, Vec3 from, Vec3 to);

}  // namespace sensebench

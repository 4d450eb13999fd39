#pragma once

#include <string>
#include <vector>

#include "tests/independent/stealth_physics.hpp"

namespace sensebench::test::stealth_game {

enum class Kind { kGuard, kSentry, kCamera, kPlayer };

struct Actor {
  std::string name;
  Kind kind = Kind::kGuard;
  Vec feet;
  Vec gaze;  ///< Of unit length.
  Vec eye;
  bool leaning = false;
  float height_m = 1.8F;
  float noise_m = 0;  ///< The range of a sound that it makes in this frame.
};

enum class Shape { kBox, kSphere, kCapsule };

struct Prop {
  std::string name;
  Shape shape = Shape::kBox;
  Vec centre;
  Vec size;
  float yaw_radians = 0;
  float see_through_m = 0;  ///< 0 is solid, as every capsule is.
};

/// A sound that no actor makes.
struct Bang {
  std::string name;
  Vec at;
  float range_m = 0;
};

struct World {
  float time_s = 0;
  std::vector<Actor> actors;  ///< Observers come first, in the same order in every frame.
  std::vector<Prop> props;    ///< The truck is the first.
  std::vector<Bang> bangs;
  bool east_door_open = false;
  bool north_door_open = false;
};

/// The frame at `time_s`, with the sounds that fell due since the frame at `previous_s`. Players enter at `kEntryS`.
World world_at(float time_s, float previous_s);

/// A recording must start before anyone is in view.
constexpr float kEntryS = 0.2F;

}  // namespace sensebench::test::stealth_game

#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench {

/// An index into Level::doors.
using DoorId = std::uint32_t;
inline constexpr DoorId kNoDoor = std::numeric_limits<DoorId>::max();

/// For each door, 1 if it is open. A door past the end is shut, so an empty span shuts them all.
using OpenDoors = std::span<const std::uint8_t>;
constexpr bool is_open(OpenDoors doors, DoorId door) { return door < doors.size() && doors[door] != 0; }

/// The triangles that share an object name and a material in the level's file, and what they stop.
struct Group {
  std::string name;
  std::string material;  ///< May be empty.
  bool blocks_sight = true;
  bool blocks_sound = true;
  bool blocks_walkers = true;
  DoorId door = kNoDoor;             ///< While its door is open, a group stops nothing.
  std::string path;                  ///< Its node's names from the root down; empty for a generated group.
  std::vector<std::string> aliases;  ///< More names by which a pattern fits it, such as those of its parents.
};

struct Triangle {
  std::array<std::uint32_t, 3> corners{};  ///< Into Level::vertices; anticlockwise seen from the front.
  std::uint32_t group = 0;                 ///< Into Level::groups.
};

/// Static geometry in metres, Y up, right-handed.
struct Level {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  std::vector<Group> groups;
  std::vector<std::string> doors;  ///< Their names.

  std::array<Vec3, 3> corners(const Triangle& triangle) const {
    return {vertices[triangle.corners[0]], vertices[triangle.corners[1]], vertices[triangle.corners[2]]};
  }
  Box3 bounds() const {
    Box3 box;
    for (const Triangle& triangle : triangles) {
      for (const Vec3 corner : corners(triangle)) box.add(corner);
    }
    return box;
  }
};

/// For each group of a level, whether it stops some kind of ray.
using GroupMask = std::vector<bool>;

/// For example `groups_that(level, &Group::blocks_sound)`.
inline GroupMask groups_that(const Level& level, bool Group::* blocks) {
  GroupMask mask;
  for (const Group& group : level.groups) mask.push_back(group.*blocks);
  return mask;
}

}  // namespace sensebench

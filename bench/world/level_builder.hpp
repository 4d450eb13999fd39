#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/base/vec3.hpp"
#include "core/space/level.hpp"

namespace sensebench {

/// Puts a level together from quads and boxes.
class LevelBuilder {
 public:
  /// What is added from here on belongs to this group. Before the first call it is "Level".
  LevelBuilder& group(std::string_view name);

  /// The corners run anticlockwise seen from the front.
  LevelBuilder& quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
  /// A level rectangle that faces up, at the height of `min`.
  LevelBuilder& floor(Vec3 min, Vec3 max);
  /// A closed box whose faces look outward.
  LevelBuilder& box(Vec3 min, Vec3 max);

  Level build() const { return level_; }

 private:
  Level level_;
  std::map<std::string, std::uint32_t, std::less<>> groups_;
  std::uint32_t group_ = 0;
};

}  // namespace sensebench

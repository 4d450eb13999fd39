#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/angle.hpp"
#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// A doorway or a window in a wall.
struct WallOpening {
  float centre_m = 0;  ///< The coordinate along the wall: X or Z.
  float width_m = 0;
  float sill_m = 0;  ///< Above the foot of the wall; 0 for a doorway.
  float head_m = 0;  ///< Above the foot of the wall, and below its top.

  static constexpr WallOpening doorway(float centre_m) { return {centre_m, 1.6F, 0, 2.4F}; }
  /// Both the eyes and the chest of a standing agent show in it.
  static constexpr WallOpening window(float centre_m) { return {centre_m, 1.8F, 0.9F, 2.1F}; }
};

/// Puts a level together from simple shapes.
class LevelBuilder {
 public:
  /// What is added from here on belongs to this group. Before the first call it is "Level".
  LevelBuilder& group(std::string_view name);
  /// What is added from here on is turned about the Y axis and then moved to `origin`.
  LevelBuilder& place(Vec3 origin, SinCos turn = {});

  /// The corners run anticlockwise seen from the front.
  LevelBuilder& triangle(Vec3 a, Vec3 b, Vec3 c);
  LevelBuilder& quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
  /// A level rectangle that faces up, at the height of `min`.
  LevelBuilder& floor(Vec3 min, Vec3 max);
  /// A closed box whose faces look outward.
  LevelBuilder& box(Vec3 min, Vec3 max);
  /// A box with an opening through its thinner side in plan.
  LevelBuilder& wall(Vec3 min, Vec3 max, std::optional<WallOpening> opening);
  /// A closed pyramid on a level, regular polygon.
  LevelBuilder& pyramid(Vec3 base_centre, float radius_m, Vec3 tip, int sides);

  Level build() const& { return level_; }
  Level build() && { return std::move(level_); }

 private:
  /// Returns the index of the first.
  std::uint32_t add_vertices(std::initializer_list<Vec3> points);
  void add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d);

  Level level_;
  std::map<std::string, std::uint32_t, std::less<>> groups_;
  std::uint32_t group_ = 0;
  Vec3 origin_;
  SinCos turn_;
};

}  // namespace sensebench

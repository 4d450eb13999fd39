#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/generate/levels.hpp"
#include "core/base/error.hpp"
#include "core/base/random.hpp"

namespace sensebench {
namespace {

constexpr float kRoomsStoreyM = 3.2F;
constexpr float kRoomsWallM = 0.2F;  // Floors are as thick.
constexpr float kRoomsHallM = 8;     // Two flights wide, with a passage on either side.
constexpr float kRoomsCorridorM = 3;
constexpr float kRoomsFlightWidthM = 2;
constexpr float kRoomsFlightLengthM = 7;
constexpr int kRoomsSteps = 20;

/// The building is a grid of these. Halls join up along Z and corridors along X.
///
///   |  hall  | room | room |
///   |  ^  v  +-door-+-door-+
///      ^  v     corridor         ^ v: the flights from even and from odd storeys
///   |  ^  v  +-door-+-door-+
///   |        | room | room |
struct RoomsWing {
  Vec3 min;  ///< At the level of its floor.
  Vec3 max;  ///< At the level of the floor above.

  float middle_z() const { return (min.z + max.z) / 2; }
  /// The plan of the flight that starts on `storey`.
  Box3 flight(int storey) const {
    const float x = min.x + kRoomsHallM / 2 - (storey % 2 == 0 ? kRoomsFlightWidthM : 0);
    return {{x, 0, middle_z() - kRoomsFlightLengthM / 2},
            {x + kRoomsFlightWidthM, 0, middle_z() + kRoomsFlightLengthM / 2}};
  }
};

void add_floor_with_stairwell(LevelBuilder& builder, const RoomsWing& wing, const Box3& well) {
  const auto slab = [&](float min_x, float min_z, float max_x, float max_z) {
    builder.box({min_x, wing.min.y - kRoomsWallM, min_z}, {max_x, wing.min.y, max_z});
  };
  builder.group("Floor");
  slab(wing.min.x, wing.min.z, well.min.x, wing.max.z);
  slab(well.max.x, wing.min.z, wing.max.x, wing.max.z);
  slab(well.min.x, wing.min.z, well.max.x, well.min.z);
  slab(well.min.x, well.max.z, well.max.x, wing.max.z);
}

void add_flight_of_stairs(LevelBuilder& builder, const RoomsWing& wing, int storey) {
  const Box3 plan = wing.flight(storey);
  const auto share = [](int steps) { return static_cast<float>(steps) / kRoomsSteps; };
  builder.group("Stairs");
  for (int tread = 0; tread < kRoomsSteps; ++tread) {
    const int risers = storey % 2 == 0 ? tread + 1 : kRoomsSteps - tread;
    builder.box({plan.min.x, wing.min.y, lerp(plan.min, plan.max, share(tread)).z},
                {plan.max.x, lerp(wing.min, wing.max, share(risers)).y, lerp(plan.min, plan.max, share(tread + 1)).z});
  }
}

/// The rooms between a wall on the corridor at `front_z` and a wall at `back_z`, in a building that fills `outline`.
void add_row_of_rooms(LevelBuilder& builder, const RoomsWing& wing, float front_z, float back_z, const Box3& outline,
                      Random& random) {
  const float first_x = wing.min.x + kRoomsHallM;
  const int rooms = std::min(static_cast<int>((wing.max.x - first_x) / 5.5F), 6);
  const float room_m = (wing.max.x - first_x) / static_cast<float>(rooms);
  const float low_z = std::min(front_z, back_z);
  const float high_z = std::max(front_z, back_z);
  const auto along_x = [&](float z, float from_x, float to_x, std::optional<WallOpening> opening) {
    const float wall_z = z == low_z ? z : z - kRoomsWallM;
    builder.wall({from_x, wing.min.y, wall_z}, {to_x, wing.max.y, wall_z + kRoomsWallM}, opening);
  };
  const auto along_z = [&](float x, std::optional<WallOpening> opening) {
    builder.wall({x, wing.min.y, low_z}, {x + kRoomsWallM, wing.max.y, high_z}, opening);
  };
  const bool outside = back_z == outline.min.z || back_z == outline.max.z;
  if (outside) {
    builder.group("Wall");
    along_x(back_z, wing.min.x, first_x, WallOpening::window(first_x - 2));
  }

  float from_x = first_x;
  for (int room = 1; room <= rooms; ++room) {
    const float to_x =
        room == rooms ? wing.max.x : first_x + room_m * (static_cast<float>(room) + random.between(-0.12F, 0.12F));
    builder.group("InnerWall");
    along_x(front_z, from_x, to_x, WallOpening::doorway(random.between(from_x + 1.3F, to_x - 1.3F)));
    const WallOpening side_door = WallOpening::doorway(random.between(low_z + 1.3F, high_z - 1.3F));
    along_z(from_x, random.chance(0.35) ? std::optional(side_door) : std::nullopt);
    builder.group(outside ? "Wall" : "InnerWall");
    along_x(back_z, from_x, to_x, outside ? std::optional(WallOpening::window((from_x + to_x) / 2)) : std::nullopt);
    from_x = to_x;
  }
  if (wing.max.x == outline.max.x) return;
  builder.group("InnerWall");
  along_z(wing.max.x - kRoomsWallM, std::nullopt);
}

/// The outer walls that run along Z, where the wing has any.
void add_end_walls_of_wing(LevelBuilder& builder, const RoomsWing& wing, const Box3& outline) {
  builder.group("Wall");
  if (wing.min.x == outline.min.x) builder.box(wing.min, {wing.min.x + kRoomsWallM, wing.max.y, wing.max.z});
  if (wing.max.x == outline.max.x) {
    builder.wall({wing.max.x - kRoomsWallM, wing.min.y, wing.min.z}, wing.max, WallOpening::window(wing.middle_z()));
  }
}

/// Ridges too steep to stand on: a flat roof would bake into a navmesh as large as a storey's.
void add_ridged_roof(LevelBuilder& builder, Vec3 min, Vec3 max) {
  const int ridges = static_cast<int>((max.z - min.z) / 3);
  const auto valley = [&](int ridge) {
    return lerp(min, max, static_cast<float>(ridge) / static_cast<float>(ridges)).z;
  };
  builder.group("Roof");
  for (int ridge = 0; ridge < ridges; ++ridge) {
    const float near = valley(ridge);
    const float far = valley(ridge + 1);
    const Vec3 west{min.x, max.y + (far - near), (near + far) / 2};
    const Vec3 east{max.x, west.y, west.z};
    builder.quad({min.x, max.y, near}, west, east, {max.x, max.y, near});
    builder.quad(west, {min.x, max.y, far}, {max.x, max.y, far}, east);
    builder.triangle({min.x, max.y, near}, {min.x, max.y, far}, west);
    builder.triangle({max.x, max.y, far}, {max.x, max.y, near}, east);
  }
}

}  // namespace

Level make_rooms(float size_m, int storeys, std::uint64_t seed) {
  require_level_size("rooms", size_m);
  if (storeys < 1 || storeys > kMaxStoreys) {
    throw Error(fmt::format("level rooms has {} storeys; it must have from 1 to {}", storeys, kMaxStoreys));
  }
  // Past 480 m the rooms grow in size and not in number, which bounds the triangles.
  const int columns = std::clamp(static_cast<int>(size_m / 30), 1, 16);
  const int rows = std::clamp(static_cast<int>(size_m / 15), 1, 32);
  const auto corner = [&](int column, int storey, int row) {
    return Vec3{grid_line_m(size_m, column, columns), kRoomsStoreyM * static_cast<float>(storey),
                grid_line_m(size_m, row, rows)};
  };
  const Box3 outline{corner(0, 0, 0), corner(columns, storeys, rows)};

  LevelBuilder builder;
  Random random(seed);
  for (int storey = 0; storey < storeys; ++storey) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const RoomsWing wing{corner(column, storey, row), corner(column + 1, storey + 1, row + 1)};
        if (storey == 0) builder.group("Ground").floor(wing.min, wing.max);
        if (storey > 0) add_floor_with_stairwell(builder, wing, wing.flight(storey - 1));
        if (storey + 1 < storeys) add_flight_of_stairs(builder, wing, storey);
        add_row_of_rooms(builder, wing, wing.middle_z() - kRoomsCorridorM / 2, wing.min.z, outline, random);
        add_row_of_rooms(builder, wing, wing.middle_z() + kRoomsCorridorM / 2, wing.max.z, outline, random);
        add_end_walls_of_wing(builder, wing, outline);
      }
    }
  }
  add_ridged_roof(builder, outline.min, outline.max);
  return std::move(builder).build();
}

}  // namespace sensebench

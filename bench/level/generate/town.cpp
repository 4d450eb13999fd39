#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/generate/levels.hpp"
#include "core/base/angle.hpp"
#include "core/base/random.hpp"

namespace sensebench {
namespace {

constexpr float kTownLotM = 20;
constexpr float kTownHalfStreetM = 2.25F;  // Leaves room to pass the cover on both sides.
constexpr float kTownWallM = 0.25F;
constexpr double kTownTurnedShare = 0.4;

//  +--window--+--------+   +Z      The building is centred on the origin.
//  |          +--door--+           Only some have the wall across the right room.
//  window   door       opening
//  +---door---+--------+   -Z
void add_town_building(LevelBuilder& builder, float half_x, float half_z, Random& random) {
  const float height = random.between(3.0F, 4.5F);
  const float split_x = random.between(-0.15F, 0.15F) * half_x;
  const float inner_x = half_x - kTownWallM;
  const float inner_z = half_z - kTownWallM;
  const auto within = [&](float low, float high) { return random.between(low + 1.3F, high - 1.3F); };
  const auto along_x = [&](float z, float from_x, float to_x, WallOpening opening) {
    builder.wall({from_x, 0, z}, {to_x, height, z + kTownWallM}, opening);
  };
  const auto along_z = [&](float x, WallOpening opening) {
    builder.wall({x, 0, -inner_z}, {x + kTownWallM, height, inner_z}, opening);
  };

  builder.group("Wall");
  along_x(-half_z, -half_x, half_x, WallOpening::doorway(within(-inner_x, split_x)));
  along_x(inner_z, -half_x, half_x, WallOpening::window(within(-inner_x, split_x)));
  along_z(-half_x, WallOpening::window(within(-inner_z, inner_z)));
  const float side_z = within(-inner_z, 0);
  along_z(inner_x, random.chance(0.75) ? WallOpening::doorway(side_z) : WallOpening::window(side_z));

  builder.group("InnerWall");
  along_z(split_x, WallOpening::doorway(within(-inner_z, 0)));
  if (random.chance(0.3)) {
    along_x(0, split_x + kTownWallM, inner_x, WallOpening::doorway(within(split_x + kTownWallM, inner_x)));
  }

  builder.group("Roof").box({-half_x, height, -half_z}, {half_x, height + kTownWallM, half_z});
}

/// Fits a building into a square of half side `room_m` about `centre`.
void place_town_building(LevelBuilder& builder, Vec3 centre, float room_m, Random& random) {
  const double off_axis_deg = random.chance(kTownTurnedShare) ? random.between(-35.0, 35.0) : 0.0;
  const SinCos turn = sin_cos_deg(off_axis_deg + 90.0 * random.below(4));
  const float largest = room_m / narrow(std::abs(turn.sin) + std::abs(turn.cos));
  // At these sizes about three in four of the default rule's sight rays are blocked.
  const float half_x = std::min(largest, room_m * random.between(0.53F, 0.72F));
  const float half_z = std::min(largest, room_m * random.between(0.53F, 0.72F));
  const float slack = room_m * (1 - std::max(half_x, half_z) / largest);
  const float shift_x = random.between(-slack, slack);
  const float shift_z = random.between(-slack, slack);
  builder.place(centre + Vec3{shift_x, 0, shift_z}, turn);
  add_town_building(builder, half_x, half_z, random);
}

/// Perhaps one piece of cover in a street whose middle is the X axis.
void add_town_cover(LevelBuilder& builder, float from_x, float to_x, Random& random) {
  if (!random.chance(0.75)) return;
  const float x = random.between(from_x + 3, to_x - 7);
  if (random.chance(0.5)) {
    builder.group("Crate").box({x, 0, 0}, {x + 1.2F, random.between(0.9F, 1.4F), 0.9F});
  } else {
    builder.group("LowWall").box({x, 0, 0}, {x + random.between(2.5F, 4.0F), 1.3F, 0.3F});
  }
}

}  // namespace

Level make_town(float size_m, std::uint64_t seed) {
  require_level_size("town", size_m);
  const auto lots = static_cast<int>(size_m / kTownLotM);
  const float lot_m = size_m / static_cast<float>(lots);
  const auto edge = [&](int lot) { return grid_line_m(size_m, lot, lots); };

  LevelBuilder builder;
  std::uint64_t stream = 0;
  for (int row = 0; row < lots; ++row) {
    for (int column = 0; column < lots; ++column) {
      Random random(seed, stream++);
      const Vec3 min{edge(column), 0, edge(row)};
      const Vec3 max{edge(column + 1), 0, edge(row + 1)};
      builder.place({}).group("Ground").floor(min, max);
      place_town_building(builder, lerp(min, max, 0.5F), lot_m / 2 - kTownHalfStreetM, random);
      add_town_cover(builder.place(min), 0, lot_m, random);
      add_town_cover(builder.place(min, sin_cos_deg(-90)), -lot_m, 0, random);
    }
  }
  return std::move(builder).build();
}

}  // namespace sensebench

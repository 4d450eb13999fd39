#include "tests/properties/random_world.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "bench/level/generate/level_builder.hpp"
#include "core/navmesh/bake.hpp"
#include "core/navmesh/build.hpp"
#include "core/navmesh/doors.hpp"
#include "tests/properties/random_features.hpp"

namespace sensebench::test {
namespace {

constexpr std::uint64_t kObstacleStreams = 1000;
constexpr std::uint64_t kKindStreams = 2000;
constexpr std::uint64_t kCornerStreams = 3000;
constexpr std::uint64_t kWideStreams = 4000;

/// A wall, a door, a pane, a curtain, a crate, a one-sided quad, a pyramid or a slanted triangle. Half stand square on
/// whole metres, so that they meet and line up.
void add_obstacle(LevelBuilder& builder, Random random, Vec3 middle, std::uint32_t number, std::uint32_t wall_groups) {
  const bool square = random.chance(0.5);
  Vec3 at = in_plan(random_vector(random, kHalfWidthM));
  if (square) at = {std::round(at.x), 0, std::round(at.z)};
  builder.place(middle + at, sin_cos_deg(square ? 90.0 * random.below(4) : random.between(0.0, 360.0)));
  const float half = square ? static_cast<float>(1 + random.below(4)) : random.between(0.3F, 4.0F);
  const Vec3 min{-half, 0, -0.1F};
  const Vec3 max{half, 2.8F, 0.1F};
  const Vec3 tip = random_vector(random, 2) + Vec3{0, 2, 0};
  builder.group("Wall" + std::to_string(number % wall_groups));
  switch (random.below(9)) {
    case 0: builder.box(min, max); break;
    case 1: builder.wall(min - Vec3{1, 0, 0}, max + Vec3{1, 0, 0}, WallOpening::window(0)); break;
    case 2: builder.group("Door" + std::to_string(number)).box(min, max); break;
    case 3: builder.group("Glass").box(min, max); break;
    case 4: builder.group("Curtain").box(min, max); break;
    case 5: builder.group("Crate").box({-0.5F, 0, -0.5F}, {0.5F, random.between(0.3F, 1.7F), 0.5F}); break;
    case 6: builder.quad({-half, 0, 0}, {half, 0, 0}, {half, 2.8F, 0}, {-half, 2.8F, 0}); break;
    case 7: builder.pyramid({}, half / 2, tip, 5); break;
    default: builder.triangle(min, max, tip);
  }
}

/// A wall or a slope up to 40 km wide, with one edge near the height of the eyes.
void add_wide_triangle(LevelBuilder& builder, Random random, Vec3 middle) {
  builder.group("Wall0").place(middle + in_plan(random_vector(random, kHalfWidthM)),
                               sin_cos_deg(random.chance(0.2) ? 0.0 : random.between(0.0, 360.0)));
  const float half = one_of(random, std::array{100.0F, 200.0F, 2000.0F, 20000.0F});
  const Vec3 tip = one_of(random, std::array{Vec3{0, 1, 0}, Vec3{0, -1, 0}, Vec3{0, -0.2F, 1}}) * half;
  builder.triangle({-half, random.between(1.0F, 2.0F), 0}, {half, 1.4F, 0}, tip);
}

/// Most eyes and aim points go down to the feet.
void lower_to_the_feet(SightRule& sight, Random random) {
  if (random.chance(0.7)) {
    sight.eye_height_m = 0;
    // A line along a floor may graze both the floor's edge and the foot of a capsule. Rounding then decides, and yet
    // the pair is not borderline, since every small move runs into one of the two.
    sight.bodies = 0;
  }
  for (AimPoint& point : sight.aim_points) {
    if (random.chance(0.7)) point.offset.y = 0;
  }
}

/// A floor, and a ramp to a deck over a part of it.
void add_storeys(LevelBuilder& builder) {
  builder.floor({-kHalfWidthM, 0, -kHalfWidthM}, {kHalfWidthM, 0, kHalfWidthM});
  builder.box({4, 2.8F, -6}, {10, 3, 6});
  builder.quad({-2, 0, -2}, {-2, 0, 1}, {4, 3, 1}, {4, 3, -2});
}

/// A grid of uneven cells, some left out, whose corners may be out of line and out of level.
void add_cells(LevelBuilder& builder, const Plot& plot) {
  constexpr std::uint32_t kCells = 12;
  Random random(plot.seed, kCornerStreams - 1);
  const float unevenness = one_of(random, std::array{0.0F, 0.45F});
  const double holes = random.between(0.05, 0.35);
  const auto corner = [&](std::uint32_t column, std::uint32_t row) {
    Random own(plot.seed, kCornerStreams + std::uint64_t{column} * (kCells + 1) + row);
    const Vec3 off = random_vector(own, unevenness);
    return Vec3{2 * static_cast<float>(column) - kHalfWidthM + off.x, off.y / 2,
                2 * static_cast<float>(row) - kHalfWidthM + off.z};
  };
  for (std::uint32_t x = 0; x < kCells; ++x) {
    for (std::uint32_t z = 0; z < kCells; ++z) {
      if (!random.chance(holes)) builder.quad(corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z));
    }
  }
}

void mark_random_groups(Level& level) {
  for (Group& group : level.groups) {
    group.blocks_sight = group.name != "Glass";
    group.blocks_sound = group.blocks_walkers = group.name != "Curtain";
    if (!group.name.starts_with("Door")) continue;
    group.door = static_cast<DoorId>(level.doors.size());
    level.doors.push_back(group.name);
  }
}

Kind random_kind(Random random, const Level& level) {
  Kind kind{.layer = LayerMask{1} << one_of(random, std::array{0U, 1U, 63U})};
  SightRule& sight = kind.sight;
  sight.eye_height_m = one_of(random, std::array{0.1F, 1.6F, 3.5F});
  sight.dark_factor = one_of(random, std::array{0.0F, 0.3F, 1.0F});
  sight.zones.resize(1 + random.below(4));
  for (Zone& zone : sight.zones) {
    zone = {random.between(1.0F, 25.0F),
            one_of(random, std::array{random.between(1.0F, 360.0F), 90.0F, 180.0F, 360.0F}),
            random.chance(0.5) ? Grade::kAlert : Grade::kSuspicious, random.chance(0.4) ? Shape::kWedge : Shape::kCone,
            random.between(0.5F, 4.0F)};
  }
  sight.aim_points.resize(1 + random.below(4));
  for (auto& [point, at_eye] : sight.aim_points) {
    const float spread = one_of(random, std::array{0.0F, 0.3F, 1.0F});
    point = in_plan(random_vector(random, spread));
    point.y = random.between(0.1F, 1.8F);
  }
  sight.min_points = 1 + random.below(static_cast<std::uint32_t>(sight.aim_points.size()));
  const std::array<LayerMask, 5> masks{kAllLayers, kAllLayers, 1, ~LayerMask{1}, 0};
  sight.senses = one_of(random, masks);
  kind.hearing = {
      .direct = random.chance(0.5), .alert_share = random.between(0.0F, 1.0F), .senses = one_of(random, masks)};
  if (random.chance(0.3)) {
    for (std::size_t group = 0; group < level.groups.size(); ++group)
      sight.walls.shares.push_back(random.chance(0.6) ? 0 : 1);
  }
  return kind;
}

}  // namespace

std::unique_ptr<World> random_world(const Plot& plot, Sense sense) {
  LevelBuilder builder;
  builder.group("Floor").place(middle_of(plot));
  plot.baked ? add_storeys(builder) : add_cells(builder, plot);
  const Level ground = builder.build();
  for (std::uint32_t i = 0; i < plot.obstacles; ++i) {
    add_obstacle(builder, Random(plot.seed, kObstacleStreams + i), middle_of(plot), i,
                 plot.has(Feature::kMaterials) ? 5 : 1);
  }
  for (std::uint32_t i = 0; i < plot.wide_triangles; ++i) {
    add_wide_triangle(builder, Random(plot.seed, kWideStreams + i), middle_of(plot));
  }
  Level level = std::move(builder).build();
  mark_random_groups(level);

  NavMesh navmesh;
  if (sense == Sense::kHearing && plot.baked) {
    navmesh =
        bake_navmesh(plot.wide_triangles > 0 ? ground : level, {.cell_m = 0.25F, .cell_height_m = 0.1F}, Workers());
  } else if (sense == Sense::kHearing) {
    navmesh = navmesh_from_mesh(ground);
    cut_doors(navmesh, level);
  }
  Rule rule;
  for (std::uint32_t i = 1; i < plot.kinds; ++i) {
    rule.kinds.push_back(random_kind(Random(plot.seed, kKindStreams + i), level));
  }
  add_features(rule, level, plot);
  for (std::uint32_t i = 0; plot.on_surfaces && i < plot.kinds; ++i) {
    lower_to_the_feet(rule.kinds[i].sight, Random(plot.seed, kKindStreams - 1 - i));
  }
  return std::make_unique<World>(std::move(level), std::move(rule), std::move(navmesh));
}

}  // namespace sensebench::test

#include "bench/scan/cracks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/level/ground.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/reference/rays.hpp"
#include "bench/scenario/suite.hpp"
#include "core/base/random.hpp"
#include "tests/support/files.hpp"

namespace sensebench::scan {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A level as `scan` takes it.
struct CrackSite {
  explicit CrackSite(const std::string& toml, std::uint32_t agents = 0)
      : scenario(read_scenario(over_defaults(parse_toml(toml, "the test"), "."))),
        world(build_world(scenario, agents, true, monitor)),
        ground(crowd_ground(*world, scenario.crowd)) {}

  std::vector<Finding> cracks(std::size_t threads = 2) { return cracks_in(*world, threads); }
  std::vector<Finding> cracks_in(const World& other, std::size_t threads = 2) {
    const Workers workers(threads);
    return find_cracks({scenario, other, ground, workers}, 0.1F, monitor);
  }

  Monitor monitor;
  Scenario scenario;
  std::unique_ptr<World> world;
  std::vector<PolygonId> ground;
};

std::string solid_box(const char* group, std::array<double, 3> min, std::array<double, 3> max) {
  return fmt::format("[[solids]]\ngroup = \"{}\"\nbox = [[{}], [{}]]\n", group, fmt::join(min, ", "),
                     fmt::join(max, ", "));
}

/// A part of a wall 0.2 m thick at x = 0.
std::string wall_part(double z_from, double z_to, double y_from = 0, double y_to = 3, const char* group = "Wall") {
  return solid_box(group, {-0.1, y_from, z_from}, {0.1, y_to, z_to});
}

std::vector<Finding> cracks_in_yard(const std::string& solids) {
  return CrackSite("level = \"none\"\n" + solid_box("Floor", {-12, -0.2, -12}, {12, 0, 12}) + solids).cracks();
}

TEST(Cracks, AnUprightOneHasItsMiddleItsWidthItsGroupsAndAWitness) {
  const std::vector<Finding> cracks =
      cracks_in_yard(wall_part(-5, 1, 0, 3, "West") + wall_part(1.005, 5, 0, 3, "East"));
  ASSERT_EQ(cracks.size(), 1U);
  EXPECT_LT(distance(cracks[0].at, {0, 1.5F, 1.0025F}), 0.05F);
  EXPECT_NEAR(cracks[0].size, 0.005, 1e-4);
  EXPECT_THAT(cracks[0].groups, ElementsAre("East", "West"));
  const auto [observer, target] = cracks[0].witness.value();
  EXPECT_NEAR(observer.y, 0, 0.03);
  EXPECT_NEAR(target.y, 0, 0.03);
  ASSERT_LT(observer.x * target.x, 0);
  for (const float face_x : {-0.1F, 0.1F})
    EXPECT_NEAR(lerp(observer, target, (face_x - observer.x) / (target.x - observer.x)).z, 1.0025, 0.0025);
}

TEST(Cracks, ALevelOneCountsOnlyAtAHeightBetweenAnEyeAndAnAimPoint) {
  const auto with_slot_at = [](double y) {
    return cracks_in_yard(wall_part(-2, 2, 0, y) + wall_part(-2, 2, y + 0.01, 3));
  };
  const std::vector<Finding> cracks = with_slot_at(1.4);
  ASSERT_EQ(cracks.size(), 1U);
  EXPECT_LT(distance(cracks[0].at, {0, 1.405F, 0}), 0.1F);
  EXPECT_THAT(with_slot_at(0.4), IsEmpty());
  EXPECT_THAT(with_slot_at(2.2), IsEmpty());
}

TEST(Cracks, OneBesideAShutDoorIsFound) {
  const std::string doorway = wall_part(-5, 0) + wall_part(1.2, 5) + wall_part(0, 1.2, 2.1, 3);
  const auto door = [](double z_to) {
    return solid_box("Door", {-0.03, 0, 0}, {0.03, 2.1, z_to}) + "[[doors]]\ngroups = \"Door\"\n";
  };
  EXPECT_THAT(cracks_in_yard(doorway + door(1.2)), IsEmpty());
  const std::vector<Finding> cracks = cracks_in_yard(doorway + door(1.15));
  ASSERT_EQ(cracks.size(), 1U);
  EXPECT_LT(distance(cracks[0].at, {0, 1.05F, 1.175F}), 0.1F);
  EXPECT_NEAR(cracks[0].size, 0.05, 0.002);
  EXPECT_THAT(cracks[0].groups, ElementsAre("Door", "Wall"));
}

TEST(Cracks, WindowsWallsThatTouchAndTheCornersOfWideOpeningsAreNone) {
  EXPECT_THAT(cracks_in_yard(wall_part(-5, 0) + wall_part(0, 2) + wall_part(2, 3, 0, 1.3) + wall_part(2, 3, 1.5, 3) +
                             wall_part(3, 5) + wall_part(5.12, 7)),
              IsEmpty());
  // A notch of 30 degrees, with its point at 1.3 m, and a lone slat.
  EXPECT_THAT(cracks_in_yard("[[solids]]\npolygon = [[0, 0, -3], [0, 0, 0], [0, 1.3, 0], [0, 3, -0.46], [0, 3, -3]]\n"
                             "[[solids]]\npolygon = [[0, 0, 3], [0, 0, 0], [0, 1.3, 0], [0, 3, 0.46], [0, 3, 3]]\n"
                             "[[solids]]\npolygon = [[4, 0, 0], [4, 0, 0.05], [4, 3, 0.05], [4, 3, 0]]\n"),
              IsEmpty());
}

TEST(Cracks, ARailingIsOneFindingAndRanksBelowACrackInAWall) {
  std::string solids = wall_part(-10, -6) + wall_part(-5.95, -2);
  for (int bar = 0; bar < 40; ++bar)
    solids += solid_box("Railing", {-0.01, 0, 2 + bar * 0.1}, {0.01, 2, 2.015 + bar * 0.1});
  const std::vector<Finding> cracks = cracks_in_yard(solids);
  ASSERT_EQ(cracks.size(), 2U);
  EXPECT_THAT(cracks[0].groups, ElementsAre("Wall"));
  EXPECT_THAT(cracks[1].groups, ElementsAre("Railing"));
  EXPECT_NEAR(cracks[1].extent.size().z, 3.8, 0.1);
}

using CutPolygon = std::vector<Vec3d>;

/// The part in which dot(point, normal) is at least `offset`.
CutPolygon part_beyond(const CutPolygon& polygon, Vec3d normal, double offset) {
  CutPolygon part;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d next = polygon[(i + 1) % polygon.size()];
    const double here_m = dot(polygon[i], normal) - offset;
    const double next_m = dot(next, normal) - offset;
    if (here_m >= 0) part.push_back(polygon[i]);
    if ((here_m >= 0) != (next_m >= 0)) part.push_back(lerp(polygon[i], next, here_m / (here_m - next_m)));
  }
  return part;
}

/// Saws a box out of the level's surfaces, and leaves the cut open.
void saw_out(Level& level, Vec3d centre, const std::array<Vec3d, 3>& axes, Vec3d size) {
  for (const Triangle& triangle : std::exchange(level.triangles, {})) {
    CutPolygon inside;
    for (const Vec3 corner : level.corners(triangle)) inside.push_back(widen(corner));
    std::vector<CutPolygon> outside;
    for (int side = 0; side < 6 && inside.size() >= 3; ++side) {
      const Vec3d normal = axes[static_cast<std::size_t>(side / 2)] * (side % 2 == 0 ? 1.0 : -1.0);
      const double offset = dot(centre, normal) + size[side / 2] / 2;
      outside.push_back(part_beyond(inside, normal, offset));
      inside = part_beyond(inside, -normal, -offset);
    }
    if (inside.size() < 3) {
      level.triangles.push_back(triangle);
      continue;
    }
    for (const CutPolygon& part : outside) {
      const auto first = static_cast<std::uint32_t>(level.vertices.size());
      for (const Vec3d corner : part) level.vertices.push_back(narrow(corner));
      for (std::uint32_t i = 2; i < part.size(); ++i)
        level.triangles.push_back({{first, first + i - 1, first + i}, triangle.group});
    }
  }
}

/// Cuts slots 0.8 m long, at any angle, round the lines of pairs whom one wall parts. Returns how many are found.
int planted_cracks_found(CrackSite& site, int count, std::uint64_t seed = 7) {
  const World& world = *site.world;
  const GroupMask all(world.level().groups.size(), true);
  const reference::Rays rays(world.level());
  const GroundSampler sampler(world.navmesh(), site.ground);
  const auto on_the_floor = [&](Vec3 point) {
    const Segment plumb{point + Vec3{0, 0.5F, 0}, point - Vec3{0, 0.5F, 0}};
    return lerp(plumb.from, plumb.to, world.walker_rays().first_hit(plumb).value_or(RayHit{0.5F}).fraction);
  };
  Random random(seed);
  Level level = world.level();
  struct Planted {
    Vec3 observer;
    Vec3 target;
    Vec3d entry;
    Vec3d exit;
    std::string how;
  };
  std::vector<Planted> planted;
  for (int tries = 0; std::ssize(planted) < count && tries < 2'000'000; ++tries) {
    const Vec3 observer = sampler.draw(random).point;
    const Vec3 target = sampler.draw(random).point;
    if (distance(observer, target) > 15 || std::abs(observer.y - target.y) > 1) continue;
    const Vec3d from = widen(on_the_floor(observer)) + Vec3d{0, 1.6, 0};
    const Vec3d to = widen(on_the_floor(target)) + Vec3d{0, 1.2, 0};
    const std::vector<reference::Hit> hits = rays.corridor(from, to, {}, all, {}).hits(from, to);
    if (hits.empty() || hits.size() > 2) continue;
    const Vec3d entry = lerp(from, to, hits.front().fraction);
    const Vec3d exit = lerp(from, to, hits.back().fraction);
    const auto is_near = [&](const Planted& other) {
      return distance(other.entry, entry) < 4 || distance(other.exit, entry) < 4;
    };
    if (distance(entry, exit) > 3 || std::ranges::any_of(planted, is_near)) continue;

    const Vec3d ahead = normalized(to - from);
    const Vec3d right = normalized(cross(ahead, Vec3d{0, 1, 0}));
    const double roll =
        std::array{0.0, std::numbers::pi / 2, random.between(0.0, std::numbers::pi)}[planted.size() % 3];
    const Vec3d across = right * std::cos(roll) + cross(right, ahead) * std::sin(roll);
    const Vec3d along = cross(ahead, across);
    // A cut at a wall's very end, or along it, makes no crack.
    const auto is_walled = [&](Vec3d offset) {
      return rays.blocked(entry + offset - ahead * 0.4, entry + offset + ahead * 0.4, all, {});
    };
    if (!std::ranges::all_of(std::array{along * 0.45, along * -0.45, across * 0.2, across * -0.2}, is_walled)) continue;
    const double width_m = planted.size() % 2 == 0 ? random.between(0.005, 0.02) : random.between(0.02, 0.09);
    saw_out(level, lerp(entry, exit, 0.5), {across, along, ahead}, {width_m, 0.8, distance(entry, exit) + 1});
    planted.push_back({on_the_floor(observer), on_the_floor(target), entry, exit,
                       fmt::format("{:.3f} m wide, {:.2f} m deep, rolled by {:.2f}, at {:.2f},{:.2f},{:.2f}", width_m,
                                   distance(entry, exit), roll, entry.x, entry.y, entry.z)});
  }
  EXPECT_EQ(std::ssize(planted), count);

  const std::vector<Finding> cracks = site.cracks_in(World(level, world.rule(), world.navmesh()));
  const reference::Rays cut_rays(level);
  const auto sees = [&](Vec3 observer, Vec3 target) {
    return !cut_rays.blocked(widen(observer) + Vec3d{0, 1.6, 0}, widen(target) + Vec3d{0, 1.2, 0}, all, {});
  };
  for (const Finding& crack : cracks) EXPECT_TRUE(sees(crack.witness->observer, crack.witness->target));
  return static_cast<int>(std::ranges::count_if(planted, [&](const Planted& each) {
    EXPECT_TRUE(sees(each.observer, each.target)) << each.how;
    const bool is_found = std::ranges::any_of(cracks, [&](const Finding& crack) {
      return std::min(distance(widen(crack.at), each.entry), distance(widen(crack.at), each.exit)) < 0.5;
    });
    if (!is_found) fmt::print("not found: {}\n", each.how);
    return is_found;
  }));
}

TEST(PlantedCracks, AreFoundInRoomsWhichIsOtherwiseSealed) {
  CrackSite site("level = \"rooms\"", 600);
  EXPECT_THAT(site.cracks(), IsEmpty());
  EXPECT_GE(planted_cracks_found(site, 100), 98);
}

TEST(PlantedCracks, AreFoundInTheTown) {
  CrackSite site("level = \"town\"", 1000);
  EXPECT_GE(planted_cracks_found(site, 100), 98);
}

TEST(PlantedCracks, AreFoundInADungeon) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  CrackSite site(fmt::format("level = {}", toml_quoted((test::outside_data() / "levels/dungeon.obj").string())));
  int found = 0;
  for (const std::uint64_t seed : {7U, 8U, 9U, 10U}) found += planted_cracks_found(site, 25, seed);
  EXPECT_GE(found, 98);
}

TEST(Cracks, AreTheSameOnAnyNumberOfThreads) {
  CrackSite site("level = \"none\"\n" + solid_box("Floor", {-12, -0.2, -12}, {12, 0, 12}) + wall_part(-9, -3) +
                 wall_part(-2.98, 3) + wall_part(3.07, 9));
  const auto summary = [](const std::vector<Finding>& cracks) {
    std::vector<std::tuple<Vec3, Vec3, double>> all;
    for (const Finding& crack : cracks) all.emplace_back(crack.at, crack.witness->observer, crack.ground_m2);
    return all;
  };
  EXPECT_EQ(summary(site.cracks(1)), summary(site.cracks(2)));
  EXPECT_EQ(site.cracks(1).size(), 2U);
}

}  // namespace
}  // namespace sensebench::scan

#include "core/rays/ray_batch.hpp"

#include <array>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "bench/reference/rays.hpp"
#include "core/base/random.hpp"
#include "core/base/simd.hpp"

namespace sensebench {
namespace {

/// Quads and triangles in two groups, of which the second is a door.
struct Soup {
  Level level{.groups = {{.name = "Wall"}, {.name = "Door", .door = 0}}, .doors = {"Door"}};

  void add(const std::vector<Vec3>& corners, std::uint32_t group = 0) {
    const auto first = static_cast<std::uint32_t>(level.vertices.size());
    level.vertices.insert(level.vertices.end(), corners.begin(), corners.end());
    for (std::uint32_t i = 2; i < corners.size(); ++i)
      level.triangles.push_back({{first, first + i - 1, first + i}, group});
  }
  void add_wall(float x, std::uint32_t group = 0) { add({{x, 0, -2}, {x, 0, 2}, {x, 3, 2}, {x, 3, -2}}, group); }
};

struct BatchCaster {
  GroupMask blockers{true, true};
  OccluderBvh bvh;
  RayScene embree;
  std::vector<HintRow> hints{1};
  std::unique_ptr<RayBatch> batch = std::make_unique<RayBatch>(bvh.depth);
  std::size_t traced = 0;

  explicit BatchCaster(const Soup& soup) : bvh(soup.level, blockers), embree(soup.level, blockers) {}

  std::vector<bool> blocked(const std::vector<Segment>& segments, OpenDoors doors = {}) {
    RayList rays;
    rays.make_room(segments.size());
    for (const Segment& segment : segments) rays.add(segment, 0, 0);
    const RayBatch::Outcome outcome = batch->cast(rays, {bvh, embree, doors, hints});
    traced = outcome.traced;
    std::vector<bool> answers(segments.size(), true);
    for (const std::uint32_t ray : outcome.clear) answers[ray] = false;
    return answers;
  }
};

class RayBatchOn : public testing::TestWithParam<std::string> {
  void SetUp() override { hold_simd_to(GetParam()); }
  void TearDown() override { hold_simd_to(""); }
};
INSTANTIATE_TEST_SUITE_P(Simd, RayBatchOn, testing::ValuesIn(simd_targets()));

TEST(Occluders, TwoHalvesOfARectangleAreOneAndThoseOfAKiteAreTwo) {
  Soup soup;
  soup.add_wall(5);
  EXPECT_EQ(find_occluders(soup.level, {true, true}).occluders.size(), 1U);
  soup.add({{0, 0, 0}, {1, 0, -1}, {4, 0, 0}, {1, 0, 1}});
  EXPECT_EQ(find_occluders(soup.level, {true, true}).occluders.size(), 3U);
  EXPECT_THAT(find_occluders(soup.level, {false, true}).occluders, testing::IsEmpty());
}

//  O---->|  T      and then T steps out in front of the wall
TEST_P(RayBatchOn, AHintSettlesARayOnlyWhileItStillBlocks) {
  Soup soup;
  soup.add_wall(5);
  BatchCaster caster(soup);
  const Segment hidden{{0, 1.6F, 0}, {10, 1.2F, 0}};
  EXPECT_THAT(caster.blocked({hidden}), testing::ElementsAre(true));
  EXPECT_EQ(caster.traced, 1U);
  EXPECT_THAT(caster.blocked({hidden}), testing::ElementsAre(true));
  EXPECT_EQ(caster.traced, 0U);
  EXPECT_THAT(caster.blocked({{{0, 1.6F, 0}, {4.99F, 1.2F, 0}}}), testing::ElementsAre(false));
}

TEST_P(RayBatchOn, ADoorThatOpensBlocksNoMore) {
  Soup soup;
  soup.add_wall(5, 1);
  BatchCaster caster(soup);
  const Segment through{{0, 1.6F, 0}, {10, 1.2F, 0}};
  EXPECT_THAT(caster.blocked({through}), testing::ElementsAre(true));
  EXPECT_THAT(caster.blocked({through}, std::array<std::uint8_t, 1>{1}), testing::ElementsAre(false));
}

TEST_P(RayBatchOn, NothingBlocksInAnEmptyLevelOrARayOfNoLength) {
  Soup soup;
  EXPECT_THAT(BatchCaster(soup).blocked({{{0, 0, 0}, {9, 1, 0}}}), testing::ElementsAre(false));
  soup.add_wall(5);
  EXPECT_THAT(BatchCaster(soup).blocked({{{1, 1, 1}, {1, 1, 1}}}), testing::ElementsAre(false));
}

TEST_P(RayBatchOn, ASurfaceThatASegmentOnlyLiesOnDoesNotBlockIt) {
  for (const float slope : {0.0F, 0.3F}) {
    for (const float half : {20.0F, 9000.0F}) {
      Soup soup;
      soup.add({{-half, -half * slope, -half}, {-half, -half * slope, half}, {half, half * slope, 0}});
      const double exact_slope = widen(half * slope) / widen(half);
      const auto over = [&](float x, double height_m) {
        return Vec3{x, narrow(widen(x) * exact_slope + height_m), x / 7};
      };
      const std::vector<Segment> segments{
          {over(-9, 1.6), over(8, 0)},          {over(-9, 0), over(8, -1.6)},     {over(-9, 0), over(8, 0)},
          {over(-9, 0.0008), over(8, -0.0008)}, {over(1, 1), over(1, -0.00008)},  {over(1, 1), over(1, -0.00012)},
          {over(-9, 0.0012), over(8, -0.0008)}, {over(-9, 1.6), over(8, -0.0005)}};
      const std::vector expected{false, false, false, false, false, true, true, true};

      BatchCaster caster(soup);
      const reference::Rays truth(soup.level);
      std::vector<std::uint8_t> streamed(segments.size());
      caster.embree.blocked(segments, {}, streamed);
      EXPECT_EQ(caster.blocked(segments), expected) << slope << " " << half;
      EXPECT_EQ(caster.blocked(segments), expected) << slope << " " << half << ", with hints";
      for (std::size_t i = 0; i < segments.size(); ++i) {
        const std::array answers{streamed[i] != 0, caster.embree.blocked(segments[i]),
                                 caster.embree.first_hit(segments[i]).has_value(),
                                 truth.blocked(widen(segments[i].from), widen(segments[i].to), caster.blockers, {})};
        EXPECT_THAT(answers, testing::Each(expected[i])) << slope << " " << half << " " << i;
      }
    }
  }
}

// A ten-thousandth of this segment would be 20 cm.
TEST_P(RayBatchOn, TheFreeEndOfALongSegmentIsACentimetre) {
  Soup soup;
  soup.add_wall(0);
  const auto to = [](float x) { return Segment{{-2000, 1, 0}, {x, 1, 0}}; };
  EXPECT_THAT(BatchCaster(soup).blocked({to(0.008F), to(0.012F)}), testing::ElementsAre(false, true));
  const reference::Rays truth(soup.level);
  EXPECT_FALSE(truth.blocked({-2000, 1, 0}, {0.008, 1, 0}, {true, true}, {}));
  EXPECT_TRUE(truth.blocked({-2000, 1, 0}, {0.012, 1, 0}, {true, true}, {}));
}

// The lower edge of a door 18 km wide runs through (0, 1.5, 0).
TEST_P(RayBatchOn, TheRimOfAWideTriangleIsSharp) {
  Soup soup;
  soup.add({{-8611, 1.25F, -2507}, {8611, 1.75F, 2507}, {0, 5000, 0}}, 1);
  const auto at = [](float y) { return Segment{{1, y, -9}, {-1, y, 9}}; };
  BatchCaster caster(soup);
  EXPECT_THAT(caster.blocked({at(1.5002F), at(1.5F), at(1.4998F)}), testing::ElementsAre(true, true, false));
  EXPECT_THAT(caster.blocked({at(2)}, std::array<std::uint8_t, 1>{1}), testing::ElementsAre(false));
  std::array<float, 2> fractions{};
  caster.embree.first_hits(std::array{at(2), at(1)}, {}, fractions);
  EXPECT_THAT(fractions, testing::ElementsAre(testing::FloatEq(0.5F), 1));
}

TEST_P(RayBatchOn, EmbreeStandsInForATreeThatCouldNotBeBuilt) {
  Soup soup;
  soup.add_wall(5);
  BatchCaster caster(soup);
  caster.bvh.nodes.clear();
  caster.bvh.occluders.clear();
  EXPECT_THAT(caster.blocked({{{0, 1, 0}, {9, 1, 0}}, {{0, 1, 0}, {4, 1, 0}}}), testing::ElementsAre(true, false));
}

// Near the origin a box has next to no padding, and the ray's own rounding reaches the wall.
TEST_P(RayBatchOn, ARayThatEndsMicrometresFromAWallIsLeftToEmbree) {
  Soup soup;
  soup.add_wall(0);
  BatchCaster caster(soup);
  for (const float gap_m : {1.1e-6F, 1.5e-6F, 1.8e-6F, 3e-6F, 1e-5F}) {
    const Segment ray{{50, 1.6F, 0.5F}, {gap_m, 1.2F, 0.5F}};
    EXPECT_THAT(caster.blocked(std::vector(16, ray)), testing::Each(caster.embree.blocked(ray))) << gap_m;
  }
}

//  +--+--+   Rays along an axis, at the seam between two quads, at their diagonals,
//  | /| /|   and a tenth of a millimetre outside their rim.
//  +--+--+
TEST_P(RayBatchOn, SeamsAreTightAndRimsAreSharp) {
  Soup soup;
  soup.add({{5, 0, -2}, {5, 0, 0}, {5, 2, 0}, {5, 2, -2}});
  soup.add({{5, 0, 0}, {5, 0, 2}, {5, 2, 2}, {5, 2, 0}});
  const auto at = [](float y, float z) { return Segment{{0, y, z}, {10, y, z}}; };
  EXPECT_THAT(
      BatchCaster(soup).blocked({at(1, 0), at(1, 1), at(0.5F, -1.5F), at(1, 1.9999F), at(1, 2.0001F), at(2.0001F, 0)}),
      testing::ElementsAre(true, true, true, true, false, false));
}

// Every ray meets every box, so the stack of visits and the list of tests are as full as they can be.
TEST_P(RayBatchOn, ThousandsOfBoxesInARowOverflowNothing) {
  Soup soup;
  for (int i = 0; i < 3000; ++i) {
    const float x = 1 + static_cast<float>(i) / 100;
    soup.add({{x, 0, 0}, {x, 3, 0}, {x, 0, 3}});
  }
  std::vector<Segment> segments(RayBatch::Scratch::kMaxRays, {{0, 2, 2}, {40, 2, 2}});
  segments.back() = {{0, 1, 1}, {40, 1, 1}};
  std::vector<bool> expected(segments.size(), false);
  expected.back() = true;
  EXPECT_EQ(BatchCaster(soup).blocked(segments), expected);
}

// Each ray is aimed within a few millimetres of an edge, or ends that near a face, with hints that point anywhere.
TEST_P(RayBatchOn, AgreesWithDoublePrecisionNearEdgesAndFarFromTheOrigin) {
  for (const float offset : {0.0F, 5000.0F}) {
    Random random(7);
    const auto within = [&](float size) {
      return Vec3{random.between(-size, size), random.between(-size, size), random.between(-size, size)};
    };
    Soup soup;
    for (int i = 0; i < 300; ++i) {
      const Vec3 corner = Vec3{offset, 0, -offset} + within(25);
      const Vec3 u = within(4);
      const Vec3 v = i % 5 == 0 ? u * 0.5F + within(0.01F) : normalized(cross(u, within(1))) * 3;
      soup.add(i % 2 == 0 ? std::vector{corner, corner + u, corner + v}
                          : std::vector{corner, corner + u, corner + u + v, corner + v});
    }
    BatchCaster caster(soup);
    const reference::Rays truth(soup.level);
    std::array<std::size_t, 2> answers{};
    for (int round = 0; round < 8; ++round) {
      for (std::uint32_t& hint : caster.hints[0])
        hint = random.below(static_cast<std::uint32_t>(caster.bvh.occluders.size()));
      std::vector<Segment> segments(RayBatch::Scratch::kMaxRays + 45);
      for (Segment& segment : segments) {
        const std::array<Vec3, 3> corners = soup.level.corners(soup.level.triangles[random.below(450)]);
        const Vec3 aim =
            lerp(corners[1], corners[random.chance(0.5) ? 0 : 2], random.between(0.0F, 1.0F)) + within(0.003F);
        const Vec3 way = within(8);
        segment = {aim - way, random.chance(0.3) ? aim : aim + way};
      }
      const std::vector<bool> found = caster.blocked(segments);
      for (std::size_t i = 0; i < segments.size(); ++i) {
        const bool expected = truth.blocked(widen(segments[i].from), widen(segments[i].to), caster.blockers, {});
        // Within Embree's own rounding it may differ from the truth, and then so may the batch.
        EXPECT_TRUE(found[i] == expected || found[i] == caster.embree.blocked(segments[i])) << offset << " " << i;
        ++answers[expected ? 1 : 0];
      }
    }
    EXPECT_THAT(answers, testing::Each(testing::Gt(400U)));
  }
}

TEST_P(RayBatchOn, ASweptBoxTouchesWhatItsSidesReach) {
  Soup soup;
  soup.add_wall(5);                                   // From z = -2 to 2, and 3 m high.
  soup.add({{10, 0, 10}, {10, 0, 14}, {10, 4, 10}});  // Its slanted edge is y + z = 14.
  BatchCaster caster(soup);
  const std::vector<std::pair<Segment, std::uint8_t>> cases{
      {{{0, 1, 2.19F}, {9, 1, 2.19F}}, 1},    {{{0, 1, 2.21F}, {9, 1, 2.21F}}, 0},
      {{{0, 3.04F, 0}, {9, 3.04F, 0}}, 1},    {{{0, 3.06F, 0}, {9, 3.06F, 0}}, 0},
      {{{0, 1, 0}, {4.81F, 1, 0}}, 1},        {{{0, 1, 0}, {4.79F, 1, 0}}, 0},
      {{{4.81F, 1, -9}, {4.81F, 1, 9}}, 1},   {{{4.79F, 1, -9}, {4.79F, 1, 9}}, 0},
      {{{6, 2, 12.24F}, {14, 2, 12.24F}}, 1}, {{{6, 2, 12.26F}, {14, 2, 12.26F}}, 0}};
  std::vector<RayBatch::Sweep> sweeps;
  for (const auto& [path, touches] : cases) sweeps.push_back({path.from, 0.2F, path.to, 0.05F});
  const auto subtrees = caster.batch->sweep(sweeps, {caster.bvh, caster.embree, {}, {}});
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_EQ(subtrees[i] != OccluderBvh::kNothing, cases[i].second == 1) << i;
}

TEST_P(RayBatchOn, OnlyWhatASweepTouchesBlocksASegmentWithinIt) {
  for (const float offset : {0.0F, 5000.0F}) {
    Random random(11);
    const auto within = [&](float size) {
      return Vec3{random.between(-size, size), random.between(-size, size), random.between(-size, size)};
    };
    const auto corner_of_box = [&](const RayBatch::Sweep& sweep) {
      // Less the rounding of a point 5 km out.
      const auto side = [&](float half) { return (random.chance(0.5) ? 1.0F : -1.0F) * (half - offset * 1e-7F); };
      return Vec3{side(sweep.half_width_m), side(sweep.half_height_m), side(sweep.half_width_m)};
    };
    Soup soup;
    for (int i = 0; i < 100; ++i) {
      const Vec3 corner = Vec3{offset, 0, -offset} + within(25);
      const Vec3 u = within(4);
      const Vec3 v = i % 5 == 0 ? u * 0.5F + within(0.01F) : within(3);
      soup.add(i % 2 == 0 ? std::vector{corner, corner + u, corner + v}
                          : std::vector{corner, corner + u, corner + u + v, corner + v});
    }
    BatchCaster caster(soup);
    const reference::Rays truth(soup.level);
    std::vector<RayBatch::Sweep> sweeps;
    while (sweeps.size() < 1500) {
      const std::array<Vec3, 3> corners = soup.level.corners(soup.level.triangles[random.below(150)]);
      const Vec3 aim = lerp(corners[1], corners[random.chance(0.5) ? 0 : 2], random.between(0.0F, 1.0F)) + within(0.5F);
      const Vec3 way = random.chance(0.2) ? corners[1] - corners[0] : within(8);
      sweeps.push_back({aim - way, 0.2F, random.chance(0.3) ? aim : aim + way, random.between(0.01F, 0.1F)});
    }
    const RayBatch::Scene scene{caster.bvh, caster.embree, {}, {}};
    const auto found = caster.batch->sweep(sweeps, scene);
    const std::vector subtrees(found.begin(), found.end());
    EXPECT_THAT(std::ranges::count(subtrees, OccluderBvh::kNothing),
                testing::AllOf(testing::Gt(300), testing::Lt(1200)));
    EXPECT_LT(std::ranges::count(subtrees, OccluderBvh::kRoot), 300);

    RayList rays;
    rays.make_room(32);
    caster.batch->make_room_for(rays);
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
      std::vector<std::uint32_t> chosen;
      std::vector<std::uint32_t> clear;
      for (rays.size = 0; rays.size < 32;) {
        const Segment segment{sweeps[i].from + corner_of_box(sweeps[i]), sweeps[i].to + corner_of_box(sweeps[i])};
        const bool blocked = truth.blocked(widen(segment.from), widen(segment.to), caster.blockers, {});
        ASSERT_FALSE(blocked && subtrees[i] == OccluderBvh::kNothing) << i;
        const auto ray = static_cast<std::uint32_t>(rays.size);
        rays.add(segment, 0, 0);
        if (subtrees[i] == OccluderBvh::kNothing || blocked != caster.embree.blocked(segment)) continue;
        chosen.push_back(ray);
        if (!blocked) clear.push_back(ray);
      }
      const auto traced = caster.batch->trace(rays, chosen, scene, {}, std::vector(chosen.size(), subtrees[i]));
      ASSERT_THAT(std::vector(traced.begin(), traced.end()), testing::UnorderedElementsAreArray(clear)) << i;
    }
  }
}

// Rays that end at one point share the top of the tree. Here they come from one side, from all round, and along axes.
TEST_P(RayBatchOn, BundlesOfRaysToOnePointAgreeWithDoublePrecision) {
  Random random(11);
  const auto within = [&](float size) {
    return Vec3{random.between(-size, size), random.between(-size, size) / 4, random.between(-size, size)};
  };
  Soup soup;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 corner = within(60);
    soup.add({corner, corner + within(4), corner + Vec3{0, 3, 0}});
  }
  const reference::Rays truth(soup.level);
  std::vector<Segment> segments;
  for (const float spread : {0.0F, 1.0F, 30.0F}) {
    for (const Vec3 way : {Vec3{20, 0, 0}, Vec3{0, 0, -20}, Vec3{-9, 2, 14}, Vec3{}}) {
      const Vec3 end = within(40);
      for (int i = 0; i < 70; ++i) segments.push_back({end + way + within(spread), end});
    }
  }
  std::vector<bool> expected;
  for (const Segment& segment : segments)
    expected.push_back(truth.blocked(widen(segment.from), widen(segment.to), {true, true}, {}));
  EXPECT_THAT(expected, testing::Contains(true).Times(testing::AllOf(testing::Gt(100), testing::Lt(740))));

  BatchCaster caster(soup);
  EXPECT_EQ(caster.blocked(segments), expected);
  EXPECT_EQ(caster.blocked(segments), expected) << "with the hints that it has learnt";
  caster.hints.clear();
  EXPECT_EQ(caster.blocked(segments), expected) << "with no hints";
}

}  // namespace
}  // namespace sensebench

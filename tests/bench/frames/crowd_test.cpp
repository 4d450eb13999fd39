#include "bench/frames/crowd.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include <gmock/gmock.h>

#include "core/navmesh/query.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// A floor of 100 m by 100 m, whose navmesh has one large polygon and one small.
std::string on_open_floor(const std::string& keys) {
  return R"(level = "none"
    solids = [{ box = [[0, 0, 0], [100, 0, 100]] }]
    navmesh = [[[0, 0, 0], [0, 0, 100], [90, 0, 100], [90, 0, 0]], [[90, 0, 0], [90, 0, 100], [100, 0, 100], [100, 0, 0]]]
  )" + keys;
}

bool same_poses(const std::vector<Frame>& a, const std::vector<Frame>& b) {
  const auto same = [](const Agent& x, const Agent& y) {
    return x.id == y.id && x.generation == y.generation && x.feet == y.feet && x.gaze == y.gaze;
  };
  return std::ranges::equal(a, b, [&](const Frame& x, const Frame& y) {
    return std::ranges::equal(x.observers, y.observers, same) && std::ranges::equal(x.targets, y.targets, same) &&
           std::ranges::equal(x.sounds, y.sounds, {}, &Sound::source, &Sound::source);
  });
}

TEST(CrowdFrames, SpreadsEvenlyAndStaysSo) {
  const test::Playback play(on_open_floor("agents = 4000\ntick_hz = 0.02\nticks = 2"));
  for (const Frame& frame : play.frames) {
    std::array<int, 10> strips{};
    for (const Agent& agent : frame.observers) ++strips.at(static_cast<std::size_t>(agent.feet.x / 10));
    // Four standard deviations of a binomial count: 4 * sqrt(4000 * 0.1 * 0.9).
    for (const int count : strips) EXPECT_NEAR(count, 400, 76);
  }
}

TEST(CrowdFrames, KeepsToTheGroundAndToItsAnchorsAndCrossesNoWall) {
  for (const std::string level : {"town", "rooms"}) {
    const test::Playback play("agents = 100\ntick_hz = 4\nticks = 80\nlevel = '" + level + "'");
    const NavMesh& mesh = play.world->navmesh();
    float highest_m = 0;
    for (std::size_t tick = 1; tick < play.frames.size(); ++tick) {
      for (const Agent& agent : play.frames[tick].observers) {
        highest_m = std::max(highest_m, agent.feet.y);
        ASSERT_EQ(agent.anchor.point, agent.feet);
        // Rounding may put a point that is on an edge just outside it.
        const Vec3 inward = normalized(centre_of(mesh, agent.anchor.polygon) - agent.feet);
        ASSERT_TRUE(covers_in_plan(mesh, agent.anchor.polygon, agent.feet + inward * 0.001F));
        ASSERT_FALSE(play.world->walker_rays().blocked({play.frames[tick - 1].observers[agent.id].eye, agent.eye}, {}));
      }
    }
    EXPECT_EQ(highest_m > 2, level == "rooms") << level << " has an agent " << highest_m << " m up";
  }
}

TEST(CrowdFrames, ObserversWalkWaitAndTurnSmoothly) {
  const test::Playback play(on_open_floor("agents = 30\nticks = 1200"));
  const double cos_of_a_ticks_turn = std::cos(3.01 * std::numbers::pi / 180);
  int walking = 0;
  int waiting = 0;
  for (std::size_t tick = 1; tick < play.frames.size(); ++tick) {
    for (const Agent& agent : play.frames[tick].observers) {
      const Agent& before = play.frames[tick - 1].observers[agent.id];
      const float speed = distance(before.feet, agent.feet) * 60;
      ASSERT_LT(speed, 1.51F);
      ASSERT_GT(widen(dot(before.gaze, agent.gaze)), cos_of_a_ticks_turn);
      if (speed > 1.49F && dot(normalized(agent.feet - before.feet), agent.gaze) > 0.99F) ++walking;
      if (speed == 0) ++waiting;
    }
  }
  EXPECT_GT(walking, 30 * 1200 / 2);
  EXPECT_GT(waiting, 30 * 60);
}

TEST(CrowdFrames, TargetsSneakWalkAndRunAndSoundFourTimesASecond) {
  const test::Playback play(on_open_floor("agents = 300\nticks = 120"));
  std::map<std::pair<long, float>, int> gaits;
  for (std::uint32_t target = 0; target < 30; ++target) {
    float speed = 0;
    float range_m = 0;
    std::vector<std::size_t> beats;
    for (std::size_t tick = 1; tick < 120; ++tick) {
      const Frame& frame = play.frames[tick];
      speed = std::max(speed, 60 * distance(play.frames[tick - 1].targets.at(target).feet, frame.targets[target].feet));
      const auto sound = std::ranges::find(frame.sounds, target, &Sound::source);
      if (sound == frame.sounds.end()) continue;
      range_m = sound->range_m;
      beats.push_back(tick);
    }
    for (std::size_t i = 1; i < beats.size(); ++i) EXPECT_EQ(beats[i] - beats[i - 1], 15U);
    EXPECT_EQ(beats.size() >= 7, range_m > 0);
    ++gaits[{std::lround(speed * 10), range_m}];
  }
  EXPECT_EQ(gaits, (decltype(gaits){{{8, 0.0F}, 10}, {{15, 10.0F}, 10}, {{35, 20.0F}, 10}}));
}

TEST(CrowdFrames, AreTheSameAfterARewindAndForTheSameSeed) {
  const std::string toml = on_open_floor("agents = 30\ncrowd = { teleports = 2, respawns = 2, pitch = 20 }\n");
  const test::Playback play(toml);
  EXPECT_TRUE(same_poses(play.frames, play.replay()));
  EXPECT_TRUE(same_poses(play.frames, test::Playback(toml).frames));
  EXPECT_FALSE(same_poses(play.frames, test::Playback(toml + "seed = 2").frames));
  EXPECT_TRUE(std::ranges::any_of(play.frames.back().observers, [](const Agent& a) { return a.generation > 0; }));
}

TEST(CrowdFrames, KindsTakeTheirShares) {
  const test::Playback play(on_open_floor(R"(agents = 200
    ticks = 1
    kinds = { dog = { share = 0.25, sight.eye_height = 0.5 }, loot = { role = "target", share = 0.5 } })"));
  const Frame& frame = play.frames[0];
  EXPECT_NEAR(static_cast<double>(std::ranges::count(frame.observers, KindId{2}, &Agent::kind)), 50, 2);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(frame.targets, KindId{3}, &Agent::kind)), 10, 2);
  for (const Agent& agent : frame.observers) EXPECT_EQ(agent.eye.y, agent.kind == 2 ? 0.5F : 1.6F);
}

TEST(CrowdFrames, EveryoneCanBeATarget) {
  const Frame frame = test::Playback(on_open_floor("agents = 9\ntargets = 'all'")).frames[0];
  EXPECT_EQ(frame.observers.size(), 9U);
  EXPECT_TRUE(std::ranges::equal(frame.observers, frame.targets, {}, &Agent::id, &Agent::id));
}

TEST(CrowdFrames, GathersNearAPointThatMustBeOnAFloor) {
  const test::Playback play(on_open_floor("agents = 50\ncrowd = { near = [10, 0, 10], radius = 5 }"));
  // A round is three legs of 16 m at most.
  for (const Agent& agent : play.frames[0].observers) EXPECT_LE(distance(agent.feet, {10, 0, 10}), 5 + 48);
  EXPECT_THAT(test::error_of([] { test::Playback(on_open_floor("crowd.near = [10, 9, 10]")); }),
              testing::HasSubstr("over 2 m from any floor"));
}

}  // namespace
}  // namespace sensebench

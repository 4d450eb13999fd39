#include <array>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/games/instincts.hpp"
#include "tests/bench/games/staged.hpp"

namespace sensebench {
namespace {

using testing::Contains;
using testing::Not;

/// An animal at the origin that sees all round and never tires, and these others.
std::string animal_and(const std::string& others, const std::string& keys = "") {
  return fmt::format(R"(
    hearing = false
    sight.zones = [{{ range = 20, angle = 360 }}]
    kinds.animal = {{ role = "both", sight.senses = ["food", "predator"] }}
    kinds.predator = {{ role = "both", sight.senses = ["animal"] }}
    kinds.food.role = "target"
    place = [{{ name = "animal", kind = "animal", at = [0, 0, 0] }}, {}]
    [play]
    game = "forage"
    respawn = 1000
    tire_after = 1e5
    {})",
                     others, keys);
}

/// A room 8 m square, in which an animal that roams stays near its food.
constexpr std::string_view kPen = "navmesh = [[[-4, 0, -4], [-4, 0, 4], [4, 0, 4], [4, 0, -4]]]\n";

TEST(ForagePlay, AnAnimalPicksUpFoodWhichVanishesAndLaterStarves) {
  test::Staged play(kPen, animal_and("{ name = 'berry', kind = 'food', at = [3, 0, 3] }"));
  play.until(60);
  EXPECT_EQ(play.outcome("food_found"), 1);
  const double meal_s = play.story("berry").back().time_s;
  EXPECT_LE(distance(play.story("animal")[play.story("berry").size()].agent.feet, Vec3{3, 0, 3}), 0.8F);
  EXPECT_EQ(play.outcome("starved"), 1);
  EXPECT_NEAR(play.story("animal").back().time_s, meal_s + 30, 0.02);
}

// The food is there for the first ticks only.
TEST(ForagePlay, AnAnimalGoesToFoodThatItRemembersAndSearchesOnceItHasForgotten) {
  const std::string glimpsed = "{ kind = 'food', at = [3, 0, 3], vanish = 0.03 }";
  test::Staged mindful(kPen, animal_and(glimpsed, "remember_for = 100"));
  EXPECT_THAT(mindful.until(29).deeds("animal"), Contains("fetch"));
  EXPECT_TRUE(mindful.reached_s("animal", {3, 0, 3}));
  EXPECT_GT(mindful.began("animal", "search").time_s, mindful.began("animal", "fetch").time_s);
  EXPECT_EQ(mindful.outcome("food_found"), 0);
  test::Staged forgetful(kPen, animal_and(glimpsed, "remember_for = 0"));
  EXPECT_THAT(forgetful.until(29).deeds("animal"), Contains("search"));
  EXPECT_LE(std::ranges::count(forgetful.story("animal"), "fetch", &test::Staged::Moment::doing), 2);
}

TEST(ForagePlay, AnAnimalStarvesBesideWhatIsNotOnItsLayers) {
  test::Staged play(kPen, "kinds.root.role = 'target'\n" + animal_and("{ kind = 'root', at = [1, 0, 0] }"));
  EXPECT_THAT(play.until(30).deeds("animal"), Not(Contains("fetch")));
  EXPECT_EQ(play.outcome("starved"), 1);
}

//  P-->  A-->     The predator gains 1 m a second, and has 5.2 m to make up.
TEST(ForagePlay, AnAnimalFleesAndIsRunDown) {
  test::Staged play(test::kOpenGround, animal_and("{ name = 'wolf', kind = 'predator', at = [-6, 0, 0] }"));
  EXPECT_THAT(play.until(5).deeds("animal"), testing::ElementsAre("flee"));
  EXPECT_NEAR(play.feet("animal").x, 3.5 * 5 - 0.5, 0.1);
  EXPECT_EQ(play.outcome("eaten"), 0);
  EXPECT_EQ(play.until(6).outcome("eaten"), 1);
  EXPECT_THAT(play.deeds("wolf"), testing::ElementsAre("hunt", "feed"));
}

Vec3 way_out_on(std::string_view ground, Vec3 from, const std::vector<Vec3>& threats) {
  const test::Staged play(ground, animal_and(""));
  const play::GameState& state = play.play().state();
  return play::way_out(state.world().navmesh(), state.movement().anchors().find(from, {}), threats, {});
}

TEST(Instincts, TheWayOutLeadsAwayFromAllThreatsTogether) {
  const Vec3 out = way_out_on(test::kOpenGround, {10, 0, 0}, {{6, 0, 0}, {10, 0, -4}});
  EXPECT_GT(out.z, 4);
  EXPECT_NEAR(out.x - 10, out.z, 1e-4);
}

//  P   A|      Straight away from the threat is a wall.
TEST(Instincts, TheWayOutRunsAlongAWall) {
  const Vec3 out = way_out_on(test::kWalledGround, {4.3F, 0, -10}, {{0, 0, -11}});
  EXPECT_LE(out.x, 4.6F);
  EXPECT_GT(out.z, -5);
}

TEST(Instincts, ANeedsWeightDoublesWithEachTenth) {
  constexpr int kDraws = 20'000;
  Random random(7);
  for (const auto& [hunger, weight] : {std::pair(0.0, 1.0), {0.35, 8.0}, {0.55, 32.0}, {1.0, 1024.0}}) {
    std::array<double, 3> shares{};
    for (int draw = 0; draw < kDraws; ++draw)
      shares[static_cast<std::size_t>(play::pick_need(hunger, 0.25, random))] += 1.0 / kDraws;
    // Resting weighs 4, and roaming 8. The margin is over four standard errors.
    EXPECT_NEAR(shares[0], weight / (weight + 12), 0.015);
    EXPECT_NEAR(shares[1], 4 / (weight + 12), 0.015);
  }
}

}  // namespace
}  // namespace sensebench

#include "bench/games/play.hpp"

#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/bench/games/staged.hpp"

namespace sensebench {
namespace {

TEST(AnyPlay, ANoiseMakerIsHeardAsItAppears) {
  const auto sounding_ticks = [](const std::string& times) {
    test::Staged staged(
        test::kOpenGround,
        "play.game = 'stealth'\nplace = [{ at = [0, 0, 0] }, { role = 'target', at = [-30, 0, 0], noise = 12, " +
            times + " }]");
    std::vector<int> ticks;
    for (int tick = 0; tick < 120; ++tick) {
      if (!staged.until(tick / 60.0).play().state().frame().sounds.empty()) ticks.push_back(tick);
    }
    return ticks;
  };
  using testing::ElementsAre;
  EXPECT_THAT(sounding_ticks("appear = 1.37, vanish = 1.39"), ElementsAre(83));
  EXPECT_THAT(sounding_ticks("appear = 1.37, vanish = 1.375"), ElementsAre(83)) << "between two ticks";
  EXPECT_THAT(sounding_ticks("appear = 0, vanish = 0.01"), ElementsAre(0));
  EXPECT_THAT(sounding_ticks("appear = 1.4"), ElementsAre(84, 99, 114));
}

/// Sees nothing, and says that each call had this much overhead.
class Overheads final : public Strategy {
 public:
  explicit Overheads(double ms_a_call) : ms_a_call_(ms_a_call) {}

  Work sense(const Frame& /*frame*/, Due /*due*/, std::vector<Percept>& /*out*/) override {
    overhead_ms_ += ms_a_call_;
    return {};
  }
  std::size_t memory_bytes() const override { return 0; }
  double overhead_ms() const override { return overhead_ms_; }

 private:
  double ms_a_call_;
  double overhead_ms_ = 0;
};

TEST(AnyPlay, AStrategyIsChargedForItsOwnTimeAlone) {
  const Scenario scenario = test::scenario_from("level = 'none'\nagents = 0\n" + std::string(test::kOpenGround) +
                                                "play.game = 'stealth'\nplace = [{ at = [0, 0, 0] }]");
  test::WarningList warnings;
  const std::unique_ptr<World> world = build_world(scenario, 0, true, warnings);
  const Workers workers;
  const auto times_of_a_tick = [&](double overhead_ms) {
    SensorSpec sight;
    sight.factory.make = [=](const World& /*world*/, const Workers& /*workers*/) {
      return std::make_unique<Overheads>(overhead_ms);
    };
    play::Play game(*world, scenario, 0, {.sight = sight}, workers);
    game.at(0);
    return game.times();
  };
  EXPECT_EQ(times_of_a_tick(1e9).sensing_s, 0);
  // A negative overhead stands for a million seconds of work in another process.
  const play::PlayTimes elsewhere = times_of_a_tick(-1e9);
  for (const double seconds : {elsewhere.sensing_s, elsewhere.play_s, elsewhere.cpu_s}) EXPECT_NEAR(seconds, 1e6, 1e3);
}

}  // namespace
}  // namespace sensebench

// `fit` on the traces of sensors with random rules, in three real levels.
#include "tests/independent/random_game.hpp"

#include <array>
#include <cstdint>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test::random_game {
namespace {

class RandomGame : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_OUTSIDE_DATA();
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "it takes minutes under the sanitizers, which the smaller traces of the other tests go through";
#endif
  }

  /// Writes level.obj in metres, and trace.csv.
  GameRule play(const GameSettings& settings) const {
    const auto [name, scale] = std::array{std::pair("dungeon", 1.0), std::pair("nav_test", 1.0),
                                          std::pair("dutility", 0.125)}[settings.seed % 3];
    std::ifstream source(outside_data() / fmt::format("levels/{}.obj", name));
    std::string obj;
    for (std::string line; std::getline(source, line); obj += line + '\n') {
      std::array<double, 3> at{};
      if (line.starts_with("v ") && std::istringstream(line.substr(2)) >> at[0] >> at[1] >> at[2])
        line = fmt::format("v {} {} {}", at[0] * scale, at[1] * scale, at[2] * scale);
    }
    folder_.write("level.obj", obj);
    const GameLevel level(folder_ / "level.obj");
    GameRule rule = random_rule(settings.seed, level.limits());
    std::ofstream trace(folder_ / "trace.csv");
    write_trace(trace, level, rule, settings);
    return rule;
  }

  Outcome run(const std::string& line) const { return shell("sensebench " + line, folder_.path()); }

  void expect_to_find(const GameRule& rule, double most_unexplained) const {
    const Outcome outcome = run("fit --level level.obj --trace trace.csv --write found.toml --out fit");
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    SCOPED_TRACE(outcome.out);
    const std::vector<CsvRow> rows = read_csv(folder_ / "fit/fit.csv");
    const auto row_of = [&](const char* trait) { return row_where(rows, {{"trait", trait}}); };
    EXPECT_NEAR(std::stod(row_of("range").at("value")), rule.range_m, 0.5);
    EXPECT_NEAR(std::stod(row_of("angle").at("value")), rule.angle_deg, 2);
    for (const auto& [trait, truth] : std::map<const char*, float>{{"range", rule.range_m},
                                                                   {"angle", rule.angle_deg},
                                                                   {"vertical angle", rule.vertical_angle_deg},
                                                                   {"lose-sight range", rule.keep_range_m},
                                                                   {"eye height", rule.eye_height_m},
                                                                   {"aim height", rule.aim_height_m},
                                                                   {"look interval", rule.look_interval_s},
                                                                   {"position age", rule.target_age_s},
                                                                   {"acuity", rule.acuity}}) {
      const CsvRow row = row_of(trait);
      if (row.at("value").empty()) {
        EXPECT_TRUE(truth == 0 || row.at("settled") == "false") << trait << " is " << truth;
        continue;
      }
      EXPECT_LE(std::stof(row.at("low")), truth) << trait;
      EXPECT_GE(row.at("high").empty() ? truth : std::stof(row.at("high")), truth) << trait;
    }
    const std::array models{"radius", "straight", "muffled"};
    for (const auto& [trait, truth] :
         std::map<const char*, std::string>{{"bodies block", rule.bodies_block ? "yes" : "no"},
                                            {"sees through", rule.sees_through.empty() ? "no wall" : rule.sees_through},
                                            {"model", models[static_cast<std::size_t>(rule.hearing)]}}) {
      EXPECT_TRUE(row_of(trait).at("fitted") == truth || row_of(trait).at("settled") == "false")
          << trait << " is " << truth;
    }

    EXPECT_LE(run("judge found.toml --out judged").exit_code, 1);
    for (const CsvRow& row : read_csv(folder_ / "judged/correctness.csv")) {
      double unexplained = 0;
      for (const char* verdict : {"missed", "phantom", "wrong_grade", "glimpse"})
        unexplained += std::stod(row.at(verdict));
      EXPECT_LT(unexplained, most_unexplained * std::stod(row.at("agreed"))) << row.at("sense");
    }
  }

  TempFolder folder_;
};

class RandomRule : public RandomGame, public testing::WithParamInterface<std::uint32_t> {};

TEST_P(RandomRule, IsFoundWithinItsIntervals) { expect_to_find(play({.seed = GetParam()}), 0.005); }

INSTANTIATE_TEST_SUITE_P(Few, RandomRule, testing::Values(12U, 20U));
// These take some minutes: pass --gtest_also_run_disabled_tests.
INSTANTIATE_TEST_SUITE_P(DISABLED_Twenty, RandomRule, testing::Range(1U, 21U));

TEST_F(RandomGame, AFewWrongRowsMoveNothing) {
  // A wrong row is one in 200, and few rows list anyone.
  expect_to_find(play({.seed = 3, .seconds = 45, .wrong_share = 0.005F}), 0.02);
}

TEST_F(RandomGame, BothCommandsNameARayFromTheFeetAndAFlattenedGaze) {
  for (const auto& [bug, words] : {std::pair(GameBug::kRayFromFeet, "the ray starts at the feet"),
                                   std::pair(GameBug::kFlatGaze, "the gaze is flattened")}) {
    folder_.write("meant.toml", "level = \"level.obj\"\n" + scenario_of(play({.seed = 35, .seconds = 15, .bug = bug})));
    EXPECT_THAT(run("judge meant.toml --trace trace.csv").out, testing::StartsWith(fmt::format("sight: {}", words)));
    EXPECT_THAT(run("fit --level level.obj --trace trace.csv").out,
                testing::StartsWith(fmt::format("sight of guard: {}", words)));
  }
}

}  // namespace
}  // namespace sensebench::test::random_game

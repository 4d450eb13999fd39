// `fit` and the diagnosis, on sensors whose answers follow from plane geometry.
#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Where the player is, for a guard at the origin who faces +X. Its eye is level with the aim point.
struct Spiral {
  double x = 0;
  double z = 0;

  double range_m() const { return std::hypot(x, z); }
  double bearing_deg() const { return std::abs(std::atan2(z, x)) * 180 / std::numbers::pi; }
  bool is_within(double most_m, double angle_deg) const {
    return range_m() <= most_m && bearing_deg() <= angle_deg / 2;
  }
  /// The line passes a wall that stands from (x, -6) to (x, 6).
  bool is_behind(double wall_x) const { return x / wall_x > 1 && std::abs(z * wall_x / x) < 6; }
};

class FitCommand : public testing::Test {
 protected:
  using Report = std::function<std::string(Spiral)>;

  FitCommand() { write_level(""); }

  void write_level(const std::string& more) const {
    folder_.write("level.obj", "o Floor\nv -40 0 -40\nv -40 0 40\nv 40 0 40\nv 40 0 -40\nf -4 -3 -2 -1\n" + more);
  }

  static std::string wall_at(double x) {
    return fmt::format("v {0} 0 -6\nv {0} 0 6\nv {0} 3 6\nv {0} 3 -6\nf -4 -3 -2 -1\n", x);
  }

  /// The player circles the guards, in and out between 2 and 22 m, and makes a sound of 10 m in every frame.
  void record(const std::string& column, const std::vector<std::pair<std::string, Report>>& kinds) const {
    std::string trace = fmt::format("time,id,role,kind,x,y,z,fx,fy,fz,ex,ey,ez,noise,{}\n", column);
    for (int frame = 0; frame < 4000; ++frame) {
      const double turn = frame * 0.0431;
      const double range_m = 12 + 10 * std::sin(frame * 0.0293);
      const Spiral at{range_m * std::cos(turn), range_m * std::sin(turn)};
      for (const auto& [kind, report] : kinds)
        trace += fmt::format("{:.2f},{}1,observer,{},0,0,0,1,0,0,0,1.2,0,,{}\n", frame * 0.05, kind, kind, report(at));
      trace += fmt::format("{:.2f},p,target,,{:.5f},0,{:.5f},,,,,,,10,\n", frame * 0.05, at.x, at.z);
    }
    folder_.write("trace.csv", trace);
  }
  void record_sight(const std::function<bool(Spiral)>& sees) const {
    record("sees", {{"guard", [&](Spiral at) { return sees(at) ? "p" : ""; }}});
  }
  void mean(const std::string& more = "") const {
    folder_.write("meant.toml", "level = \"level.obj\"\n[sight]\nzones = [{ range = 15, angle = 90 }]\n" + more);
  }

  Outcome run(const std::string& line) const { return shell("sensebench " + line, folder_.path()); }
  Outcome fit(const std::string& flags = "") const { return run("fit --level level.obj --trace trace.csv " + flags); }
  CsvRow trait(const std::string& name, const std::string& kind = "guard") const {
    return row_where(read_csv(folder_ / "results/latest/fit.csv"), {{"kind", kind}, {"trait", name}});
  }
  void expect_holds(const std::string& name, double truth, double width, const std::string& kind = "guard") const {
    const CsvRow row = trait(name, kind);
    EXPECT_LE(std::stod(row.at("low")), truth) << name;
    EXPECT_GE(std::stod(row.at("high")), truth) << name;
    EXPECT_LE(std::stod(row.at("high")) - std::stod(row.at("low")), width) << name;
  }

  TempFolder folder_;
};

TEST_F(FitCommand, ListsWhatDiffersFromTheScenarioAndWritesOneThatPasses) {
  record_sight([](Spiral at) { return at.is_within(15, 76); });
  mean();
  const Outcome outcome = run("fit meant.toml --trace trace.csv --write found/rule.toml");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, StartsWith("sight of guard: the angle is 76°, and you meant 90°.\n\n"));
  expect_holds("range", 15, 1);
  expect_holds("angle", 76, 2);
  EXPECT_THAT(
      read_file(folder_ / "found/rule.toml"),
      AllOf(HasSubstr("[sight]\n"), HasSubstr("zones = [{ range = 15, angle = 76 }]"), Not(HasSubstr("kinds"))));
  EXPECT_EQ(run("judge found/rule.toml").exit_code, 0);
  EXPECT_EQ(run("judge meant.toml --trace trace.csv").exit_code, 1);
}

TEST_F(FitCommand, SaysWhatTheTraceCannotSettle) {
  record_sight([](Spiral at) { return at.is_within(100, 120); });
  ASSERT_EQ(fit().exit_code, 0);
  EXPECT_EQ(trait("range").at("settled"), "false");
  EXPECT_EQ(trait("range").at("high"), "");
  EXPECT_NEAR(std::stod(trait("range").at("low")), 22, 0.2);
  EXPECT_EQ(trait("bodies block").at("settled"), "false");  // Nobody is ever in the way.
  EXPECT_EQ(trait("angle").at("settled"), "true");
}

TEST_F(FitCommand, GivesEachKindItsZonesAndGrades) {
  const Report guard = [](Spiral at) {
    return at.is_within(6, 200) ? "p:alert" : (at.is_within(18, 100) ? "p:suspicious" : "");
  };
  record("sees", {{"guard", guard}, {"sentry", [](Spiral at) { return at.is_within(11, 140) ? "p" : ""; }}});
  const Outcome outcome = fit("--write found.toml");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  SCOPED_TRACE(outcome.out);
  EXPECT_EQ(trait("zones").at("fitted"), "2");
  EXPECT_EQ(trait("zone 1 grade").at("fitted"), "alert");
  expect_holds("zone 1 range", 6, 1);
  expect_holds("zone 2 angle", 100, 4);
  expect_holds("range", 11, 1, "sentry");
  EXPECT_EQ(run("judge found.toml --lag 0").exit_code, 0);
}

TEST_F(FitCommand, TellsGlassFromAWallThatLacksItsCollider) {
  record_sight([](Spiral at) { return at.is_within(15, 360) && !at.is_behind(-3); });
  write_level("o Wall\n" + wall_at(-3) + "o Window\n" + wall_at(3));
  EXPECT_THAT(fit("--write found.toml").out, Not(HasSubstr("bug")));
  EXPECT_THAT(read_file(folder_ / "found.toml"), HasSubstr(R"(glass = ["Window"])"));
  write_level("o Wall\n" + wall_at(-3) + "o Shed\n" + wall_at(3));
  EXPECT_THAT(fit().out, StartsWith("sight of guard: it sees through Shed. That looks like a bug"));
  write_level("o Wall\n" + wall_at(-3) + wall_at(3));
  EXPECT_THAT(fit().out, StartsWith("sight of guard: it sees through one wall, at 3.0,1.5,0.0. That looks like a bug"));
}

TEST_F(FitCommand, FindsTheModelOfHearing) {
  write_level("o Wall\n" + wall_at(3) + wall_at(-3));
  const auto model_for = [&](const std::function<double(Spiral)>& hidden_travel_m) {
    record("hears", {{"guard", [&](Spiral at) {
                        const bool is_hidden = at.is_behind(3) || at.is_behind(-3);
                        return (is_hidden ? hidden_travel_m(at) : at.range_m()) <= 14 ? "p" : "";
                      }}});
    EXPECT_EQ(fit("--set bake.agent_radius=0.05").exit_code, 0);
    expect_holds("acuity", 1.4, 0.1);
    return trait("model").at("fitted");
  };
  EXPECT_EQ(model_for([](Spiral at) { return at.range_m(); }), "radius");
  EXPECT_EQ(model_for([](Spiral /*at*/) { return 1e9; }), "straight");
  EXPECT_THAT(
      model_for([](Spiral at) { return std::hypot(3, 6.2) + std::hypot(std::abs(at.x) - 3, std::abs(at.z) - 6.2); }),
      StartsWith("way round"));
  EXPECT_EQ(model_for([](Spiral at) { return at.range_m() / 0.6; }), "muffled");
  expect_holds("share left by a wall", 0.6, 0.1);
}

TEST_F(FitCommand, ReplacesNothingAndNeedsSomethingToFit) {
  record_sight([](Spiral /*at*/) { return false; });
  folder_.write("mine.toml", "mine");
  EXPECT_THAT(fit("--write mine.toml").err, HasSubstr("mine.toml exists"));
  EXPECT_EQ(read_file(folder_ / "mine.toml"), "mine");
  const Outcome blind = fit("--write found.toml");
  EXPECT_EQ(blind.exit_code, 2);
  EXPECT_THAT(blind.err, HasSubstr("nobody perceives anyone in trace.csv"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "found.toml"));
  EXPECT_THAT(run("fit --trace trace.csv").err, HasSubstr("fit needs the level"));
}

using JudgeDiagnosis = FitCommand;

TEST_F(JudgeDiagnosis, LeadsWithTheChangeThatExplainsMost) {
  mean();
  const auto first_line = [&](const std::function<bool(Spiral)>& sees) {
    record_sight(sees);
    const Outcome outcome = run("judge meant.toml --trace trace.csv");
    EXPECT_EQ(outcome.exit_code, 1);
    return outcome.out.substr(0, outcome.out.find('\n'));
  };
  EXPECT_EQ(first_line([](Spiral at) { return at.is_within(15, 180); }),
            "sight: the angle is 180°, not 90°: that explains 100% of the defects.");
  EXPECT_THAT(read_file(folder_ / "results/latest/report.html"), HasSubstr("the angle is 180°, not 90°"));
  EXPECT_EQ(first_line([](Spiral at) { return at.is_within(5, 90); }),
            "sight: the range is 5 m, not 15 m: that explains 100% of the defects.");
  EXPECT_EQ(first_line([](Spiral at) { return Spiral{-at.x, -at.z}.is_within(15, 90); }),
            "sight: the gaze is reversed: that explains 100% of the defects.");
  EXPECT_EQ(first_line([](Spiral /*at*/) { return false; }),
            "sight: the sensor reports nothing at all: that explains 100% of the defects.");
}

TEST_F(JudgeDiagnosis, OffersNoHypothesisForMissesAtRandom) {
  mean("[trace]\nlag = 0\n");
  record_sight([](Spiral at) { return at.is_within(15, 90) && std::lround(at.x * 1e4) % 3 == 0; });
  EXPECT_THAT(run("judge meant.toml --trace trace.csv").out, StartsWith("sight: the commonest cause is "));
}

TEST_F(JudgeDiagnosis, NamesTheKindWhoseSensorIsFaulty) {
  mean("[kinds.camera]\n");
  record("sees", {{"guard", [](Spiral at) { return at.is_within(15, 90) ? "p" : ""; }},
                  {"camera", [](Spiral at) { return at.is_within(15, 200) ? "p" : ""; }}});
  EXPECT_THAT(run("judge meant.toml --trace trace.csv").out,
              StartsWith("sight: for camera, the angle is 200°, not 90°"));
}

// The guard turns with the player, whom it keeps 50° to the side. Half a second before, the player was 20° to the side.
TEST_F(JudgeDiagnosis, AnOldPositionIsStaleOnlyIfTheScenarioGivesItsAge) {
  std::string trace = "time,id,role,x,y,z,fx,fy,fz,sees\n";
  for (int frame = 0; frame < 60; ++frame) {
    const double gaze = frame * 3 * std::numbers::pi / 180;
    const double player = gaze + 50 * std::numbers::pi / 180;
    trace +=
        fmt::format("{0:.2f},g,observer,0,0,0,{1},0,{2},{3}\n{0:.2f},p,target,{4},0,{5},,,,\n", frame * 0.05,
                    std::cos(gaze), std::sin(gaze), frame < 2 ? "" : "p", 10 * std::cos(player), 10 * std::sin(player));
  }
  folder_.write("trace.csv", trace);
  mean();
  const auto phantoms = [&](const std::string& flags) {
    run("judge meant.toml --trace trace.csv " + flags);
    return read_csv(folder_ / "results/latest/correctness.csv").at(0).at("phantom");
  };
  EXPECT_EQ(phantoms(""), "58");
  EXPECT_EQ(phantoms("--set trace.position_age=0.5"), "0");
  EXPECT_EQ(phantoms("--set trace.position_age=0.02"), "58");
}

}  // namespace
}  // namespace sensebench::test

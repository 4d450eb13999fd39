// Reaction times under lose-sight bounds and under a detection meter.

#include <map>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/recorded_game.hpp"

namespace sensebench {
namespace {

class RuleWithMemory : public test::RecordedGame {
 protected:
  using Outcomes = std::map<std::string, int>;

  /// At 10 m of the 20 the meter fills in 2 s, and is suspicious after 0.5 s.
  const std::string meter_ = R"(
    sight = { aim_points = ["eye"], dark_factor = 0.5, zones = [{ range = 20 }] }
    reaction.meter = { fill = [1, 3], drain = 2, suspicious_at = 0.25 }
  )";

  /// Those that occur.
  Outcomes outcomes(const test::CsvRow& values = {{"sense", "sight"}}) const {
    const test::CsvRow row = test::row_where(rows("reaction.csv"), values);
    Outcomes found;
    for (const char* name : {"early", "late", "unnoticed", "brief", "in_time"}) {
      if (row.at(name) != "0") found[name] = std::stoi(row.at(name));
    }
    return found;
  }

  double episode(const std::string& grade, const std::string& column) const {
    return std::stod(test::row_where(rows("episodes.csv"), {{"expected", grade}}).at(column));
  }

  /// The player comes into view at 1 s, so the rule's meter is suspicious at 1.5 s and alert at 3 s.
  void record_acts(double suspicious_s, double alert_s) const {
    rule(meter_);
    const auto rows_of = [&](int f) {
      const double now_s = f / 20.0 + 1e-6;
      const char* act = now_s > alert_s ? "player:alert" : (now_s > suspicious_s ? "player:suspicious" : "");
      return Rows{guard(player_if(f >= 20) + "," + act), target("player", f >= 20 ? 10 : -10)};
    };
    record("sees,reacts", 100, rows_of, 20);
  }
};

//  guard ------ 15 ) player ) 20     who steps in to 14 m on ticks 2 and 3; the slow sensor looks on ticks 0, 6, ...
TEST_F(RuleWithMemory, ADipIntoTheZoneBetweenTwoLooksIsBrief) {
  rule(R"(sight.zones = [{ range = 15, keep_range = 20 }]
          place = [{ name = "guard", at = [0, 0, 0] }, { name = "player", role = "target", at = [17, 0, 0], teleport = [
                   { time = 0.03, to = [14, 0, 0] }, { time = 0.06, to = [17, 0, 0] }] }])");
  const std::string slow = "interval:hz=10:stagger=false";
  const std::string flags = " rule.toml --sight batched --ticks 60 --repetitions 1 --schedule every-tick," + slow;
  expect(0, "sensebench budget" + flags);
  EXPECT_EQ(outcomes({{"schedule", "every-tick"}}), (Outcomes{{"in_time", 1}}));
  EXPECT_EQ(outcomes({{"schedule", slow}}), (Outcomes{{"brief", 1}}));

  expect(0, "sensebench run" + flags);
  for (const test::CsvRow& row : rows("correctness.csv")) {
    EXPECT_EQ(row.at("expected"), "58");
    EXPECT_EQ(row.at("agreed"), row.at("schedule") == slow ? "0" : "58");
    EXPECT_EQ(row.at("missed"), "0");
  }
}

// The player is at 14 m until frame 9, and then at 17 m.
TEST_F(RuleWithMemory, OneSlipIsOneDefect) {
  rule("sight.zones = [{ range = 15, keep_range = 20 }]");
  const auto seen_if = [&](const auto& listed) {
    record("sees", 30, [&](int f) { return Rows{guard(player_if(listed(f))), target("player", f < 10 ? 14 : 17)}; });
  };
  seen_if([](int f) { return f != 5; });
  expect_faults({{"missed in_plain_view", 1}}, "--lag 0");
  seen_if([](int f) { return f < 20; });
  expect_faults({{"missed lose_sight_early", 1}}, "--lag 0");
  EXPECT_EQ(count("correctness.csv", "expected"), 30);
}

TEST_F(RuleWithMemory, ARecordingThatJoinsAGameHasSeenWhatItsFirstFrameLists) {
  rule("sight.zones = [{ range = 15, keep_range = 20 }]");
  const auto rows_of = [](int) { return Rows{guard("player"), target("player", 17)}; };
  record("sees", 5, rows_of, 10, 60);
  judge(0, "", "Checked: sight (5 pairs)");
  record("sees", 5, rows_of, 10, 0);
  expect_faults({{"phantom gained_in_keep_zone", 1}});
}

// The player appears at 0.1 s, and the sensor looks once a second, so its meter is 0.9 s behind.
TEST_F(RuleWithMemory, AMetersEpisodesStartAtTheSameTimesAtAnyTickRate) {
  rule(meter_ + "place = [{ at = [0, 0, 0] }, { role = 'target', at = [10, 0, 0], appear = 0.1 }]");
  const std::string command =
      "sensebench budget rule.toml --sight batched --schedule interval:hz=1:stagger=false --repetitions 1 ";
  const auto start_s = [&](const std::string& grade, int hz, const std::string& flags = "") {
    // Only the worst episode is listed, so each run has one: it ends before the alert, or has no suspicion before it.
    const bool alert = grade == "alert";
    expect(1, command + fmt::format("--set tick_hz={} --ticks {} --set reaction.meter.suspicious_at={} {}", hz,
                                    (alert ? 4 : 2) * hz, alert ? 1 : 0.25, flags));
    EXPECT_EQ(outcomes(), (Outcomes{{"late", 1}}));
    EXPECT_NEAR(episode(grade, "lag_s"), 0.9, 1e-6);
    EXPECT_EQ(episode(grade, "delay_s"), 0);
    return episode(grade, "start_s");
  };
  for (const int hz : {10, 30, 120}) {
    EXPECT_NEAR(start_s("suspicious", hz), 0.6, 1e-6) << hz;
    EXPECT_NEAR(start_s("alert", hz), 2.1, 1e-6) << hz;
  }
  // Half light leaves 15 m of the range, so it fills in 2.33 s.
  EXPECT_NEAR(start_s("alert", 10, "--set light.ambient=0.5"), 2.5, 1e-6);
}

// In view for 1 s, which half fills it; hidden for 0.5 s, which drains a quarter; then 1.5 s more to fill.
TEST_F(RuleWithMemory, AMeterDrainsWhileTheTargetIsHidden) {
  rule(meter_);
  const auto rows_of = [](int f) {
    const bool in_view = f < 20 || f >= 30;
    return Rows{guard(player_if(in_view) + (f >= 10 ? ",player:suspicious" : ",")),
                target("player", in_view ? 10 : -10)};
  };
  record("sees,reacts", 100, rows_of, 20);
  judge(1);
  EXPECT_EQ(outcomes(), (Outcomes{{"in_time", 1}, {"unnoticed", 1}}));
  EXPECT_NEAR(episode("alert", "start_s"), 3, 1e-6);
}

// For 3 s a shutter is shut on just the ticks on which the sensor looks. The rule's meter gains 1.5 s by then.
TEST_F(RuleWithMemory, ASensorThatLooksAsOftenAsADeadlineIsToldWhyItsMeterIsLate) {
  rule(meter_ + R"(tick_hz = 20
    place = [{ at = [0, 0, 0] }, { role = "target", at = [10, 0, 0] }]
    blockers = [{ box = [1, 3, 3], route = [[5, 1.5, 0], [5, 1.5, 10]], speed = 200, vanish = 3 }])");
  expect(1,
         "sensebench budget rule.toml --sight batched --schedule interval:hz=10:stagger=false --repetitions 1 "
         "--ticks 120 --set reaction.meter.drain=1e6",
         "a meter adds up the lags of all its looks, so look more often still");
  // The little that it drains costs the rule's meter one tick more.
  EXPECT_NEAR(episode("alert", "lag_s"), 1.5 - 0.05, 1e-6);
}

TEST_F(RuleWithMemory, ActsAreTimedAgainstTheRulesMeter) {
  // Up to the window's end after it, and up to the window's width before it.
  for (const double lag_s : {-0.2, 0.0, 0.4}) {
    record_acts(1.5 + lag_s, 3 + lag_s);
    judge(0, "", "reaction times (2 episodes)");
    EXPECT_EQ(outcomes(), (Outcomes{{"in_time", 2}})) << lag_s;
  }
  record_acts(1.5, 3.45);
  judge(1);
  EXPECT_EQ(outcomes(), (Outcomes{{"in_time", 1}, {"late", 1}}));
  EXPECT_NEAR(episode("alert", "lag_s"), 0.45, 1e-6);
}

TEST_F(RuleWithMemory, AnEngineWithNoMeterIsEarly) {
  record_acts(1.25, 1.25);
  judge(1, "", "early");
  EXPECT_EQ(outcomes(), (Outcomes{{"early", 2}}));
  EXPECT_NEAR(episode("alert", "lag_s"), -1.75, 1e-6);
  const std::string id = test::row_where(rows("episodes.csv"), {{"expected", "alert"}}).at("id");
  expect(0, "sensebench explain results/latest " + id, "early");
}

TEST_F(RuleWithMemory, TheHeistMeetsItsBudgetUnderADeadline) {
  expect(0,
         "sensebench budget heist --agents 300 --ticks 120 --repetitions 1 --sight coherent --schedule "
         "every-tick,deadline");
  for (const char* schedule : {"every-tick", "deadline"})
    EXPECT_GT(outcomes({{"sense", "sight"}, {"schedule", schedule}})["in_time"], 20) << schedule;
}

}  // namespace
}  // namespace sensebench

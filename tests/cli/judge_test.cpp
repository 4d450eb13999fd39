#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

//           z
//  g------->^  p (5, 0)     The guard faces +X. Behind the wall, which is at x = 4, the player is hidden at (5, 2).
//           |  p (5, 2)     The floor runs from -1 to 40 in X and from -1 to 20 in Z.
class JudgeCommand : public test::CommandTest {
 protected:
  JudgeCommand() {
    folder_.write("level.obj",
                  "o Floor\nv -1 0 -1\nv -1 0 20\nv 40 0 20\nv 40 0 -1\nf 1 2 3 4\n"
                  "o Wall\nv 4 0 1\nv 4 0 3\nv 4 3 3\nv 4 3 1\nf 5 6 7 8\n");
  }

  /// `rows_of(tick)` gives a frame's rows without their time. There are 60 ticks a second, and a frame on every so
  /// many.
  void record(const std::string& columns, int ticks, const std::function<std::vector<std::string>(int)>& rows_of,
              int every = 1) {
    std::string text = "time,id,role,x,y,z,fx,fy,fz," + columns + "\n";
    for (int tick = 0; tick < ticks; tick += every) {
      for (const std::string& row : rows_of(tick)) text += fmt::format("{:.5f},{}\n", tick / 60.0, row);
    }
    folder_.write("t.csv", text);
  }
  static std::string guard(const std::string& cells) { return "g,observer,0,0,0,1,0,0," + cells; }
  static std::string player(bool in_view, const std::string& cells = "") {
    return fmt::format("p,target,5,0,{},1,0,0,{}", in_view ? 0 : 2, cells);
  }
  static std::string p_if(bool listed) { return listed ? "p" : ""; }
  static bool within(int tick, int first, int end) { return tick >= first && tick < end; }

  /// The player is in view from tick 60 to 119, and the sensor says so `late` ticks afterwards.
  void record_late_sensor(int late) {
    record("sees", 180,
           [&](int t) { return std::vector{guard(p_if(within(t - late, 60, 120))), player(within(t, 60, 120))}; });
  }
  /// The player comes into view on tick 60 and stays.
  void record_reactor(int first, int end, int every = 1) {
    record(
        "sees,reacts", 180,
        [&](int t) {
          return std::vector{guard(p_if(t >= 60) + "," + p_if(within(t, first, end))), player(t >= 60, ",")};
        },
        every);
  }

  test::Outcome judge(const std::string& flags = "") {
    return program("judge --level level.obj --trace t.csv --out out " + flags);
  }
  double figure(const std::string& file, const std::string& column, const std::string& sense = "sight") {
    return std::stod(test::row_where(test::read_csv(folder_ / "out" / file), {{"sense", sense}}).at(column));
  }
  double verdicts(const std::string& name, const std::string& sense = "sight") {
    return figure("correctness.csv", name, sense);
  }
  double episodes(const std::string& name, const std::string& sense = "sight") {
    return figure("reaction.csv", name, sense);
  }
};

TEST_F(JudgeCommand, AnAnswerAsOldAsTheLagIsStaleAndAnOlderOneIsWrong) {
  record_late_sensor(24);
  EXPECT_EQ(judge().exit_code, 0);
  EXPECT_EQ(verdicts("expected"), 60);
  EXPECT_EQ(verdicts("agreed"), 36);
  EXPECT_EQ(verdicts("stale"), 48);
  EXPECT_NEAR(episodes("lag_s_max"), 0.4, 1e-4);

  const auto strict = judge("--lag 0.1");
  EXPECT_EQ(strict.exit_code, 1);
  EXPECT_EQ(verdicts("stale"), 12);
  EXPECT_EQ(verdicts("missed"), 18);
  EXPECT_EQ(verdicts("phantom"), 18);
  EXPECT_EQ(test::row_where(test::read_csv(folder_ / "out/causes.csv"), {{"verdict", "phantom"}}).at("cause"),
            "through_wall");
  EXPECT_EQ(judge("--lag 0.1 --set 'limits[0]={missed=18, phantom=18}'").exit_code, 0);
}

TEST_F(JudgeCommand, ModelledReactionsFailOnlyOnRequest) {
  record_late_sensor(18);
  EXPECT_THAT(judge().out, HasSubstr("Passed."));
  EXPECT_EQ(episodes("late"), 1);
  EXPECT_EQ(judge("--window 0.2:0.4").exit_code, 1);
}

TEST_F(JudgeCommand, ASensorMayStartLateButNotStayBlind) {
  record("sees", 60, [](int t) { return std::vector{guard(p_if(t >= 10)), player(true)}; });
  EXPECT_EQ(judge().exit_code, 0);
  EXPECT_EQ(verdicts("stale"), 10);
  for (const int ticks : {1, 60}) {
    record("sees", ticks, [](int) { return std::vector{guard(""), player(true)}; });
    EXPECT_EQ(judge().exit_code, 1);
    EXPECT_EQ(verdicts("missed"), ticks);
  }
}

TEST_F(JudgeCommand, GradesAndStrangersAreJudged) {
  record("sees", 1, [](int) { return std::vector{guard("p:Suspicious ghost"), player(true)}; });
  const auto outcome = judge();
  EXPECT_EQ(verdicts("wrong_grade"), 1);
  EXPECT_EQ(verdicts("phantom"), 1);
  EXPECT_THAT(outcome.err, HasSubstr("t.csv:2: sees has 'ghost', which has no row"));
}

TEST_F(JudgeCommand, ARemovedTargetIsStaleAndThenAPhantom) {
  record("sees", 60, [](int t) { return t < 10 ? std::vector{guard("p"), player(true)} : std::vector{guard("p")}; });
  EXPECT_THAT(judge().err, HasSubstr("no_such_agent"));
  EXPECT_EQ(verdicts("stale"), 24);
  EXPECT_EQ(verdicts("phantom"), 26);
}

TEST_F(JudgeCommand, ASoundMayBeReportedLateButNotNever) {
  const auto record_listener = [&](int late) {
    record("hears,noise", 200, [&](int t) {
      return std::vector{guard(p_if(t % 60 == 10 + late) + ","), player(true, t % 60 == 10 ? ",20" : ",")};
    });
  };
  record_listener(1);
  EXPECT_EQ(judge().exit_code, 0);
  EXPECT_EQ(verdicts("stale", "hearing"), 8);
  EXPECT_NEAR(episodes("lag_s_max", "hearing"), 1.0 / 60, 1e-4);
  record_listener(60);
  EXPECT_EQ(judge().exit_code, 1);
  EXPECT_EQ(verdicts("missed", "hearing"), 4);
}

TEST_F(JudgeCommand, AnInstantReactorIsEarly) {
  record_reactor(60, 180);
  const auto outcome = judge();
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(episodes("early"), 1);
  EXPECT_THAT(outcome.err, HasSubstr("have the engine wait 0.2 s"));
}

TEST_F(JudgeCommand, AReactorThatTakesThreeTenthsPassesWhetherItsActIsAStateOrAnEvent) {
  for (const int end : {180, 79}) {
    record_reactor(78, end);
    EXPECT_EQ(judge().exit_code, 0);
    EXPECT_EQ(episodes("episodes"), 1);
    EXPECT_NEAR(episodes("reaction_s_max"), 0.3, 1e-4);
    EXPECT_EQ(test::read_csv(folder_ / "out/reaction.csv").at(0).at("basis"), "measured");
  }
}

TEST_F(JudgeCommand, TheWindowsBoundsAreInclusiveForMeasuredReactions) {
  for (const auto& [first, outcome] :
       {std::pair(71, "early"), {72, "in_time"}, {84, "in_time"}, {85, "late"}, {180, "unnoticed"}}) {
    record_reactor(first, 180);
    judge();
    EXPECT_EQ(episodes(outcome), 1) << first;
  }
}

TEST_F(JudgeCommand, AnAgentThatActsOnASoundIsNotEarlyWhenItThenSees) {
  record("sees,hears,reacts,noise", 120, [](int t) {
    return std::vector{guard(fmt::format("{},{},{},", p_if(t >= 60), p_if(t == 10), p_if(t >= 28))),
                       player(t >= 60, t == 10 ? ",,,20" : ",,,")};
  });
  EXPECT_EQ(judge().exit_code, 0);
  EXPECT_NEAR(episodes("reaction_s_max", "hearing"), 0.3, 1e-4);
  EXPECT_EQ(episodes("episodes", "sight"), 0);
}

TEST_F(JudgeCommand, AGlimpseThatWasLetPassIsNotHeldAgainstTheNextReaction) {
  record("reacts", 120, [](int t) { return std::vector{guard(p_if(t >= 78)), player(within(t, 10, 13) || t >= 60)}; });
  EXPECT_EQ(judge().exit_code, 0);
  EXPECT_EQ(episodes("brief"), 1);
  EXPECT_EQ(episodes("in_time"), 1);
}

TEST_F(JudgeCommand, NamesTheFlagsThatPutATraceOnTheFloor) {
  const auto record_in = [&](const std::function<std::string(double, double)>& place, const std::string& gaze) {
    record("sees", 40, [&](int t) {
      return std::vector{fmt::format("g,observer,{},{},p", place(20, 10), gaze),
                         fmt::format("p,target,{},{},", place(25 + t / 10.0, 10), gaze)};
    });
  };
  const auto expect_mended_by = [&](const std::string& flags, const std::string& given = "") {
    const auto outcome = judge(given);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("off the floor of level.obj; " + flags + " would put 100% on it"));
    EXPECT_EQ(judge(given + " " + flags).exit_code, 0);
    EXPECT_EQ(verdicts("agreed"), 40);
  };
  record_in([](double x, double z) { return fmt::format("{},0,{}", x, -z); }, "1,0,0");
  expect_mended_by("--trace-flip z");
  record_in([](double x, double z) { return fmt::format("{},{},0", 100 * x, 100 * z); }, "1,0,0");
  expect_mended_by("--trace-scale 0.01 --trace-up z --trace-flip y");
  record_in([](double x, double z) { return fmt::format("{},0,{}", x, z); }, "1,0,0");
  EXPECT_THAT(judge("--scale 0.01").err, HasSubstr("off the floor"));
  record_in([](double x, double z) { return fmt::format("{},0.9,{}", x, z); }, "1,0,0");
  EXPECT_THAT(judge().err, HasSubstr("they are 0.90 m above it"));
  EXPECT_EQ(judge("--set trace.on_floor=false").exit_code, 0);
}

TEST_F(JudgeCommand, SaysWhatItLacks) {
  record("noise", 2, [](int) { return std::vector{guard(""), player(false)}; });
  expect_refusal(program("judge --level level.obj"), "add --trace FILE");
  expect_refusal(program("judge --trace t.csv"), "add --level FILE");
  expect_refusal(judge(), "has no sees, hears or reacts column");
  expect_refusal(program("run --level level.obj --trace t.csv --agents 5"), "a trace has its own agents");
  expect_refusal(program("budget --level level.obj --trace t.csv --capacity"), "a trace has its own agents");
  record("sees", 2, [](int) { return std::vector{guard(""), player(false)}; });
  expect_refusal(judge(), "nothing was judged");
}

TEST_F(JudgeCommand, APassSaysWhatItRestsOn) {
  record_reactor(78, 180);
  EXPECT_THAT(judge().out,
              HasSubstr("Passed. Checked: sight (120 pairs), reaction times (1 episode). Not checked: hearing."));
  record("sees,hears", 3, [](int) { return std::vector{guard("p,"), player(true, ",")}; });
  EXPECT_THAT(judge().out, HasSubstr("Checked: sight (3 pairs). Not checked: hearing, reaction times."));
}

TEST_F(JudgeCommand, AColumnThatResemblesAnAbsentReportIsRefused) {
  for (const auto& [heading, meant] : {std::pair("seen", "sees"),
                                       {"Saw", "sees"},
                                       {"see", "sees"},
                                       {"SeenTargets", "sees"},
                                       {"sees\xA0", "sees"},
                                       {"heard_ids", "hears"},
                                       {"haers", "hears"},
                                       {"can hear", "hears"},
                                       {"reaction", "reacts"},
                                       {"reacted", "reacts"}}) {
    const std::string other = std::string(meant) == "sees" ? "hears," : "sees,";
    record(other + heading, 2, [](int) { return std::vector{guard("p,p"), player(true, ",")}; });
    expect_refusal(judge(), fmt::format("rename it '{}'", meant));
  }
  record("sees,seen,heads,health,hearing_range,reaction_time", 2,
         [](int) { return std::vector{guard("p"), player(true)}; });
  EXPECT_EQ(judge().exit_code, 0);
}

// The guard acts after 0.5 s, or after 0.25 s: frames this far apart cannot tell which side of the window that is.
TEST_F(JudgeCommand, ATraceTooSparseForItsWindowIsRefused) {
  const std::string budget = "budget --level level.obj --trace t.csv --sight batched --out timed";
  for (const int every : {15, 30}) {
    record_reactor(60 + every, 180, every);
    expect_refusal(judge(), "too far to tell whether a reaction lies in the window");
    expect_refusal(program(budget), "too far to tell whether a reaction lies in the window");
    EXPECT_EQ(judge("--window 0:2").exit_code, 0);
  }
  record_reactor(78, 180, 6);
  EXPECT_EQ(judge().exit_code, 0);
  record("sees", 180, [](int) { return std::vector{guard("p"), player(true)}; }, 60);
  EXPECT_EQ(judge().exit_code, 0);
  expect_refusal(judge("--window 0.2:0.4"), "too far to tell");
}

TEST_F(JudgeCommand, AReactionIsNotTimedAcrossAGap) {
  const auto record_gap = [&](int first, int end) {
    record("sees,reacts", 180, [&](int t) {
      if (within(t, first, end)) return std::vector<std::string>();
      return std::vector{guard(p_if(t >= 60) + "," + p_if(t >= 78)), player(t >= 60, ",")};
    });
  };
  record_gap(10, 40);
  EXPECT_EQ(judge().exit_code, 0);
  for (const auto& [first, end] : {std::pair(30, 60), {61, 78}}) {
    record_gap(first, end);
    expect_refusal(judge(), "no reaction was timed");
  }
}

TEST_F(JudgeCommand, ATraceThatChecksNothingDoesNotPass) {
  record("sees", 20, [](int t) { return std::vector{guard(""), player(t >= 10)}; });
  expect_refusal(judge(), "nothing was judged");
  record("sees,reacts", 20, [](int t) { return std::vector{guard(p_if(t >= 10) + ","), player(t >= 10, ",")}; });
  expect_refusal(judge(), "no reaction was timed");
  record("sees", 20, [](int t) { return std::vector{guard(""), player(within(t, 5, 8))}; });
  expect_refusal(program("budget --level level.obj --trace t.csv --sight batched --schedule interval:hz=1"),
                 "no reaction was timed");
  expect_refusal(program("run --trace-scale 0.01"), "add --trace FILE");
}

TEST_F(JudgeCommand, ABareIdIsGivenNoGrade) {
  record("sees", 1, [](int) { return std::vector{guard("p"), player(false)}; });
  judge();
  EXPECT_EQ(test::read_csv(folder_ / "out/mismatches.csv").at(0).at("reported"), "ungraded");
  EXPECT_THAT(program("explain out 1").out,
              HasSubstr("the rule gives none, and trace gave the bare id, with no grade"));
}

TEST_F(JudgeCommand, AStrayByteInAnIgnoredColumnChangesNothing) {
  record("sees,note", 1500, [](int t) {
    return std::vector{guard("Jäger," + std::string(150, '-') + (t == 700 ? "\xE9" : "")),
                       std::string("Jäger,target,5,0,0,1,0,0,,")};
  });
  const auto outcome = judge();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(verdicts("agreed"), 1500);
  EXPECT_EQ(episodes("episodes"), 1);
}

TEST_F(JudgeCommand, ANameThatDoesNotDecodeNeedsItsEncodingWhichTheResultsRemember) {
  for (const std::string row : {"J\xE4ger,observer,0,0,0,1,0,0,,,", "g,observer,0,0,0,1,0,0,J\xE4ger,,",
                                "g,observer,0,0,0,1,0,0,,J\xE4ger,", "g,observer,0,0,0,1,0,0,,,J\xE4ger"}) {
    record("sees,open,kind", 1, [&](int) { return std::vector{row, player(true, ",,")}; });
    EXPECT_THAT(judge().err, testing::AllOf(HasSubstr("t.csv:2: "), HasSubstr("--encoding"))) << row;
  }
  record("sees", 1, [](int) { return std::vector<std::string>{"J\xE4ger,observer,0,0,0,1,0,0,p", player(false)}; });
  expect_refusal(judge("--encoding klingon"), "no encoding has that name");
  EXPECT_EQ(judge("--encoding windows-1252").exit_code, 1);
  EXPECT_THAT(program("explain out 1").out, HasSubstr("Jäger (guard"));
}

// The wall is a door that the scenario opens, so the guard is right to see the player behind it.
TEST_F(JudgeCommand, AScenarioAndALevelAreInTheEncodingUnlessTheyHaveAMark) {
  record("sees", 1, [](int) { return std::vector{guard("p"), player(false)}; });
  const auto save = [&](const std::string& in_scenario, const std::string& in_level) {
    folder_.write("s.toml", "# f\xFCr\ndoors = { groups = '" + in_scenario + "', open = true }\n");
    folder_.write("level.obj", "o " + in_level + "\nv 4 0 1\nv 4 0 3\nv 4 3 3\nv 4 3 1\nf 1 2 3 4\n");
  };
  save("T\xFCr", "T\xFCr");
  EXPECT_EQ(judge("s.toml --encoding windows-1252").exit_code, 0);
  expect_refusal(judge("s.toml"), "s.toml:2: a name is");
  folder_.write("s.toml", "\uFEFFdoors = { groups = 'Tür', open = true }\n");
  EXPECT_EQ(judge("s.toml --encoding windows-1252").exit_code, 0);
  // The key is for the files that the scenario names.
  folder_.write("s.toml", "encoding = 'latin1'\ndoors = { groups = 'Tür', open = true }\n");
  EXPECT_EQ(judge("s.toml").exit_code, 0);
  save("T*r", "T\xFCr");
  EXPECT_EQ(judge("s.toml").exit_code, 0);
}

TEST_F(JudgeCommand, ExplainWorksOnAJudgedFolderUntilTheTraceChanges) {
  record("sees", 3, [](int) { return std::vector{guard("p"), player(false)}; });
  EXPECT_THAT(judge().out, HasSubstr("sensebench explain out 1"));
  const auto explained = program("explain out 2");
  EXPECT_THAT(explained.out, HasSubstr("blocked by the mesh group 'Wall'"));
  const auto again = sh(explained.out.substr(explained.out.rfind("sensebench judge")));
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_EQ(test::read_csv(folder_ / "out/again-2/correctness.csv").at(0).at("phantom"), "1");

  record("sees", 3, [](int) { return std::vector{guard(""), player(false)}; });
  EXPECT_THAT(program("explain out 2").err, HasSubstr("t.csv has changed since the run"));
}

TEST_F(JudgeCommand, RunAndBudgetReplayTheMovement) {
  record_late_sensor(0);
  const std::string flags = " --level level.obj --trace t.csv --sight batched --out out";
  EXPECT_EQ(program("run" + flags).exit_code, 0);
  EXPECT_EQ(verdicts("agreed"), 60);
  EXPECT_EQ(figure("timing.csv", "ticks"), 180);
  EXPECT_EQ(program("run --ticks 70" + flags).exit_code, 0);
  EXPECT_EQ(verdicts("agreed"), 10);
  EXPECT_EQ(program("budget --schedule deadline" + flags).exit_code, 0);
  EXPECT_EQ(episodes("in_time"), 1);
  EXPECT_EQ(program("budget --set reaction.delay=0" + flags).exit_code, 1);
}

/// Plays fixtures/engines/godot with no window, and judges what it recorded.
class GodotYard : public JudgeCommand {
 protected:
  void SetUp() override {
    if (sh("command -v godot3-server").exit_code == 0) return;
    ASSERT_EQ(std::getenv("CI"), nullptr) << "godot3-server is not installed";
    GTEST_SKIP() << "godot3-server is not installed";
  }
  test::Outcome play(const std::string& flags) {
    return sh(
        fmt::format("cp -r '{}/fixtures/engines/godot' yard && unset ${{!XDG_*}} && "
                    "HOME=$PWD timeout 120 godot3-server --path yard --fixed-fps 60 --out=$PWD {} && "
                    "sensebench judge yard/rule.toml --level level.obj --trace trace.csv --out out",
                    test::source_folder().string(), flags));
  }
};

// The guards look every 0.1 s and then wait 0.25 s.
TEST_F(GodotYard, TheCorrectSensorPasses) {
  const auto outcome = play("");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
  EXPECT_GT(verdicts("agreed"), 500);
  EXPECT_GE(episodes("in_time"), 5);
  EXPECT_GE(episodes("reaction_s_min"), 0.25 - 1e-4);
  EXPECT_LE(episodes("reaction_s_max"), 0.35 + 1e-4);
}

TEST_F(GodotYard, ASensorThatCastsFromItsFeetIsCaught) {
  const auto outcome = play("--sensor.casts_from_feet=true");
  ASSERT_EQ(outcome.exit_code, 1) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("The commonest cause is low_obstacle"));
  EXPECT_GT(verdicts("missed"), 100);
}

}  // namespace
}  // namespace sensebench

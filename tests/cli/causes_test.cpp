#include <cmath>
#include <map>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/recorded_game.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class NamedCauses : public test::RecordedGame {
 protected:
  /// By observer, its one mismatch: "verdict cause", and the thing on the line.
  std::map<std::string, std::string> mismatch_of_each() const {
    std::map<std::string, std::string> found;
    for (const test::CsvRow& row : rows("mismatches.csv")) {
      const std::string& thing = row.at("on_line");
      found[row.at("observer")] += row.at("verdict") + " " + row.at("cause") + (thing.empty() ? "" : " " + thing);
    }
    return found;
  }

  std::string explained(const test::CsvRow& values) const {
    return expect(0, "sensebench explain results/latest " + test::row_where(rows("mismatches.csv"), values).at("id"))
        .out;
  }

  /// The command that `explain` prints gives the same row of mismatches.csv, and no other.
  void expect_same_again(const test::CsvRow& values, int exit_code) const {
    test::CsvRow row = test::row_where(rows("mismatches.csv"), values);
    const std::string words = explained(values);
    expect(exit_code, words.substr(words.rfind("  sensebench ")));
    const std::string file = "again-" + row.at("id") + "/mismatches.csv";
    row["id"] = "1";
    EXPECT_THAT(rows(file), testing::ElementsAre(row));
  }

  /// One scene for each cause, 50 m apart along Z. The first in each is a guard at x = 0 that faces +X.
  void judge_sight_scenes() const {
    rule(R"(
      materials = [{ groups = ["Hedge"], sight = 0.5 }]
      kinds.civilian.role = "target"
      kinds.sentry.sight.zones = [{ range = 10 }, { range = 20, grade = "suspicious" }]
      [sight]
      senses = ["player"]
      bodies = ["civilian"]
      zones = [{ range = 15, angle = 90, vertical_angle = 40, keep_range = 20 },
               { range = 1.5, angle = 360, through_walls = true }])",
         R"({ group = "Hedge", box = [3, 0, 145, 3.2, 3, 155] }, { group = "Hedge", box = [3, 0, 695, 3.2, 3, 805] },
            { group = "Door", box = [0.5, 0, 495, 0.6, 3, 505] }, { box = [1, 0, 548, 1.1, 3, 550.4] })");
    record_still("sees,kind,light,ex,ey,ez,shape,sx,sy,sz,see_through", 1,
                 {guard("a", "body", 0),
                  target("a", 10, 0),
                  target("tourist", 2, 0, ",civilian"),
                  guard("b", "blocker", 50),
                  target("b", 10, 50),
                  "van,blocker,5,1.5,50,,,,,,,,,,box,1,3,4,",
                  guard("c", "thick-smoke", 100),
                  target("c", 10, 100),
                  "fog,blocker,5,1.4,100,,,,,,,,,,sphere,6,,,2",
                  guard("d", "hedge-at-10", 150),
                  target("d", 10, 150),
                  guard("e", "far", 200),
                  target("e", 25, 200),
                  guard("f", "wide", 250),
                  target("f", 2, 258),
                  guard("g", "high", 300),
                  "g,target,5,6,300,,,,",
                  guard("h", "far-behind", 350),
                  target("h", -25, 350),
                  guard("i", "at-18", 400),
                  target("i", 18, 400),
                  guard("j", "dark", 450),
                  target("j", 10, 450, ",,0"),
                  guard("", "near", 500),
                  target("k", 1.1, 500),
                  guard(",,,0,1.6,550.8", "leans", 550),
                  target("l", 10, 550),
                  guard("", "colleague", 600),
                  target("m", 10, 600),
                  "sergeant,observer,5,0,600,0,0,1,",
                  guard("", "thin-smoke", 650),
                  target("n", 10, 650),
                  "puff,blocker,5,1.4,650,,,,,,,,,,sphere,1,,,2",
                  guard("", "hedge-at-6", 700),
                  target("o", 6, 700),
                  guard("p:alert,sentry", "overrates", 750),
                  target("p", 7, 750),
                  guard("q:suspicious,sentry", "underrates", 800),
                  target("q", 4, 800)});
    judge(1);
  }

  /// In half light the rule gains at 9.75 m and loses at 13 m. The player goes in from 18.2 m to 6.2 m, and out again,
  /// at 0.5 m a frame.
  void record_in_half_light(double gain_m, double lose_m) const {
    rule("sight.zones = [{ range = 15, keep_range = 20 }]\nlight.ambient = 0.5");
    record("sees", 49, [&](int f) {
      const double x = 6.2 + 0.5 * std::abs(f - 24);
      return Rows{guard(player_if(x < (f < 24 ? gain_m : lose_m))), target("player", x)};
    });
  }
};

TEST_F(NamedCauses, OfSight) {
  judge_sight_scenes();
  const std::map<std::string, std::string> causes{{"body", "phantom through_body tourist"},
                                                  {"blocker", "phantom through_blocker van"},
                                                  {"thick-smoke", "phantom through_smoke fog"},
                                                  {"hedge-at-10", "phantom through_material Hedge"},
                                                  {"far", "phantom beyond_range"},
                                                  {"wide", "phantom beyond_bearing"},
                                                  {"high", "phantom beyond_elevation"},
                                                  {"far-behind", "phantom outside_zone"},
                                                  {"at-18", "phantom gained_in_keep_zone"},
                                                  {"dark", "phantom too_dark"},
                                                  {"near", "missed near_sense Door"},
                                                  {"leans", "missed leaning"},
                                                  {"colleague", "missed behind_body sergeant"},
                                                  {"thin-smoke", "missed behind_smoke puff"},
                                                  {"hedge-at-6", "missed behind_material Hedge"},
                                                  {"overrates", "wrong_grade through_material Hedge"},
                                                  {"underrates", "wrong_grade behind_material Hedge"}};
  EXPECT_EQ(mismatch_of_each(), causes);
}

// Each sound is of 10 m. An ordinary wall leaves half of that.
TEST_F(NamedCauses, OfHearing) {
  rule(R"(
    hearing = { through_walls = 0.5, round_corners = false }
    materials = [{ groups = ["Vault"], sound = 0 }]
    curtains = ["Curtain"]
    kinds.dog.hearing.acuity = 2
    kinds.elder.hearing.max_range = 5)",
       R"({ box = [2, 0, 95, 2.2, 3, 155] }, { group = "Vault", box = [2, 0, 195, 2.2, 3, 205] },
          { group = "Curtain", box = [2, 0, 245, 2.2, 3, 255] })");
  record_still(
      "hears,kind,noise", 1,
      {guard(",dog,", "dog", 0), target("a", 15, 0, ",,10"), guard("b,elder", "elder", 50), target("b", 8, 50, ",,10"),
       guard("c", "wall-at-8", 100), target("c", 8, 100, ",,10"), guard("", "wall-at-4", 150),
       target("d", 4, 150, ",,10"), guard("e", "vault", 200), target("e", 4, 200, ",,10"), guard("", "curtain", 250),
       target("f", 4, 250, ",,10"), guard("g,dog", "dog-at-25", 300), target("g", 25, 300, ",,10")});
  judge(1);
  const std::map<std::string, std::string> causes{
      {"dog", "missed listener_range"},          {"elder", "phantom listener_range"},
      {"wall-at-8", "phantom too_muffled Wall"}, {"wall-at-4", "missed muffled Wall"},
      {"vault", "phantom through_wall Vault"},   {"curtain", "missed behind_material Curtain"},
      {"dog-at-25", "phantom out_of_range"}};
  EXPECT_EQ(mismatch_of_each(), causes);
}

//  guard ---- 10 m ---- player, on a ledge 12 m up or 12 m to the side: 50 degrees off a gaze that reaches 45
TEST_F(NamedCauses, APlainConeTellsAboveFromBeside) {
  rule("sight.zones = [{ range = 30, angle = 90 }]\ntrace.on_floor = false");
  record_still("sees", 1,
               {guard("above", "a"), "above,target,10,12.4,0,,,,", guard("beside", "b", 50), target("beside", 10, 62)});
  expect_faults({{"phantom beyond_elevation", 1}, {"phantom beyond_bearing", 1}});
}

TEST_F(NamedCauses, KeepingTooLongInDimLightIsNotIgnoringTheLight) {
  record_in_half_light(9.75, 13);
  expect_right(7 + 14);
  // Eleven frames beyond 13 m, of which four are stale.
  record_in_half_light(9.75, 99);
  expect_faults({{"phantom lose_sight_late", 11 - 4}});
  // The same frames, and four more on the way in, from 14.7 m to 13.2 m. On the last of those the front of the body is
  // within 13 m.
  record_in_half_light(15, 20);
  expect_faults({{"phantom too_dark", 11 - 4 + 3}, {"glimpse zone_edge", 1}});
}

TEST_F(NamedCauses, AWaiverOfOutsideZoneCoversEveryBoundAndNothingElse) {
  const std::string waiver = R"(--set 'waivers[0]={cause="outside_zone", reason="a generous cone"}')";
  record_in_half_light(9.75, 99);
  judge(0, waiver, "a generous cone");

  rule("sight.zones = [{ range = 15, vertical_angle = 40, keep_range = 20 }]");
  const auto seen = [&](const std::string& list) {
    record_still("sees,light", 1,
                 {guard(list), target("far", 25), target("wide", 2, 8), "high,target,5,6,0,,,,", target("kept", 18),
                  target("behind", -25), target("unlit", 10, 0, ",0")});
  };
  seen("far wide high kept behind");
  judge(0, waiver);
  judge(1, R"(--set 'waivers[0]={cause="beyond_range", reason="long sight"}')");
  seen("far wide high kept behind unlit");
  judge(1, waiver, "The commonest cause is too_dark");
}

// The line falls from 1.6 m to 1.2 m over 10 m.
TEST_F(NamedCauses, ExplainNamesWhatIsOnTheLineAndDrawsItFromTheSide) {
  judge_sight_scenes();
  EXPECT_THAT(explained({{"observer", "blocker"}}), HasSubstr("blocked by the blocker 'van' at (4.50, 1.42, 50.00)"));
  EXPECT_THAT(explained({{"observer", "thin-smoke"}}),
              HasSubstr("the smoke 'puff' at (4.50, 1.42, 650.00), for 50% of the depth that can be seen through"));
  EXPECT_THAT(explained({{"observer", "hedge-at-10"}}),
              testing::AllOf(HasSubstr("0.5 of the range is left"), HasSubstr("'Hedge' at (3.00, 1.48, 150.00)"),
                             HasSubstr("a cone of 7.5 m")));
  EXPECT_THAT(explained({{"observer", "high"}}), HasSubstr("a bearing of 0.0 and an elevation of 48.2"));
  EXPECT_THAT(explained({{"observer", "colleague"}}),
              HasSubstr("the body of 'sergeant' at (4.70, 1.41, 600.00), which the rule ignores"));
  const std::string id = test::row_where(rows("mismatches.csv"), {{"observer", "colleague"}}).at("id");
  EXPECT_THAT(text("results/latest/explain-" + id + ".svg"),
              testing::AllOf(HasSubstr("From the side"), HasSubstr("body of sergeant")));
}

TEST_F(NamedCauses, AKeptPairCanBeJudgedAgain) {
  // The sensor lets go on frame 32, at 10.2 m.
  record_in_half_light(9.75, 9.75);
  judge(1);
  EXPECT_THAT(explained({{"tick", "32"}}), HasSubstr("the target was seen, so the lose-sight bounds hold"));
  expect_same_again({{"tick", "32"}, {"cause", "lose_sight_early"}}, 1);

  record_in_half_light(9.75, 99);
  judge(1);
  expect_same_again({{"tick", "48"}, {"cause", "lose_sight_late"}}, 1);
}

//  guard  |wall  bottle
TEST_F(NamedCauses, ASoundWithNoAgentCanBeJudgedAgain) {
  rule(R"(hearing.round_corners = false
          place = [{ name = "guard", at = [0, 0, 0] }]
          sounds = [{ name = "bottle", at = [6, 0, 0], range = 12, times = 0.05 }])",
       "{ box = [3, 0, -5, 3.2, 3, 5] }");
  expect(0, "sensebench run rule.toml --hearing radius --ticks 6 --repetitions 1");
  // The line falls from 1.6 m to 0.1 m over 6 m.
  EXPECT_THAT(explained({{"target", "bottle"}}), HasSubstr("'Wall' at (3.00, 0.85, 0.00)"));
  expect_same_again({{"tick", "3"}, {"target", "bottle"}, {"cause", "through_wall"}}, 0);

  rule("hearing.round_corners = false", "{ box = [3, 0, -5, 3.2, 3, 5] }");
  record("noise,hears", 10,
         [](int f) { return f == 3 ? Rows{guard(",cup"), "cup,sound,6,0,0,,,,12,"} : Rows{guard(",")}; });
  judge(1);
  expect_same_again({{"tick", "3"}, {"target", "cup"}, {"cause", "through_wall"}}, 1);
}

}  // namespace
}  // namespace sensebench

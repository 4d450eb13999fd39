// Rules that real games have. For each, a sensor that follows it passes, and a faulty one is told its fault.

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/recorded_game.hpp"

namespace sensebench {
namespace {

class RealRules : public test::RecordedGame {
 protected:
  const std::string cone_ = "sight.zones = [{ range = 15, angle = 90 }]\n";
};

//  guard ---------- 15 )---- 20 )   <-> player     in from 24 m to 12 m, then out again, at 0.3 m a frame
// It is within 15 m from frame 31 to 49, and on its way out within 20 m until frame 66.
TEST_F(RealRules, SightIsGainedAtOneRangeAndLostAtAnother) {
  rule("sight.zones = [{ range = 15, angle = 90, keep_range = 20 }]");
  const auto seen_in = [&](int first, int last) {
    record("sees", 90, [&](int f) {
      return Rows{guard(player_if(f >= first && f <= last)), target("player", 12 + 0.3 * std::abs(f - 40))};
    });
  };
  seen_in(31, 66);
  expect_right(36);
  seen_in(31, 89);
  expect_faults({{"phantom lose_sight_late", 23 - 4}});

  // Once it has let go, it is right not to see a target out there; `expected` still goes by the rule's own history.
  seen_in(31, 49);
  expect_faults({{"missed lose_sight_early", 1}});
  EXPECT_EQ(count("correctness.csv", "expected"), 36);

  // It gains the player at 19.8 m, and is then right to keep it.
  seen_in(14, 66);
  expect_faults({{"phantom gained_in_keep_zone", 1}});
  EXPECT_EQ(count("correctness.csv", "expected"), 36);
}

//  near  |0.3|  a          One wall leaves 7.5 m of the range, and a is at 3 m.
//  far    |   5   |  b     Two leave 3.75 m, and b is at 12 m.
TEST_F(RealRules, AThinBushCanBeSeenThroughAndAThickOneCannot) {
  rule(cone_ + "materials = [{ groups = ['Bush*'], sight = 0.5, sound = 1, walk = true }]",
       "{ group = 'BushThin', box = [1.5, 0, -1, 1.8, 2, 1] }, { group = 'BushThick', box = [4, 0, 37, 9, 2, 43] }");
  const auto seen = [&](const std::string& by_near, const std::string& by_far) {
    record_still("sees", 10, {guard(by_near, "near"), target("a", 3), guard(by_far, "far", 40), target("b", 12, 40)});
  };
  seen("a", "");
  expect_right(10);
  seen("a", "b");
  expect_faults({{"phantom through_material BushThick", 10}});
  seen("", "");
  expect_faults({{"missed behind_material BushThin", 10}});
}

//  guard   [crate]   a (10, 0)     The crate is 1 by 2 m in plan, and slides from z = 0 to 4 between 1 s and 2 s.
//             v                    It uncovers a at z = 1, at 1.25 s. The line to b is at z = 3.6 at its near face,
//                    b (10, 8)     so it covers b from z = 2.6, at 1.65 s.
TEST_F(RealRules, ACrateHidesWhatIsBehindItNow) {
  const auto crate_z = [](int f) { return std::clamp(0.4 * (f - 10), 0.0, 4.0); };
  const auto rightly = [](int f) { return std::string(f >= 13 ? "a " : "") + (f <= 16 ? "b" : ""); };
  rule(cone_ +
       "blockers = [{ name = 'crate', box = [1, 2, 2], route = [[5, 1, 0], [5, 1, 4]], speed = 4, wait = [1, 9] }]");
  record("sees", 40, [&](int f) { return Rows{guard(rightly(f)), target("a", 10), target("b", 10, 8)}; });
  expect_right(27 + 17);

  // The same from rows of the trace.
  rule(cone_);
  const auto with_rows = [&](bool follows) {
    record("sees,shape,sx,sy,sz", 40, [&](int f) {
      return Rows{guard(rightly(follows ? f : 0)), target("a", 10), target("b", 10, 8),
                  fmt::format("crate,blocker,5,1,{},,,,,box,1,2,2", crate_z(f))};
    });
  };
  with_rows(true);
  expect_right(27 + 17);
  with_rows(false);
  expect_faults({{"missed in_plain_view", 27 - 4}, {"phantom through_blocker crate", 23 - 4}});
}

//  guard     [pillar] player     whose head is out at z = 0.75 from frame 10 to 19
TEST_F(RealRules, AHeadThatLeansOutIsSeenWhileItIsOut) {
  rule(cone_ + "sight.aim_points = ['eye']", "{ group = 'Pillar', box = [8, 0, -0.5, 9, 3, 0.5] }");
  const auto seen_in = [&](int first, int last) {
    record("sees,ex,ey,ez", 40, [&](int f) {
      return Rows{guard(player_if(f >= first && f <= last)),
                  target("player", 9.6, 0.15, f / 10 == 1 ? ",9.6,1.5,0.75" : ",9.6,1.5,0.15")};
    });
  };
  seen_in(10, 19);
  expect_right(10);
  seen_in(10, 39);
  expect_faults({{"phantom through_wall Pillar", 20 - 4}});
  seen_in(0, -1);
  expect_faults({{"missed leaning", 10 - 4}});
}

//  guard  colleague      player
TEST_F(RealRules, AColleagueOnTheLineIsNamedWhetherOrNotBodiesBlock) {
  rule(cone_);
  const auto seen = [&](bool listed) {
    record_still("sees", 10, {guard(player_if(listed)), "colleague,observer,2,0,0,0,0,-1,", target("player", 10)});
  };
  seen(true);
  expect_right(10);
  expect_faults({{"phantom through_body colleague", 10}}, "--set sight.bodies=guard");
  seen(false);
  judge(1, "", "behind_body (colleague)");
  EXPECT_EQ(tally(), (Tally{{"missed behind_body colleague", 10}}));
  judge(0, "--set sight.bodies=guard", "Checked: that hidden targets are not seen (10 pairs)");
}

//  guard (barrel) |wall  player     The barrel stops no sound. The faulty sensor asks only about its ray's first hit.
TEST_F(RealRules, HearingByTheStraightLineAloneStopsAtAWall) {
  rule("curtains = ['Barrel']\nhearing.round_corners = false",
       "{ group = 'Barrel', box = [1, 0, -0.4, 1.6, 2, 0.4] }, { box = [3, 0, -15, 3.3, 3, 1.5] }");
  record_still("noise,hears", 10, {guard(","), target("player", 6, 0, "12,")});
  judge(0, "",
        "Checked: that blocked sounds are not heard (10 pairs). Not checked: sight, that anything is ever heard");
  record_still("noise,hears", 10, {guard(",player"), target("player", 6, 0, "12,")});
  expect_faults({{"phantom through_wall Wall", 10}});
}

//  guard --- 9 m --- player --- 9 m --- dog     a sound of 6 m, which is 12 m to the dog
TEST_F(RealRules, ADogHearsFurtherThanAGuard) {
  rule("hearing.round_corners = false\nkinds.dog.hearing.acuity = 2");
  const auto heard_by_dog = [&](bool listed) {
    record_still("kind,noise,hears", 10,
                 {guard(",,"), "rex,observer,18,0,0,1,0,0,dog,," + player_if(listed), target("player", 9, 0, ",6,")});
  };
  heard_by_dog(true);
  expect_right(10, "hearing");
  heard_by_dog(false);
  expect_faults({{"missed listener_range", 10}});
}

//  guard |wall  a (4)     b (14)     The wall leaves 5 m of their 20 m.
TEST_F(RealRules, AWallLeavesAShareOfASound) {
  rule("hearing = { through_walls = 0.25, round_corners = false }", "{ box = [2, 0, -15, 2.2, 3, 15] }");
  const auto heard = [&](const std::string& list) {
    record_still("noise,hears", 10, {guard("," + list), target("a", 4, 0, "20,"), target("b", 14, 0, "20,")});
  };
  heard("a:suspicious");
  expect_right(10, "hearing");
  heard("a b");
  expect_faults({{"phantom too_muffled Wall", 10}});
  heard("");
  expect_faults({{"missed muffled Wall", 10}});
}

// In centimetres, with Z up. One player walks out from 28.1 m at 0.2 m a frame, and passes 35 m after frame 34. Another
// stands a metre behind cover 1.1 m high, where the line to the middle of its capsule is 0.96 m up.
TEST_F(RealRules, UnrealsStockSightPassesItsPreset) {
  folder_.write("level.obj", "o Floor\n" + test::obj_box(-50, -0.2, -50, 50, 0, 50) + "o Cover\n" +
                                 test::obj_box(8.9, 0, -41, 9.1, 1.1, -39));
  const auto seen = [&](int last, const std::string& behind_cover) {
    record("sees", 45, [&](int f) {
      return Rows{"guard,observer,0,2000,0,1,0,0," + player_if(f <= last),
                  fmt::format("player,target,{},2000,0,,,,", 2810 + 20 * f),
                  "sentry,observer,0,-4000,0,1,0,0," + behind_cover, "sniper,target,1000,-4000,0,,,,"};
    });
  };
  const std::string command =
      "sensebench judge unreal-style --level level.obj --trace t.csv --trace-scale 0.01 --trace-up z --trace-flip y";
  seen(34, "");
  expect(0, command + " --lag 0", "Checked: sight (35 pairs)");
  EXPECT_EQ(tally(), Tally{});

  // Its head shows over the cover, so a sensor that aims there has a glimpse. This one also never lets go.
  seen(44, "sniper");
  expect(1, command);
  EXPECT_EQ(tally()["glimpse partly_covered Cover"], 45);
  EXPECT_EQ(tally()["phantom lose_sight_late"], 10 - 4);
}

// The engine's own tests, in inches with Z up: 2,048 units between the eyes, a dot product in plan above -0.2, and a
// sphere for a sound. The player spirals out round the guard, in the dark, on the ground and on a ledge by turns.
TEST_F(RealRules, SourcesStockSensesPassTheirPreset) {
  folder_.write("level.obj", test::obj_box(-80, -0.2, -80, 80, 0, 80));
  int seen = 0;
  int heard = 0;
  const auto play = [&](double field_of_view) {
    seen = heard = 0;
    record("light,noise,sees,hears", 120, [&](int f) {
      const double plan = 100 + 20 * f;
      const double x = plan * std::cos(0.37 * f);
      const double y = plan * std::sin(0.37 * f);
      const double z = f % 3 == 0 ? 400 : 0;
      const bool sees = std::hypot(plan, z) <= 2048 && x / plan > field_of_view;
      const bool hears = std::hypot(plan, z) <= 750;
      seen += sees ? 1 : 0;
      heard += hears ? 1 : 0;
      return Rows{guard(",," + player_if(sees) + "," + player_if(hears)),
                  fmt::format("player,target,{},{},{},,,,0,750,,", x, y, z)};
    });
  };
  const std::string command =
      "sensebench judge source-style --level level.obj --trace t.csv --trace-scale 0.0254 --trace-up z --lag 0";
  play(-0.2);
  expect(0, command, fmt::format("Checked: sight ({} pairs), hearing ({} pairs)", seen, heard));
  EXPECT_EQ(tally(), Tally{});
  play(-0.7);
  expect(1, command, "The commonest cause is beyond_bearing");
}

}  // namespace
}  // namespace sensebench

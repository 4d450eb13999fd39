#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/base/random.hpp"
#include "tests/cli/recorded_game.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;
using testing::Not;

//  guard ------> player (10, 0) in view, or (30, 0) out of range
class GameLog : public test::RecordedGame {
 protected:
  GameLog() { rule("sight.zones = [{ range = 20, angle = 120 }]"); }

  /// For 3 s of every 4, from frame 10.
  static bool in_view(int frame) { return frame % 40 >= 10; }
  void record_visits(const std::string& columns, const std::function<std::string(int)>& cells, int frames = 200) const {
    record(columns, frames, [&](int f) { return Rows{guard(cells(f)), target("player", in_view(f) ? 10 : 30)}; });
  }
  static std::string events(bool gain, bool loss) { return player_if(gain) + "," + player_if(loss); }
};

TEST_F(GameLog, GainsAreHeldUntilTheyAreLost) {
  record_visits("gains,loses", [](int f) { return events(f % 40 == 10, f % 40 == 0 && f > 0); });
  expect_right(150);
  // With no loss, the player is kept through four absences of 10 frames, of which the lag excuses 4.
  record_visits("gains,loses", [](int f) { return events(f % 40 == 10, false); });
  expect_faults({{"phantom lose_sight_late", 24}});
}

TEST_F(GameLog, AGainAndALossInOneFrameLeaveThingsAsTheyWere) {
  record_visits("gains,loses", [](int f) { return events(f == 5 || f == 10 || f == 20, f == 5 || f == 20); }, 40);
  expect_right(30);
}

TEST_F(GameLog, AnotherGainChangesTheGrade) {
  rule("sight.zones = [{ range = 5, angle = 90 }, { range = 20, angle = 90, grade = 'suspicious' }]");
  const std::vector<std::pair<std::string, double>> frames{
      {"player:suspicious,", 10}, {",", 10}, {"player:alert,", 3}, {",", 3}, {"player:suspicious,player:alert", 10},
      {"player:none,", 30},       {",", 30}};
  record("gains,loses", 7, [&](int f) {
    const auto& [cells, x] = frames[static_cast<std::size_t>(f)];
    return Rows{guard(cells), target("player", x)};
  });
  expect_right(5);
}

// The first player leaves with no event, and long afterwards its id goes to a second, which is out of range.
TEST_F(GameLog, ASightingEndsWhenItsTargetLeaves) {
  record("gains,loses", 100, [](int f) {
    Rows rows{guard(events(f == 0, f == 12 || f == 90)), target("far", 40)};
    if (f < 10) rows.push_back(target("player", 10));
    if (f >= 70) rows.push_back(target("second", 30));
    return rows;
  });
  expect_right(10);
  EXPECT_EQ(judge(0).err, "");
}

TEST_F(GameLog, ALossWithNoGainIsPointedOut) {
  record_visits("gains,loses", [](int f) { return events(f == 10, f == 3); }, 40);
  judge(0, "", "at 0.3 s, 'guard' loses 'player', which it has not gained");
}

TEST_F(GameLog, SeesComesBeforeEvents) {
  record_visits("sees,gains,loses", [](int f) { return player_if(in_view(f)) + ",player,"; }, 40);
  expect_right(30);
  judge(0, "", "'gains' and 'loses' are ignored");
}

TEST_F(GameLog, HalfALogOfEventsIsRefused) {
  for (const auto& [columns, message] : {std::pair("gains,hears", "a column 'gains' and no 'loses'"),
                                         {"hears,loses", "a column 'loses' and no 'gains'"},
                                         {"gains,looses", "'looses' would not be judged; rename it 'loses'"},
                                         {"gains,losses", "rename it 'loses'"},
                                         {"GainedTargets,lost", "rename it 'gains'"}}) {
    record_visits(columns, [](int) { return ","; }, 2);
    judge(2, "", message);
  }
  record_visits("gains,loses,seen", [](int f) { return events(f == 10, false) + ",1"; }, 20);
  EXPECT_EQ(judge(0).err, "");
}

TEST_F(GameLog, ASeesColumnOfEventsIsRefused) {
  const std::string message = "sees holds events, and not what is in view: in 5 of 5 long sightings";
  record_visits("sees", [](int f) { return player_if(f % 40 == 10); });
  EXPECT_THAT(judge(2, "", message).out, Not(HasSubstr("missed")));
  // Two frames late, and with the losses too.
  record_visits("sees", [](int f) { return player_if(f % 40 == 12 || (f % 40 == 2 && f > 2)); });
  judge(2, "", message);
}

TEST_F(GameLog, ASensorThatFlickersOrIsNearlyBlindIsJudged) {
  for (const int period : {2, 7, 25}) {
    record_visits("sees", [&](int f) { return player_if(in_view(f) && (f % 40 - 10) % period == 0); });
    judge(1, "", "is judged as it stands");
  }
  record_visits("sees", [](int f) { return player_if(f % 40 == 10 || f % 40 == 11); });
  EXPECT_THAT(judge(1).err, Not(HasSubstr("events")));
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Random random(seed);
    record_visits("sees", [&](int f) { return player_if(in_view(f) && random.below(30) == 0); });
    judge(1);
  }
}

//  guard (eye at 1.6) ------|------> player      A wall 1.5 m high at x = 9 hides a player of 1 m, and not one of 1.8.
TEST_F(GameLog, CentresAreLoweredByHalfOfEachHeight) {
  rule("sight.zones = [{ range = 20, angle = 120 }]\nsight.aim_points = ['eye']\nkinds.camera.sight.eye_height = 0",
       "{ box = [9, 0, -5, 9.1, 1.5, 5] }");
  record("kind,height,sees", 40, [](int f) {
    const bool stands = f < 30;
    return Rows{"guard,observer,0,0.9,0,1,0,0,,," + player_if(stands),
                "camera,observer,0,2,0,1,0,0,camera,," + player_if(stands),
                fmt::format("player,target,10,{},0,,,,,{},", stands ? 0.9 : 0.5, stands ? 1.8 : 1)};
  });
  judge(2, "", "0.90 m above it, and --trace-origin centre would put 100% on it");
  expect_right(60, "sight", "--trace-origin centre");
  expect_right(60, "sight", "--set trace.origin=center");
  judge(2, "--trace-origin middle", "feet, centre");
}

TEST_F(GameLog, TheOriginIsSuggestedWithTheOtherFlags) {
  const auto record_unreal = [&](int z) {
    record("height,sees", 40, [&](int f) {
      return Rows{fmt::format("guard,observer,0,10000,{},1,0,0,176,player", z),
                  fmt::format("player,target,{},10000,{},,,,176,", 500 + 10 * f, z)};
    });
  };
  const std::string unreal = "--trace-scale 0.01 --trace-up z --trace-flip y --trace-origin centre";
  record_unreal(88);
  judge(2, "", unreal + " would put 100% on it");
  expect_right(40, "sight", unreal);
  record_unreal(0);
  judge(2, unreal, "; --trace-origin feet would put 100% on it");
}

//                  | wall at x = 5, from z = 1
//  guard ------>   |     ^ The player walks along x = 10, from z = -2 at 0.3 m a frame. It is hidden from frame 14.
class BelievedPositions : public test::RecordedGame {
 protected:
  BelievedPositions() {
    rule("sight.zones = [{ range = 20, angle = 120 }]\nhearing.round_corners = false\nhearing.through_walls = 1",
         "{ box = [5, 0, 1, 5.1, 3, 12] }");
  }

  static constexpr int kLastSeen = 13;
  static double z_at(int frame) { return -2 + 0.3 * frame; }
  static std::string believes(double x, double z, double y = 0) { return fmt::format(",{},{},{:.4f}", x, y, z); }
  static std::string remembers(int frame) { return believes(10, z_at(std::min(frame, kLastSeen))); }
  void record_guard(const std::function<std::string(int)>& belief, double start_s = 0) const {
    record(
        "sees,kx,ky,kz", 40,
        [&](int f) { return Rows{guard(player_if(f <= kLastSeen) + belief(f)), target("player", 10, z_at(f))}; }, 10,
        start_s);
  }
};

TEST_F(BelievedPositions, ThePlaceOfTheLastSightingPasses) {
  record_guard(remembers);
  judge(0, "", "Checked: sight (14 pairs), believed positions (40 rows).");
  EXPECT_THAT(text("results/latest/report.html"), HasSubstr("Believed positions: 40 rows"));
  record_guard([](int) { return ",,,"; });
  judge(0, "", "Not checked: hearing, believed positions");
}

// From frame 17 the player is 1.2 m or more from where it was last seen.
TEST_F(BelievedPositions, AGuardThatTracksAHiddenPlayerIsNamed) {
  record_guard([](int f) { return believes(10, z_at(f)); });
  expect_faults({{"phantom tracks_unseen", 23}});
  const std::string out = judge(1).out;
  EXPECT_THAT(out.substr(0, out.find("\n\n")),
              HasSubstr("In 23 of 40 believed positions, the observer knows where the target is now"));
  const test::CsvRow first = rows("mismatches.csv").front();
  EXPECT_NEAR(std::stod(first.at("kz")), z_at(std::stoi(first.at("tick"))), 1e-3);
  expect(0, "sensebench explain results/latest 1", "the believed position is (10.00, 0.00, ");
  judge(1, "--only 17:guard:player", "1 phantom");
  judge(0, "--only 16:guard:player");
  EXPECT_THAT(expect(0, "sensebench fit rule.toml --trace t.csv").out,
              testing::StartsWith("sight: in 23 believed positions, the observer knows where the target is now"));
  judge(0, R"(--set 'waivers[0]={cause="tracks_unseen", reason="intuition"}')");

  // The belief is as wrong when it has stopped following.
  record_guard([](int f) { return believes(10, z_at(std::min(f, 20))); });
  expect_faults({{"phantom tracks_unseen", 23}});
}

TEST_F(BelievedPositions, MayBeAMetreFromTheFeetOrTheMiddleOfTheBody) {
  for (const double y : {0.0, 0.9}) {
    record_guard([&](int) { return believes(10.95, z_at(0), y); });
    judge(0);
    record_guard([&](int) { return believes(11.05, z_at(0), y); });
    expect_faults({{"phantom never_sensed_there", 40}});
  }
  record_guard([](int) { return believes(10, z_at(0), 3); });
  expect_faults({{"phantom never_sensed_there", 40}});
}

TEST_F(BelievedPositions, TakeTheTransformOfTheTrace) {
  record("sees,kx,ky,kz", 5, [](int) {
    return Rows{"guard,observer,0,0,90,1,0,0,player,1000,-300,90", "player,target,1000,-300,90,,,,,,,"};
  });
  judge(0, "--trace-scale 0.01 --trace-up z --trace-flip y --trace-origin centre", "believed positions (5 rows)");
}

// A bottle breaks at (3, -8) on frame 20, and the guard turns its mind there three frames later.
TEST_F(BelievedPositions, ASoundIsSensedToo) {
  const auto record_bottle = [&](const std::string& column, const std::string& heard, int range) {
    record("sees,kx,ky,kz,noise," + column, 40, [&](int f) {
      const int turns = column == "hears" ? 23 : 20;
      Rows rows{guard(player_if(f <= kLastSeen) + (f < turns ? remembers(f) : believes(3, -8)) + ",," +
                      (f == 23 ? heard : "")),
                target("player", 10, z_at(f))};
      if (f == 20) rows.push_back(fmt::format("bottle,sound,3,0,-8,,,,,,,,{},", range));
      return rows;
    });
  };
  record_bottle("hears", "bottle", 15);
  judge(0);
  record_bottle("hears", "", 5);
  expect_faults({{"phantom tracks_unseen", 17}});
  record_bottle("note", "", 15);
  judge(0);
  record_bottle("note", "", 5);
  expect_faults({{"phantom tracks_unseen", 20}});
}

TEST_F(BelievedPositions, KnowledgeFromAColleagueHasACauseOfItsOwn) {
  record_still("sees,kx,ky,kz", 10, {guard("player,10,0,0"), guard(",10,0,0", "far", 100), target("player", 10)});
  expect_faults({{"phantom told_by_another", 10}});
  // It goes on knowing when nobody sees the player any more, so it was not told.
  record("sees,kx,ky,kz", 20, [](int f) {
    const int x = f < 10 ? 10 : 20 + f;
    return Rows{guard(player_if(f < 10) + ",10,0,0"), guard(believes(x, 0), "far", 100), target("player", x)};
  });
  expect_faults({{"phantom tracks_unseen", 20}});
}

TEST_F(BelievedPositions, OneFromBeforeTheRecordingIsNotJudged) {
  const auto rows_of = [](int f) {
    return Rows{guard(f < 5 ? ",-7,0,0" : "player,10,0,0"), target("player", f < 5 ? 30 : 10)};
  };
  record("sees,kx,ky,kz", 10, rows_of, 10, 60);
  judge(0, "", "believed positions (5 rows)");
  record("sees,kx,ky,kz", 10, rows_of);
  expect_faults({{"phantom never_sensed_there", 5}});
}

}  // namespace
}  // namespace sensebench

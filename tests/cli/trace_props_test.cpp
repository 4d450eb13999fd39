// Blockers and sounds in traces.

#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/base/vec3.hpp"
#include "tests/cli/recorded_game.hpp"

namespace sensebench {
namespace {

class TraceProps : public test::RecordedGame {
 protected:
  TraceProps() { rule("sight.zones = [{ range = 20, angle = 120 }]\nhearing.round_corners = false"); }
};

struct EngineAxes {
  std::string flags;
  std::function<Vec3d(Vec3d)> from_metres;  ///< A point of the level, as the engine writes it.
  std::string plank;                        ///< Its sx to qw.
  double per_metre = 1;
};

// Four scenes, 50 m apart along Z, each with a guard at x = 0 that faces +X.
// - A plank, 8 by 3 by 0.2 m at x = 5, whose length runs toward +X and -Z. It hides (10, 8), and not (10, -8).
// - A beam 12 m long at (10, 3, 0), along (2, 1, -2). It passes (7, 1.5, 3), and so hides (14, 6) and not (14, -6).
// - A mast 4 m tall whose centre is 3 m up, so that it reaches the line only if it stands upright.
// - Clouds of 3 m and 1.5 m, of which 2 m can be seen through; and sounds of 10 m, at 8 m and at 12 m.
TEST_F(TraceProps, ShapesAndSoundsTakeTheTracesUnitsAndAxes) {
  const std::vector<EngineAxes> engines{
      {"", [](Vec3d p) { return p; }, "8,3,0.2,0,0.38268,0,0.92388"},
      {"--trace-flip x", [](Vec3d p) { return Vec3d{-p.x, p.y, p.z}; }, "8,3,0.2,0,-0.38268,0,0.92388"},
      {"--trace-flip y", [](Vec3d p) { return Vec3d{p.x, -p.y, p.z}; }, "8,3,0.2,0,0.38268,0,0.92388"},
      {"--trace-flip z", [](Vec3d p) { return Vec3d{p.x, p.y, -p.z}; }, "8,3,0.2,0,-0.38268,0,0.92388"},
      {"--trace-up z", [](Vec3d p) { return Vec3d{p.x, -p.z, p.y}; }, "8,0.2,3,0,0,0.38268,0.92388"},
      {"--trace-up z --trace-flip y --trace-scale 0.01", [](Vec3d p) { return Vec3d{p.x, p.z, p.y} * 100.0; },
       "800,20,300,0,0,-0.38268,0.92388", 100}};
  for (const EngineAxes& engine : engines) {
    SCOPED_TRACE(engine.flags);
    const double m = engine.per_metre;
    const auto cells = [&](Vec3d point) {
      const Vec3d p = engine.from_metres(point);
      return fmt::format("{},{},{}", p.x, p.y, p.z);
    };
    const auto looker = [&](double z, const std::string& lists) {
      return fmt::format("guard{},observer,{},{},{}", z, cells({0, 0, z}), cells({1, 0, 0}), lists);
    };
    const auto row = [&](const std::string& id_and_role, Vec3d at, const std::string& rest = "") {
      return fmt::format("{},{},,,,,,{}", id_and_role, cells(at), rest);
    };
    // The shortest turn from +X to a unit vector d is the quaternion (0, -d.z, d.y, 1 + d.x), at any length.
    const Vec3d d = engine.from_metres({2, 1, -2}) / (3 * m);
    const std::string beam = fmt::format("{0},{1},{1},0,{2},{3},{4}", 12 * m, 0.6 * m, -d.z, d.y, 1 + d.x);
    const bool z_is_up = engine.from_metres({0, 1, 0}).z != 0;
    const std::string mast = z_is_up ? fmt::format("{},,{}", m, 4 * m) : fmt::format("{},{},", m, 4 * m);

    record_still(
        "sees,hears,noise,see_through,shape,sx,sy,sz,qx,qy,qz,qw", 1,
        {looker(0, "b,"), row("a,target", {10, 0, 8}), row("b,target", {10, 0, -8}),
         row("plank,blocker", {5, 1.5, 0}, ",,box," + engine.plank), looker(50, "d,"), row("c,target", {14, 0, 56}),
         row("d,target", {14, 0, 44}), row("beam,blocker", {10, 3, 50}, ",,box," + beam), looker(100, "f,"),
         row("e,target", {10, 0, 100}), row("f,target", {10, 0, 102}),
         row("mast,blocker", {5, 3, 100}, ",,capsule," + mast), looker(150, "h,near"), row("g,target", {10, 0, 158}),
         row("h,target", {10, 0, 142}), row("thick,blocker", {5, 1.4, 154}, fmt::format(",{},sphere,{}", 2 * m, 3 * m)),
         row("thin,blocker", {5, 1.4, 146}, fmt::format(",{},sphere,{}", 2 * m, 1.5 * m)),
         row("near,sound", {8, 0, 150}, fmt::format("{}", 10 * m)),
         row("far,sound", {12, 0, 150}, fmt::format("{}", 10 * m))});
    expect_right(4, "sight", engine.flags);
    EXPECT_EQ(count("correctness.csv", "agreed", "hearing"), 1);
  }
}

//  guard  [van]  player, and a bell at 0.2 s; the trace's own blocker and sound are far off
TEST_F(TraceProps, TheScenariosApplyOnlyToATraceWithNoRowsOfThatRole) {
  rule(R"(hearing.round_corners = false
          blockers = [{ name = "van", box = [1, 3, 3], at = [5, 1.5, 0], appear = 0.3 }]
          sounds = [{ name = "bell", at = [0, 0, 5], range = 10, times = 0.2 }])");
  const auto expected_with = [&](const std::string& last_row) {
    record("sees,hears,noise,shape,sx", 5, [&](int f) {
      Rows frame{guard(","), target("player", 10)};
      if (f == 4 && !last_row.empty()) frame.push_back(last_row);
      return frame;
    });
    judge(1, "--lag 0");
    return std::pair(count("correctness.csv", "expected"), count("correctness.csv", "expected", "hearing"));
  };
  EXPECT_EQ(expected_with(""), std::pair(3, 1));
  EXPECT_EQ(expected_with("ball,blocker,0,1,50,,,,,,,sphere,1"), std::pair(5, 1));
  EXPECT_EQ(expected_with("cup,sound,0,0,50,,,,,,3,,"), std::pair(3, 0));
}

TEST_F(TraceProps, ASoundBeforeTheRecordingIsNotMadeInItThoughTheGameLaterPauses) {
  rule("hearing.round_corners = false\nsounds = [{ name = 'bell', at = [5, 0, 0], range = 10, times = [90, 100.1] }]");
  folder_.write("t.csv", fmt::format("time,id,role,x,y,z,fx,fy,fz,hears\n100,{0}\n100.1,{0}bell\n100.2,{0}\n130,{0}\n",
                                     guard("")));
  expect_right(1, "hearing");
}

TEST_F(TraceProps, AnAgentMayNotHaveTheNameOfTheScenariosSound) {
  rule("sounds = [{ name = 'radio', at = [5, 0, 0], range = 10, every = 1 }]");
  record_still("noise,hears", 1, {guard(",radio"), target("radio", 3, 0, "10,")});
  judge(2, "", "t.csv:3: the scenario has a blocker or a sound called 'radio' too; rename one of them");
}

//  guard -- 6 m -- caller, who shouts 10 m on frame 2, and does not hear itself
TEST_F(TraceProps, AnObserverIsHeardAndNotSeen) {
  const auto heard = [&](const std::string& list) {
    record("sees,hears,noise", 10, [&](int f) {
      return Rows{guard(f == 2 ? "," + list + "," : ",,"),
                  fmt::format("caller,observer,6,0,0,1,0,0,,,{}", f == 2 ? 10 : 0)};
    });
  };
  heard("caller:suspicious");
  expect_right(1, "hearing");
  EXPECT_EQ(count("correctness.csv", "expected"), 0);
  heard("");
  expect_faults({{"missed in_the_open", 1}});
}

TEST_F(TraceProps, ASoundMayBeReportedAfterItsRowHasGoneWithinTheLag) {
  const auto heard_on = [&](int frame) {
    record("noise,hears", 12, [&](int f) {
      Rows all{guard(f == frame ? ",cup" : ",")};
      if (f == 2) all.emplace_back("cup,sound,6,0,0,,,,12,");
      return all;
    });
  };
  heard_on(2);
  expect_right(1, "hearing");
  heard_on(6);
  judge(0, "", "Passed.");
  heard_on(7);
  expect_faults({{"missed in_the_open", 1}, {"phantom no_such_agent", 1}});
}

TEST_F(TraceProps, ASoundsKindIsItsLayer) {
  rule("hearing = { round_corners = false, senses = ['alarm'] }\nkinds.alarm.role = 'target'");
  record_still("kind,noise,hears", 1, {guard(",,siren"), "siren,sound,3,0,0,,,,Alarm,9,", "cup,sound,3,0,0,,,,,9,"});
  expect_right(1, "hearing");
  record_still("kind,noise,hears", 1, {guard(",,"), "siren,sound,3,0,0,,,,alarum,9,"});
  judge(2, "", "the scenario has no such layer");
}

TEST_F(TraceProps, ABadRowIsRefusedWithItsLineAndWhatToDo) {
  const std::vector<std::array<std::string, 3>> cases{
      {"sx", "blocker,5,1,0,,,,,1", "this row needs a column 'shape'"},
      {"shape,sx", "blocker,5,1,0,,,,,cone,1", "box, sphere"},
      {"shape,sx,sy", "blocker,5,1,0,,,,,box,1,1", "this row needs a column 'sz'"},
      {"shape,sx,sy,sz", "blocker,5,1,0,,,,,box,1,-1,1", "sy is '-1'"},
      {"shape,sx,sy,sz", "blocker,5,1,0,,,,,capsule,1,1,4", "a capsule's height is sy"},
      {"shape,sx,qx,qy,qz,qw", "blocker,5,1,0,,,,,sphere,1,0,0,0,0", "for no rotation write 0, 0, 0, 1"},
      {"shape,sx,qx,qy,qz", "blocker,5,1,0,,,,,sphere,1,0,1,0", "this row needs a column 'qw'"},
      {"shape,sx,see_through", "blocker,5,1,0,,,,,sphere,1,-2", "see_through is '-2'"},
      {"light", "sound,5,0,0,,,,,", "this row needs a column 'noise'"},
      {"noise", "sound,5,0,0,,,,,", "noise is empty"}};
  for (const auto& [columns, row, message] : cases) {
    record_still("sees," + columns, 2, {guard(""), "thing," + row, target("player", 10)});
    EXPECT_THAT(judge(2, "", message).err, testing::HasSubstr("t.csv:3"));
  }
}

}  // namespace
}  // namespace sensebench

#include <functional>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/recorded_game.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;
using testing::Not;

//  o0 ---> t0      Ten lanes, 100 m apart, each with one observer and one target 10 m before it.
//  o1 ---> t1      The observers of the first two are cameras.
class DefectBreakdown : public test::RecordedGame {
 protected:
  DefectBreakdown() { rule(kRule); }

  static constexpr const char* kRule = "sight.zones = [{ range = 20, angle = 90 }]\nkinds.camera.sight.eye_height = 1";

  using LaneTest = std::function<bool(int lane, int frame)>;
  void record_lanes(int frames, const LaneTest& sees, const LaneTest& crouches = [](int, int) { return false; }) const {
    record("kind,height,sees", frames, [&](int f) {
      Rows rows;
      for (int lane = 0; lane < 10; ++lane) {
        const std::string name = fmt::format("t{}", lane);
        rows.push_back(guard(fmt::format("{},,{}", lane < 2 ? "camera" : "guard", sees(lane, f) ? name : ""),
                             fmt::format("o{}", lane), 100 * lane));
        rows.push_back(target(name, 10, 100 * lane, crouches(lane, f) ? ",1," : ",,"));
      }
      return rows;
    });
  }
  std::string report() const { return judge(1, "--lag 0").out; }
  /// "defects/pairs".
  std::string slice(const std::string& by, const std::string& value) const {
    const test::CsvRow row = test::row_where(rows("breakdown.csv"), {{"by", by}, {"value", value}});
    return row.at("defects") + "/" + row.at("pairs");
  }
};

TEST_F(DefectBreakdown, NamesAFaultyKindInEveryOutput) {
  record_lanes(30, [](int lane, int) { return lane >= 2; });
  const std::string clause = "all are by observers of the kind camera, against 20.0% of the pairs.";
  const std::string out = report();
  EXPECT_THAT(out, HasSubstr("The defects of sight cluster: " + clause + "\n\n"));
  EXPECT_THAT(out, HasSubstr("camera: 60 of 60; guard: 0 of 240"));
  EXPECT_THAT(out, HasSubstr("o0: 30 of 30; o1: 30 of 30; the others: 0 of 240"));
  EXPECT_THAT(out, Not(HasSubstr("stance")));
  EXPECT_EQ(slice("kind", "camera"), "60/60");
  EXPECT_EQ(slice("observer", "o5"), "0/30");
  EXPECT_EQ(slice("stance", "standing"), "60/300");
  expect(0, "sensebench report results/latest --out again");
  for (const char* page : {"results/latest/report.html", "again/report.html"}) {
    EXPECT_THAT(text(page), HasSubstr(clause));
    EXPECT_THAT(text(page), HasSubstr("<th>camera</th><td>60</td><td>100%</td><td>20.0%</td>"));
  }
}

TEST_F(DefectBreakdown, BlamesOneObserverAndNotItsKind) {
  record_lanes(30, [](int lane, int) { return lane != 1; });
  const std::string out = report();
  EXPECT_THAT(out, HasSubstr("cluster: all are by the observer o1, against 10.0% of the pairs."));
  EXPECT_THAT(out, Not(HasSubstr("of the kind")));
}

TEST_F(DefectBreakdown, NamesAStance) {
  record_lanes(40, [](int, int f) { return f < 30; }, [](int, int f) { return f >= 30; });
  EXPECT_THAT(report(), HasSubstr("cluster: all are about crouching targets, against 25.0% of the pairs.\n\n"));
}

TEST_F(DefectBreakdown, SaysNothingOfAnEvenFaultOrOfAFewDefects) {
  // The guards have 80% of these defects, as they have of the pairs.
  record_lanes(30, [](int, int f) { return f < 15; });
  EXPECT_THAT(report(), Not(HasSubstr("cluster")));
  record_lanes(30, [](int lane, int f) { return lane != 1 || f >= 19; });
  EXPECT_THAT(report(), Not(HasSubstr("cluster")));
  record_still("sees", 50, {guard(""), target("player", 10)});
  EXPECT_THAT(report(), testing::AllOf(Not(HasSubstr("cluster")), Not(HasSubstr("    by "))));
  EXPECT_THAT(text("results/latest/report.html"), Not(HasSubstr("Who has the defects")));
}

// A fence crosses the first three lanes, and a wall the other seven.
TEST_F(DefectBreakdown, HoldsAGroupAgainstTheLinesThatItHides) {
  rule(kRule,
       "{ group = '<Fence>', box = [5, 0, -5, 5.1, 3, 250] }, { group = 'Wall', box = [5, 0, 260, 5.1, 3, 950] }");
  record_lanes(30, [](int lane, int) { return lane < 3; });
  EXPECT_THAT(report(), HasSubstr("of the 90 with a mesh group on the line, all are behind <Fence>, against 30.0%"));
  EXPECT_EQ(slice("group", "Wall"), "0/210");
  EXPECT_THAT(text("results/latest/report.html"), Not(HasSubstr("<Fence>")));
  // With no ray at all, most defects are behind the wall, which is no more at fault than the fence.
  record_lanes(30, [](int, int) { return true; });
  EXPECT_THAT(report(), Not(HasSubstr("cluster")));
}

// Each observer lives for one frame, so ids pass on. One late in the trace stays, and is blind.
TEST_F(DefectBreakdown, KeepsTheWorstOfThousandsOfObservers) {
  record("sees", 300, [](int f) {
    Rows rows{target("player", 10)};
    for (int i = 0; i < 10; ++i) rows.push_back(guard("player", fmt::format("g{}-{}", f, i)));
    if (f >= 150 && f < 200) rows.push_back(guard("", "blind"));
    return rows;
  });
  EXPECT_THAT(judge(1, "--lag 0").out, HasSubstr("all are by the observer blind, against 1.6% of the pairs"));
  EXPECT_EQ(slice("observer", "blind"), "50/50");
  EXPECT_EQ(slice("observer", ""), "0/2901");
}

}  // namespace
}  // namespace sensebench

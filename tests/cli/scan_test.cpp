#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;
using testing::Not;

class ScanCommand : public test::CommandTest {
 protected:
  ScanCommand() { folder_.write("keep.toml", "level = 'keep.obj'\ndoors = [{ groups = ['Door'] }]\n"); }

  //  +--------+--------+
  //  |        : slit   |    16 by 10 m. The wall at x = 8 has a door from z = 6 to 8, and may have a slit at z = 2.
  //  |        D door   |
  //  +--------+--------+
  void build_keep(double slit_m, double door_slit_m = 0, const std::string& more = "") const {
    const auto panels = [](double from, double middle, double to, double gap_m) {
      return test::obj_box(8, 0, from, 8.1, 3, middle - gap_m / 2) +
             test::obj_box(8, 0, middle + gap_m / 2, 8.1, 3, to);
    };
    folder_.write("keep.obj", "o Floor\n" + test::obj_box(0, -0.2, 0, 16, 0, 10) + "o Wall\n" +
                                  panels(0, 2, 6, slit_m) + test::obj_box(8, 0, 8, 8.1, 3, 10) + "o Door\n" +
                                  panels(6, 7, 8, door_slit_m) + more);
  }

  /// What `probe` says of the witnesses in the default folder.
  std::vector<test::CsvRow> probed() const {
    return test::parse_csv(expect(0, "sensebench probe --from results/latest --pairs results/latest/findings.csv").out);
  }

  static double number(const test::CsvRow& row, const char* column) { return std::stod(row.at(column)); }
};

TEST_F(ScanCommand, ProbeConfirmsTheWitnessOfAFiveMillimetreCrack) {
  build_keep(0.005);
  const std::string out = expect(0, "sensebench scan keep.toml --threads 1").out;
  EXPECT_THAT(out, HasSubstr("keep.obj has 1 crack\n"));
  EXPECT_THAT(out, HasSubstr("not checked  Unwatched ground: the scenario places no observer"));
  EXPECT_THAT(out, HasSubstr("not checked  Sound leaks: a baked navmesh"));
  const std::string findings = text("results/latest/findings.csv");
  EXPECT_THAT(findings, testing::StartsWith("id,finding,x,y,z,size,groups,ox,oy,oz,tx,ty,tz,"));
  const test::CsvRow crack = test::row_where(rows("findings.csv"), {{"finding", "crack"}});
  EXPECT_NEAR(number(crack, "x"), 8.05, 0.06);
  EXPECT_NEAR(number(crack, "z"), 2, 0.01);
  EXPECT_NEAR(number(crack, "size"), 0.005, 0.0005);
  EXPECT_EQ(crack.at("groups"), "Wall");
  EXPECT_NE(test::row_where(probed(), {{"row", "1"}, {"sense", "sight"}}).at("grade"), "none");

  expect(0, "sensebench scan keep.toml --threads 3 --out three");
  EXPECT_EQ(text("three/findings.csv"), findings);
}

TEST_F(ScanCommand, TheGapSaysWhatIsACrack) {
  build_keep(0.15);
  expect(0, "sensebench scan keep.toml", "No fault was found in keep.obj");
  expect(2, "sensebench explain results/latest 1", "the scan found nothing");
  expect(0, "sensebench scan keep.toml --gap 0.2", "has 1 crack");
  // A gate that fell back to the default gap would not see the second one.
  build_keep(0.15, 0.15);
  expect(1, "sensebench gate keep.toml --baseline results/latest --out new", "new: a crack of 15.0 cm");
}

TEST_F(ScanCommand, ExplainsAFindingAndRebuildsItsPageWithoutTheLevel) {
  build_keep(0, 0.05);
  expect(
      0,
      "sed -i 's/^o Door/o Door<i>/' keep.obj; sensebench scan --level keep.obj --set 'doors=[{groups=[\"Door*\"]}]'");
  expect(0, "sensebench explain results/latest 1", "5.0 cm");
  EXPECT_THAT(text("results/latest/explain-1.svg"), HasSubstr("line of sight"));
  expect(2, "sensebench explain results/latest 2", "its ids run from 1 to 1");
  build_keep(0);
  expect(0, "sensebench explain results/latest 1", "has changed since the scan");

  const std::string page = text("results/latest/report.html");
  EXPECT_THAT(page, HasSubstr("Door&lt;i&gt;"));
  EXPECT_THAT(page, Not(HasSubstr("Door<i>")));
  expect(0, "rm keep.obj results/latest/report.html; sensebench report results/latest");
  EXPECT_EQ(text("results/latest/report.html"), page);
  expect(2, "sensebench report results/latest results/latest --out both", "merges with nothing");
}

// The guard stands at (1, 5) and faces the wall, so it sees none of the second room.
TEST_F(ScanCommand, ShowsWhatAGuardWatchesAndHowFarASoundCarries) {
  build_keep(0);
  const std::string scan = "sensebench scan keep.toml --set 'place=[{name=\"sentry\",at=[1,5]}]' --from 10,0,2 ";
  const std::string out = expect(0, scan + "--to 14,0,2 --sound 12,0,5,2").out;
  EXPECT_THAT(out, HasSubstr("standing: an unseen way of 4."));
  for (const test::CsvRow& cell : rows("watched.csv")) {
    const double ahead_m = number(cell, "x") - 1;
    const bool in_view = ahead_m > 2 && ahead_m < 6.5 && std::abs(number(cell, "z") - 5) < ahead_m / 2;
    if (in_view || number(cell, "x") > 8.5) {
      EXPECT_EQ(number(cell, "standing"), in_view ? 1 : 0) << cell.at("x") << ", " << cell.at("z");
    }
  }
  double heard_m2 = 0;
  for (const test::CsvRow& cell : rows("sound.csv")) heard_m2 += number(cell, "area_m2");
  EXPECT_NEAR(heard_m2, 3.14 * 2 * 2, 1.5);
  EXPECT_EQ(rows("findings.csv").at(0).at("finding"), "unwatched");
  EXPECT_EQ(rows("findings.csv").at(0).at("ox"), "");
  EXPECT_THAT(probed(), testing::IsEmpty());
  for (const char* part : {"Watched ground, crouching", "unseen way</text", "a guard is alerted"})
    EXPECT_THAT(text("results/latest/plans.json"), HasSubstr(part));
  expect(0, "sensebench explain results/latest 1", "no placed observer ever sees");
  expect(0, scan + "--to 5,0,5", "no unseen way, as the goal is watched");
}

TEST_F(ScanCommand, ANavmeshThroughAWallLeaksAndFailsTheGate) {
  build_keep(0);
  folder_.write("flat.obj", "v 0.5 0 0.5\nv 0.5 0 9.5\nv 15.5 0 9.5\nv 15.5 0 0.5\nf 1 2 3 4\n");
  expect(0, "sensebench scan keep.toml --out old");
  expect(1, "sensebench gate --baseline old --navmesh flat.obj --navmesh-scale 1", "new: a sound leak");
  const std::string id = rows("findings.csv").at(0).at("id");
  EXPECT_NE(test::row_where(probed(), {{"row", id}, {"sense", "hearing"}}).at("grade"), "none");
}

TEST_F(ScanCommand, ACrackThroughAShutDoorFailsTheGateAndAnUnrelatedEditDoesNot) {
  build_keep(0.02);
  expect(0, "sensebench scan keep.toml --out old; cp -r old kept");
  expect(0, "sensebench gate --baseline old --update; diff -r old kept", "the baseline is as it was");
  build_keep(0.02, 0, "o Crate\n" + test::obj_box(2, 0, 7, 3, 1, 8));
  expect(0, "sed -i 's/^o Wall/o Rampart/' keep.obj; sensebench gate --baseline old", "Passed");
  build_keep(0.06);
  expect(1, "sensebench gate --baseline old", "by Wall; it was 2.0 cm");
  EXPECT_NEAR(number(test::row_where(rows("findings.csv"), {{"finding", "crack"}}), "size"), 0.06, 0.002);

  build_keep(0.02, 0.05);
  expect(1, "sensebench gate keep.toml --baseline old", "Failed: 1 crack is new");
  EXPECT_THAT(text("results/latest/gate.md"), testing::ContainsRegex("new.*crack of 5.0 cm at .*8.0.*7.00.*by Door"));
  EXPECT_THAT(text("results/latest/gate.xml"), HasSubstr("<failure"));
  EXPECT_EQ(check({{"verdict", "known"}}).at("groups"), "Wall");
  expect(0, "sensebench explain results/latest " + check({{"verdict", "new"}}).at("id"), "Door");
  expect(1, "sensebench gate --baseline old --candidate results/latest --out stored", "by Door");

  expect(0, "sensebench gate --baseline old --update; sensebench gate --baseline old", "already had 2");
  build_keep(0);
  expect(0, "sensebench gate --baseline old", "gone: a crack of 5.0 cm");
}

TEST_F(ScanCommand, AScenarioAcceptsOneFindingWithAReason) {
  build_keep(0);
  expect(0, "sensebench scan keep.toml --out old");
  folder_.write("keep.toml",
                text("keep.toml") + "[[accepted]]\nfinding = 'crack'\nat = [8, 1.5, 7]\nreason = 'a peephole'\n");
  const std::string gate = "sensebench gate keep.toml --baseline old";
  expect(0, gate, "there is no crack at (8.00, 1.50, 7.00) to accept");
  build_keep(0, 0.05);
  expect(0, gate, "a peephole");
  build_keep(0.05, 0.05);
  expect(1, gate, "Failed: 1 crack is new");
}

TEST_F(ScanCommand, RefusesBadInput) {
  build_keep(0);
  expect_refusal(program("scan keep.toml --gap 0"), "--gap");
  expect_refusal(program("scan keep.toml --from 1,0,1"), "add --to");
  expect_refusal(program("scan keep.toml --sound 1,0,1"), "a place and a range");
  expect_refusal(program("scan keep.toml --set 'accepted=[{finding=\"crack\",at=[0,0,0]}]'"), "reason");
  expect(0, "sensebench scan keep.toml --out old");
  expect_refusal(program("gate yard.toml --baseline old"), "is a scan of keep.obj");
  expect_refusal(program("gate --baseline old --seeds 5"), "--seeds means nothing");
  expect(2, "rm old/findings.csv; sensebench gate --baseline old", "findings.csv");
}

}  // namespace
}  // namespace sensebench

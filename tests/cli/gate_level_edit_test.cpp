#include <string>

#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

class GateOnAnEditedLevel : public test::CommandTest {
 protected:
  GateOnAnEditedLevel() {
    folder_.write("hall.obj", test::obj_hall());
    folder_.write("hall.toml", "level = 'hall.obj'\nagents = 100\ntargets = 100\nticks = 2\nrepetitions = 1\n");
  }

  /// As on a build machine, which has nothing cached from the day of the baseline.
  const std::string elsewhere = "SENSEBENCH_CACHE=$(mktemp -d -p .) ";
  const std::string speck = "v 5 -50 5\nv 5.01 -50 5\nv 5 -50 5.01\nf -3 -2 -1\n";
};

TEST_F(GateOnAnEditedLevel, AMovedCratePassesAndARemovedWallDoesNot) {
  const std::string gate = "sensebench gate hall.toml --baseline old --seeds 6 --strict";
  expect(0, gate + " --update --sight batched,ray-fan:rays=4 --hearing navmesh-path --targets 100");
  folder_.write("hall.obj", test::obj_hall(4));
  expect(0, elsewhere + gate, "rates over several seeds");
  EXPECT_EQ(check({{"sense", "sight"}, {"figure", "expected"}})["samples"], "6");
  EXPECT_EQ(check({{"figure", "nodes_before_edit"}, {"strategy", "navmesh-path"}})["change"], "0");

  folder_.write("hall.obj", test::obj_hall(3, false));
  expect(1, gate, "by the edit, what the rule perceives rose");
  expect(0, "sensebench run hall.toml --out new --sight batched,ray-fan:rays=4 --hearing navmesh-path");
  expect(1, "sensebench gate --baseline old --candidate new --seeds 6", "what the rule perceives rose");
}

TEST_F(GateOnAnEditedLevel, AMovedLampHidesNoRemovedWall) {
  const std::string gate = "sensebench gate hall.toml --baseline old --seeds 6 --sight batched --strict --set ";
  expect(0, gate + "light.ambient=0.9 --update");
  expect(0, gate + "light.ambient=0.91 --set 'crowd.near=[1,0,1]'", "Passed");
  folder_.write("hall.obj", test::obj_hall(3, false));
  expect(1, gate + "light.ambient=0.91", "by the edit, what the rule perceives rose");
}

TEST_F(GateOnAnEditedLevel, NoEditHidesARegressionInCode) {
  const std::string gate = "sensebench gate hall.toml --sight ./mine.so --seeds 3 --baseline ";
  build_plugin("mine.so", "-DMISS_PERCENT=23");
  expect(0, gate + "kept --update; sensebench run hall.toml --sight ./mine.so --out ran");
  folder_.write("hall.obj", test::obj_hall() + speck);
  expect(0, elsewhere + gate + "kept --strict", "Passed");

  build_plugin("mine.so", "-DMISS_PERCENT=26");
  expect(1, elsewhere + gate + "kept", "on the level as it was, missed rose");
  folder_.write("hall.obj", test::obj_hall(7));
  expect(1, gate + "ran", "on the level as it was, missed rose");
}

TEST_F(GateOnAnEditedLevel, WithoutTheOldLevelItSaysWhatItCouldHaveSeen) {
  expect(0, "sensebench run hall.toml --sight ray-fan:rays=4 --out old");
  folder_.write("hall.obj", test::obj_hall(7));
  const test::Outcome gate = expect(3, elsewhere + "sensebench gate --baseline old --strict", "it could have seen +");
  EXPECT_THAT(gate.out, testing::HasSubstr("there is no copy of hall.obj as it was"));
  EXPECT_THAT(gate.out, testing::Not(testing::HasSubstr("Passed")));
}

TEST_F(GateOnAnEditedLevel, ADamagedSceneFileIsNeverPlayed) {
  expect(0, "sensebench gate hall.toml --sight batched --baseline old --update");
  folder_.write("hall.obj", test::obj_hall(7));
  expect(3, "truncate -s -4 old/scene-*.bin; " + elsewhere + "sensebench gate --baseline old --seeds 3 --strict",
         "no copy");
}

TEST_F(GateOnAnEditedLevel, AMovedLampOrAnotherRouteIsAnEditLikeAnyOther) {
  expect(0, "echo 'light.points = [{ at = [8, 2, 0] }]' >lamp; (echo; cat lamp) >>yard.toml");
  expect(0, "sensebench gate yard.toml --baseline old --update");
  expect(0,
         R"(sed -i 's/at = \[8, 2, 0\]/at = [1, 2, 4]/' yard.toml; sensebench gate yard.toml --baseline old --strict)",
         "has been edited");
  expect(
      0,
      R"(sed -i 's/at = \[8, 0, 0\]/route = [[2, 0, 0], [2, 0, 3]]/; s/place = \[/&{ name = "more", at = [0, 0, 1] }, /' yard.toml
               sensebench gate yard.toml --baseline old --strict)",
      "Passed");
  expect(1, "sed -i '/radius/s/,4,0,/,3,0,/' old/correctness.csv; sensebench gate yard.toml --baseline old",
         "phantom rose from 3 to 4");
}

// The guard now sees a second target, further off, so the median reaction is slower. The sensor is as good as before.
TEST_F(GateOnAnEditedLevel, ReactionsThatAnEditShiftsALittleDoNotBlock) {
  const auto yard = [&](const std::string& bush) {
    folder_.write("bush.toml", R"(level = "none"
      agents = 0
      ticks = 2
      run.sight = "batched"
      place = [{ name = "guard", at = [0, 0, 0], count = 30, step = [0, 0, 0.01] }, { name = "a", role = "target", at = [8, 0, 0] },
               { name = "lone", at = [0, 0, 100] }, { name = "b", role = "target", at = [19, 0, 100] }]
      solids = [{ box = [-5, 0, 50, -4, 1, 51] })" +
                                   bush + "]");
  };
  yard(", { box = [9, 0, 99, 10, 2, 101] }");
  expect(0, "sensebench gate bush.toml --baseline old --update");
  yard("");
  expect(0, "sensebench gate bush.toml --baseline old --strict", "Passed");
  EXPECT_GT(std::stod(check({{"figure", "reaction_s_max"}})["change"]), 0);
}

}  // namespace
}  // namespace sensebench

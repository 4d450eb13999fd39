#include <string>

#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

//  ====-._          A loft at y = 3 from x = 0 to 8, and a ramp down from it along z = 0 to 2.
//  _______'-._|__   The floor is 24 by 10 m, with a wall at x = 20 from z = 0 to 7.
class LoftPlans : public test::CommandTest {
 protected:
  void write_loft(const std::string& file, const std::string& keys) const {
    folder_.write(file, R"(level = "none"
      agents = 0
      ticks = 4
      repetitions = 1
      run = { sight = "angle-ray", hearing = "radius" }
      solids = [{ box = [0, -0.2, 0, 24, 0, 10] }, { box = [0, 2.8, 0, 8, 3, 10] }, { box = [20, 0, 0, 20.2, 2.5, 7] },
                { polygon = [[8, 3, 0], [8, 3, 2], [14, 0, 2], [14, 0, 0]] }]
      )" + keys);
  }
};

TEST_F(LoftPlans, EachThingIsOnItsOwnStorey) {
  write_loft("loft.toml", R"(light.points = [{ at = [4, 5, 5] }]
    place = [{ name = "up<&>", at = [4, 3, 5] }, { name = "down", role = "target", route = [[10, 5], [18, 5]] }])");
  expect(0, "sensebench inspect loft.toml --svg loft.svg");
  const std::string svg = text("loft.svg");
  const std::size_t upper = svg.find("storey 2 at y = 3");
  ASSERT_NE(upper, std::string::npos);
  EXPECT_THAT(svg.substr(0, upper), AllOf(HasSubstr(">down<"), HasSubstr("s route<"), HasSubstr(">wall<"),
                                          HasSubstr(">y=0<"), Not(HasSubstr(">lamp<")), Not(HasSubstr("zone"))));
  EXPECT_THAT(svg.substr(upper), AllOf(HasSubstr(">up&lt;&amp;&gt;<"), HasSubstr(">lamp<"), HasSubstr("alert zone"),
                                       HasSubstr(">y=3<"), Not(HasSubstr(">down<")), Not(HasSubstr(">wall<"))));
}

TEST_F(LoftPlans, APointWithNoHeightPlaysAsWithOne) {
  const auto hash_with = [&](const std::string& point) {
    write_loft(
        "loft.toml",
        "place = [{ at = [4, 0, 5] }, { role = 'target', at = [9, 0, 5] }, { role = 'target', at = " + point + " }]");
    expect(0, "sensebench run loft.toml --hearing none");
    return rows("timing.csv").at(0).at("result_hash");
  };
  const std::string seen = hash_with("[12, 0, 5]");
  EXPECT_EQ(hash_with("[12, 5]"), seen);
  EXPECT_NE(hash_with("[22, 5]"), seen) << "behind the wall";
}

TEST_F(LoftPlans, APointWithTwoFloorsIsRefusedButThePlanIsDrawn) {
  write_loft("loft.toml",
             "place = [{ name = 'lost', at = [4, 5] }, { name = 'found', role = 'target', at = [12, 5] }]");
  expect(2, "sensebench run loft.toml", "floors at y = 0 and 3");
  expect(2, "sensebench inspect loft.toml", "floors at y = 0 and 3");
  EXPECT_THAT(text("results/latest/level.svg"), AllOf(HasSubstr(">found<"), Not(HasSubstr(">lost<"))));
  expect(0, "sensebench inspect loft.toml --no-bake", "are not drawn or checked");
}

TEST_F(LoftPlans, ARouteThroughAWallIsReported) {
  write_loft("loft.toml", "place = [{ route = [[16, 5], [23, 5]] }, { role = 'target', at = [18, 5] }]");
  const std::string fault = "runs through 'Wall' at [20, 0, 5]";
  expect(0, "sensebench run loft.toml", fault);
  EXPECT_THAT(inspected("loft.toml --svg loft.svg")["warnings"].dump(), HasSubstr(fault));
  EXPECT_THAT(text("loft.svg"), HasSubstr("route in a wall"));
  expect(0, "sensebench simulate loft.toml --set play.game=stealth --set play.seeds=1");
}

TEST_F(LoftPlans, TheBuiltInRoutesAreSound) {
  EXPECT_EQ(inspected("heist --no-bake")["warnings"].dump(), "[]");
  for (const char* name : {"waits", "blocker-moves"})
    EXPECT_THAT(expect(0, std::string("sensebench validate --filter ") + name).err, Not(HasSubstr("route")));
}

}  // namespace
}  // namespace sensebench

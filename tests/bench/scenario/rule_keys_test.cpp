#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

void expect_keys_refused(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& each : cases) {
    EXPECT_THAT(test::error_of([&] { test::scenario_from(each.first); }),
                testing::AllOf(testing::StartsWith("s.toml:"), testing::HasSubstr(each.second)))
        << each.first;
  }
}

TEST(RuleKeys, ABadValueOfTheRuleIsRefusedWithAdvice) {
  expect_keys_refused({
      {"sight.zones = [{ range = 10, keep_range = 5 }]", "at least the zone's range, 10"},
      {"sight.zones = [{ angle = 90, keep_angle = 80 }]", "at least the zone's angle, 90"},
      {"sight.zones = [{ vertical_angle = 200 }]", "at most 180"},
      {"sight.zones = [{ shape = 'wedge', vertical_angle = 40 }]", "only a cone has a vertical angle"},
      {"sight.aim_points = ['head']", "like [[0, 1.2, 0], \"eye\"]"},
      {"sight.bodies = ['gaurd']", "did you mean 'guard'?"},
      {"count_walls = 'all'", "choose from hits, groups"},
      {"materials = [{ sight = 0.5 }]", "materials[0].groups is missing"},
      {"materials = [{ groups = ['Hedge'], sound = 2 }]", "from 0 to 1"},
      {"hearing.through_walls = 1.5", "from 0 to 1"},
      {"hearing.max_walls = 1.5", "a whole number"},
      {"hearing.acuity = 0", "above 0"},
      {"reaction.meter.fill = [3, 1]", "put the smaller number first"},
      {"reaction.meter.drain = 0", "from 0.001"},
      {"reaction.meter.suspicious_at = 2", "from 0 to 1"},
  });
}

TEST(RuleKeys, ASoundMustHaveSomeWayWhicheverTableClosesTheLast) {
  expect_keys_refused({
      {"hearing = { direct = false, round_corners = false }", "a sound has no way at all"},
      {"hearing.direct = false\nkinds.dog.hearing.round_corners = false", "a sound has no way at all"},
      {"hearing.round_corners = false\nkinds.dog.hearing.direct = false", "a sound has no way at all"},
  });
}

TEST(RuleKeys, ABadBlockerSoundOrRouteIsRefusedWithAdvice) {
  expect_keys_refused({
      {"blockers = [{ at = [0, 0, 0] }]", "give it one shape"},
      {"blockers = [{ at = [0, 0, 0], sphere = 1, box = [1, 1, 1] }]", "give it one shape"},
      {"blockers = [{ at = [0, 0, 0], spere = 1 }]", "did you mean 'sphere'?"},
      {"blockers = [{ at = [0, 0, 0], box = [0, 0, 0, 1, 1, 1] }]", "its full size, like [8, 3, 2.5]"},
      {"blockers = [{ at = [0, 0, 0], capsule = [2, 1] }]", "at least the diameter"},
      {"blockers = [{ sphere = 1 }]", "give its centre with `at`"},
      {"blockers = [{ at = [0, 0, 0], sphere = 1, see_through = -1 }]", "from 0 to"},
      {"blockers = [{ at = [0, 0, 0], sphere = 1, step = [1, 0, 0] }]", "add `count`"},
      {"blockers = [{ at = [0, 0, 0], sphere = 1, speed = 3 }]", "it stands still, so give it a `route`"},
      {"blockers = [{ at = [0, 0, 0], sphere = 1, name = 'a' }]\nplace = [{ at = [0, 0, 0], name = 'a' }]",
       "already called 'a'"},
      {"sounds = [{ at = [0, 0, 0], range = 3 }]", "either `times` or `every`"},
      {"sounds = [{ at = [0, 0, 0], range = 3, times = 1, every = 1 }]", "either `times` or `every`"},
      {"sounds = [{ at = [0, 0, 0], times = 1 }]", "sounds[0].range is missing"},
      {"place = [{ at = [0, 0, 0], wait = 1 }]", "it stands still, so give it a `route`"},
      {"place = [{ route = [[0, 0, 0], [1, 0, 0]], wait = [1, 2, 3] }]", "a time for each of the 2"},
      {"place = [{ at = [0, 0, 0], stance = [{ time = 1 }] }]", "stance[0].height is missing"},
  });
}

}  // namespace
}  // namespace sensebench

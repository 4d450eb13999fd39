#include "core/sight/eye_grid.hpp"

#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/base/simd.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

using GradesByObserver = std::map<AgentId, Grade>;

GradesByObserver graded_one_by_one(const Frame& frame, const View& view, const SightTarget& target) {
  GradesByObserver grades;
  for (const Agent& observer : frame.observers) {
    const Grade grade = view.grade(observer, target.centre, target.range_scale);
    if (grade != Grade::kNone) grades[observer.id] = grade;
  }
  return grades;
}

GradesByObserver graded_by_grid(const EyeGrid& eyes, const View& view, const SightTarget& target, Vectors vectors) {
  RayList rays;
  rays.make_room(eyes.size());
  Work work;
  eyes.add_rays(view, {target.centre, target.range_scale}, rays, work, vectors);
  GradesByObserver grades;
  for (std::size_t ray = 0; ray < rays.size; ++ray) {
    const ZoneHit found{rays.tags[ray]};
    EXPECT_TRUE(grades.emplace(eyes.id(found.slot()), found.grade()).second);
    EXPECT_EQ(rays.segment(ray).from, eyes.eye(found.slot()));
    EXPECT_EQ(rays.segment(ray).to, target.centre);
  }
  return grades;
}

class EyeGridOn : public testing::TestWithParam<std::string> {
  void SetUp() override { hold_simd_to(GetParam()); }
  void TearDown() override { hold_simd_to(""); }
};
INSTANTIATE_TEST_SUITE_P(Simd, EyeGridOn, testing::ValuesIn(simd_targets()));

TEST_P(EyeGridOn, EitherWidthListsTheObserversThatHaveAPointInView) {
  for (const char* zones : {"", "sight.zones = [{ shape = 'wedge', range = 15, angle = 120 }]"}) {
    const test::Playback play(fmt::format("level = 'field:size=40'\nagents = 300\ntargets = 10\nticks = 1\n{}", zones));
    const Frame& frame = play.frames.front();
    std::vector<std::uint32_t> everyone(frame.observers.size());
    std::iota(everyone.begin(), everyone.end(), 0U);
    const KindId kind = frame.observers.front().kind;
    SightStates states(*play.world);
    states.update(frame);
    const SightState& state = states[kind];
    EyeGrid eyes;
    eyes.build(frame, everyone, kind, state);

    std::size_t pairs = 0;
    for (const SightTarget& target : state.targets()) {
      const GradesByObserver expected = graded_one_by_one(frame, state.view(), target);
      pairs += expected.size();
      EXPECT_EQ(graded_by_grid(eyes, state.view(), target, Vectors::kWidest), expected) << zones;
      EXPECT_EQ(graded_by_grid(eyes, state.view(), target, Vectors::kUpTo256Bits), expected) << zones;
    }
    EXPECT_GT(pairs, 100U) << zones;
  }
}

}  // namespace
}  // namespace sensebench

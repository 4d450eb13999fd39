#include "core/model/last_looks.hpp"

#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// Observer 0 has seen targets 2 and 3, and observer 1 has seen target 2.
class LastLooksOfTwo : public testing::Test {
 protected:
  static constexpr Percept k0Sees2{0, 2, Grade::kAlert};
  static constexpr Percept k0Sees3{0, 3, Grade::kSuspicious};
  static constexpr Percept k1Sees2{1, 2, Grade::kAlert};

  LastLooksOfTwo() {
    looks_.begin_tick(frame_);
    looks_.record(frame_, std::vector{0U, 1U}, std::vector{k1Sees2, k0Sees3, k0Sees2});
  }

  std::vector<Percept> on_next_tick(const Frame& frame) {
    looks_.begin_tick(frame);
    return looks_.all(frame);
  }

  Frame frame_{.id_limit = 4, .observers = {{.id = 0}, {.id = 1}}, .targets = {{.id = 2}, {.id = 3}}};
  LastLooks looks_;
};

TEST_F(LastLooksOfTwo, ALookStandsUntilThatObserversNext) {
  for (int tick = 0; tick < 3; ++tick)
    EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees2, k0Sees3, k1Sees2));
  looks_.record(frame_, std::vector{0U}, std::vector{k0Sees3});
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees3, k1Sees2));
  looks_.record(frame_, std::vector{1U}, {});
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees3));
}

TEST_F(LastLooksOfTwo, OneFrameWithoutEitherAgentEndsASighting) {
  Frame fewer = frame_;
  fewer.observers.pop_back();
  fewer.targets.pop_back();
  EXPECT_THAT(on_next_tick(fewer), testing::ElementsAre(k0Sees2));
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees2));
}

TEST_F(LastLooksOfTwo, OneFrameAsATargetAloneEndsAnObserversSightings) {
  Frame demoted = frame_;
  demoted.targets.push_back(demoted.observers.back());
  demoted.observers.pop_back();
  on_next_tick(demoted);
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees2, k0Sees3));
}

TEST_F(LastLooksOfTwo, AnIdThatPassesOnEndsASighting) {
  ++frame_.targets[1].generation;
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees2, k1Sees2));
  ++frame_.observers[0].generation;
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k1Sees2));
  looks_.record(frame_, std::vector{0U}, std::vector{k0Sees3});
  EXPECT_THAT(on_next_tick(frame_), testing::ElementsAre(k0Sees3, k1Sees2));
}

}  // namespace
}  // namespace sensebench

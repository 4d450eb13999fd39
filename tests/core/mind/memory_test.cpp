#include "core/mind/memory.hpp"

#include <gmock/gmock.h>

namespace sensebench {
namespace {

using testing::ElementsAre;

std::vector<AgentId> remembered_on(const Memory& memory, LayerMask layers) {
  std::vector<AgentId> ids;
  for (const Recollection& seen : memory.seen_on(layers)) ids.push_back(seen.id);
  return ids;
}

TEST(Memory, AnswersByLayerWithTheLatestFirst) {
  Memory memory;
  memory.record({.id = 1}, 1, 0);
  memory.record({.id = 2}, 2, 1);
  memory.record({.id = 3}, 1, 2);
  memory.record({.id = 1, .feet = {7, 0, 0}}, 1, 3);
  EXPECT_THAT(remembered_on(memory, 1), ElementsAre(1, 3));
  EXPECT_EQ(memory.latest_on(1)->where, (Vec3{7, 0, 0}));
  EXPECT_EQ(memory.latest_on(2)->when_s, 1);
  EXPECT_FALSE(memory.latest_on(4));
  EXPECT_TRUE(memory.has_seen({.id = 2}));
  EXPECT_FALSE(memory.has_seen({.id = 2, .generation = 1}));
}

TEST(Memory, ForgetsWhenFullByAgeAndWhatIsGone) {
  Memory memory(4);
  for (AgentId id = 0; id < 5; ++id) memory.record({.id = id}, 1, id);
  EXPECT_THAT(remembered_on(memory, kAllLayers), ElementsAre(4, 3, 2, 1));
  memory.forget_older_than(3, 5);
  EXPECT_THAT(remembered_on(memory, kAllLayers), ElementsAre(4, 3, 2));

  const std::vector<Agent> targets{{.id = 2}, {.id = 3, .generation = 1}};
  AgentIndex index;
  index.update(targets, 5);
  memory.forget_missing(index);
  EXPECT_THAT(remembered_on(memory, kAllLayers), ElementsAre(2));
}

}  // namespace
}  // namespace sensebench

#include "core/model/chunked_job.hpp"

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(ChunkedJob, AppendsInTheOrderOfTheItemsOnAnyNumberOfThreads) {
  for (const std::size_t threads : {1U, 2U, 5U}) {
    const Workers workers(threads);
    ChunkedJob job(workers);
    for (const AgentId items : {1000U, 0U, 7U, 15U}) {
      std::vector<Percept> expected{{9, 9}};
      for (AgentId item = 0; item < items; ++item) expected.push_back({item, item / 7 * 7});
      std::vector<Percept> out{{9, 9}};
      const Work work = job.run(items, 7, out, [](const Chunk& chunk) {
        for (std::size_t item = chunk.first; item < chunk.last; ++item) {
          chunk.out.push_back({static_cast<AgentId>(item), static_cast<AgentId>(chunk.first)});
          ++chunk.work.rays;
        }
      });
      EXPECT_EQ(out, expected);
      EXPECT_EQ(work.rays, items);
    }
  }
}

}  // namespace
}  // namespace sensebench

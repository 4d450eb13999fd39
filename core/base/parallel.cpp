#include "core/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace sensebench {

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Workers::Workers(std::size_t threads) : threads_(threads) {
  assert(threads >= 1);
  if (threads > 1) arena_ = std::make_unique<Arena>(static_cast<int>(std::min(threads, cores())));
}

Workers::~Workers() = default;

std::size_t Workers::cores() { return static_cast<std::size_t>(tbb::info::default_concurrency()); }

void Workers::spread(std::size_t count, const void* job, Call call) const {
  // One task a thread, each drawing indices from a counter: the load evens out, and a task's number names its scratch.
  std::atomic<std::size_t> next = 0;
  arena_->execute([&] {
    tbb::parallel_for(std::size_t{0}, std::min(threads_, count), [&](std::size_t thread) {
      for (std::size_t index = next++; index < count; index = next++) call(job, index, thread);
    });
  });
}

}  // namespace sensebench

#include "core/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <exception>

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace sensebench {

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Workers::Workers(std::size_t threads) : threads_(threads) {
  assert(threads >= 1);
  if (threads == 1) return;
  arena_ = std::make_unique<Arena>(static_cast<int>(std::min(threads, cores())));
  const auto run = [](std::size_t count, ParallelFor::Task task, void* context, void* arena) {
    static_cast<Arena*>(arena)->execute(
        [&] { tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) { task(index, context); }); });
  };
  jobs_ = {threads, run, arena_.get()};
}

Workers::Workers(const ParallelFor& jobs) : threads_(jobs.run != nullptr ? jobs.threads : 1), jobs_(jobs) {
  assert(threads_ >= 1);
}

Workers::~Workers() = default;

std::size_t Workers::cores() { return static_cast<std::size_t>(tbb::info::default_concurrency()); }

void Workers::spread(std::size_t count, const void* job, Call call) const {
  // One task a thread, each drawing indices from a counter: the load evens out, and a task's number names its scratch.
  struct Loop {
    std::size_t count;
    const void* job;
    Call call;
    std::atomic<std::size_t> next = 0;
    std::atomic_flag has_failed = {};
    std::exception_ptr failure = {};
  } loop{count, job, call};
  const auto task = [](std::size_t thread, void* context) {
    Loop& shared = *static_cast<Loop*>(context);
    // A game's job system may be built without exceptions.
    try {
      for (std::size_t index = shared.next++; index < shared.count; index = shared.next++)
        shared.call(shared.job, index, thread);
    } catch (...) {
      shared.next = shared.count;
      if (!shared.has_failed.test_and_set()) shared.failure = std::current_exception();
    }
  };
  jobs_.run(std::min(threads_, count), task, &loop, jobs_.user);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace sensebench

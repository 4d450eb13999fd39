#pragma once

#include <cstddef>
#include <memory>

namespace sensebench {

/// A game's own job system. Without `run`, all work is done on the caller's thread.
struct ParallelFor {
  using Task = void (*)(std::size_t index, void* context);
  std::size_t threads = 1;  ///< The most tasks in one call.
  /// Must call `task(index, context)` once for each index below `count`, on any threads, and return when all have. No
  /// task waits for another, so it may run them one after the other.
  void (*run)(std::size_t count, Task task, void* context, void* user) = nullptr;
  void* user = nullptr;
};

/// A fixed number of threads, the caller's among them. With one thread it is a plain loop.
class Workers {
 public:
  explicit Workers(std::size_t threads = 1);
  /// It starts no thread of its own.
  explicit Workers(const ParallelFor& jobs);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// The cores that this process may use.
  static std::size_t cores();
  std::size_t threads() const { return threads_; }

  /// Calls `job(index, thread)` for every index below `count`, in no set order, and passes on what it throws.
  /// `thread` is below threads() and is there to pick scratch memory: results must depend on `index` alone.
  template <typename Job>
  void parallel_for(std::size_t count, const Job& job) const {
    if (threads_ == 1 || count <= 1) {
      for (std::size_t index = 0; index < count; ++index) job(index, std::size_t{0});
      return;
    }
    spread(count, &job, [](const void* erased, std::size_t index, std::size_t thread) {
      (*static_cast<const Job*>(erased))(index, thread);
    });
  }

  /// Wakes the pool ahead of a parallel_for(). A sleeping thread takes tens of microseconds to wake, and can do so
  /// while the caller prepares the work.
  void wake() const {
    parallel_for(threads_, [](std::size_t /*index*/, std::size_t /*thread*/) {});
  }

 private:
  using Call = void (*)(const void* job, std::size_t index, std::size_t thread);
  void spread(std::size_t count, const void* job, Call call) const;

  struct Arena;
  std::size_t threads_;
  std::unique_ptr<Arena> arena_;
  ParallelFor jobs_;
};

}  // namespace sensebench

#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "bench/system/monitor.hpp"
#include "core/base/parallel.hpp"

namespace sensebench::scan {

/// A parallel_for() that stops now and then to report its progress, as a Monitor is not thread-safe.
template <typename Job>
void run_in_batches(const Workers& workers, std::size_t count, Monitor& monitor, std::string_view step,
                    const Job& job) {
  const std::size_t batch = std::max(count / 50, 4 * workers.threads());
  for (std::size_t first = 0; first < count; first += batch) {
    monitor.progress(step, static_cast<double>(first) / static_cast<double>(count));
    workers.parallel_for(std::min(batch, count - first),
                         [&](std::size_t index, std::size_t thread) { job(first + index, thread); });
  }
  monitor.progress(step, 1);
}

}  // namespace sensebench::scan

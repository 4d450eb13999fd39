#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "bench/system/stopwatch.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

struct TimedTick {
  Work work;
  double ms = 0;
};

/// All that the schedule and the strategy do on one frame, less what the strategy says is not its own.
inline TimedTick time_tick(const Frame& frame, Schedule& schedule, Strategy& strategy, Looks& looks) {
  Work work;
  const double overhead_before = strategy.overhead_ms();
  const double whole_ms = milliseconds_of([&] { work = schedule.tick(frame, strategy, looks); });
  return {work, std::max(whole_ms - (strategy.overhead_ms() - overhead_before), 0.0)};
}

/// Reads and writes every cache line, as a plain fill might go round the caches.
inline void evict_caches(std::span<volatile std::uint8_t> ballast) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < ballast.size(); at += kCacheLine) ballast[at] = ballast[at] ^ 1U;
}

}  // namespace sensebench

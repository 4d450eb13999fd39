#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/sensors/live_sensor.hpp"
#include "bench/timing/statistics.hpp"

namespace sensebench {

/// One pass of a fresh strategy over all the frames. The first tick is cold and is left out of the other figures,
/// unless it is the only one.
struct Repetition {
  double setup_ms = 0;
  double cold_ms = 0;
  std::vector<double> tick_ms;
  std::vector<double> awareness_ms;  ///< What the observers' minds took on each of those ticks.
  double cpu_ms = 0;                 ///< A tick, over all threads, by Google Benchmark's clock.
  std::optional<double> anchors_ms;  ///< A mean over `tick_ms`, for a strategy that finds its own.
  std::size_t memory_bytes = 0;
  Work work;  ///< Summed over `tick_ms`.
  std::uint64_t looks = 0;
  Work worst_work;  ///< Each count's highest tick.
  std::uint64_t result_hash = 0;
};

/// The repetitions of a sensor on one number of threads.
struct Timing {
  std::uint32_t threads = 1;
  std::vector<Repetition> repetitions;
};

/// Memory to sweep through the caches before each timed tick, as the rest of a game's frame would.
class CacheEvictor {
 public:
  explicit CacheEvictor(std::size_t megabytes) : ballast_(megabytes << 20U) {}
  void evict();

 private:
  std::vector<std::uint8_t> ballast_;
};

/// Calls `timed` for each tick in order, and after each call `untimed`. It fills in the times and the counts of work.
Repetition time_ticks(std::uint32_t ticks, std::size_t evict_mb, const std::function<TickCost(std::uint32_t)>& timed,
                      const std::function<void(std::uint32_t)>& untimed);

/// Times one pass of a fresh sensor and, apart from that, the awareness that its percepts feed. `after_tick` is
/// untimed.
Repetition time_sensor_pass(const SensorSpec& spec, const World& world, FrameSource& frames, const Scenario& scenario,
                            std::size_t threads, const std::function<void(const Looks&)>& after_tick);

/// Adds a tick's percepts to a hash that does not depend on their order.
std::uint64_t hash_percepts(std::uint64_t so_far, std::uint32_t tick, std::span<const Percept> percepts);

struct TickTimes {
  double mean = 0;
  Interval interval;  ///< Of the mean, at 95%.
  double median = 0;
  double p99 = 0;  ///< The median of the repetitions' own, so that one disturbed pass does not set it.
  double max = 0;
};
TickTimes summarise(std::span<const Repetition> repetitions);

}  // namespace sensebench

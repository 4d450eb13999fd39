// The one file that knows Google Benchmark.

#include "bench/timing/timing.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <string>
#include <utility>

#include <benchmark/benchmark.h>

#include "bench/system/stopwatch.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/mind/minds.hpp"

namespace sensebench {
namespace {

/// Keeps Google Benchmark's reports, which it would otherwise print under a banner about its own build.
struct Collector final : benchmark::BenchmarkReporter {
  std::vector<Run> runs;
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& reports) override { runs.insert(runs.end(), reports.begin(), reports.end()); }
};

/// Google Benchmark takes its defaults from V and the BENCHMARK_* variables, and exits over one that it does not like.
/// Flags outrank them.
void shield_from_environment() {
  static bool shielded = false;
  if (std::exchange(shielded, true)) return;
  std::array<std::string, 11> flags{"sensebench",
                                    "--v=0",
                                    "--benchmark_time_unit=ms",
                                    "--benchmark_color=false",
                                    "--benchmark_filter=.",
                                    "--benchmark_list_tests=false",
                                    "--benchmark_out=",
                                    "--benchmark_format=console",
                                    "--benchmark_out_format=json",
                                    "--benchmark_min_warmup_time=0",
                                    "--benchmark_perf_counters="};
  std::array<char*, flags.size()> arguments{};
  std::ranges::transform(flags, arguments.begin(), [](std::string& flag) { return flag.data(); });
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
}

/// Runs `iteration(state)` exactly `count` times as one benchmark, and returns the CPU time of one.
/// Repetitions are the caller's, so that it can take the strategies in turns and spread the machine's drift over all.
double run_benchmark(std::uint32_t count, const std::function<void(benchmark::State&)>& iteration) {
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    for ([[maybe_unused]] const auto each : state) {
      try {
        if (!failure) iteration(state);
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  shield_from_environment();
  benchmark::RegisterBenchmark("tick", body)
      ->Iterations(count)
      ->Repetitions(1)
      ->ReportAggregatesOnly(false)
      ->UseManualTime()
      ->MeasureProcessCPUTime()
      ->Unit(benchmark::kMillisecond);
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  if (collector.runs.size() != 1 || collector.runs.front().iterations != count) {
    throw Error("Google Benchmark did not run the ticks that it was given; unset the BENCHMARK_* variables");
  }
  return collector.runs.front().GetAdjustedCPUTime();
}

/// Stops Google Benchmark's clocks for as long as it lives.
class Untimed {
 public:
  explicit Untimed(benchmark::State& state) : state_(state) { state_.PauseTiming(); }
  Untimed(const Untimed&) = delete;
  Untimed& operator=(const Untimed&) = delete;
  ~Untimed() { state_.ResumeTiming(); }

 private:
  benchmark::State& state_;
};

Work highest_of(const Work& a, const Work& b) {
  return {std::max(a.pairs_tested, b.pairs_tested), std::max(a.rays, b.rays), std::max(a.nodes, b.nodes),
          std::max(a.overflows, b.overflows)};
}

}  // namespace

std::uint64_t hash_percepts(std::uint64_t so_far, std::uint32_t tick, std::span<const Percept> percepts) {
  const std::uint64_t salt = mix_bits(tick + 1ULL);
  for (const Percept& percept : percepts) {
    so_far += mix_bits(mix_bits(pair_key(percept) ^ salt) + static_cast<std::uint64_t>(percept.grade));
  }
  return so_far;
}

void CacheEvictor::evict() {
  // Each cache line is read and written, as a plain fill might bypass the caches.
  constexpr std::size_t kCacheLine = 64;
  const std::span<volatile std::uint8_t> bytes(ballast_);
  for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) bytes[at] = bytes[at] ^ 1U;
}

Repetition time_ticks(std::uint32_t ticks, std::size_t evict_mb, const std::function<TickCost(std::uint32_t)>& timed,
                      const std::function<void(std::uint32_t)>& untimed) {
  Repetition result;
  CacheEvictor caches(evict_mb);
  caches.evict();
  std::uint32_t tick = 0;
  const auto iteration = [&](benchmark::State& state) {
    const TickCost cost = timed(tick);
    const Untimed paused(state);
    state.SetIterationTime(cost.ms / 1000);
    result.tick_ms.push_back(cost.ms);
    result.looks += cost.looks;
    result.work += cost.work;
    result.worst_work = highest_of(result.worst_work, cost.work);
    untimed(tick++);
    caches.evict();
  };

  result.cpu_ms = run_benchmark(1, iteration);
  const double cold_ms = result.tick_ms.front();
  if (ticks > 1) {
    result = {};
    result.cpu_ms = run_benchmark(ticks - 1, iteration);
  }
  result.cold_ms = cold_ms;
  return result;
}

Repetition time_sensor_pass(const SensorSpec& spec, const World& world, FrameSource& frames, const Scenario& scenario,
                            std::size_t threads, const std::function<void(const Looks&)>& after_tick) {
  const Workers workers(threads);
  LiveSensor sensor(spec, world, workers, frames.pace());
  Minds minds(world.rule(), scenario.reaction.awareness, scenario.noises.loudest_m());
  std::vector<double> awareness_ms;
  double cold_anchors_ms = 0;
  std::uint64_t hash = 0;
  const Frame* frame = &frames.at(0);

  const auto timed = [&](std::uint32_t /*tick*/) {
    sensor.answer(*frame);
    return sensor.cost();
  };
  const auto untimed = [&](std::uint32_t tick) {
    const Looks& looks = sensor.looks();
    awareness_ms.push_back(milliseconds_of([&] {
      if (spec.factory.has_minds) return;
      if (spec.sense == Sense::kSight) return minds.see(*frame, looks.observers, looks.percepts);
      minds.hear(*frame, looks.percepts);
    }));
    if (tick == 0 && frames.ticks() > 1) cold_anchors_ms = sensor.anchors_ms().value_or(0);
    hash = hash_percepts(hash, tick, looks.percepts);
    after_tick(looks);
    if (tick + 1 < frames.ticks()) frame = &frames.at(tick + 1);
  };
  Repetition result = time_ticks(frames.ticks(), scenario.evict_mb, timed, untimed);

  result.awareness_ms.assign(awareness_ms.end() - std::ssize(result.tick_ms), awareness_ms.end());
  if (sensor.has_overhead()) result.cpu_ms = mean_of(result.tick_ms);
  if (sensor.anchors_ms())
    result.anchors_ms = (*sensor.anchors_ms() - cold_anchors_ms) / static_cast<double>(result.tick_ms.size());
  result.setup_ms = sensor.setup_ms();
  result.memory_bytes = sensor.memory_bytes();
  result.result_hash = hash;
  return result;
}

TickTimes summarise(std::span<const Repetition> repetitions) {
  std::vector<double> all;
  std::vector<double> means;
  std::vector<double> p99s;
  for (const Repetition& repetition : repetitions) {
    all.insert(all.end(), repetition.tick_ms.begin(), repetition.tick_ms.end());
    means.push_back(mean_of(repetition.tick_ms));
    p99s.push_back(quantile_of(repetition.tick_ms, 0.99));
  }
  // Ticks in a row are not independent, so the interval goes by whole repetitions, or by fifths of a lone one.
  if (means.size() == 1) {
    means.clear();
    const std::size_t parts = std::min<std::size_t>(5, all.size());
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t first = all.size() * part / parts;
      means.push_back(mean_of(std::span(all).subspan(first, all.size() * (part + 1) / parts - first)));
    }
  }
  const double mean = mean_of(all);
  const Interval spread = interval_of_mean(means);
  const double margin = (spread.high - spread.low) / 2;
  return {mean,
          {std::max(mean - margin, 0.0), mean + margin},
          quantile_of(all, 0.5),
          quantile_of(p99s, 0.5),
          quantile_of(all, 1)};
}

}  // namespace sensebench

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/report/result_files.hpp"
#include "bench/results/provenance.hpp"
#include "bench/text/json.hpp"

namespace sensebench {
namespace {

double deviation_of(std::span<const double> values) {
  return std::sqrt(squares_about_mean(values) / static_cast<double>(values.size() - 1));
}

/// One entry a repetition and, with several, the aggregates that Google Benchmark would add.
void add_benchmark(nlohmann::ordered_json& entries, const RowKey& key, const Timing& timing, std::size_t family) {
  const std::string name = fmt::format("{}/{}/{}/{}/agents:{}/threads:{}", key.case_name, key.sense, key.strategy,
                                       key.schedule, key.agents, timing.threads);
  const auto add = [&](std::size_t iterations, double real_ms, double cpu_ms) -> nlohmann::ordered_json& {
    return entries.emplace_back(nlohmann::ordered_json{{"name", name},
                                                       {"family_index", family},
                                                       {"per_family_instance_index", 0},
                                                       {"run_name", name},
                                                       {"run_type", "iteration"},
                                                       {"repetitions", timing.repetitions.size()},
                                                       {"threads", timing.threads},
                                                       {"iterations", iterations},
                                                       {"real_time", real_ms},
                                                       {"cpu_time", cpu_ms},
                                                       {"time_unit", "ms"}});
  };
  std::vector<double> real;
  std::vector<double> cpu;
  for (const Repetition& repetition : timing.repetitions) {
    real.push_back(mean_of(repetition.tick_ms));
    cpu.push_back(repetition.cpu_ms);
    add(repetition.tick_ms.size(), real.back(), cpu.back())["repetition_index"] = real.size() - 1;
  }
  if (real.size() < 2) return;
  const auto aggregate = [&](const char* statistic, double real_ms, double cpu_ms) {
    add(real.size(), real_ms, cpu_ms)
        .update({{"name", name + "_" + statistic},
                 {"run_type", "aggregate"},
                 {"aggregate_name", statistic},
                 {"aggregate_unit", "time"}});
  };
  aggregate("mean", mean_of(real), mean_of(cpu));
  aggregate("median", quantile_of(real, 0.5), quantile_of(cpu, 0.5));
  aggregate("stddev", deviation_of(real), deviation_of(cpu));
}

}  // namespace

std::string benchmark_json(const Results& results) {
  const Provenance made_by = provenance();
  nlohmann::ordered_json entries = nlohmann::ordered_json::array();
  std::size_t family = 0;
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    for (const Timing& timing : row.timings) add_benchmark(entries, row.key, timing, family++);
  });
  const nlohmann::ordered_json context{
      {"date", made_by.date}, {"executable", "sensebench"}, {"num_cpus", made_by.cores}, {"cpu", made_by.cpu}};
  const nlohmann::ordered_json file{{"context", context}, {"benchmarks", entries}};
  return json_text(file);
}

}  // namespace sensebench

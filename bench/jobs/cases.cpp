#include "bench/jobs/cases.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/jobs/checks.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"

namespace sensebench {

namespace {

/// No more threads run than there are cores, and results say what ran.
void hold_threads_to_cores(Scenario& scenario, Setting& settings, Findings& findings) {
  const auto cores = static_cast<std::uint32_t>(Workers::cores());
  const std::uint32_t most = std::ranges::max(scenario.threads);
  if (most <= cores) return;
  findings.warnings.push_back(
      fmt::format("{0} threads were asked for, and this machine runs {1} at once, so {1} ran", most, cores));
  Setting list{.type = Setting::Type::kList, .origin = "the machine"};
  for (const std::uint32_t asked : std::exchange(scenario.threads, {})) {
    const std::uint32_t threads = std::min(asked, cores);
    if (std::ranges::count(scenario.threads, threads) > 0) continue;
    scenario.threads.push_back(threads);
    list.items.push_back(Setting::of_number(threads, list.origin));
  }
  settings.set("threads", list);
}

}  // namespace

Results run_cases(std::span<const Case> cases, const CaseJob& job) {
  Results results;
  for (const Case& each : cases) {
    CaseResult& result = results.cases.emplace_back(CaseResult{.name = each.name, .settings = each.settings});
    try {
      if (!each.error.empty()) throw Error(each.error);
      Scenario scenario = read_scenario(each.settings);
      hold_threads_to_cores(scenario, result.settings, results.findings);
      check_limit_names(scenario);
      job(scenario, result, results.findings);
      if (!result.comparisons.empty()) check_idle_limits(result.comparisons.front().rows, scenario, results.findings);
    } catch (const Error& error) {
      if (cases.size() == 1) throw;
      result.comparisons.clear();
      const bool said_before = std::ranges::any_of(
          results.findings.errors, [&](const std::string& earlier) { return earlier.ends_with(error.what()); });
      if (!said_before) results.findings.errors.push_back(fmt::format("case {}: {}", each.name, error.what()));
    }
  }
  if (std::ranges::none_of(results.cases, &CaseResult::ran)) {
    throw Error(fmt::format("{}", fmt::join(results.findings.errors, "\n")));
  }
  return results;
}

}  // namespace sensebench

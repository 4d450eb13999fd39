#include "bench/measure/cases.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/measure/checks.hpp"
#include "core/base/error.hpp"

namespace sensebench {

Results run_cases(std::span<const Case> cases, const CaseJob& job) {
  Results results;
  for (const Case& each : cases) {
    CaseResult& result = results.cases.emplace_back(CaseResult{.name = each.name, .settings = each.settings});
    try {
      if (!each.error.empty()) throw Error(each.error);
      const Scenario scenario = read_scenario(each.settings);
      check_limit_names(scenario);
      job(scenario, result, results.findings);
    } catch (const Error& error) {
      if (cases.size() == 1) throw;
      result.heats.clear();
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

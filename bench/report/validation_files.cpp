#include <array>

#include <fmt/format.h>

#include "bench/report/result_files.hpp"
#include "bench/results/table.hpp"
#include "bench/text/junit.hpp"

namespace sensebench {
namespace {

/// The row of a case that could not be read names no strategy.
struct ValidationRow : Trial {
  void columns(Columns& column) {
    column.write_only("exact", key.strategy.empty() ? Cell() : claim == Claim::kExact);
    column("result", standing, kStandingNames.size());
    column("checks", checks);
    column("wrong", wrong);
    column("detail", detail);
    column("known_reason", reason);
  }
};

std::string validation_junit(const Validation& validation) {
  using enum JUnitTest::Result;
  constexpr std::array kResults{kPassed, kPassed, kSkipped, kFailure, kError};
  std::vector<JUnitTest> tests;
  for (const Trial& trial : validation.trials) {
    std::string message = trial.detail;
    if (trial.standing == Standing::kKnown) message = fmt::format("known to fail, as {} ({})", trial.reason, message);
    if (trial.standing == Standing::kOverflow) message = "it reported an overflow, which the case accepts";
    tests.push_back({fmt::format("{}.{}", trial.key.sense, trial.key.strategy), trial.key.case_name,
                     kResults[static_cast<std::size_t>(trial.standing)], message});
  }
  for (const auto& [name, error] : validation.broken) tests.push_back({"cases", name, kError, error});
  return junit_xml("sensebench validate", tests);
}

}  // namespace

void add_validation_files(const Validation& validation, ResultFolder& folder) {
  TableWriter<ValidationRow> table;
  for (const Trial& trial : validation.trials) table.add({trial});
  for (const auto& [name, error] : validation.broken)
    table.add({{.key = {.case_name = name}, .standing = Standing::kError, .detail = error}});
  folder.add("validate.csv", table.text());
  folder.add("validate.xml", validation_junit(validation));
}

}  // namespace sensebench

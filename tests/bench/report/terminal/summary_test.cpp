#include "bench/report/terminal/summary.hpp"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "bench/report/html/page.hpp"
#include "bench/report/terminal/budget_report.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/tables.hpp"

namespace sensebench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Results with made-up times, as the terminal and the page give them.
class Ranking : public testing::Test {
 protected:
  /// An exact strategy, with the mean tick of each repetition.
  void add(const std::string& name, const std::vector<double>& passes_ms) {
    Row row{.key = {"yard", "none", "sight", name, "every-tick", 10}, .claim = Claim::kExact, .timings = {Timing{}}};
    row.score.emplace(Score{.expected = 100}).verdicts[static_cast<std::size_t>(Verdict::kAgreed)] = 100;
    for (const double ms : passes_ms) row.timings[0].repetitions.push_back({.tick_ms = std::vector(10, ms)});
    results_.cases[0].comparisons[0].rows.push_back(row);
  }

  template <typename Print>
  std::string printed_by(const Print& print) const {
    testing::internal::CaptureStdout();
    {
      Console console;
      print(results_, console);
    }
    return testing::internal::GetCapturedStdout();
  }
  std::string page() const {
    const Tables tables = tables_of(results_);
    return report_html({{"run.json", run_json(results_, ".")},
                        {"timing.csv", TableWriter(tables.timing).text()},
                        {"correctness.csv", TableWriter(tables.correctness).text()},
                        {"capacity.csv", TableWriter(tables.capacities).text()}});
  }

  void expect_a_tie() const {
    EXPECT_THAT(printed_by(print_comparison),
                AllOf(HasSubstr("A tie: a and b are exact"), HasSubstr("within noise"), Not(HasSubstr("Pick")),
                      Not(HasSubstr("fastest")), Not(HasSubstr("slower"))));
    EXPECT_THAT(page(), AllOf(HasSubstr("<h1>For sight, a and b tie.</h1>"), Not(HasSubstr("unbeaten"))));
  }

  Results results_{.command = "run", .cases = {{.name = "yard", .comparisons = {{.level = "none", .agents = 10}}}}};
};

TEST_F(Ranking, ThreePercentIsATieHoweverSteadyTheRun) {
  add("a", {1, 1, 1});
  add("b", {1.03, 1.03, 1.03});
  expect_a_tie();
}

TEST_F(Ranking, IntervalsThatOverlapAreATie) {
  add("a", {1, 1, 1});
  add("b", {1, 2, 3});
  expect_a_tie();
}

TEST_F(Ranking, OneRepetitionTakesAWiderGap) {
  add("a", {1});
  add("b", {1.3});
  expect_a_tie();
}

TEST_F(Ranking, AClearGapIsRanked) {
  add("a", {1, 1, 1});
  add("b", {1.3, 1.3, 1.3});
  EXPECT_THAT(printed_by(print_comparison),
              AllOf(HasSubstr("Pick a: the fastest exact sight"), HasSubstr("1.3x slower")));
  EXPECT_THAT(page(), AllOf(HasSubstr("<h1>Pick a for sight.</h1>"), HasSubstr("unbeaten")));
}

TEST_F(Ranking, OneDisturbedPassDoesNotHideAHundredfoldGap) {
  add("a", {1, 1, 1});
  add("b", {100, 100, 400});
  EXPECT_THAT(printed_by(print_comparison), HasSubstr("200x slower"));
}

TEST_F(Ranking, ASearchThatWasCutShortSaysAtLeast) {
  results_.command = "budget --capacity";
  std::vector<Capacity>& capacities = results_.cases[0].capacities;
  capacities = {{{"yard", "none", "sight", "a", "every-tick", 400}, 1, "frame_ms", {}}};
  EXPECT_THAT(page(), HasSubstr("<h1>Up to 400 agents"));
  EXPECT_THAT(printed_by(print_capacities), Not(HasSubstr("at least")));
  for (const char* limited_by : {"search_time", "search_limit"}) {
    capacities[0].limited_by = limited_by;
    EXPECT_THAT(page(), AllOf(HasSubstr("<h1>At least 400 agents"), HasSubstr(">at least 400 (")));
    EXPECT_THAT(printed_by(print_capacities), HasSubstr("at least 400"));
  }
}

}  // namespace
}  // namespace sensebench

#include "bench/jobs/checks.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// Of 100 percepts by the rule it misses 10, and of its own 120 it makes up 30.
Row row_with_defects() {
  Score score{.expected = 100, .verdicts = {90, 0, 0, 0, 10, 30, 0}};
  score.causes = {{{Verdict::kMissed, Cause::kZoneEdge}, 8},
                  {{Verdict::kMissed, Cause::kInPlainView}, 2},
                  {{Verdict::kPhantom, Cause::kThroughWall}, 30}};
  return {.key = {"keep", "town", "sight", "ray-fan:rays=8", "every-tick", 5}, .score = score};
}

Findings findings_under(const std::string& toml, const Row& row = row_with_defects()) {
  Findings findings;
  check_row(row, test::scenario_from(toml), findings);
  return findings;
}

TEST(Checks, ALimitIsInclusiveAndHoldsOnlyWhatItNames) {
  const std::vector<std::pair<std::string, std::size_t>> failures{{"missed = 10", 0},
                                                                  {"missed = 9", 1},
                                                                  {"missed_share = 0.1", 0},
                                                                  {"missed_share = 0.099", 1},
                                                                  {"phantom_share = 0.25", 0},
                                                                  {"phantom_share = 0.249", 1},
                                                                  {"wrong_grade = 0", 0},
                                                                  {"missed = 0, phantom = 0", 2},
                                                                  {"missed = 0, strategy = 'ray-fan'", 1},
                                                                  {"missed = 0, strategy = 'ray-*'", 1},
                                                                  {"missed = 0, strategy = 'ray-fan:rays=32'", 0},
                                                                  {"missed = 0, sense = 'hearing'", 0}};
  for (const auto& [limit, count] : failures) {
    EXPECT_EQ(findings_under("limits = [{" + limit + "}]").failures.size(), count) << limit;
  }
}

TEST(Checks, AWaiverTakesItsCauseOutAndSaysSo) {
  const Findings findings =
      findings_under("limits = [{ missed = 1 }]\nwaivers = [{ cause = 'zone_edge', reason = 'thin' }]");
  EXPECT_THAT(findings.failures,
              testing::ElementsAre(testing::HasSubstr("has 2 missed, and the limit at s.toml:1 is 1")));
  EXPECT_THAT(findings.notes, testing::ElementsAre(testing::HasSubstr("8 missed with cause zone_edge waived: thin")));
}

TEST(Checks, NoWaiverExcusesAnExactStrategyEvenForAGlimpse) {
  Row row = row_with_defects();
  EXPECT_THAT(findings_under("", row).failures, testing::IsEmpty());
  row.claim = Claim::kExact;
  row.score = Score{.verdicts = {5, 0, 0, 1, 0, 0, 0}, .causes = {{{Verdict::kGlimpse, Cause::kZoneEdge}, 1}}};
  EXPECT_THAT(findings_under("waivers = [{ cause = 'zone_edge', reason = 'thin' }]", row).failures,
              testing::ElementsAre(testing::HasSubstr("claims to be exact")));
}

TEST(Checks, AnExactStrategyMustRepeatItself) {
  const Row row{.claim = Claim::kExact, .timings = {{1, {{.result_hash = 1}}}, {2, {{.result_hash = 2}}}}};
  EXPECT_THAT(findings_under("", row).failures, testing::ElementsAre(testing::HasSubstr("other percepts")));
}

TEST(Checks, ALimitThatCouldNeverFailIsPointedOut) {
  const auto refusal = [](const char* toml) {
    return test::error_of([&] { check_limit_names(test::scenario_from(toml)); });
  };
  EXPECT_THAT(refusal("limits = [{ strategy = 'rayfan', missed = 0 }]"), testing::HasSubstr("did you mean 'ray-fan'?"));
  EXPECT_THAT(refusal("waivers = [{ cause = 'zone_egde', reason = 'x' }]"),
              testing::HasSubstr("did you mean 'zone_edge'?"));

  EXPECT_THAT(refusal("limits = [{ strategy = 'radius', sense = 'sight', missed = 0 }]"),
              testing::HasSubstr("no sight strategy 'radius'"));
  EXPECT_THAT(refusal("limits = [{ strategy = 'ray-floor', missed = 0 }]"),
              testing::HasSubstr("no strategy 'ray-floor' to judge"));
  EXPECT_THAT(refusal("limits = [{ strategy = 'ray-fan:raze=3', missed = 0 }]"), testing::HasSubstr("raze"));
}

TEST(Checks, ALimitThatFitsNoRowIsAnErrorUnlessAnotherRunCouldUseIt) {
  const auto idle = [](const std::string& limited, const std::string& ran) {
    Row row = row_with_defects();
    row.key.strategy = ran;
    Findings findings;
    check_idle_limits(std::vector{row}, test::scenario_from("limits = [{ strategy = '" + limited + "', missed = 0 }]"),
                      findings);
    return std::string(findings.errors.size(), 'E') + std::string(findings.warnings.size(), 'W');
  };
  EXPECT_EQ(idle("batched", "ray-fan"), "W");
  EXPECT_EQ(idle("libmine.so", "ray-fan"), "W");
  EXPECT_EQ(idle("zzz*", "ray-fan"), "E");
  EXPECT_EQ(idle("libmien.so", "./libmine.so"), "E");
  for (const char* limited : {"libmine.so", "./libmine.so", "libmine*", "*/libmine.so", "libmine.so:exact=false"}) {
    for (const char* ran : {"./libmine.so:exact=false", "build/libmine.so:exact=false", "libmine.so:exact=false"})
      EXPECT_EQ(idle(limited, ran), "") << limited << " " << ran;
  }
}

}  // namespace
}  // namespace sensebench

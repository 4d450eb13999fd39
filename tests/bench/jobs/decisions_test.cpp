#include "bench/jobs/decisions.hpp"

#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace sensebench {
namespace {

//  O--->T     With a delay of 0.25 s, the guard should chase on the last 7 of 10 ticks.
TEST(Decisions, ADeciderThatChoosesOtherwiseFailsTheRun) {
  const Scenario scenario = test::scenario_from(R"(level = "none"
    agents = 0
    ticks = 10
    tick_hz = 10
    reaction.delay = 0.25
    place = [{ at = [0, 0, 0] }, { role = "target", at = [5, 0, 0] }])");
  const std::vector<GuardDecider> deciders{
      guard_deciders().front(), {"idler", "", [](const GuardFacts& /*facts*/) { return GuardAction::kPatrol; }}};
  CaseResult result{.name = "post"};
  Findings findings;
  test::WarningList monitor;
  compare_deciders(scenario, deciders, result, findings, monitor);
  EXPECT_THAT(findings.failures,
              testing::ElementsAre(testing::AllOf(testing::StartsWith("idler"), testing::HasSubstr("7 of 10"))));
}

}  // namespace
}  // namespace sensebench

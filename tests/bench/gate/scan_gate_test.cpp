#include "bench/gate/scan_gate.hpp"

#include <vector>

#include <gmock/gmock.h>

namespace sensebench {
namespace {

/// Along X, and `depth_m` deep in Z.
FindingRow fence_between(float from_m, float to_m, float depth_m = 0) {
  const Box3 extent{{from_m, 0, -depth_m / 2}, {to_m, 2, depth_m / 2}};
  return {{.at = lerp(extent.min, extent.max, 0.5F), .size = 0.05, .extent = extent}};
}

std::vector<FindingChange::Verdict> verdicts_on(const std::vector<FindingRow>& before,
                                                const std::vector<FindingRow>& after) {
  std::vector<FindingChange::Verdict> verdicts;
  for (const FindingChange& change : compare_findings(before, after)) verdicts.push_back(change.verdict);
  return verdicts;
}

TEST(ScanGate, MatchesFindingsByPlace) {
  using enum FindingChange::Verdict;
  using testing::ElementsAre;
  const FindingRow fence = fence_between(0, 10);
  EXPECT_THAT(verdicts_on({fence}, {fence_between(0.4F, 10.4F)}), ElementsAre(kKnown));
  EXPECT_THAT(verdicts_on({fence}, {fence_between(0, 10.8F)}), ElementsAre(kNew));
  EXPECT_THAT(verdicts_on({fence}, {fence_between(0, 3), fence_between(7, 10)}), ElementsAre(kKnown, kKnown));
  EXPECT_THAT(verdicts_on({fence}, {fence_between(20, 30)}), ElementsAre(kNew, kGone));

  FindingRow leak = fence;
  leak.kind = scan::FindingKind::kSoundLeak;
  EXPECT_THAT(verdicts_on({fence}, {leak}), ElementsAre(kNew, kGone));
  const FindingRow pen = fence_between(0, 10, 10);
  EXPECT_THAT(verdicts_on({pen}, {fence_between(5, 5), pen}), ElementsAre(kNew, kKnown));
}

}  // namespace
}  // namespace sensebench

#include "bench/results/run_record.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"

namespace sensebench {
namespace {

TEST(RunRecord, ComesBackAsItWasWritten) {
  const RowKey key{"a \"case\"", "town", "sight", "ray-fan:rays=8", "every-tick", 7};
  const Comparison comparison{.level = "town",
                              .agents = 7,
                              .ticks = 9,
                              .level_hash = 0xFEDCBA9876543210,
                              .rows = {{.key = key, .claim = Claim::kExact}}};
  const Setting settings = parse_toml("seed = 999999999999999\nx = { a = [0.1, true, 'é'], b = {}, c = [] }", "s");
  const test::TempFolder folder;
  folder.write("run.json",
               run_json({"run", {{key.case_name, settings, {comparison}}}, {.failures = {"too slow"}}}, folder.path()));

  const Results read = read_run_record(folder.path());
  EXPECT_EQ(read.command, "run");
  EXPECT_THAT(read.findings.failures, testing::ElementsAre("too slow"));
  EXPECT_EQ(read.cases.at(0).settings.to_toml(), settings.to_toml());
  const Comparison& back = read.cases[0].comparisons.at(0);
  EXPECT_EQ(back.ticks, 9U);
  EXPECT_EQ(back.level_hash, comparison.level_hash);
  EXPECT_EQ(back.rows.at(0).key, key);
  EXPECT_EQ(back.rows[0].claim, Claim::kExact);
}

TEST(RunRecord, AMissingDamagedOrNewerOneIsRefused) {
  const test::TempFolder folder;
  const auto refusal = [&] { return test::error_of([&] { read_run_record(folder.path()); }); };
  EXPECT_THAT(refusal(), testing::HasSubstr("has no run.json"));
  for (const char* text : {"{\"format_version\": 1", "{\"format_version\": 1}", "[]"}) {
    folder.write("run.json", text);
    EXPECT_THAT(refusal(), testing::HasSubstr("run.json is damaged"));
  }
  folder.write("run.json", "{\"format_version\": 99}");
  EXPECT_THAT(refusal(), testing::HasSubstr("upgrade"));
}

}  // namespace
}  // namespace sensebench

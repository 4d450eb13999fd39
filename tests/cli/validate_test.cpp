#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/sensors/registry.hpp"
#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class ValidateCommand : public test::CommandTest {
 protected:
  test::Outcome validate(const std::string& words) const { return program("validate " + words); }
  std::vector<test::CsvRow> trials() const { return rows("validate.csv"); }
  std::string junit() const { return read_file(folder_ / "results/latest/validate.xml"); }

  /// A guard, and a player in plain view 4 m ahead.
  void write_case(const std::string& name, const std::string& expect) const {
    folder_.write("mine/" + name + ".toml",
                  "place = [{ name = 'guard', at = [0, 0, 0] }, { name = 'player', role = 'target', at = [4, 0, 0] }]\n"
                  "expect = [{ " +
                      expect + " }]\n");
  }
};

TEST_F(ValidateCommand, EveryBuiltInStrategyFailsJustTheCasesThatItLists) {
  const test::Outcome run = validate("");
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.out, testing::Not(HasSubstr("listed as failing")));
  const std::vector<test::CsvRow> all = trials();
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.claim != Claim::kExact || entry.name == "senses") continue;
    const test::CsvRow key{
        {"case", "door"}, {"sense", std::string(name_of(entry.sense))}, {"strategy", std::string(entry.name)}};
    EXPECT_EQ(test::row_where(all, key).at("result"), "passed");
  }
  EXPECT_EQ(test::row_where(all, {{"case", "fan-gap"}, {"strategy", "ray-fan"}}).at("result"), "known");
  EXPECT_THAT(junit(), HasSubstr(R"(<testcase classname="sight.ray-fan" name="fan-gap"><skipped message="known to)"));
}

TEST_F(ValidateCommand, TheLibrarysFrontDoorPassesEveryCase) {
  EXPECT_EQ(validate("--sight senses --hearing senses").exit_code, 0);
  ASSERT_GE(trials().size(), 100U);
  for (const test::CsvRow& trial : trials()) EXPECT_EQ(trial.at("result"), "passed") << trial.at("case");
}

TEST_F(ValidateCommand, AReportedOverflowPassesWhereTheCaseAcceptsIt) {
  EXPECT_EQ(validate("--sight overlap-sphere:buffer=8 --filter full-buffer").exit_code, 0);
  EXPECT_EQ(trials().at(0).at("result"), "overflow");
}

TEST_F(ValidateCommand, AWrongAnswerInAUsersCaseExits1UnlessItIsKnown) {
  write_case("my-right", "sight = 'alert'");
  write_case("my-<wrong>", "sight = 'none', ticks = [1, 2]");
  const test::Outcome run = validate("mine --filter my- --sight batched,multi-point");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("batched (my-<wrong>): sight of player by guard on tick 1: expected none, got alert"));
  // Two ticks, at the origin and far from it.
  EXPECT_EQ(test::row_where(trials(), {{"case", "my-<wrong>"}, {"strategy", "batched"}}).at("wrong"), "4");
  EXPECT_THAT(junit(), HasSubstr(R"(tests="4" failures="2" errors="0")"));
  EXPECT_THAT(junit(), HasSubstr(R"(name="my-&lt;wrong&gt;"><failure)"));

  folder_.write("mine/known-failures.toml", "'*'.'my-<wrong>' = 'by design'");
  EXPECT_EQ(validate("mine --filter my- --sight multi-point").exit_code, 0);
  EXPECT_EQ(validate("mine --filter my- --sight batched").exit_code, 1);
}

TEST_F(ValidateCommand, ABrokenCaseExits2AndDoesNotStopTheOthers) {
  write_case("my-right", "sight = 'alert'");
  write_case("my-name", "target = 'playr', sight = 'alert'");
  write_case("my-grade", "sight = 'seen'");
  write_case("my-time", "from = 9, sight = 'alert'");
  write_case("my-void", "target = 'player'");
  write_case("my-syntax", "[");
  const test::Outcome run = validate("mine --filter my- --sight batched");
  EXPECT_EQ(run.exit_code, 2);
  for (const char* message : {"my-name.toml:2: 'playr' fits no target; did you mean 'player'?", "my-grade.toml:2",
                              "covers none of the case's 3 ticks", "it expects nothing", "my-syntax.toml:2"}) {
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  EXPECT_EQ(test::row_where(trials(), {{"case", "my-right"}}).at("result"), "passed");
  EXPECT_THAT(junit(), HasSubstr(R"(tests="6" failures="0" errors="5")"));
}

TEST_F(ValidateCommand, BadUsageExits2) {
  folder_.write("empty/notes.txt", "");
  folder_.write("typo/known-failures.toml", "[ray-fan]\nkerbs = 'why not'");
  for (const auto& [words, message] : std::vector<std::pair<std::string, std::string>>{
           {"nowhere", "name a folder of .toml cases"},
           {"empty", "holds no case"},
           {"typo", "known-failures.toml:2: there is no case 'kerbs'; did you mean 'kerb'?"},
           {"--filter spirel", "did you mean 'spiral'?"},
           {"--filter spiral --sight batched", "nothing was judged"}}) {
    const test::Outcome run = validate(words);
    EXPECT_EQ(run.exit_code, 2) << words;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST_F(ValidateCommand, TheManualsCasePasses) {
  const std::string manual = read_file(test::source_folder() / "docs/validation.md");
  const std::size_t start = manual.find('\n', manual.find("```toml"));
  folder_.write("my-case.toml", manual.substr(start, manual.find("```", start) - start));
  const test::Outcome run = validate("my-case.toml --filter my-case --sight reference --hearing reference");
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(trials().size(), 2U);
}

}  // namespace
}  // namespace sensebench

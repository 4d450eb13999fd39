#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "bench/sensors/registry.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

//  O   |   T      a wall at x = 5 from z = -3 to 3, on a floor that reaches round it
TEST(Probe, AnswersEachRowByItsOwnCells) {
  const test::TempFolder folder;
  folder.write("l.obj",
               "v -30 0 -30\nv -30 0 30\nv 30 0 30\nv 30 0 -30\nf 1 2 3 4\n"
               "v 5 0 -3\nv 5 0 3\nv 5 3 3\nv 5 3 -3\nf 5 6 7 8\n");
  folder.write("s.toml", "level = 'l.obj'\n[kinds.mole]\nsight = false\n");
  folder.write("p.csv",
               "x,y,z,tx,ty,tz,fx,fy,fz,range,light,kind\n"
               "0,0,0,4,0,0,2,0,0,10,,\n0,0,0,8,0,0,1,0,0,9,,\n"
               "0,0,0,-20,0,0,-1,0,0,,0,\n0,0,0,4,0,0,1,0,0,,,Mole\n0,0,0,0,0,7,,,,10,,\n");
  const test::Outcome outcome = test::shell("sensebench probe s.toml --pairs p.csv", folder.path());
  EXPECT_EQ(outcome.out,
            "row,sense,strategy,grade,distance\r\n"
            "1,sight,reference,alert,\r\n1,hearing,reference,alert,4.000000\r\n"
            "2,sight,reference,none,\r\n2,hearing,reference,none,\r\n"
            "3,sight,reference,none,\r\n4,sight,reference,none,\r\n5,hearing,reference,suspicious,7.000000\r\n")
      << outcome.err;
}

TEST(Probe, RefusesWhatItCannotAnswer) {
  const test::TempFolder folder;
  for (const auto& [table, message] : std::vector<std::pair<std::string, std::string>>{
           {"x,y,z,tx,ty,tz\n0,0,0,1,0,0\n", "p.csv:1: the columns ask about no sense"},
           {"x,y,z,tx,ty,tz,fx,fz\n", "there is no column 'fy'"},
           {"x,y,z,tx,ty,tz,range\n", "has no row"},
           {"x,y,z,tx,ty,tz,range\n0,0,0,1,0,0,-1\n", "p.csv:2: range is '-1'"},
           {"x,y,z,tx,ty,tz,range,tkind\n0,0,0,1,0,0,1,playr\n", "did you mean 'player'"}}) {
    folder.write("p.csv", table);
    const test::Outcome outcome = test::shell("sensebench probe --pairs p.csv", folder.path());
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_NE(outcome.err.find(message), std::string::npos) << outcome.err;
  }
}

TEST(Probe, ExactSightAgreesWithOutsideAnswers) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  std::vector<std::string_view> exact;
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense == Sense::kSight && entry.claim == Claim::kExact) exact.push_back(entry.name);
  }
  std::size_t pairs = 0;
  for (const std::filesystem::path level : {"dungeon.obj", "undulating.obj", "zdm2.glb"}) {
    const std::string file = fmt::format("sight/{}.csv", level.stem().string());
    const test::Outcome outcome = test::shell(fmt::format("sensebench probe --level levels/{} --pairs {} --sight {}",
                                                          level.string(), file, fmt::join(exact, ",")),
                                              test::outside_data());
    const std::vector<test::CsvRow> expected = test::read_csv(test::outside_data() / file);
    const std::vector<test::CsvRow> answers = test::parse_csv(outcome.out);
    ASSERT_EQ(answers.size(), expected.size() * exact.size()) << outcome.err;
    for (const test::CsvRow& answer : answers) {
      EXPECT_EQ(answer.at("grade"), expected.at(std::stoul(answer.at("row")) - 1).at("expected"))
          << file << " row " << answer.at("row") << ", " << answer.at("strategy");
    }
    pairs += expected.size();
  }
  EXPECT_EQ(pairs, 4000U);
}

TEST(Probe, WalksAreThePublishedShortestOnes) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  std::size_t pairs = 0;
  for (const char* map : {"walks/arena", "walks/cape"}) {
    const test::Outcome outcome = test::shell(
        fmt::format("sensebench probe --level {0}.obj --navmesh {0}.obj --set hearing.direct=false --pairs {0}.csv",
                    map),
        test::outside_data());
    const std::vector<test::CsvRow> expected = test::read_csv(test::outside_data() / fmt::format("{}.csv", map));
    const std::vector<test::CsvRow> answers = test::parse_csv(outcome.out);
    ASSERT_EQ(answers.size(), expected.size()) << outcome.err;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      ASSERT_NE(answers[i].at("distance"), "") << map << " row " << i + 1;
      EXPECT_NEAR(std::stod(answers[i].at("distance")), std::stod(expected[i].at("shortest")), 0.001)
          << map << " row " << i + 1;
    }
    pairs += expected.size();
  }
  EXPECT_EQ(pairs, 361U);
}

}  // namespace
}  // namespace sensebench

#include <set>

#include <gtest/gtest.h>

#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

TEST(Explain, ItsCommandGivesTheSameVerdict) {
  const test::TempFolder folder;
  folder.write("suite.toml", "[[case]]\nname = \"it's, odd\"\nseed = 5\n[[case]]\nname = 'odd'\n");
  test::shell(
      "sensebench run suite.toml --agents 40 --targets 20 --ticks 8 --repetitions 1 --sight ray-fan:rays=4 "
      "--hearing radius --set sight.eye_height=1.5 --out 'my results'",
      folder.path());
  std::set<std::string> tried;
  for (const test::CsvRow& row : test::read_csv(folder / "my results/mismatches.csv")) {
    if (row.at("case") == "odd" || row.at("tick") == "0" || !tried.insert(row.at("sense")).second) continue;
    const test::Outcome outcome = test::shell("sensebench explain 'my results' " + row.at("id"), folder.path());
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_LT(read_file(folder / ("my results/explain-" + row.at("id") + ".svg")).size(), 30'000U);

    const test::Outcome rerun = test::shell(outcome.out.substr(outcome.out.rfind("sensebench run")), folder.path());
    ASSERT_EQ(rerun.exit_code, 0) << rerun.err;
    std::vector<test::CsvRow> again = test::read_csv(folder / ("my results/again-" + row.at("id") + "/mismatches.csv"));
    ASSERT_EQ(again.size(), 1U);
    again.front()["id"] = row.at("id");
    EXPECT_EQ(again.front(), row);
  }
  EXPECT_EQ(tried.size(), 2U);
}

//  T   |   O      8 m apart; the navmesh goes round the wall's end 3 m to the side, which makes 5 + 5 m
TEST(Explain, TellsTheBlockerAndBothLengths) {
  const test::TempFolder folder;
  folder.write("l.obj", "o Wall\nv 4 0 -9\nv 4 0 3\nv 4 3 3\nv 4 3 -9\nf 1 2 3 4\n");
  folder.write(
      "n.obj",
      "v -1 0 -2\nv -1 0 5\nv 4 0 5\nv 4 0 3\nv 9 0 5\nv 9 0 -2\nv 3 0 -2\nv 5 0 -2\nf 1 2 3 4 7\nf 4 3 5 6 8\n");
  folder.write("s.toml",
               "level = 'l.obj'\nnavmesh = 'n.obj'\nagents = 0\nticks = 1\n"
               "[[place]]\nname = '<a&b>'\nat = [8, 0, 0]\n[[place]]\nkind = 'player'\nat = [0, 0, 0]\nnoise = 9\n");
  const test::Outcome outcome = test::shell(
      "sensebench run s.toml --hearing radius --out r --quiet; sensebench explain r 1 --svg p.svg", folder.path());
  for (const char* words : {"phantom", "longer_way_round", "8.000 m", "'Wall' at (4.00, 1.60, 0.00)",
                            "shortest walk  10.000 m", "Detour's walk  10.000 m"}) {
    EXPECT_NE(outcome.out.find(words), std::string::npos) << words << '\n' << outcome.out << outcome.err;
  }
  EXPECT_NE(read_file(folder / "p.svg").find("observer &lt;a&amp;b&gt;"), std::string::npos);
  EXPECT_NE(test::shell("sensebench explain r 2", folder.path()).err.find("no mismatch '2'"), std::string::npos);

  folder.write("l.obj", "o Wall\nv 4 0 -9\nv 4 0 3\nv 4 1 3\nv 4 1 -9\nf 1 2 3 4\n");
  const test::Outcome changed = test::shell("sensebench explain r 1", folder.path());
  EXPECT_NE(changed.err.find("l.obj has changed"), std::string::npos) << changed.err;
  EXPECT_NE(changed.out.find("the rule gives suspicious"), std::string::npos) << changed.out;
}

//  O-->    T      T appears at 0.1 s; O looks at 0 and 0.5 s, and then waits 0.25 s
TEST(Explain, TellsALateEpisodeAndItsCommandGivesItAgain) {
  const test::TempFolder folder;
  folder.write("l.obj", "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n");
  folder.write(
      "s.toml",
      "level = 'l.obj'\nagents = 0\nticks = 20\ntick_hz = 10\n[reaction]\ndelay = [0.25, 0.25]\n"
      "[[place]]\nat = [0, 0, 0]\ngaze = [1, 0, 0]\n[[place]]\nkind = 'player'\nat = [1, 0, 0]\nappear = 0.1\n");
  const test::Outcome budget = test::shell(
      "sensebench budget s.toml --sight angle-ray --schedule interval:hz=2:stagger=false --out 'a b'", folder.path());
  ASSERT_NE(budget.err.find("(sensebench explain 'a b' e1)"), std::string::npos) << budget.err;

  const test::Outcome outcome = test::shell("sensebench explain 'a b' e1", folder.path());
  for (const char* words : {"late", "0.650 s", "0.400 s of lag", "0.250 s of designed delay", "0.2 to 0.4 s"}) {
    EXPECT_NE(outcome.out.find(words), std::string::npos) << words << '\n' << outcome.out << outcome.err;
  }
  EXPECT_NE(read_file(folder / "a b/explain-e1.svg").find("tick 1: late"), std::string::npos);
  EXPECT_EQ(test::shell(outcome.out.substr(outcome.out.rfind("sensebench budget")), folder.path()).exit_code, 1);
  EXPECT_EQ(test::read_csv(folder / "a b/again-e1/episodes.csv"), test::read_csv(folder / "a b/episodes.csv"));

  for (const char* id : {"../1", "e", "e2"}) {
    EXPECT_EQ(test::shell(std::string("sensebench explain 'a b' ") + id, folder.path()).exit_code, 2) << id;
  }
}

}  // namespace
}  // namespace sensebench

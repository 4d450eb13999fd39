#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/draw/figures.hpp"
#include "bench/report/html/page.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class ReportPage : public test::CommandTest {
 protected:
  ReportPage() {
    folder_.write("yard.toml", R"(level = "rooms"
      agents = [20, 40]
      targets = 10
      ticks = 16
      repetitions = 1
      run = { sight = ["ray-fan:rays=3", "batched"], hearing = ["radius"] })");
  }

  std::string page(const std::string& out) const { return read_file(folder_ / out / "report.html"); }

  /// Opens a report, and checks what must hold for any.
  void open_soundly(test::Browser& browser, const std::string& out) const {
    SCOPED_TRACE(out);
    browser.open(folder_ / out / "report.html");
    EXPECT_EQ(browser.evaluate("Promise.all(all('img').map(each => each.decode())).then(() => true)"), true);
    EXPECT_EQ(browser.evaluate("all('.pin').every(pin => pin.popoverTargetElement)"), true);
    EXPECT_EQ(browser.evaluate("/\\b(nan|inf)\\b/.test(all('svg').map(each => each.innerHTML).join())"), false);
    browser.set_screen(360, "dark");
    EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), 360);
    const nlohmann::json dark = browser.evaluate("getComputedStyle(document.body).backgroundColor");
    browser.set_screen(1200, "light");
    EXPECT_NE(browser.evaluate("getComputedStyle(document.body).backgroundColor"), dark);
    EXPECT_THAT(browser.messages(), IsEmpty());
    EXPECT_THAT(browser.requests(), IsEmpty());
  }
  static std::vector<std::string> texts(test::Browser& browser, const std::string& selector) {
    return browser.evaluate("all('" + selector + "').map(each => each.textContent)");
  }
};

TEST_F(ReportPage, WorksOfflineInChromium) {
  if (!test::Browser::is_installed()) GTEST_SKIP() << "there is no chromium on the PATH";
  const test::Outcome outcome = sh(R"(
    sensebench run yard.toml --out run
    sensebench budget yard.toml --sight batched --window 0:0.1 --frame-ms 50 --ticks 30 --out budget
    sensebench run yard.toml --sight multi-point --out more
    sensebench report run more --out merged)");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  test::Browser browser;

  // First, that a page which does wrong would be caught.
  browser.open(folder_.write("faulty.html", "<img src='missing.png'><script>console.error('oh')</script>"));
  EXPECT_THAT(browser.messages(), Contains(HasSubstr("\"oh\"")));
  EXPECT_THAT(browser.requests(), Contains(HasSubstr("missing.png")));

  open_soundly(browser, "run");
  EXPECT_THAT(texts(browser, "h1"), ElementsAre("Pick batched for sight."));
  EXPECT_THAT(texts(browser, "h3"),
              testing::IsSupersetOf({"Cost against errors", "Cost against crowd size", "Tick times",
                                     "Detection by distance and exposure", "Where and why"}));

  open_soundly(browser, "budget");
  EXPECT_THAT(texts(browser, ".badge"), ElementsAre(HasSubstr("failed")));
  EXPECT_THAT(texts(browser, ".note"), testing::IsSupersetOf({"window: 0 to 0.1 s", "the frame budget, 50 ms"}));

  // Merging numbers the mismatches afresh, and a pin must still tell the story that `explain` does.
  open_soundly(browser, "merged");
  EXPECT_THAT(texts(browser, "th"), Contains(HasSubstr("multi-point")));
  EXPECT_THAT(texts(browser, ":popover-open"), IsEmpty());
  const std::string id =
      browser.evaluate("(pin => (pin.click(), pin.textContent))(all('.plan .pin').findLast(p => p.offsetParent))");
  EXPECT_EQ(browser.evaluate("all(':popover-open img').filter(each => each.naturalWidth > 0).length"), 1);
  const std::string story = sh("sensebench explain merged " + id).out;
  const std::vector<std::string> steps = texts(browser, ":popover-open :is(h4, dd)");
  EXPECT_GT(steps.size(), 3U);
  for (const std::string& step : steps) EXPECT_THAT(story, HasSubstr(step));
}

TEST_F(ReportPage, IsGreenOnlyWhereEverySensorWasHeldToSomething) {
  const auto page_of = [&](const std::string& command) {
    const test::Outcome outcome = sh("rm -rf out; sensebench " + command + " --agents 40 --out out");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    const std::string whole = page("out");
    return whole.substr(whole.find("<body>"), whole.find("<main>") - whole.find("<body>"));
  };
  using testing::AllOf;
  const auto passed = HasSubstr("✓ passed");
  const std::string fan = "run yard.toml --sight ray-fan:rays=3 --hearing none";
  EXPECT_THAT(page_of(fan),
              AllOf(Not(passed), HasSubstr("measured, not checked"), HasSubstr("holds them: ray-fan:rays=3.")));
  EXPECT_THAT(page_of(fan + " --set 'limits=[{missed=9000}]'"),
              AllOf(passed, HasSubstr("A limit of 9,000 missed: ray-fan:rays=3.")));
  EXPECT_THAT(page_of("run yard.toml"),
              AllOf(Not(passed), HasSubstr("partly checked"), HasSubstr("The claim to be exact: batched.")));

  const std::string exact = " yard.toml --sight batched --hearing wavefront";
  EXPECT_THAT(page_of("run" + exact), AllOf(passed, Not(HasSubstr("The window of"))));
  EXPECT_THAT(page_of("run" + exact + " --set 'hearing.ranges={walk=0.001,run=0.001}'"),
              AllOf(Not(passed), HasSubstr("Not judged, as nobody perceived anyone: hearing.")));
  EXPECT_THAT(page_of("budget" + exact + " --frame-ms 1e5"),
              AllOf(passed, HasSubstr("The window of 0.2 to 0.4 s: batched and wavefront."),
                    HasSubstr("The frame budget of 100000 ms: batched+wavefront.")));
  EXPECT_THAT(page_of("run" + exact + " --set 'glass=[\"Skylight\"]'"),
              testing::ContainsRegex(">warning</b>[^<]*Skylight"));
}

TEST_F(ReportPage, IsMadeAgainFromTheFolderAlone) {
  ASSERT_EQ(sh("sensebench run yard.toml --out out").exit_code, 0);
  // Tools that upload artifacts leave hidden files out.
  ASSERT_EQ(sh("rm out/.sensebench && sensebench run yard.toml --out out && rm yard.toml").exit_code, 0);
  const std::string first = page("out");
  ASSERT_EQ(sh("rm out/report.html && sensebench report out").exit_code, 0);
  EXPECT_TRUE(page("out") == first);

  const test::Outcome damaged = sh("truncate -s 100 out/pictures.jsonl && sensebench report out");
  EXPECT_EQ(damaged.exit_code, 2);
  EXPECT_THAT(damaged.err, HasSubstr("pictures.jsonl is damaged"));
  EXPECT_TRUE(page("out") == first);
  EXPECT_EQ(sh("rm out/pictures.jsonl && sensebench report out").exit_code, 0);
  EXPECT_THAT(page("out"), HasSubstr("Cost against errors"));
}

//  above -->|  T     y = 3     Each guard hears, by radius, a player behind a wall with no way round.
//  below ----->|  T  y = 0     The walls are at x = 2 upstairs, and at x = 6 downstairs.
TEST_F(ReportPage, EachStoreyHasItsOwnWallsDefectsAndPins) {
  folder_.write("house.toml", R"(level = "none"
    agents = 0
    ticks = 4
    repetitions = 1
    hearing.interval = 0
    solids = [{ box = [-1, 2.8, -3, 9, 3, 3] }, { box = [6, 0, -3, 6.2, 2.8, 3] }, { box = [2, 3, -3, 2.2, 6, 3] }]
    navmesh = [[[-1, 0, -3], [-1, 0, 3], [6, 0, 3], [6, 0, -3]], [[-1, 3, -3], [-1, 3, 3], [2, 3, 3], [2, 3, -3]]]
    place = [{ name = "below", at = [4, 0, 0] }, { role = "target", at = [8, 0, 0], noise = 4.5 },
             { name = "above", at = [0, 3, 0], count = 2 }, { role = "target", at = [3, 3, 0], noise = 3.1 }])");
  ASSERT_EQ(program("run house.toml --hearing radius --out out").err, "");
  const std::vector<StoreyFigures> storeys = read_figures_file(read_file(folder_ / "out" / kFiguresFile));
  ASSERT_EQ(storeys.size(), 2U);
  EXPECT_NE(storeys[0].walls, storeys[1].walls);
  EXPECT_NE(storeys[0].floor, storeys[1].floor);
  for (std::size_t i = 0; i < storeys.size(); ++i) {
    ASSERT_EQ(storeys[i].maps.at(0).squares.size(), 1U);
    EXPECT_EQ(storeys[i].maps[0].squares[0].defects, 4 * (i + 1));
    EXPECT_THAT(storeys[i].pair_figures, Not(IsEmpty()));
    for (const PairFigure& figure : storeys[i].pair_figures)
      EXPECT_THAT(figure.observer, HasSubstr(i == 0 ? "below" : "above"));
  }
  EXPECT_NE(page("out").find(">storey 2 at y = 3</label>"), std::string::npos);
}

TEST_F(ReportPage, StaysUnder5MegabytesAndSaysWhatItLeftOut) {
  ASSERT_EQ(sh("sensebench run yard.toml --agents 40 --out out").exit_code, 0);
  FileSet files{{"run.json", read_file(folder_ / "out/run.json")}};
  const std::string verdicts = read_file(folder_ / "out/correctness.csv");
  const std::size_t body = verdicts.find('\n') + 1;
  const std::string row = verdicts.substr(body, verdicts.find('\n', body) + 1 - body);
  std::string& table = files["correctness.csv"] = verdicts.substr(0, body);
  // Each case has a name that takes 4 KB to escape, and is shown twice.
  for (int i = 0; i < 700; ++i) table += std::to_string(i) + std::string(800, '&') + row.substr(row.find(','));
  const std::string large = report_html(files);
  EXPECT_GT(large.size(), 4'000'000U);
  EXPECT_LT(large.size(), 5'000'000U);
  EXPECT_NE(large.find("There is no room for the last"), std::string::npos);
}

//  guard------->|  player     The engine says that the guard sees through the wall.
TEST_F(ReportPage, AwkwardNamesStayTextEverywhere) {
  const std::string level = "=<u>level\"&'.obj";
  const std::string group = "</text><u>group&amp;\x1b[31m";
  const std::string guard = "=<u>guard</u>\xff";
  const std::string player = "@<u>../player\x07";
  const std::string name = "+../../<u>case</u> {} | \"$(touch made)\"";
  folder_.write("in/" + level, "o Floor\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\no " + group +
                                   "\nv 4 0 -2\nv 4 0 2\nv 4 3 2\nv 4 3 -2\nf 5 6 7 8\n");
  std::string trace = "time,id,role,x,y,z,fx,fy,fz,sees\n";
  for (int time = 0; time < 3; ++time)
    trace += fmt::format("{0},{1},observer,0,0,0,1,0,0,{2}\n{0},{2},target,5,0,0,1,0,0,\n", time, guard, player);
  folder_.write("in/<u>trace.csv", trace);
  folder_.write("in/<u>suite.toml", fmt::format("[[case]]\nname = '''{}'''\nlevel = '''{}'''\n", name, level));

  const test::Outcome outcome = sh(R"(cd in
    sensebench judge '<u>suite.toml' --trace '<u>trace.csv' --encoding windows-1252 --out ../a/b/judged
    sensebench run '<u>suite.toml' --trace '<u>trace.csv' --encoding windows-1252 --sight ray-fan --repetitions 1 --out ../a/b/ran
    cd ../a/b
    sensebench report judged --out merged
    sensebench explain merged 1 | tee ../../story
    source <(tail -n 1 ../../story)
    xmllint --noout merged/explain-1.svg || echo not well formed)");
  const std::string printed = outcome.out + outcome.err;
  EXPECT_THAT(printed, HasSubstr("</text><u>group&amp;\\x1b[31m"));
  EXPECT_THAT(printed, HasSubstr("@<u>../player\\x07"));
  EXPECT_EQ(printed.find_first_of("\x07\x1b\xff"), std::string::npos);
  EXPECT_THAT(printed, Not(HasSubstr("not well formed")));
  EXPECT_THAT(read_file(folder_ / "a/b/merged/explain-1.svg"), Not(HasSubstr("<u>")));
  EXPECT_EQ(sh("ls . a a/b; ls in | wc -l").out,
            ".:\na\nin\nstory\nyard.toml\n\na:\nb\n\na/b:\njudged\nmerged\nran\n3\n");

  // The command that `explain` printed, when pasted into a shell, finds the same pair.
  for (const std::string out : {"judged", "merged", "merged/again-1"}) {
    const test::CsvRow row = test::read_csv(folder_ / "a/b" / out / "mismatches.csv").at(0);
    EXPECT_EQ(row.at("case"), "'" + name);
    EXPECT_EQ(row.at("level"), "'" + level);
    EXPECT_EQ(row.at("observer"), "'=<u>guard</u>ÿ");
    EXPECT_EQ(row.at("target"), "'" + player);
  }

  if (!test::Browser::is_installed()) GTEST_SKIP() << "there is no chromium on the PATH";
  test::Browser browser;
  open_soundly(browser, "a/b/ran");
  EXPECT_THAT(texts(browser, "u"), IsEmpty());
  for (const std::string out : {"a/b/judged", "a/b/merged"}) {
    open_soundly(browser, out);
    EXPECT_THAT(texts(browser, "u"), IsEmpty());
    EXPECT_THAT(texts(browser, "h2"), ElementsAre(name));
    EXPECT_THAT(texts(browser, ".lead"), Contains(HasSubstr(level)));
    EXPECT_THAT(texts(browser, "dd"), Contains(HasSubstr("</text><u>group&amp;")));
    EXPECT_THAT(texts(browser, "dd"), Contains(HasSubstr("=<u>guard</u>")));
  }
}

TEST_F(ReportPage, AwkwardNamesStayTextInTheGatesMarkdownAndJunit) {
  folder_.write("suite.toml", read_file(folder_ / "yard.toml") + "\ncase = [{ name = '<u>a</u> | [b](c) *d* &' }]");
  // The baseline is made to have cast no ray, so the gate must fail, and name the case.
  const test::Outcome outcome = sh(R"(
    sensebench run suite.toml --agents 20 --sight ray-fan:rays=1 --out old
    awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "rays") at = i } NR > 1 { $at = 0 } 1' \
      old/timing.csv >edited
    mv edited old/timing.csv
    GITHUB_STEP_SUMMARY= sensebench gate --baseline old --out new --quiet
    xmllint --xpath 'string(//failure/@message)' new/gate.xml >message)");
  EXPECT_THAT(read_file(folder_ / "message"), HasSubstr("<u>a</u> | [b](c) *d* &")) << outcome.err;
  const std::string markdown = read_file(folder_ / "new/gate.md");
  EXPECT_THAT(markdown, HasSubstr(R"(\<u\>a\</u\> \| \[b\](c) \*d\* \&)"));
  EXPECT_THAT(markdown, Not(HasSubstr("<u>")));
}

}  // namespace
}  // namespace sensebench

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/draw/figures.hpp"
#include "bench/reference/sight.hpp"
#include "bench/report/html/page.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The open replay, as a reader sees it: lengths go by its scale bar, and places are from the observer's mark.
class OpenReplay {
 public:
  /// Clicks the first pin of a kind.
  OpenReplay(test::Browser& browser, const std::filesystem::path& page, const std::string& kind) : browser_(browser) {
    browser_.open(page);
    browser_.evaluate(fmt::format(R"((pin => new Promise(done => {{
      pin.popoverTargetElement.addEventListener('toggle', () => done());
      pin.click(); }}))(all('.pin.plays[data-kind={}]')[0]))",
                                  kind));
    browser_.evaluate(R"({
      one: window.one = selector => all(':popover-open ' + selector)[0],
      middle: window.middle = node => (box => [box.x + box.width / 2, box.y + box.height / 2])(node.getBBox()),
      scale: window.pixelsPerM = () => one('.scale').getBBox().width / parseFloat(one('.stage > text').textContent),
    } && true)");
  }

  void slide_to(int frame) {
    browser_.evaluate(fmt::format(
        "(slider => (slider.value = {}, slider.dispatchEvent(new Event('input'))))(one('[type=range]'))", frame));
  }
  void press(const std::string& key) {
    browser_.evaluate(fmt::format(
        "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {{key: '{}', bubbles: true}}))", key));
  }
  std::vector<std::string> texts(const std::string& selector) {
    return browser_.evaluate("all(':popover-open " + selector + "').map(each => each.textContent)");
  }
  std::string text(const std::string& selector) { return texts(selector).at(0); }
  /// X and Z of the middle of something on the plan.
  std::vector<double> place(const std::string& selector) {
    return browser_.evaluate("middle(one('.stage " + selector +
                             "')).map((px, i) => (px - middle(one('.stage .observer'))[i]) / pixelsPerM())");
  }
  /// For each X and Z, whether a zone's outline holds it.
  std::vector<bool> holds(const std::string& selector, const nlohmann::json& places) {
    return browser_.evaluate(fmt::format(
        R"((([x, y], scale, zone) => {}.map(at => zone.isPointInFill(new DOMPoint(x + at[0] * scale, y + at[1] * scale))))
        (middle(one('.stage .observer')), pixelsPerM(), one('.stage {}')))",
        places.dump(), selector));
  }
  /// '#' for each frame in which a bar of the timeline is drawn.
  std::string bar(const std::string& selector) {
    return browser_.evaluate(fmt::format(R"((bar => Array.from({{length: bar.ownerSVGElement.viewBox.baseVal.width}},
        (_, i) => bar.isPointInFill(new DOMPoint(i + 0.5, 0.9)) ? '#' : '.').join(''))(all(':popover-open .timeline {}')[0]))",
                                         selector));
  }

 private:
  test::Browser& browser_;
};

auto is_at(double x, double z) { return ElementsAre(DoubleNear(x, 0.02), DoubleNear(z, 0.02)); }

class ReportReplay : public test::CommandTest {
 protected:
  //                        player, from z = -8 at 0.4 m a frame, 10 frames a second
  //   crate                  |      The cone holds it while |z| < 6, in frames 6 to 34.
  //     |  guard-->  |gate   |      The gate hides it while |z| <= 1, from frame 18, and opens in frame 21.
  //     v                    v      The engine is right but for frame 20, and reacts in frame 13.
  //  x = -1.5   0    3       6
  void write_walk(const std::string& gate = "Gate", const std::string& player = "player") {
    folder_.write("level.obj", "o Floor\n" + test::obj_box(-20, -1, -20, 20, 0, 20) + "o " + gate +
                                   "\nv 3 0 -0.5\nv 3 0 0.5\nv 3 3 0.5\nv 3 3 -0.5\nf -4 -3 -2 -1\n");
    folder_.write("rule.toml", fmt::format("level = 'level.obj'\nsight.zones = [{{ range = 10, angle = 90 }}]\ndoors = "
                                           "[{{ groups = ['''{}'''] }}]\ntrace = {{ file = 'walk.csv', lag = 0 }}",
                                           gate));
    std::string trace = "time,id,role,x,y,z,fx,fy,fz,noise,shape,sx,sy,sz,open,sees,reacts\n";
    for (int i = 0; i <= 40; ++i) {
      const bool sees = i >= 6 && i <= 34 && i != 18 && i != 19;
      trace += fmt::format(
          "{0},guard,observer,0,0,0,1,0,0,,,,,,{1},{2},{3}\n{0},{4},target,6,0,{5:.1f},,,,,,,,,,,\n"
          "{0},sergeant,observer,8,0,3,1,0,0,,,,,,,,\n{0},crate,blocker,-1.5,1,{6:.1f},,,,,box,1,2,2,,,\n",
          i / 10.0, i >= 21 ? gate : "", sees ? player + ":alert" : "", i == 13 ? player : "", player, -8 + 0.4 * i,
          -2 + 0.1 * i);
      if (i == 12) trace += "1.2,bottle,sound,4,0,2,,,,5,,,,,,,\n";
    }
    folder_.write("walk.csv", trace);
  }

  std::vector<PairFigure> figures(const std::string& out) const {
    std::vector<PairFigure> all;
    for (const StoreyFigures& storey : read_figures_file(text(out + "/" + kFiguresFile)))
      all.insert(all.end(), storey.pair_figures.begin(), storey.pair_figures.end());
    return all;
  }
};

TEST_F(ReportReplay, PlaysAWalkPastAGateInChromium) {
  if (!test::Browser::is_installed()) GTEST_SKIP() << "there is no chromium on the PATH";
  write_walk();
  expect(1, "sensebench judge rule.toml --out out");
  test::Browser browser;
  OpenReplay replay(browser, folder_ / "out/report.html", "phantom");

  // It opens on the mismatch, and covers frames 5 to 35.
  EXPECT_EQ(replay.text(".controls output"), "tick 20, 2.000 s (+0.000)");
  EXPECT_EQ(replay.bar(".alert"), ".############...##############.");
  EXPECT_EQ(replay.bar(".differ"), "...............#...............");
  EXPECT_THAT(replay.place(".hit"), is_at(3, 0));
  EXPECT_THAT(replay.place(".door"), is_at(3, 0));
  EXPECT_THAT(replay.text(".readout"),
              HasSubstr("6.0 m from the eye, 4° off the gaze. The line is blocked by the shut door 'Gate'."));
  for (int tick = 5; tick <= 35; ++tick) {
    SCOPED_TRACE(tick);
    replay.slide_to(tick - 5);
    const bool in_cone = tick >= 6 && tick <= 34;
    const bool hidden = tick >= 18 && tick <= 20;
    EXPECT_THAT(replay.texts(".timeline output"),
                ElementsAre(in_cone && !hidden ? "alert" : "none",
                            in_cone && (!hidden || tick == 20) ? "alert" : "none", tick == 13 ? "listed" : "none"));
    EXPECT_THAT(replay.place(".target"), is_at(6, -8 + 0.4 * tick));
    EXPECT_THAT(replay.place(".blocker"), is_at(-1.5, -2 + 0.1 * tick));
    EXPECT_EQ(replay.texts(".stage .hit").size(), hidden ? 1U : 0U);
    EXPECT_EQ(replay.texts(".stage .door.open").size(), tick >= 21 ? 1U : 0U);
  }
  EXPECT_THAT(replay.texts(".stage .agent"), ElementsAre("sergeant"));
  replay.slide_to(11 - 5);
  EXPECT_THAT(replay.texts(".stage .sound"), IsEmpty());

  replay.press("ArrowRight");
  EXPECT_EQ(replay.text(".controls output"), "tick 12, 1.200 s (-0.800)");
  EXPECT_THAT(replay.place(".sound"), is_at(4, 2));
  replay.press("m");
  EXPECT_THAT(replay.text(".controls output"), HasSubstr("tick 20,"));
  replay.press("End");
  replay.press("ArrowLeft");
  replay.press("ArrowLeft");
  EXPECT_THAT(replay.text(".controls output"), HasSubstr("tick 33,"));
  replay.press(" ");
  EXPECT_EQ(browser.evaluate("new Promise(done => setInterval(() => one('.controls button').textContent == 'Play' && "
                             "done(one('[type=range]').value), 20))"),
            "30");
  browser.set_screen(360, "dark");
  EXPECT_EQ(browser.evaluate("(popover => popover.scrollWidth - popover.clientWidth)(all(':popover-open')[0])"), 0);
  EXPECT_THAT(browser.messages(), IsEmpty());
  EXPECT_THAT(browser.requests(), IsEmpty());

  // The episode starts in frame 6, so the window is from frame 8 to 10, and the replay ends 15 after the reaction.
  OpenReplay episode(browser, folder_ / "out/report.html", "late");
  EXPECT_EQ(episode.text(".controls output"), "tick 6, 0.600 s (+0.000)");
  EXPECT_EQ(episode.texts(".timeline output").back(), "▲ +0.700 s");
  EXPECT_EQ(episode.bar(".reaction"), ".............#...............");
  EXPECT_THAT(browser.evaluate("(box => [box.x, box.width])(one('.window').getBBox())").get<std::vector<double>>(),
              is_at(8.5, 2));

  // The page allows its own script and no other, and reads without it.
  std::string page = text("out/report.html");
  browser.open(folder_.write("altered.html", page.insert(page.find("</script>"), ";")));
  EXPECT_THAT(browser.messages(), ElementsAre(HasSubstr("script-src")));
  browser.evaluate("all('.pin[data-kind=phantom]')[0].click()");
  EXPECT_THAT(replay.texts(".stage"), IsEmpty());
  EXPECT_THAT(replay.texts(".timeline output"), ElementsAre("none", "alert", "none"));
  EXPECT_EQ(replay.bar(".alert"), ".############...##############.");

  const std::string player = "</text><u>p'\\u0022</u><!--";
  write_walk("</script><u>gate&amp;", player);
  expect(1, "sensebench judge rule.toml --out out");
  OpenReplay awkward(browser, folder_ / "out/report.html", "phantom");
  EXPECT_THAT(awkward.texts(".stage g text"), ElementsAre("guard", player));
  EXPECT_THAT(awkward.text(".readout"), HasSubstr("</script><u>gate&amp;"));
  EXPECT_EQ(browser.evaluate("all('u').length"), 0);
  EXPECT_THAT(browser.messages(), IsEmpty());
}

// The script cuts the zones itself, so it is held to the rule: for each shape, with the gaze turned and pitched.
TEST_F(ReportReplay, DrawsTheZonesOfTheRule) {
  if (!test::Browser::is_installed()) GTEST_SKIP() << "there is no chromium on the PATH";
  const std::vector<Zone> zones{{.range_m = 9, .angle_deg = 70},
                                {.range_m = 12, .angle_deg = 200, .vertical_deg = 50},
                                {.range_m = 7, .angle_deg = 100, .shape = Shape::kWedge},
                                {.range_m = 4, .angle_deg = 360}};
  folder_.write("rule.toml", R"(level = "none"
    trace = { file = "turn.csv", lag = 0, on_floor = false }
    sight.dark_factor = 0.5
    sight.zones = [{ range = 9, angle = 70 }, { range = 12, angle = 200, vertical_angle = 50 },
                   { range = 7, angle = 100, shape = "wedge" }, { range = 4, angle = 360 }])");
  const std::vector<Vec3> gazes{{1, 0, 0}, {0.6F, -0.48F, 0.64F}, {0, -0.8F, -0.6F}, {-0.96F, -0.28F, 0}, {0, 0, 0}};
  std::string trace = "time,id,role,x,y,z,fx,fy,fz,ex,ey,ez,light,sees\n";
  for (std::size_t i = 0; i < gazes.size(); ++i) {
    trace +=
        fmt::format("0.{0},camera,observer,0,0,0,{1},{2},{3},0,3,0,,player\n0.{0},player,target,20,0,0,,,,,,,{4},\n", i,
                    gazes[i].x, gazes[i].y, gazes[i].z, i == 3 ? 0.5 : 1);
  }
  folder_.write("turn.csv", trace);
  expect(1, "sensebench judge rule.toml --out out");
  test::Browser browser;
  OpenReplay replay(browser, folder_ / "out/report.html", "phantom");

  for (std::size_t frame = 0; frame < gazes.size(); ++frame) {
    replay.slide_to(static_cast<int>(frame));
    const Agent camera{.eye = {0, 3, 0}, .gaze = gazes[frame]};
    for (std::size_t i = 0; i < zones.size(); ++i) {
      const auto holds = [&](double x, double z) {
        return reference::Sight::holds(zones[i], reference::Body(camera), {x, 1.2, z}, frame == 3 ? 0.75 : 1);
      };
      nlohmann::json places;
      std::vector<bool> expected;
      for (int step = 0; step < 40 * 40; ++step) {
        const int column = step / 40;
        const double x = -13 + 0.66 * column;
        const double z = -13 + 0.66 * (step % 40);
        const bool inside = holds(x, z);
        constexpr double kEdgeM = 0.15;
        if (holds(x - kEdgeM, z) != inside || holds(x + kEdgeM, z) != inside || holds(x, z - kEdgeM) != inside ||
            holds(x, z + kEdgeM) != inside)
          continue;
        places.push_back({x, z});
        expected.push_back(inside);
      }
      EXPECT_GT(std::ranges::count(expected, true), 5) << frame << ", zone " << i;
      EXPECT_TRUE(replay.holds(fmt::format(".zone:nth-last-child({})", i + 1), places) == expected)
          << frame << ", zone " << i;
    }
  }
}

TEST_F(ReportReplay, SaysOfItsMarkedFrameWhatTheJudgeDid) {
  build_plugin("mine.so", "-DMISS_PERCENT=50");
  sh("sensebench run heist --agents 60 --ticks 40 --repetitions 1 --sight ray-fan:rays=5 --sight ./mine.so --schedule "
     "interval:hz=10 --hearing radius --out out");
  const std::vector<test::CsvRow> mismatches = test::read_csv(folder_ / "out/mismatches.csv");
  std::set<std::string> strategies;
  for (const PairFigure& figure : figures("out")) {
    if (!figure.replay) continue;
    const PairReplay& replay = *figure.replay;
    const test::CsvRow row = test::row_where(mismatches, {{"strategy", figure.key.strategy},
                                                          {"sense", figure.key.sense},
                                                          {"tick", std::to_string(figure.tick)},
                                                          {"observer", figure.observer},
                                                          {"target", figure.target}});
    const auto mark_of = [](const std::string& grade) { return grade == "none" ? '.' : grade.front(); };
    EXPECT_EQ(replay.ticks[replay.marked], figure.tick);
    EXPECT_EQ(replay.lanes.at(0).answers[replay.marked], mark_of(row.at("expected")));
    EXPECT_EQ(replay.lanes.at(1).answers[replay.marked], mark_of(row.at("reported")));
    // Ten looks a second are one in six ticks.
    if (figure.key.sense == "sight") {
      EXPECT_THAT(replay.looks, HasSubstr("1000001000001"));
    }
    strategies.insert(figure.key.strategy);
  }
  EXPECT_EQ(strategies.size(), 3U);
}

//  guard---> player     At 2,000 frames a second. The engine loses the player in frames 3001 and 4003.
TEST_F(ReportReplay, ThinsOutFramesButKeepsThoseInWhichAnAnswerChanges) {
  folder_.write("rule.toml", "level = 'none'\ntrace = { file = 'fast.csv', lag = 0, on_floor = false }");
  std::string trace = "time,id,role,x,y,z,fx,fy,fz,sees\n";
  for (int i = 0; i < 6000; ++i) {
    trace += fmt::format("{0},guard,observer,0,0,0,1,0,0,{1}\n{0},player,target,5,0,0,,,,\n", i / 2000.0,
                         i == 3001 || i == 4003 ? "" : "player");
  }
  folder_.write("fast.csv", trace);
  expect(1, "sensebench judge rule.toml --out out");
  const PairReplay replay = figures("out").at(0).replay.value();
  EXPECT_THAT(replay.ticks.size(), testing::AllOf(testing::Ge(200U), testing::Le(250U)));
  EXPECT_THAT(replay.ticks, testing::IsSupersetOf({3001, 3002, 4003, 4004}));
  EXPECT_EQ(std::ranges::count(replay.lanes.at(1).answers, PairReplay::Lane::kNone), 2);
  EXPECT_THAT(text("out/report.html"), HasSubstr(fmt::format(", in {} of its 59", replay.ticks.size())));
}

//  <--guard    player     The guard never looks round, and yet knows where the player walks.
TEST_F(ReportReplay, ShowsTheBelievedPosition) {
  if (!test::Browser::is_installed()) GTEST_SKIP() << "there is no chromium on the PATH";
  folder_.write("rule.toml", "level = 'none'\ntrace = { file = 'known.csv', on_floor = false }");
  std::string trace = "time,id,role,x,y,z,fx,fy,fz,sees,kx,ky,kz\n";
  for (int i = 0; i < 10; ++i)
    trace += fmt::format("0.{0},guard,observer,0,0,0,-1,0,0,,5,0,{0}\n0.{0},player,target,5,0,{0},,,,,,,\n", i);
  folder_.write("known.csv", trace);
  expect(1, "sensebench judge rule.toml --out out");
  test::Browser browser;
  OpenReplay replay(browser, folder_ / "out/report.html", "phantom");
  replay.slide_to(7);
  EXPECT_THAT(replay.place(".belief"), is_at(5, 7));
}

TEST_F(ReportReplay, IsLeftOutOfAFullPageWithANoteAndOutOfAPassingOne) {
  expect(0, "sensebench run yard.toml --sight angle-ray --out passed");
  EXPECT_THAT(text("passed/report.html"), Not(HasSubstr("<script")));

  expect(0, "sensebench run yard.toml --out out");
  FileSet files;
  for (const std::string name : {"run.json", "correctness.csv", "causes.csv", "mismatches.csv"})
    files[name] = text("out/" + name);
  StoreyFigures storey = read_figures_file(text("out/pictures.jsonl")).at(0);
  ASSERT_EQ(storey.pair_figures.size(), 4U);
  for (PairFigure& figure : storey.pair_figures) figure.replay.value().notes = {std::string(1'500'000, 'x')};
  files[kFiguresFile] = figures_line(storey);
  const std::string page = report_html(files);
  EXPECT_LT(page.size(), 5'000'000U);
  EXPECT_NE(page.find("have a replay: 2 of 4. There is no room for 2 more replays"), std::string::npos);

  storey.walls = std::string(2'000'000, 'z');
  files[kFiguresFile] = figures_line(storey);
  EXPECT_NE(report_html(files).find("have a replay: 1 of 4."), std::string::npos);

  storey.pair_figures[0].replay.value().marked = 4;
  folder_.write("out/pictures.jsonl", figures_line(storey));
  expect(2, "sensebench report out", "pictures.jsonl is damaged");
}

}  // namespace
}  // namespace sensebench

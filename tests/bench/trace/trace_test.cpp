#include "bench/trace/trace.hpp"

#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/jobs/comparison.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/text/limits.hpp"
#include "bench/trace/trace_writer.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TraceFile : public testing::Test, public Monitor {
 protected:
  static constexpr std::string_view kHeader = "time,id,role,x,y,z,fx,fy,fz,sees\n";

  Scenario scenario_with(const std::string& keys) const {
    return read_scenario(over_defaults(parse_toml(keys, "s.toml"), folder_.path()));
  }
  void write(const std::string& text, const std::string& keys) {
    folder_.write("t.csv", text);
    warnings_.clear();
    scenario_ = scenario_with("level = 'none'\ntrace.file = 't.csv'\n" + keys);
  }
  TraceSurvey survey(const std::string& text, const std::string& keys = "") {
    write(text, keys);
    return survey_trace(scenario_, *this);
  }
  FrameSource& open(const std::string& text, const std::string& keys = "") {
    write(text, keys);
    scene_ = load_scene(scenario_, 0, false, *this);
    return *scene_.frames;
  }
  const std::vector<Percept>& seen() const { return scene_.trace->reports(kSees); }
  std::string refusal(const std::string& rows) {
    return test::error_of([&] { survey(std::string(kHeader) + rows); });
  }
  void warn(std::string_view message) override { warnings_ += message; }
  const std::string& warnings() const { return warnings_; }
  const test::TempFolder& folder() const { return folder_; }

 private:
  test::TempFolder folder_;
  std::string warnings_;
  Scenario scenario_;
  Scene scene_;
};

// Unreal's centimetres, with Z up and Y to the right.
TEST_F(TraceFile, TakesEveryLengthAndDirectionThroughItsTransform) {
  FrameSource& trace = open(
      "time,id,role,x,y,z,fx,fy,fz,height,noise,light,ex,ey,ez\n"
      "7,g,observer,100,200,300,0,5,0,,,,100,200,450\n"
      "7,p,target,0,0,0,,,,90,1000,0.5,,,\n",
      "trace.scale = 0.01\ntrace.up = 'z'\ntrace.flip = 'y'");
  const Frame& frame = trace.at(0);
  EXPECT_EQ(frame.observers.at(0).feet, (Vec3{1, 3, 2}));
  EXPECT_EQ(frame.observers.at(0).eye, (Vec3{1, 4.5F, 2}));
  EXPECT_EQ(frame.observers.at(0).gaze, (Vec3{0, 0, 1}));
  EXPECT_EQ(frame.observers.at(0).light, 1);
  EXPECT_FLOAT_EQ(frame.targets.at(0).eye.y, 0.8F);
  EXPECT_EQ(frame.targets.at(0).light, 0.5F);
  EXPECT_EQ(frame.targets.at(0).kind, kPlayerKind);
  EXPECT_EQ(frame.sounds.at(0).range_m, 10);
}

TEST_F(TraceFile, ListsMayHoldNamesWithSpacesAndColons) {
  FrameSource& trace =
      open(std::string(kHeader) +
           "0,g,observer,0,0,0,1,0,0,Player (1):alert Player npc:7 npc:7:none\n"
           "0,Player,target,0,0,0,1,0,0,\n0,Player (1),target,0,0,0,1,0,0,\n0,npc:7,target,0,0,0,1,0,0,\n");
  trace.at(0);
  EXPECT_THAT(seen(),
              ElementsAre(Percept{0, 2, Grade::kAlert}, Percept{0, 1, Grade::kNone}, Percept{0, 3, Grade::kNone}));
  EXPECT_EQ(warnings(), "");
}

TEST_F(TraceFile, IdsAreUsedAgainSoThatMemoryDoesNotGrow) {
  std::string text(kHeader);
  for (int second = 0; second < 500; ++second)
    text += fmt::format("{0},g,observer,0,0,0,1,0,0,p{0}\n{0},p{0},target,5,0,0,1,0,0,\n", second);
  FrameSource& trace = open(text);
  const Frame& last = trace.at(499);
  EXPECT_LT(last.id_limit, 10U);
  EXPECT_GT(last.targets.at(0).generation, 0U);
  EXPECT_EQ(trace.name_of(seen().at(0).target), "p499");
}

TEST_F(TraceFile, IsTheSameAsASpreadsheetSavesIt) {
  const std::uint64_t plain =
      survey(std::string(kHeader) + "0.5,gé,observer,1.5,0,0,1,0,0,p:alert\n0.5,p,target,5,0,0,1,0,0,\n").hash;
  EXPECT_EQ(survey("Session 4\r\n\r\nSees;ID;Role;Time;X;Y;Z;FX;FY;FZ\r\n\"p:ALERT\";gé;Observer;0,5;1,5;0;0;1;0;0\r\n"
                   ";;;;;;;;;\r\n;p;TARGET;0,5;5;0;0;1;0;0\r\n")
                .hash,
            plain);
  EXPECT_NE(survey(std::string(kHeader) + "0.5,gé,observer,1.5,0,0,1,0,0,p\n0.5,p,target,5,0,0,1,0,0,\n").hash, plain);
}

TEST_F(TraceFile, EveryCutInTheLastFrameGetsAWarningAndKeepsTheFramesBefore) {
  const auto frame = [](const std::string& time) {
    return fmt::format("{0},Zoë,target,5.25,0,-1e-1,1,0,0,\n{0},g,observer,0,0,0,1,0,0,Zoë:alert\n", time);
  };
  const std::string whole = std::string(kHeader) + frame("10.25") + frame("10.5");
  const std::uint64_t before = survey(whole).hash;
  const std::string last = frame("10.75");
  for (std::size_t size = 1; size < last.size(); ++size) {
    if (last[size - 1] == '\n') continue;
    const TraceSurvey cut = survey(whole + last.substr(0, size));
    EXPECT_THAT(warnings(), HasSubstr("cut short")) << size;
    const bool reads_as_whole = last[size - 1] == ',' || last[size] == ':' || last[size] == '\n';
    EXPECT_TRUE(cut.hash == before || (reads_as_whole && cut.ticks == 3)) << size;
  }
}

TEST_F(TraceFile, ALastFrameThatIsCutBetweenRowsIsLeftOut) {
  const std::string whole = std::string(kHeader) + "1,g,observer,0,0,0,1,0,0,\n1,p,target,5,0,0,1,0,0,\n";
  EXPECT_EQ(survey(whole + "2,g,observer,0,0,0,1,0,0,p\n").ticks, 1U);
  EXPECT_THAT(warnings(), HasSubstr("the last frame, at 2 s, lacks an agent that it lists"));
  EXPECT_EQ(survey(whole + "2,g,observer,0,0,0,1,0,0,\n").ticks, 2U);
  EXPECT_EQ(warnings(), "");
}

TEST_F(TraceFile, NamesTheLineAndTheFixForEachFault) {
  const std::string good = "1,g,observer,0,0,0,1,0,0,\n";
  const std::string target = "1,p,target,0,0,0,1,0,0,\n";
  EXPECT_THAT(refusal(good + "0.5,p,target,0,0,0,1,0,0,\n"), HasSubstr("t.csv:3: time is '0.5'; that is before"));
  EXPECT_THAT(refusal(good + good), HasSubstr("t.csv:3: 'g' has a second row at 1 s"));
  EXPECT_THAT(refusal(good + "1,p,traget,0,0,0,1,0,0,"), HasSubstr("t.csv:3: role is 'traget'; did you mean 'target'"));
  EXPECT_THAT(refusal("1,g,observer,0,0,0,,,,\n" + target), HasSubstr("t.csv:2: fx is empty"));
  EXPECT_THAT(refusal("1,g,observer,nan,0,0,1,0,0,\n"), HasSubstr("t.csv:2: x is 'nan'"));
  EXPECT_THAT(refusal("1,g,observer,2e6,0,0,1,0,0,\n"), HasSubstr("check --trace-scale"));
  EXPECT_THAT(refusal(good + "1,p,target,0\n" + target), HasSubstr("t.csv:3: y is empty"));
  EXPECT_THAT(refusal("1,g,observer,0,0,0,1,0,0,p:alrt\n" + target), HasSubstr("t.csv:2: sees has 'p:alrt'; after"));
  EXPECT_THAT(refusal(good), HasSubstr("has no target"));
  EXPECT_THAT(refusal(good + "1.001,p,target,0,0,0,1,0,0,\n"), HasSubstr("write the frame's time"));
  EXPECT_THAT(refusal(""), HasSubstr("has no whole row"));
  survey("time,id,role,x,y,z,fx,fy,fz,react\n" + good + target);
  EXPECT_THAT(warnings(), HasSubstr("the column 'react' is ignored; did you mean 'reacts'?"));
}

TEST_F(TraceFile, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(refusal("1," + std::string(kMaxTraceIdBytes + 1, 'g') + ",observer,0,0,0,1,0,0,\n"),
              HasSubstr("256 bytes at most"));
  EXPECT_THAT(refusal(std::string(2 * kMaxLineBytes, '1')), HasSubstr("t.csv:2: the line is over 4 MB"));
  std::string crowd = "1,g,observer,0,0,0,1,0,0,";
  for (std::size_t id = 0; id < kMaxTraceAgents; ++id) crowd += fmt::format("{} ", id);
  EXPECT_THAT(refusal(crowd + "\n"), HasSubstr("t.csv:2: a trace may name 250000 agents at once"));
}

TEST_F(TraceFile, ReadsBackWhatTheWriterWrote) {
  const std::string level =
      "solids = [{group = 'Side door', box = [[3, 0, -1], [3.1, 2, 1]]}]\ntrace.on_floor = false\n"
      "doors = [{groups = 'Side*', toggle = [0.05]}]\n";
  const Scenario played =
      scenario_with("level = 'none'\nagents = 0\nticks = 20\n" + level +
                    "place = [{name = 'a,\"b\"', at = [0, 0, 0], sweep = 70},"
                    "{role = 'both', route = [[5, 0, 0], [6, 0.1, 3]], height = 1.1, light = 0.3, noise = 12.5}]");
  const Scene scene = load_scene(played, 0, false, *this);
  const std::vector<Percept> sees{{0, 1, Grade::kSuspicious}};
  TraceWriter writer(folder() / "written.csv", *scene.world, {"sees"}, false);
  for (std::uint32_t tick = 0; tick < played.ticks; ++tick) writer.write(scene.frames->at(tick), *scene.frames, {sees});
  writer.finish();

  FrameSource& trace = open(read_file(folder() / "written.csv"), level);
  ASSERT_EQ(trace.ticks(), played.ticks);
  const auto fields = [](const Agent& a) { return std::tie(a.id, a.kind, a.feet, a.eye, a.gaze, a.height_m, a.light); };
  for (std::uint32_t tick = 0; tick < played.ticks; ++tick) {
    const Frame& original = scene.frames->at(tick);
    const Frame& read = trace.at(tick);
    EXPECT_EQ(read.time_s, original.time_s);
    EXPECT_EQ(read.open_doors, original.open_doors);
    EXPECT_EQ(read.sounds.size(), original.sounds.size());
    EXPECT_TRUE(fields(read.observers.at(0)) == fields(original.observers.at(0)));
    EXPECT_TRUE(fields(read.targets.at(0)) == fields(original.targets.at(0)));
    EXPECT_EQ(seen(), sees);
  }
  EXPECT_EQ(trace.name_of(0), "a,\"b\"");
}

TEST_F(TraceFile, AnOpenDoorMustBeADoor) {
  FrameSource& trace = open("time,id,role,x,y,z,fx,fy,fz,open\n0,g,both,0,0,0,1,0,0,Gate\n");
  EXPECT_THAT(test::error_of([&] { trace.at(0); }), HasSubstr("t.csv:2: open has 'Gate', which is no door"));
}

}  // namespace
}  // namespace sensebench

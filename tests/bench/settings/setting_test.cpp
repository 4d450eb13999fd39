#include "bench/settings/setting.hpp"

#include <gmock/gmock.h>

#include "bench/settings/spec.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

std::string toml_after_set(std::string_view toml, std::string_view path, std::string_view value) {
  Setting settings = parse_toml(toml, "s.toml");
  settings.set(path, parse_flag_value(value, "--set"));
  return settings.to_toml();
}

TEST(Setting, TablesMergeAndListsAreReplaced) {
  Setting under = parse_toml("a = [1, 2]\nt = { x = 1, y = 2 }", "under");
  under.overlay(parse_toml("A = [3]\nt = { y = 5, z = 6 }", "over"));
  EXPECT_EQ(under.to_toml(), "{ a = [3], t = { x = 1, y = 5, z = 6 } }");
  EXPECT_EQ(under.find("t")->find("x")->origin, "under:2");
  EXPECT_EQ(under.find("t")->find("y")->origin, "over:2");
}

TEST(Setting, APathReachesIntoTablesAndLists) {
  EXPECT_EQ(toml_after_set("z = [{ r = 1 }, { r = 2, a = 3 }]", "z[1].r", "9"),
            "{ z = [{ r = 1 }, { r = 9, a = 3 }] }");
  EXPECT_EQ(toml_after_set("z = [1, 2]", "z.0", "9"), "{ z = [9, 2] }");
  EXPECT_EQ(toml_after_set("", "a.b.c", "true"), "{ a = { b = { c = true } } }");
}

TEST(Setting, APathStartsOrExtendsAList) {
  EXPECT_EQ(toml_after_set("", "limits[0].missed", "0"), "{ limits = [{ missed = 0 }] }");
  EXPECT_EQ(toml_after_set("z = [1]", "z[1]", "2"), "{ z = [1, 2] }");
  EXPECT_EQ(toml_after_set("z = 1", "z[1]", "2"), "{ z = [1, 2] }");
}

TEST(Setting, ABadPathIsNamed) {
  for (const char* path : {"z[2]", "z.range", "z[-1]", "a..b", "none[1].x"}) {
    EXPECT_THAT(test::error_of([&] { toml_after_set("z = [1]", path, "2"); }),
                testing::AllOf(testing::StartsWith("--set: "), testing::HasSubstr(path)));
  }
}

TEST(Setting, AFlagsValueNeedsNoQuotesOrBrackets) {
  const auto read = [](const char* text) { return parse_flag_value(text, "--set").to_toml(); };
  EXPECT_EQ(read("100,200"), "[100, 200]");
  EXPECT_EQ(read(".5"), "0.5");
  EXPECT_EQ(read("maps/a b.obj"), "\"maps/a b.obj\"");
  EXPECT_EQ(read("{ range = 4 }"), "{ range = 4 }");
  EXPECT_THAT(test::error_of([&] { read("[1, 2"); }), testing::HasSubstr("close every bracket"));
}

TEST(Setting, TextSurvivesBeingWrittenAndReadAgain) {
  const std::string text = "a \"b\" \\ c\n\x7f é";
  EXPECT_EQ(parse_flag_value(Setting::of_text(text, "").to_toml(), "").text, text);
}

TEST(Spec, SplitsIntoANameAndOptionsOfWhichTheLastWins) {
  const Spec spec = Spec::parse("ray-fan:rays=8:rows=3:rays=32", "--sight");
  EXPECT_EQ(spec.name, "ray-fan");
  EXPECT_EQ(spec.text, "ray-fan:rays=8:rows=3:rays=32");
  EXPECT_EQ(spec.options.to_toml(), "{ rows = 3, rays = 32 }");
  EXPECT_EQ(test::error_of([] { Spec::parse("ray-fan:32", "--sight"); }),
            "--sight: '32' in ray-fan:32 is not an option; write ray-fan:KEY=VALUE");
}

TEST(Spec, TheColonOfADrivePartsNothing) {
  using Parts = std::vector<std::string>;
  EXPECT_EQ(spec_parts(R"(C:\game\sensor.dll:rays=8)"), (Parts{R"(C:\game\sensor.dll)", "rays=8"}));
  EXPECT_EQ(spec_parts("mine.dll:table=d:/a.csv:x=y:z=1"), (Parts{"mine.dll", "table=d:/a.csv", "x=y", "z=1"}));
  EXPECT_EQ(spec_parts("c:rays=8:"), (Parts{"c", "rays=8", ""}));
}

}  // namespace
}  // namespace sensebench

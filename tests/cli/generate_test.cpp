#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "bench/text/names.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

TEST(GenerateCommand, TheManPageHasEveryCommandAndFlagOfTheHelp) {
  const test::TempFolder folder;
  const std::string page = test::shell(R"(sensebench generate man | sed 's/\\-/-/g')", folder.path()).out;
  const std::string names = test::shell(R"(
      for command in $(sensebench --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        echo ".SS sensebench $command"
        sensebench "$command" --help | grep -oE '^ +--[a-z-]+'
      done)",
                                        folder.path())
                                .out;
  ASSERT_THAT(names, HasSubstr(".SS sensebench budget\n"));
  ASSERT_THAT(names, HasSubstr("--capacity\n"));
  for (const std::string& name : split(names, '\n')) EXPECT_THAT(page, HasSubstr(name));
}

TEST(GenerateCommand, BashCompletesCommandsFlagsAndValues) {
  const test::TempFolder folder;
  folder.write("pantry yard.toml", "");
  const auto offers = [&](const std::string& line) {
    return test::shell("source <(sensebench generate bash); COMP_WORDS=(sensebench " + line + R"sh()
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _sensebench sensebench "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        IFS='|'; echo -n "${COMPREPLY[*]}")sh",
                       folder.path())
        .out;
  };
  EXPECT_EQ(offers("bu"), "budget");
  EXPECT_EQ(offers("budget --agents 5 --cap"), "--capacity");
  EXPECT_EQ(offers("run --cap"), "");
  EXPECT_EQ(offers("run pan"), "pantry yard.toml");
  EXPECT_EQ(offers("run --quiet unreal-st"), "unreal-style");
  EXPECT_EQ(offers("run --up ''"), "y|z");
  EXPECT_EQ(offers("run --seed ''"), "");
  EXPECT_EQ(offers("run --sight ray-fan,bat"), "ray-fan,batched");
}

}  // namespace
}  // namespace sensebench

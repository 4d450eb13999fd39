#include <filesystem>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

class FuzzCorpus : public testing::TestWithParam<std::size_t> {
 protected:
  static const fuzz::Target& target() { return fuzz::kTargets[GetParam()]; }
  static std::vector<std::filesystem::path> inputs() {
    return {std::filesystem::directory_iterator(test::source_folder() / "tests/fuzz/corpus" / target().name), {}};
  }
  /// A copy of just the right size, so that AddressSanitizer sees a read past its end.
  static std::string refusal_of(std::string_view bytes) {
    const std::vector<char> copy(bytes.begin(), bytes.end());
    return test::error_of([&] { target().run({copy.data(), copy.size()}); });
  }
};

TEST_P(FuzzCorpus, GoodInputsAreTakenAndBadOnesRefused) {
  ASSERT_FALSE(inputs().empty());
  for (const std::filesystem::path& input : inputs()) {
    const std::string refusal = refusal_of(read_file(input));
    EXPECT_EQ(refusal == "(no error)", input.filename().string().starts_with("good-")) << input << ": " << refusal;
  }
}

TEST_P(FuzzCorpus, AGoodInputThatIsCutShortIsTakenOrRefused) {
  constexpr std::size_t kMostCuts = 200;
  for (const std::filesystem::path& input : inputs()) {
    if (!input.filename().string().starts_with("good-")) continue;
    const std::string bytes = read_file(input);
    for (std::size_t size = 0; size < bytes.size(); size += bytes.size() / kMostCuts + 1)
      EXPECT_NO_THROW(refusal_of(std::string_view(bytes).substr(0, size))) << input << " at " << size << " bytes";
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, FuzzCorpus, testing::Range(std::size_t{0}, fuzz::kTargets.size()),
                         [](const auto& each) { return std::string(fuzz::kTargets[each.param].name); });

}  // namespace
}  // namespace sensebench

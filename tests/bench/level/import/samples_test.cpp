#include <gmock/gmock.h>

#include "bench/level/import/level_reader.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

/// `row` is file, triangles, three lower bounds and three upper ones.
void expect_level_sample(const std::vector<std::string>& row) {
  SCOPED_TRACE(row[0]);
  const std::filesystem::path path = test::outside_data() / row[0];
  if (row[1] == "0") {
    EXPECT_THAT(test::error_of([&] { read_level(path); }), testing::HasSubstr("only lines and points"));
    return;
  }
  LevelFile file;
  ASSERT_EQ(test::error_of([&] { file = read_level(path); }), "(no error)");
  EXPECT_EQ(std::to_string(file.level.triangles.size() + file.dropped), row[1]);
  const Box3 bounds = file.level.bounds();
  for (std::size_t at = 0; at < 6; ++at) {
    const float found = (at < 3 ? bounds.min : bounds.max)[static_cast<int>(at % 3)];
    // The table has four decimals, and a float 24 bits.
    EXPECT_NEAR(widen(found), *parse_number(row[2 + at]), 0.5e-4 + std::abs(widen(found)) * 0x1p-23);
  }
}

TEST(LevelSamples, HaveTheirKnownCountsAndBounds) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const std::vector<std::string> lines = split(trimmed(read_text(test::outside_data() / "meshes.csv")), '\n');
  ASSERT_GT(lines.size(), 1U);
  for (std::size_t line = 1; line < lines.size(); ++line) expect_level_sample(split(lines[line], ','));
}

}  // namespace
}  // namespace sensebench

#include "bench/text/table_reader.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "bench/text/limits.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

TableReader table_of(const std::string& bytes) { return TableReader::of_bytes(bytes, "t.csv", {"x", "y"}); }

std::vector<double> numbers_in_table(const std::string& bytes) {
  TableReader table = table_of(bytes);
  std::vector<double> numbers;
  while (table.next()) {
    for (const char* name : {"x", "y"}) numbers.push_back(table.number(table.column(name)));
  }
  return numbers;
}

std::string table_as_utf16(std::string_view ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

TEST(TableReader, ReadsTheSameNumbersHoweverTheyWereSaved) {
  for (const std::string& bytes : std::vector<std::string>{
           "x,y\n1.5,-2\n1234.5,0.125\n",
           "\xEF\xBB\xBFx,y\r\n1.5,-2\r\n1234.5,0.125",
           "x,y\r1.5,-2\r1234.5,0.125\r\x1A",
           "x;y\n1,5;-2\n1.234,5;0,125\n",
           "sep=:\nx:y\n1.5:\u22122\n1 234.5:1.25e-1\n",
           "\"x\",\"y\"\n\"1,5\", \"-2\" \n\"1234,5\",\"0,125\"\n",
           "Guards, \"x\n\n,,\n Y ,note,X\n-2,\"a,\n\"\"b\"\"\",1.5\n,,\n# more\n Y ,note,X\n.125,,\"1,234.5\",,\n",
           table_as_utf16("x\ty\r\n1,5\t-2\r\n1234,5\t0,125\r\n", false),
           table_as_utf16("x\ty\r\n1.5\t-2\r\n1234.5\t0.125\r\n", true),
       }) {
    EXPECT_EQ(numbers_in_table(bytes), (std::vector{1.5, -2.0, 1234.5, 0.125})) << bytes;
  }
}

TEST(TableReader, TakesAMarkBeforeThreeDigitsAsDecimalWhenAnotherNumberShowsIt) {
  EXPECT_EQ(numbers_in_table("x\ty\n1,250\t2\n0,5\t3\n"), (std::vector{1.25, 2.0, 0.5, 3.0}));
  EXPECT_EQ(numbers_in_table("x;y\n1.250;2\n0.5;3\n"), (std::vector{1.25, 2.0, 0.5, 3.0}));
}

TEST(TableReader, NamesTheLineAndTheCause) {
  for (const auto& [bytes, start] : std::vector<std::pair<std::string, std::string>>{
           {"", "t.csv is empty"},
           {"1,2\n", "t.csv has no header"},
           {table_as_utf16("x,y\n1,2\n", false).substr(2), "t.csv has no header; it has zero bytes, as UTF-16"},
           {"x,y\n1,2\xA0\n", "t.csv:2: y is '2\uFFFD[A0]'; that has bytes which do not decode"},
           {"title\nx,z\n", "t.csv:2: there is no column 'y' among x, z"},
           {"x,y,X\n1,2,3\n", "t.csv:1: two columns are named 'x'"},
           {"x,y\n\n1,5,2\n", "t.csv:3: the row has 3 cells, and the header 2"},
           {"x,y\n1\n", "t.csv:2: y is empty"},
           {"x,y\n1,nan\n", "t.csv:2: y is 'nan'"},
           {"x,y\n1,1 2\n", "t.csv:2: y is '1 2'"},
           {"x,y\n\"1,250\",2\n", "t.csv:2: x is '1,250'; its comma may mark decimals or thousands"},
           {"x;y\n1,5;2\n1.250;2\n", "t.csv:3: x is '1.250'; line 2 has a decimal comma"},
           {"x,y\n1,\"2\n3,4\n", "t.csv:2: a quote opens here"},
           {"x,y\n1,\"2\"3\n", "t.csv:2: cell 2 goes on after its closing quote"},
           {"x,y\n" + std::string(2 * kMaxLineBytes, '1'), "t.csv:2: the line is over 4 MB"},
       }) {
    const std::string message = test::error_of([&text = bytes] { numbers_in_table(text); });
    EXPECT_TRUE(message.starts_with(start)) << message;
  }
}

TEST(TableReader, KeepsQuotedTextAndTellsOfACutRow) {
  TableReader table = table_of("x,y\n\"a\n\"\"b\"\"\",café\n1,\"2");
  ASSERT_TRUE(table.next());
  EXPECT_EQ(table.text(0), "a\n\"b\"");
  EXPECT_EQ(table.text(1), "café");
  EXPECT_FALSE(table.cut_short());
  ASSERT_TRUE(table.next());
  EXPECT_EQ(table.line(), 4U);
  EXPECT_TRUE(table.cut_short());
  EXPECT_FALSE(table.next());
}

// Rows of 7 characters put a block's end at every place in a row, between CR and LF too.
TEST(TableReader, CountsLinesAcrossBlocksOnEveryPass) {
  constexpr std::size_t kRows = 140'000;
  std::string ascii = "x,y\r\n";
  for (std::size_t row = 0; row < kRows; ++row) ascii += fmt::format("{:03},1\r\n", row % 1000);
  const test::TempFolder folder;
  for (const std::string& bytes : {ascii, table_as_utf16(ascii, false)}) {
    TableReader table(folder.write("t.csv", bytes), {"x", "y"});
    ASSERT_TRUE(table.next());
    table.rewind();
    std::size_t row = 0;
    while (table.next() && table.line() == row + 2 && table.number(0) == static_cast<double>(row % 1000)) ++row;
    EXPECT_EQ(row, kRows);
  }
}

TEST(TableReader, ReadsOrRefusesEveryTruncation) {
  const std::string bytes = table_as_utf16("sep=;\r\nx;y;z\r\n\"1,5\";2;\"a\r\n\"\"\"\r\n3;4;\r\n", false);
  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    const std::string message = test::error_of([&] { numbers_in_table(bytes.substr(0, size)); });
    EXPECT_TRUE(message == "(no error)" || message.starts_with("t.csv")) << message;
  }
}

}  // namespace
}  // namespace sensebench

#include "bench/text/csv.hpp"

#include <limits>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(CsvTable, QuotesAsRfc4180Says) {
  Csv csv({"a", "b", "c", "d"});
  csv.add({"x,y", "say \"hi\"", "two\nlines", "plain é"});
  EXPECT_EQ(csv.text(), "a,b,c,d\r\n\"x,y\",\"say \"\"hi\"\"\",\"two\nlines\",plain é\r\n");
}

TEST(CsvTable, NumbersKeepTheirDigitsAndTheUnknownIsEmpty) {
  EXPECT_EQ(Cell(1.0 / 3).text(), "0.3333333");
  EXPECT_EQ(Cell(123456789.0).text(), "123456789");
  EXPECT_EQ(Cell(-0.1F).text(), "-0.1");
  EXPECT_EQ(Cell(std::numeric_limits<double>::quiet_NaN()).text(), "");
  EXPECT_EQ(Cell(std::optional<double>()).text(), "");
}

TEST(CsvTable, TextThatLooksLikeAFormulaIsGuardedAndComesBack) {
  EXPECT_EQ(Cell("=1+1").text(), "'=1+1");
  for (const char* text : {"=1+1", "'=1+1", "-night", "'quoted'", "a=b", ""}) {
    EXPECT_EQ(without_formula_guard(Cell(text).text()), text);
  }
}

}  // namespace
}  // namespace sensebench

#include "bench/input/text.hpp"

#include "tests/support/files.hpp"

namespace sensebench {
namespace {

std::string saved_as_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

TEST(Text, EveryEncodingBecomesUtf8) {
  const test::TempFolder folder;
  EXPECT_EQ(read_text(folder.write("a", "\xEF\xBB\xBFo Tür €")), "o Tür €");
  EXPECT_EQ(decode_text("o T\xFCr \x80\x9F"), "o Tür €Ÿ");
  EXPECT_EQ(decode_text("caf\xE9"), "café");
  EXPECT_EQ(decode_text(""), "");
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decode_text(saved_as_utf16(u"\uFEFFo Tür 门🚪\r\n", big_endian)), "o Tür 门🚪\n");
    EXPECT_EQ(decode_text(saved_as_utf16(u"o Tür 门🚪\r\n", big_endian)), "o Tür 门🚪\n");
  }
}

TEST(Text, BrokenUtf16BecomesReplacementCharacters) {
  EXPECT_EQ(decode_text(saved_as_utf16(u"\uFEFFz🚪", false).substr(0, 7)), "z\uFFFD\uFFFD");
}

TEST(Text, EveryLineEndBecomesLf) { EXPECT_EQ(decode_text("a\r\nb\rc\n\r\r\nd"), "a\nb\nc\n\n\nd"); }

TEST(Text, NumbersAreWholeTokensAndFinite) {
  EXPECT_EQ(parse_number(".5"), 0.5);
  EXPECT_EQ(parse_number("+1"), 1.0);
  EXPECT_EQ(parse_number("-2."), -2.0);
  EXPECT_EQ(parse_number("1e-3"), 0.001);
  EXPECT_EQ(parse_number("1E+002"), 100.0);
  for (const char* bad : {"", "+", "+-1", "++1", " 1", "1 ", "1,5", "1m", "1e", "0x10", "nan", "-inf", "1e999"}) {
    EXPECT_EQ(parse_number(bad), std::nullopt) << bad;
  }
}

}  // namespace
}  // namespace sensebench

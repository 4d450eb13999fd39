#include "bench/text/text.hpp"

#include <string>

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
  EXPECT_EQ(decode_text("o T\xFCr \x80\x9F", "windows-1252"), "o Tür €Ÿ");
  EXPECT_EQ(decode_text("\xC4\xE2\xE5\xF0\xFC", "CP1251"), "Дверь");
  EXPECT_EQ(decode_text("\x83\x5C\x96\xE5", "shift_jis"), "ソ門");
  EXPECT_EQ(decode_text(""), "");
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decode_text(saved_as_utf16(u"\uFEFFo Tür 门🚪\r\n", big_endian)), "o Tür 门🚪\n");
    EXPECT_EQ(decode_text(saved_as_utf16(u"o Tür 门🚪\r\n", big_endian), big_endian ? "utf-16be" : "utf-16le"),
              "o Tür 门🚪\n");
  }
}

TEST(Text, AByteOrderMarkWinsOverTheEncoding) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBFTür", "latin1"), "Tür");
  EXPECT_EQ(decode_text(saved_as_utf16(u"\uFEFFTür", false), "latin1"), "Tür");
}

TEST(Text, BytesThatDoNotDecodeAreSpelledOutAndLeaveTheRestAlone) {
  EXPECT_EQ(decode_text("Jäger,T\xFCr,T\xF6r"), "Jäger,T\uFFFD[FC]r,T\uFFFD[F6]r");
  EXPECT_EQ(decode_text(saved_as_utf16(u"\uFEFFz🚪", false).substr(0, 6)), "z\uFFFD[3DD8]");
  EXPECT_TRUE(has_undecoded_bytes(decode_text("caf\xE9")));
  EXPECT_FALSE(has_undecoded_bytes(decode_text("caf\uFFFD")));
}

TEST(Text, ABlockMayEndAnywhere) {
  for (const std::string& bytes : {std::string("\uFEFFü门🚪\r\nb\r"), saved_as_utf16(u"\uFEFFü门🚪\r\nb\r", true)}) {
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
      TextDecoder decoder(bytes, "");
      const std::string start = decoder.decode(bytes.substr(0, cut), false);
      EXPECT_EQ(start + decoder.decode(bytes.substr(cut), true), "ü门🚪\nb\n") << cut;
    }
  }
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

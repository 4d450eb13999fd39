#include "bench/text/escape.hpp"

#include <gtest/gtest.h>

#include "tests/support/cli.hpp"

namespace sensebench {
namespace {

TEST(Escape, XmlKeepsEveryCharacterThatItCanHold) {
  EXPECT_EQ(escape_xml("<a b=\"c\">&'\n"), "&lt;a b=&quot;c&quot;&gt;&amp;&#39;&#10;");
  EXPECT_EQ(escape_xml("é門🙂"), "é門🙂");
  EXPECT_EQ(escape_xml("\x1b|\uFFFF"), "\uFFFD|\uFFFD");
}

TEST(Escape, EachByteOfBrokenUtf8IsReplaced) {
  // Cut short, longer than it need be, half of a surrogate pair, and beyond U+10FFFF.
  for (const std::string bytes : {"\xE9\x96", "\xC0\xBC", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    std::string expected;
    for (std::size_t i = 0; i < bytes.size(); ++i) expected += "\uFFFD";
    EXPECT_EQ(valid_utf8(bytes), expected);
    EXPECT_EQ(escape_xml(bytes + "<"), expected + "&lt;");
  }
}

TEST(Escape, TheTerminalIsShownWhatItWouldObey) {
  EXPECT_EQ(escape_terminal("\x1b[2J\r\xff é"), R"(\x1b[2J\x0d\xff é)");
  EXPECT_EQ(escape_terminal("\xC2\x9B \xE2\x80\xA8"), R"(\x9b \u2028)");
}

TEST(Escape, AShellReadsAWordBackAsItWas) {
  for (const std::string word : {"", "plain", "it's $HOME `pwd` * \\", "two\nlines' \x1b\xff"}) {
    EXPECT_EQ(test::shell("printf '[%s]' " + shell_word(word), ".").out, "[" + word + "]");
    EXPECT_EQ(escape_terminal(shell_word(word)), shell_word(word));
  }
}

}  // namespace
}  // namespace sensebench

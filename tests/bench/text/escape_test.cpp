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

// By about_Quoting_Rules in PowerShell's manual.
TEST(Escape, AWordIsQuotedAsPowerShellReadsIt) {
  const auto word = [](std::string_view text) { return shell_word(text, Shell::kPowerShell); };
  EXPECT_EQ(word(R"(C:\game\sensor.dll:rays=8)"), R"(C:\game\sensor.dll:rays=8)");
  EXPECT_EQ(word("Zoë's $game, ‘a’"), "'Zoë''s $game, ‘‘a’’'");
  EXPECT_EQ(word("-1.5"), "'-1.5'");
  EXPECT_EQ(word(""), "''");
  EXPECT_EQ(word("a\n$"), R"x("a$([char]0xa)$([char]0x24)")x");
}

#ifndef _WIN32
TEST(Escape, AShellReadsAWordBackAsItWas) {
  for (const std::string word : {"", "plain", "it's $HOME `pwd` * \\", "two\nlines' \x1b\xff"}) {
    EXPECT_EQ(test::shell("printf '[%s]' " + shell_word(word), ".").out, "[" + word + "]");
    EXPECT_EQ(escape_terminal(shell_word(word)), shell_word(word));
  }
}
#endif

}  // namespace
}  // namespace sensebench

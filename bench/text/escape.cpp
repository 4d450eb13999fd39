#include "bench/text/escape.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <fmt/format.h>
#include <unicode/utf8.h>

namespace sensebench {
namespace {

constexpr std::string_view kReplacementInUtf8 = "\uFFFD";

struct Utf8Character {
  std::string_view bytes;
  std::optional<std::uint32_t> code;  ///< None for a byte that starts no well-formed character.
};

Utf8Character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto longest = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  std::int32_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, longest, code);  // NOLINT: ICU's macro
  if (code < 0) return {text.substr(0, 1)};
  return {text.substr(0, static_cast<std::size_t>(size)), static_cast<std::uint32_t>(code)};
}

/// Joins what `spell(character)` gives for each character.
template <typename Spell>
std::string respelled(std::string_view text, const Spell& spell) {
  std::string result;
  while (!text.empty()) {
    const Utf8Character character = first_character(text);
    result += spell(character);
    text.remove_prefix(character.bytes.size());
  }
  return result;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  return respelled(text, [](const Utf8Character& c) { return c.code ? c.bytes : kReplacementInUtf8; });
}

std::string escape_xml(std::string_view text) {
  // White space is among them because a parser would turn it into plain spaces inside an attribute.
  static constexpr std::string_view kSpecial = "&<>\"'\t\n\r";
  static constexpr std::array<std::string_view, kSpecial.size()> kEntities{"&amp;", "&lt;", "&gt;",  "&quot;",
                                                                           "&#39;", "&#9;", "&#10;", "&#13;"};
  return respelled(text, [](const Utf8Character& c) {
    if (const std::size_t special = kSpecial.find(c.bytes.front()); special != std::string_view::npos)
      return kEntities[special];
    const std::uint32_t code = c.code.value_or(0);
    return code < 0x20 || code == 0xFFFE || code == 0xFFFF ? kReplacementInUtf8 : c.bytes;
  });
}

std::string escape_markdown(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$@#").find(c) != std::string_view::npos) safe += '\\';
    safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return safe;
}

std::string escape_terminal(std::string_view text) {
  return respelled(text, [](const Utf8Character& c) {
    const std::uint32_t code = c.code.value_or(static_cast<std::uint8_t>(c.bytes.front()));
    if (!c.code || code < 0x20 || (code >= 0x7F && code < 0xA0)) return fmt::format("\\x{:02x}", code);
    const bool breaks_or_reorders_a_line = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return breaks_or_reorders_a_line ? fmt::format("\\u{:04x}", code) : std::string(c.bytes);
  });
}

namespace {

constexpr std::string_view kPlainInShells = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=";

std::string powershell_word(std::string_view text) {
  // It would take a word that starts with a dash for a parameter, and cut it at a dot.
  if (!text.empty() && text[0] != '-' &&
      text.find_first_not_of(std::string(kPlainInShells) + '\\') == std::string::npos)
    return std::string(text);
  if (escape_terminal(text) == text) {
    // Typographic quotes count as quotes.
    const auto doubled = [](const Utf8Character& c) {
      const bool is_quote = c.code == U'\'' || (c.code >= U'\u2018' && c.code <= U'\u201B');
      return std::string(c.bytes).append(is_quote ? c.bytes : "");
    };
    return "'" + respelled(text, doubled) + "'";
  }
  const auto spelled = [](const Utf8Character& c) {
    const std::uint32_t code = c.code.value_or(U'\uFFFD');
    const bool is_plain = code > 0xFFFF || kPlainInShells.find(c.bytes) != std::string_view::npos;
    return is_plain ? std::string(c.bytes) : fmt::format("$([char]{:#x})", code);
  };
  return '"' + respelled(text, spelled) + '"';
}

std::string posix_word(std::string_view text) {
  if (!text.empty() && text.find_first_not_of(kPlainInShells) == std::string_view::npos) return std::string(text);
  // What a terminal does not show cannot be copied from it, so it takes the form of quoting that spells bytes out.
  const bool spelled = escape_terminal(text) != text;
  std::string word = spelled ? "$'" : "'";
  for (const char c : text) {
    if (spelled && kPlainInShells.find(c) == std::string_view::npos) {
      word += fmt::format("\\{:03o}", static_cast<std::uint8_t>(c));
    } else {
      word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
    }
  }
  return word + "'";
}

}  // namespace

std::string shell_word(std::string_view text, Shell shell) {
  return shell == Shell::kPowerShell ? powershell_word(text) : posix_word(text);
}

}  // namespace sensebench

#include "bench/report/escape.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <fmt/format.h>

namespace sensebench {
namespace {

/// The bytes of the character that starts `text`, or 0 unless it is well-formed UTF-8 that XML allows.
std::size_t xml_character_size(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return lead >= ' ' ? 1 : 0;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<std::uint8_t>(next);
    if (std::countl_one(byte) != 1) return 0;
    code = code << 6U | (byte & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> kLeastOfSize{0, 0, 0x80, 0x800, 0x10000};
  const bool barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code < kLeastOfSize[size] || barred ? 0 : size;
}

}  // namespace

std::string escape_xml(std::string_view text) {
  // White space is among them because a parser would turn it into plain spaces inside an attribute.
  constexpr std::string_view kSpecial = "&<>\"'\t\n\r";
  constexpr std::array<std::string_view, kSpecial.size()> kEntities{"&amp;", "&lt;", "&gt;",  "&quot;",
                                                                    "&#39;", "&#9;", "&#10;", "&#13;"};
  std::string escaped;
  while (!text.empty()) {
    const std::size_t size = xml_character_size(text);
    if (const std::size_t special = kSpecial.find(text.front()); special != std::string_view::npos) {
      escaped += kEntities[special];
    } else {
      escaped += size > 0 ? text.substr(0, size) : "\xEF\xBF\xBD";
    }
    text.remove_prefix(size > 0 ? size : 1);
  }
  return escaped;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
  // A control character cannot be copied from a terminal, so it takes the form of quoting that spells it out.
  const auto is_control = [](char c) { return static_cast<std::uint8_t>(c) < ' ' || c == '\x7F'; };
  const bool spelled = std::ranges::any_of(text, is_control);
  std::string word = spelled ? "$'" : "'";
  for (const char c : text) {
    if (spelled && (is_control(c) || c == '\'' || c == '\\')) {
      word += fmt::format("\\{:03o}", static_cast<std::uint8_t>(c));
    } else {
      word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
    }
  }
  return word + "'";
}

}  // namespace sensebench

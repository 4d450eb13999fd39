#include "bench/input/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include "bench/input/files.hpp"

namespace sensebench {
namespace {

constexpr std::uint32_t kReplacementCharacter = 0xFFFD;

std::uint32_t text_byte(std::string_view text, std::size_t at) { return static_cast<unsigned char>(text[at]); }

void append_as_utf8(std::string& text, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> kLeads = {0, 0xC0, 0xE0, 0xF0};
  std::uint32_t tail = code < 0x80 ? 0 : (code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3));
  text += static_cast<char>(kLeads[tail] | code >> (6 * tail));
  while (tail-- > 0) text += static_cast<char>(0x80U | (code >> (6 * tail) & 0x3FU));
}

bool is_well_formed_utf8(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead < 0x80) continue;
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size < 2 || size > 4 || at + size - 1 > text.size()) return false;
    std::uint32_t code = lead & (0x7FU >> size);
    for (const std::size_t end = at + size - 1; at < end; ++at) {
      if (text_byte(text, at) >> 6U != 2) return false;
      code = code << 6U | (text_byte(text, at) & 0x3FU);
    }
    if (code < kSmallest[size] || code > 0x10FFFF || code >> 11U == 0x1B) return false;
  }
  return true;
}

/// A file that was cut in the middle of a character is still UTF-8, if an earlier character shows it to be.
bool mend_cut_utf8(std::string& text) {
  const auto is_lead = [](char letter) { return static_cast<unsigned char>(letter) >= 0xC0; };
  for (std::size_t tail = 1; tail <= std::min<std::size_t>(text.size(), 3); ++tail) {
    const std::string_view whole(text.data(), text.size() - tail);
    if (!is_lead(text[whole.size()]) || std::ranges::none_of(whole, is_lead) || !is_well_formed_utf8(whole)) continue;
    if (text.find_first_of("\r\n", whole.size()) != std::string::npos) return false;
    text.resize(whole.size());
    append_as_utf8(text, kReplacementCharacter);
    return true;
  }
  return false;
}

std::string utf8_from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  const auto unit = [&](std::size_t at) {
    if (at + 1 >= bytes.size()) return kReplacementCharacter;
    return text_byte(bytes, at + high) << 8U | text_byte(bytes, at + 1 - high);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10U == 0x36 && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
    }
    append_as_utf8(text, code >> 11U == 0x1B ? kReplacementCharacter : code);  // Half a surrogate pair is no character.
  }
  return text;
}

std::string utf8_from_windows_1252(std::string_view bytes) {
  // Only 0x80 to 0x9F differ from Unicode's first 256 codes.
  constexpr std::u16string_view kDiffering = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kDiffering.size() == 32);
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::uint32_t code = text_byte(bytes, at);
    append_as_utf8(text, code >= 0x80 && code < 0xA0 ? kDiffering[code - 0x80] : code);
  }
  return text;
}

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  std::size_t kept = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') text[kept++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  text.resize(kept);
}

}  // namespace

std::string read_text(const std::filesystem::path& path) { return decode_text(read_file(path)); }

// With no mark, UTF-16 shows in the zero high bytes of its digits, spaces and Latin letters.
std::optional<std::endian> utf16_byte_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF")) return std::endian::big;
  const std::size_t sample = std::min<std::size_t>(bytes.size(), 4096);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < sample; ++at) zeros[at % 2] += bytes[at] == 0 ? 1U : 0U;
  if (zeros[1] > zeros[0] + sample / 8) return std::endian::little;
  if (zeros[0] > zeros[1] + sample / 8) return std::endian::big;
  return std::nullopt;
}

std::string decode_text(std::string bytes) {
  const std::optional<std::endian> utf16 = utf16_byte_order(bytes);
  return decode_text(std::move(bytes), utf16);
}

std::string decode_text(std::string bytes, std::optional<std::endian> utf16) {
  if (utf16) bytes = utf8_from_utf16(bytes, *utf16);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (!is_well_formed_utf8(bytes) && !mend_cut_utf8(bytes)) bytes = utf8_from_windows_1252(bytes);
  unify_line_ends(bytes);
  return bytes;
}

std::optional<double> parse_number(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error != std::errc() || end != token.data() + token.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace sensebench

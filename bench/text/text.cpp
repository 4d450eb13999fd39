#include "bench/text/text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include "bench/text/files.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";

void spell_out_bytes(const void* /*context*/, UConverterToUnicodeArgs* out, const char* bytes, std::int32_t size,
                     UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // The converter is only being reset, cloned or closed.
  constexpr std::u16string_view kDigits = u"0123456789ABCDEF";
  std::u16string spelled = u"\uFFFD[";
  for (const char byte : std::string_view(bytes, static_cast<std::size_t>(size))) {
    const std::size_t value = static_cast<unsigned char>(byte);
    spelled += {kDigits[value / 16], kDigits[value % 16]};
  }
  spelled += u']';
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(out, spelled.data(), static_cast<std::int32_t>(spelled.size()), 0, status);
}

void require_icu_success(UErrorCode status) {
  if (status > U_ZERO_ERROR) throw Error(fmt::format("cannot decode text: ICU reports {}", u_errorName(status)));
}

}  // namespace

bool is_known_encoding(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  return ucnv_countAliases(encoding.c_str(), &status) > 0;
}

struct TextDecoder::Converters {
  icu::LocalUConverterPointer from;
  icu::LocalUConverterPointer to_utf8;
  std::array<UChar, 1024> pivot{};  ///< ICU converts by way of UTF-16, and keeps here what is on its way.
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
};

TextDecoder::TextDecoder(std::string_view first_block, const std::string& encoding)
    : converters_(std::make_unique<Converters>()) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string start(first_block.substr(0, 8));
  const char* marked =
      ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  const char* named = encoding.empty() ? "UTF-8" : encoding.c_str();
  converters_->from.adoptInstead(ucnv_open(marked != nullptr ? marked : named, &status));
  converters_->to_utf8.adoptInstead(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(converters_->from.getAlias(), spell_out_bytes, nullptr, nullptr, nullptr, &status);
  require_icu_success(status);
}

TextDecoder::TextDecoder(TextDecoder&& other) noexcept = default;
TextDecoder& TextDecoder::operator=(TextDecoder&& other) noexcept = default;
TextDecoder::~TextDecoder() = default;

std::string TextDecoder::decode(std::string_view block, bool is_last) {
  auto& [from, to_utf8, pivot, pivot_read, pivot_written] = *converters_;
  const char* next = block.empty() ? "" : block.data();
  const char* const end = next + block.size();
  std::string text;
  text.reserve(block.size());
  std::array<char, 4096> piece{};
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    status = U_ZERO_ERROR;
    char* written = piece.data();
    ucnv_convertEx(to_utf8.getAlias(), from.getAlias(), &written, piece.data() + piece.size(), &next, end, pivot.data(),
                   &pivot_read, &pivot_written, pivot.data() + pivot.size(), /*reset=*/0, static_cast<UBool>(is_last),
                   &status);
    text.append(piece.data(), written);
  }
  require_icu_success(status);

  if (!text.empty() && std::exchange(at_start_, false) && text.starts_with(kByteOrderMark))
    text.erase(0, kByteOrderMark.size());
  if (!after_cr_ && text.find('\r') == std::string::npos) return text;
  std::size_t kept = 0;
  for (const char letter : text) {
    const bool ends_crlf = std::exchange(after_cr_, letter == '\r') && letter == '\n';
    if (!ends_crlf) text[kept++] = letter == '\r' ? '\n' : letter;
  }
  text.resize(kept);
  return text;
}

std::string decode_text(std::string_view bytes, const std::string& encoding) {
  return TextDecoder(bytes, encoding).decode(bytes, true);
}

std::string read_text(const std::filesystem::path& path) { return decode_text(read_file(path)); }

std::string decode_ascii_based(std::string_view bytes, const std::string& encoding) {
  if (encoding.empty()) return decode_text(bytes);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  require_icu_success(status);
  return decode_text(bytes, ucnv_getMinCharSize(converter.getAlias()) == 1 ? encoding : "");
}

bool has_undecoded_bytes(std::string_view text) { return text.find("\uFFFD[") != std::string_view::npos; }

std::optional<double> parse_number(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error != std::errc() || end != token.data() + token.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace sensebench

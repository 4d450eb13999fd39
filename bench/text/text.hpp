#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// ICU turns bytes into text. An `encoding` is any name that it knows, or empty for UTF-8; a byte order mark wins over
// it.

namespace sensebench {

bool is_known_encoding(const std::string& encoding);

/// Decodes one file, in blocks of any size, to UTF-8 with LF line ends and no byte order mark. A byte that does not
/// decode becomes U+FFFD and its value, as in "T�[FC]r", so names that differ stay different.
class TextDecoder {
 public:
  /// `first_block` is only looked at, for a byte order mark.
  TextDecoder(std::string_view first_block, const std::string& encoding);
  TextDecoder(TextDecoder&& other) noexcept;
  TextDecoder& operator=(TextDecoder&& other) noexcept;
  ~TextDecoder();

  /// A character that the block leaves unfinished comes with the next, unless this is the last.
  std::string decode(std::string_view block, bool is_last);

 private:
  struct Converters;

  std::unique_ptr<Converters> converters_;
  bool at_start_ = true;
  bool after_cr_ = false;
};

std::string decode_text(std::string_view bytes, const std::string& encoding = {});
std::string read_text(const std::filesystem::path& path);

/// For levels and scenarios, whose syntax is ASCII. A table may be UTF-16 with no BOM, but these never are, so a wide
/// `encoding` does not apply to them.
std::string decode_ascii_based(std::string_view bytes, const std::string& encoding);

/// Whether a TextDecoder met bytes in it that did not decode.
bool has_undecoded_bytes(std::string_view text);
/// No text has them, but UTF-16 that is read as anything else is full of them.
inline bool has_zero_bytes(std::string_view text) { return text.find('\0') != std::string_view::npos; }

/// The advice that ends the error messages for those two faults.
inline constexpr std::string_view kUndecodedAdvice =
    "that has bytes which do not decode, so save the file as UTF-8, or name its encoding, as with --encoding "
    "windows-1252";
inline constexpr std::string_view kZeroBytesAdvice =
    "it has zero bytes, as UTF-16 with no byte order mark does, so save it as UTF-8";

/// The finite decimal number in the whole of `token`, parsed alike in any locale. It takes `.5`, `+1` and `1e-3`.
std::optional<double> parse_number(std::string_view token);

}  // namespace sensebench

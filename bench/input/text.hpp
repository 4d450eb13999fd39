#pragma once

#include <bit>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sensebench {

/// A text file in UTF-8 with LF line ends and no byte order mark, whether it was saved as UTF-8, UTF-16 or
/// Windows-1252, and with LF, CRLF or CR.
std::string read_text(const std::filesystem::path& path);

/// What read_text() makes of a file's bytes.
std::string decode_text(std::string bytes);

/// The same in two steps, for a file that is read in pieces: its start tells whether it is UTF-16.
std::optional<std::endian> utf16_byte_order(std::string_view bytes);
std::string decode_text(std::string bytes, std::optional<std::endian> utf16);

/// The finite decimal number that the whole of `token` spells, under any locale. It takes `.5`, `+1` and `1e-3`.
std::optional<double> parse_number(std::string_view token);

}  // namespace sensebench

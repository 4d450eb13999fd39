#include "bench/report/html/replay_script.hpp"

#include <cstddef>
#include <string>

namespace sensebench::page {

Html Script::element() const { return text.empty() ? Html{} : html("<script>{}</script>", Html{std::string(text)}); }

Html Script::policy() const {
  if (text.empty()) return {};
  // Three hexadecimal digits make two of base 64. The hash is filled up to 66, and the last digit is then padding.
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string padded = std::string(sha256) + "00";
  std::string base64;
  for (std::size_t i = 0; i < padded.size(); i += 3) {
    const std::size_t bits = std::stoul(padded.substr(i, 3), nullptr, 16);
    base64 += {kDigits[bits / 64], kDigits[bits % 64]};
  }
  base64.back() = '=';
  return html("; script-src 'sha256-{}'", base64);
}

}  // namespace sensebench::page

#include "bench/settings/spec.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {

std::size_t spec_part_length(std::string_view text) {
  const auto follows_a_drive = [&](std::size_t colon) {
    const std::string_view before = trimmed(text.substr(0, colon));
    const bool is_one_letter = !before.empty() && std::isalpha(static_cast<unsigned char>(before.back())) != 0 &&
                               (before.size() == 1 || before[before.size() - 2] == '=');
    return is_one_letter && text.find_first_of("/\\", colon) == colon + 1;
  };
  std::size_t colon = text.find(':');
  while (colon != std::string_view::npos && follows_a_drive(colon)) colon = text.find(':', colon + 1);
  return std::min(colon, text.size());
}

std::vector<std::string> spec_parts(std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t length = spec_part_length(text.substr(first));
    parts.emplace_back(trimmed(text.substr(first, length)));
    first += length + 1;
  }
  return parts;
}

Spec Spec::parse(std::string_view text, const std::string& origin) {
  const std::vector<std::string> parts = spec_parts(text);
  Spec spec{.text = std::string(trimmed(text)), .name = parts.front(), .options = {.origin = origin}};
  for (const std::string& option : std::span(parts).subspan(1)) {
    const std::size_t equals = option.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw Error(fmt::format("{}: '{}' in {} is not an option; write {}:KEY=VALUE", origin, option, text, spec.name));
    }
    Setting value = parse_flag_value(option.substr(equals + 1), origin);
    value.key = trimmed(option.substr(0, equals));
    spec.options.erase(value.key);
    spec.options.items.push_back(value);
  }
  return spec;
}

}  // namespace sensebench

#include "bench/settings/spec.hpp"

#include <vector>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {

Spec Spec::parse(std::string_view text, const std::string& origin) {
  const std::vector<std::string> parts = split(text, ':');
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

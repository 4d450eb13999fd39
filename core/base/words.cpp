#include "core/base/words.hpp"

#include <cstddef>

namespace sensebench {

std::vector<std::string> words_of_name(std::string_view name) {
  const auto upper = [&](std::size_t at) { return at < name.size() && name[at] >= 'A' && name[at] <= 'Z'; };
  const auto lower = [&](std::size_t at) { return at < name.size() && name[at] >= 'a' && name[at] <= 'z'; };
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!upper(at) && !lower(at)) continue;
    const bool continues = at > 0 && (lower(at) ? lower(at - 1) || upper(at - 1) : upper(at - 1) && !lower(at + 1));
    if (!continues) words.emplace_back();
    words.back() += upper(at) ? static_cast<char>(name[at] - 'A' + 'a') : name[at];
  }
  return words;
}

}  // namespace sensebench

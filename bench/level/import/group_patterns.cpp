#include "bench/level/import/group_patterns.hpp"

#include <algorithm>

#include "bench/text/names.hpp"

namespace sensebench {

bool fits(const Group& group, std::span<const std::string> patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const auto fits_alias = [&](const std::string& alias) {
      return alias == kColliderAlias ? pattern == alias : matches(pattern, alias);
    };
    if (matches(pattern, group.name) || (!group.material.empty() && matches(pattern, group.material))) return true;
    if (std::ranges::any_of(group.aliases, fits_alias)) return true;
    if (pattern.find_first_of("/#") == pattern.npos) return false;
    return matches((pattern.starts_with('/') ? "" : "*/") + pattern + "/*", "/" + group.path + "/");
  });
}

bool is_undrawn_collider(const Group& group) { return std::ranges::count(group.aliases, kColliderAlias) > 0; }

}  // namespace sensebench

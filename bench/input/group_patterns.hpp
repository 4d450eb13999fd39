#pragma once

#include <span>
#include <string>

#include "bench/input/names.hpp"
#include "core/space/level.hpp"

namespace sensebench {

/// Whether any of the patterns matches the group's name or its material.
inline bool fits(const Group& group, std::span<const std::string> patterns) {
  return matches_any(patterns, group.name) || (!group.material.empty() && matches_any(patterns, group.material));
}

}  // namespace sensebench

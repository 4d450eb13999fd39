#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/geometry/level.hpp"

namespace sensebench {

/// The alias of every collider that is not drawn. No wildcard fits it.
inline constexpr std::string_view kColliderAlias = "(collider)";

/// Whether any of the patterns matches the group's name, its material or an alias. A pattern with a / or a # may also
/// match a stretch of the group's path, such as "House#2/Door".
bool fits(const Group& group, std::span<const std::string> patterns);

bool is_undrawn_collider(const Group& group);

}  // namespace sensebench

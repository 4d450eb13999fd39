#include "bench/world/levels.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {

void require_level_size(std::string_view name, float size_m) {
  if (size_m >= kMinLevelSizeM && size_m <= kMaxLevelSizeM) return;
  throw Error(fmt::format("the size of level {} is {}; it must be from {} to {} m", name, size_m, kMinLevelSizeM,
                          kMaxLevelSizeM));
}

}  // namespace sensebench

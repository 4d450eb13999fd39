#pragma once

#include <string_view>

#include "bench/catalog/registry.hpp"

namespace sensebench::plugin {

/// Whether a strategy's name is the path of a library.
bool is_path(std::string_view name);

/// Throws an Error for a spelling without a permit, and for a slip in its path, sense or options. For a library that
/// is there but broken it is the recipe's maker that throws, so that the other strategies still run.
Recipe recipe_for(Sense sense, const Spelling& spelling);

}  // namespace sensebench::plugin

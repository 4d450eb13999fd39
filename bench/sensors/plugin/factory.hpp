#pragma once

#include <string_view>

#include "bench/sensors/registry.hpp"

namespace sensebench::plugin {

/// Whether a strategy's name is the path of a library.
bool is_path(std::string_view name);

/// Throws an Error for a spec without a permit, and for a slip in its path, sense or options. For a library that
/// is there but broken it is the factory's maker that throws, so that the other strategies still run.
StrategyFactory factory_for(Sense sense, const Spec& spec);

}  // namespace sensebench::plugin

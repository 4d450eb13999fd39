#pragma once

#include <memory>

#include "bench/sensors/plugin/client.hpp"

namespace sensebench::plugin {

/// A strategy that stands for a plug-in in a fresh process. It passes on only percepts that it has checked, and
/// declares as overhead all its time but that of the plug-in's own calls.
std::unique_ptr<Strategy> make_proxy(std::shared_ptr<Library> library, const World& world, const Task& task);

}  // namespace sensebench::plugin

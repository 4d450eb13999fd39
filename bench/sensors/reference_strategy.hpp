#pragma once

#include <memory>

#include "core/base/parallel.hpp"
#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

// The reference, dressed as a strategy. It counts no work and no memory.

namespace sensebench {

std::unique_ptr<Strategy> make_sight_reference(const World& world, const Workers& workers);
std::unique_ptr<Strategy> make_hearing_reference(const World& world, const Workers& workers);

}  // namespace sensebench

#pragma once

#include "core/base/vec3.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// Where an observer thinks its target is: a trace's kx, ky and kz. It does not say which target.
struct BelievedPosition {
  AgentId observer = 0;
  Vec3 at;
};

}  // namespace sensebench

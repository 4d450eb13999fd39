#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"

namespace sensebench {

/// One pair on one tick, with its agents as users name them.
struct OnlyPair {
  std::uint32_t tick = 0;
  std::string observer;
  std::string target;
};

/// The id of the agent of this name among `agents`, which are of the latest frame.
std::optional<AgentId> find_agent(const FrameSource& frames, const std::vector<Agent>& agents, const std::string& name);

/// The pair_key() of the only pair in the latest frame. On a tick other than its own, an agent may not be there.
std::uint64_t key_of_only(const OnlyPair& only, const FrameSource& frames, const Frame& frame);

}  // namespace sensebench

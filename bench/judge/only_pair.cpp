#include "bench/judge/only_pair.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {

std::uint64_t key_of_only(const OnlyPair& only, const FrameSource& frames, const Frame& frame) {
  const std::optional<AgentId> observer = find_agent(frames, frame.observers, only.observer);
  const std::optional<AgentId> target = find_agent(frames, frame.targets, only.target);
  if (observer && target) return pair_key(*observer, *target);
  if (frame.tick != only.tick) return ~std::uint64_t{0};
  throw Error(fmt::format("--only: there is no {} '{}' on tick {}; take the pair from mismatches.csv",
                          observer ? "target" : "observer", observer ? only.target : only.observer, only.tick));
}

std::optional<AgentId> find_agent(const FrameSource& frames, const std::vector<Agent>& agents,
                                  const std::string& name) {
  const auto found = std::ranges::find(agents, name, [&](const Agent& agent) { return frames.name_of(agent.id); });
  return found == agents.end() ? std::nullopt : std::optional(found->id);
}

}  // namespace sensebench

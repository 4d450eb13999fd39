#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/model/frame.hpp"

namespace sensebench {

/// Turns a log of events into what each observer sees in each frame. A sighting is held from its gain until its loss,
/// or until either agent has left, so an id never passes to another agent while it is held.
class HeldSightings {
 public:
  /// Moves on to a frame with these events. Returns its sightings, sorted.
  std::vector<Percept> update(const Frame& frame, std::span<const Percept> gains, std::span<const Percept> losses);
  /// A loss in the latest frame that had no gain, of a target that is still there.
  const std::optional<Percept>& unmatched_loss() const { return unmatched_loss_; }

 private:
  std::map<std::uint64_t, Percept> held_;  ///< By pair_key().
  std::optional<Percept> unmatched_loss_;
  AgentIndex observers_;
  AgentIndex targets_;
};

}  // namespace sensebench

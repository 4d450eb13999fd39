#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "bench/reference/reference.hpp"

namespace sensebench {

/// What the rule says of one sense on one tick. It holds as long as the frame does.
class Truth {
 public:
  /// With `only`, which is a pair_key(), all other pairs are left out.
  Truth(reference::Reference& reference, Sense sense, const Frame& frame,
        std::optional<std::uint64_t> only = std::nullopt);

  reference::Reference& reference() const { return reference_; }
  Sense sense() const { return sense_; }
  const Frame& frame() const { return frame_; }
  /// Sorted.
  const std::vector<Percept>& percepts() const { return percepts_; }
  Grade grade(AgentId observer, AgentId target) const;

  const Agent* observer(AgentId id) const { return observers_.find(id); }
  const Agent* target(AgentId id) const { return targets_.find(id); }
  /// None unless both are in the frame, in these roles.
  std::optional<reference::Pair> pair(AgentId observer, AgentId target) const;
  /// The range of the sound that a target makes on this tick, or 0.
  float sound_range_m(const Agent& target) const;

  /// Whether the rule's grade passes `test` after one of the 12 small moves. `thread` is the caller's number in the
  /// reference's workers.
  bool after_some_move(const reference::Pair& pair, const std::function<bool(Grade)>& test, std::size_t thread) const;
  bool borderline(const reference::Pair& pair, Grade grade, std::size_t thread) const {
    return after_some_move(pair, [&](Grade moved) { return moved == grade; }, thread);
  }

 private:
  reference::Reference& reference_;
  Sense sense_;
  const Frame& frame_;
  std::vector<Percept> percepts_;
  AgentIndex observers_;
  AgentIndex targets_;
  std::vector<float> sound_ranges_m_;  ///< By index in Frame::targets.
};

/// The grade of a pair among sorted percepts, if it is there.
std::optional<Grade> find_grade(std::span<const Percept> percepts, AgentId observer, AgentId target);

}  // namespace sensebench

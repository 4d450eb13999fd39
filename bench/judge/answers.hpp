#pragma once

#include <cstdint>
#include <vector>

#include "core/schedule/schedule.hpp"

namespace sensebench {

/// An answer that names no grade is good for either.
constexpr Grade highest_meant_by(Grade said) { return said == Grade::kNone ? Grade::kAlert : said; }

/// What a sensor's observers believe on a tick: what they just perceived or, if it was not their turn, what they last
/// did. A held percept goes when either of its agents does.
///
/// A percept whose grade is none stands for either grade, for an engine that reports no grades.
class Answers {
 public:
  void update(const Frame& frame, const Looks& looks);

  /// Sorted, each pair once.
  const std::vector<Percept>& percepts() const { return percepts_; }
  /// What each observer said at its last look before this tick, of the agents that are still there. Sorted.
  const std::vector<Percept>& before() const { return before_; }
  /// Whether what the observer last said of this pair was said on an earlier tick, and still stands.
  bool holds(AgentId observer, AgentId target) const;
  bool looked(AgentId observer) const { return observer >= agents_.size() || agents_[observer].looked; }

 private:
  bool carries_over(AgentId id) const { return id < agents_.size() && agents_[id].carried_over; }

  struct State {
    std::uint32_t generation = 0;
    bool present = false;
    bool carried_over = false;  ///< The same agent as on the tick before.
    bool looked = false;
  };

  std::vector<Percept> percepts_;
  std::vector<Percept> before_;
  std::vector<State> agents_;  ///< By id.
};

}  // namespace sensebench

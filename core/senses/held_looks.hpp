#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/base/memory.hpp"
#include "core/schedule/schedule.hpp"
#include "core/senses/roster.hpp"

namespace sensebench::library {

/// What each observer saw at its last look, which it holds until the next.
///
/// All share one pool. A look appends to it, and when it is full what is still held moves to a spare, so that a steady
/// crowd allocates nothing however the sightings shift between its members.
class HeldLooks {
 public:
  std::span<const Sighting> of(AgentId observer) const {
    return observer < held_.size() ? std::span(pool_).subspan(held_[observer].first, held_[observer].count)
                                   : std::span<const Sighting>{};
  }
  /// Below 0 if it never has.
  double looked_s(AgentId observer) const { return observer < held_.size() ? held_[observer].looked_s : -1; }
  void drop(AgentId observer) {
    if (observer < held_.size()) held_[observer] = {};
  }

  /// A sighting that is new or has a new grade, or one that has ended. That has no grade, and is as it was at the look
  /// before.
  struct Change {
    AgentId observer = 0;
    Sighting sighting;
    double looked_s = 0;
  };
  /// Takes in this tick's looks. The changes hold until the next call.
  std::span<const Change> follow(const Roster& roster, const Looks& looks);

  std::size_t memory_bytes() const { return heap_bytes(held_, pool_, spare_, marks_, busy_, changes_); }

 private:
  struct Held {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t fresh_end = 0;  ///< Of this tick's look, while it is taken in.
    std::uint32_t fresh = 0;
    double looked_s = -1;
  };

  /// Sorts the percepts into the pool by observer. A look that finds nothing, after one that found nothing, ends here.
  void append(const Roster& roster, const Looks& looks);
  void compare(AgentId observer, double now_s);
  void make_room(std::size_t more, std::size_t observers);

  std::vector<Held> held_;  ///< By id, and so are the marks.
  std::vector<Sighting> pool_;
  std::vector<Sighting> spare_;
  std::vector<const Sighting*> marks_;
  BranchlessList<AgentId> busy_;  ///< The observers whose looks are yet to be compared.
  BranchlessList<Change> changes_;
};

}  // namespace sensebench::library

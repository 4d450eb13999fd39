#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/mind/memory.hpp"
#include "core/mind/minds.hpp"
#include "core/senses/anchor_keeper.hpp"
#include "core/senses/held_looks.hpp"
#include "core/senses/pacer.hpp"

namespace sensebench::library {

/// One tick of a crowd's senses, from the roster's frame to events. Its strategies, schedule and minds are those that
/// the harness times.
class Perception {
 public:
  /// The least time from a percept to a change of state, by the state acted on and the grade.
  using SoonestChanges = std::array<std::array<double, 3>, 3>;

  /// It keeps references to the first three.
  Perception(const World& world, const Workers& workers, Roster& roster, const SensesDef& def);

  /// For the id of an observer that has just been added, or has started to observe.
  void welcome(AgentId id);
  void look_now() { pacer_.look_now(); }
  void tick(double dt_s);
  void idle() { events_.clear(); }

  std::span<const Event> events() const { return events_; }
  const UpdateCost& cost() const { return cost_; }
  const AnchorFinder& anchors() const { return anchors_.finder(); }
  const HeldLooks& looks() const { return held_; }
  const Minds& minds() const { return minds_; }
  Alertness alertness(AgentId observer) const { return acting_[observer]; }
  const Memory& memory(AgentId observer) const { return *memories_[observer]; }
  Memory& memory(AgentId observer) { return *memories_[observer]; }
  std::size_t memory_bytes() const;

 private:
  void report_sight();
  void report_hearing();
  void report_alertness();
  /// Brings forward the time at which an observer's state is worked out again, for a percept or, with no grade, a
  /// loss.
  void expect_change(AgentId observer, Grade grade, double from_s);

  const World& world_;
  Roster& roster_;
  std::size_t memory_size_;
  AnchorKeeper anchors_;
  Pacer pacer_;
  std::unique_ptr<Strategy> sight_;  ///< Null if no kind has the sense, and so is the next.
  std::unique_ptr<Strategy> hearing_;
  Looks seen_;
  std::vector<Percept> heard_;
  HeldLooks held_;
  Minds minds_;
  SoonestChanges soonest_s_;
  // By id.
  std::vector<std::uint32_t> generations_;  ///< As the roster has them, in less of the cache.
  std::vector<Alertness> acting_;
  std::vector<double> steady_until_s_;
  std::vector<std::optional<Memory>> memories_;

  BranchlessList<const HeldLooks::Change*> losses_;
  BranchlessList<AgentId> due_;
  std::vector<Event> events_;
  UpdateCost cost_;
};

}  // namespace sensebench::library

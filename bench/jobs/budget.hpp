#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"

namespace sensebench {

/// Whether no more episodes are early, late or unnoticed than the scenario allows.
bool holds_window(const Reactions& reactions, const ReactionBudget& budget);

/// The episodes that were held against the window, which leaves out the brief ones.
std::uint64_t timed_episodes(const Row& row);

/// Works out each row's frame cost and whether it holds the window, and adds a pairing for each two rows of different
/// senses.
void add_budget_figures(Comparison& comparison, const Scenario& scenario);

/// Turns broken budgets into failures that say by how much, where, and what would mend them.
class BudgetCheck {
 public:
  /// `folder` is where the results will be, and `machine` what they were timed on; both are for messages.
  BudgetCheck(std::string folder, std::string machine) : folder_(std::move(folder)), machine_(std::move(machine)) {}

  /// Also numbers the worst episodes, and gives the frame verdicts.
  void check(Comparison& comparison, const Scenario& scenario, Findings& findings);
  /// A trace that is too sparse for the window gets an error. `tick_s` is the longest step between frames.
  void check_window(Row& row, const Scenario& scenario, double tick_s, Findings& findings);

 private:
  void check_frame(Row& row, double frame_ms, Findings& findings) const;

  std::string folder_;
  std::string machine_;
  std::size_t episodes_shown_ = 0;
};

}  // namespace sensebench

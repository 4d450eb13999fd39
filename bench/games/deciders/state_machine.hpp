#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

namespace sensebench {

/// A flat state machine. `State` is an enum that counts from 0. One machine serves every agent, which keeps its own
/// state.
template <typename Facts, typename State>
class StateMachine {
 public:
  struct Transition {
    State from;
    bool (*when)(const Facts&);
    State to;
  };

  StateMachine(std::initializer_list<Transition> transitions) {
    for (const Transition& transition : transitions) {
      const auto from = static_cast<std::size_t>(transition.from);
      if (from >= exits_.size()) exits_.resize(from + 1);
      exits_[from].push_back(transition);
    }
  }

  /// Takes the first of the state's transitions that fits, if any does.
  State next(State state, const Facts& facts) const {
    if (static_cast<std::size_t>(state) >= exits_.size()) return state;
    for (const Transition& exit : exits_[static_cast<std::size_t>(state)]) {
      if (exit.when(facts)) return exit.to;
    }
    return state;
  }

 private:
  std::vector<std::vector<Transition>> exits_;  ///< By state.
};

}  // namespace sensebench

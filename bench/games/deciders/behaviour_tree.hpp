#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

namespace sensebench {

/// A reactive behaviour tree: every tick starts at the root, so an earlier branch interrupts a later one, and an agent
/// needs no state but its facts.
template <typename Facts, typename Action>
class BehaviourTree {
 public:
  using Test = bool (*)(const Facts&);

  /// Goes on to the next child while they fail.
  static BehaviourTree selector(std::initializer_list<BehaviourTree> children) { return {Type::kSelector, children}; }
  /// Goes on to the next child while they succeed.
  static BehaviourTree sequence(std::initializer_list<BehaviourTree> children) { return {Type::kSequence, children}; }
  static BehaviourTree condition(Test test) { return {Type::kCondition, {}, test}; }
  /// Runs until `finished`, and then succeeds.
  static BehaviourTree action(Action action, Test finished = nullptr) { return {Type::kAction, {}, finished, action}; }

  /// The action that is running after a tick; none if the whole tree failed or succeeded.
  std::optional<Action> decide(const Facts& facts) const {
    Action running{};
    return tick(facts, running) == Status::kRunning ? std::optional(running) : std::nullopt;
  }

 private:
  enum class Type : std::uint8_t { kSelector, kSequence, kCondition, kAction };
  enum class Status : std::uint8_t { kFailure, kSuccess, kRunning };

  BehaviourTree(Type type, std::initializer_list<BehaviourTree> children, Test test = nullptr, Action action = {})
      : type_(type), action_(action), test_(test), children_(children) {}

  Status tick(const Facts& facts, Action& running) const {
    if (type_ == Type::kCondition) return test_(facts) ? Status::kSuccess : Status::kFailure;
    if (type_ == Type::kAction) {
      running = action_;
      return test_ != nullptr && test_(facts) ? Status::kSuccess : Status::kRunning;
    }
    const Status go_on = type_ == Type::kSelector ? Status::kFailure : Status::kSuccess;
    for (const BehaviourTree& child : children_) {
      if (const Status status = child.tick(facts, running); status != go_on) return status;
    }
    return go_on;
  }

  Type type_;
  Action action_;
  Test test_;
  std::vector<BehaviourTree> children_;
};

}  // namespace sensebench

#pragma once

#include <vector>

namespace sensebench {

/// Questions with a yes and a no, down to an action. It keeps no state.
template <typename Facts, typename Action>
class DecisionTree {
 public:
  /// A leaf.
  DecisionTree(Action action) : action_(action) {}
  DecisionTree(bool (*question)(const Facts&), const DecisionTree& yes, const DecisionTree& no)
      : question_(question), branches_{yes, no} {}

  Action decide(const Facts& facts) const {
    const DecisionTree* node = this;
    while (node->question_ != nullptr) node = &node->branches_[node->question_(facts) ? 0 : 1];
    return node->action_;
  }

 private:
  bool (*question_)(const Facts&) = nullptr;
  std::vector<DecisionTree> branches_;
  Action action_{};
};

}  // namespace sensebench

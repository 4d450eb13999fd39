#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <vector>

namespace sensebench {

/// A state machine whose states lie in nested groups. An exit of a group holds for every state in it, and outranks
/// their own, so an interruption is written once. `State` is an enum that counts from 0.
template <typename Facts, typename State>
class HierarchicalMachine {
 public:
  struct Exit {
    bool (*when)(const Facts&);
    State to;
  };
  /// A state, or a group of nodes.
  struct Node {
    std::optional<State> state;
    std::vector<Exit> exits;
    std::vector<Node> members;
  };

  static Node state(State state, std::initializer_list<Exit> exits = {}) { return {state, exits, {}}; }
  static Node group(std::initializer_list<Exit> exits, std::initializer_list<Node> members) {
    return {std::nullopt, exits, members};
  }

  explicit HierarchicalMachine(const Node& root) { add(root, kNoGroup); }

  /// `state` must be in the machine.
  State next(State state, const Facts& facts) const {
    return exit_from(layer_of_[static_cast<std::size_t>(state)], facts).value_or(state);
  }

 private:
  static constexpr std::size_t kNoGroup = ~std::size_t{0};
  struct Layer {
    std::vector<Exit> exits;
    std::size_t group;
  };

  void add(const Node& node, std::size_t group) {
    const std::size_t layer = layers_.size();
    layers_.push_back({node.exits, group});
    if (node.state) {
      const auto index = static_cast<std::size_t>(*node.state);
      if (index >= layer_of_.size()) layer_of_.resize(index + 1);
      layer_of_[index] = layer;
    }
    for (const Node& member : node.members) add(member, layer);
  }

  std::optional<State> exit_from(std::size_t layer, const Facts& facts) const {
    if (layer == kNoGroup) return std::nullopt;
    if (const std::optional<State> outer = exit_from(layers_[layer].group, facts)) return outer;
    for (const Exit& exit : layers_[layer].exits) {
      if (exit.when(facts)) return exit.to;
    }
    return std::nullopt;
  }

  std::vector<Layer> layers_;
  std::vector<std::size_t> layer_of_;  ///< By state.
};

}  // namespace sensebench

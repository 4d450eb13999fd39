#pragma once

#include <memory>

#include "core/model/strategy.hpp"
#include "core/model/world.hpp"
#include "core/sight/sight_state.hpp"

namespace sensebench {

/// A sight strategy that leaves out the two parts of the rule that concern few pairs: the lose-sight bounds, and the
/// zones that need no line of sight.
class FirstLook : public Strategy {
 public:
  /// After sense(), they are up to date for the kinds of the due observers.
  virtual const SightStates& states() const = 0;
};

/// Adds those two parts. It returns the strategy as it is if the rule has neither.
std::unique_ptr<Strategy> with_second_look(std::unique_ptr<FirstLook> strategy, const World& world);

}  // namespace sensebench

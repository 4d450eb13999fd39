#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/mind/awareness.hpp"

namespace sensebench {

enum class GuardAction : std::uint8_t {
  kPatrol,
  kInvestigate,  ///< Walk to the last known position.
  kChase,        ///< Run to it.
  kSearch,       ///< Visit points around it.
  kGiveUp,       ///< Walk back to the route.
};

/// All that a guard's decision rests on.
struct GuardFacts {
  Alertness alertness = Alertness::kPatrolling;
  GuardAction doing = GuardAction::kPatrol;
  bool done = false;  ///< That action has run its course: the guard is there, or the search is over.
};

/// An alert guard chases and a suspicious one investigates. Once calm, it goes on to the last known position, searches
/// around it, gives up, and patrols again. Every decider is this logic in another form.
struct GuardDecider {
  std::string_view name;
  std::string_view summary;
  GuardAction (*decide)(const GuardFacts&);
};

std::span<const GuardDecider> guard_deciders();

}  // namespace sensebench

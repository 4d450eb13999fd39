#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/games/deciders/guard.hpp"
#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

/// The deciders in the values of --decide, each once. Throws an Error for an unknown name.
std::vector<GuardDecider> deciders_named(const std::vector<std::string>& lists);

/// Adds a row of the sense "decision" for each decider to the case's comparisons, which it makes if there are none. All
/// get the same facts, from what the observers perceive in the scenario's frames, and a choice other than that of the
/// guard's logic, written out plainly, fails the run.
void compare_deciders(const Scenario& scenario, std::span<const GuardDecider> deciders, CaseResult& result,
                      Findings& findings, Monitor& monitor);

}  // namespace sensebench

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "bench/gate/snapshot.hpp"
#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "bench/input/suite.hpp"

// Running again what a result folder describes.

namespace sensebench {

/// Runs each case with the strategies and schedules that it has in `recorded`, and those of `flags` besides. A record
/// cannot run code: a plug-in that is not among the flags is an Error. `folder` is where the results will be,
/// as a word for a shell.
Results replay_cases(std::span<const Case> cases, const Results& recorded, const Selection& flags,
                     const std::string& folder, Monitor& monitor);

using HeatFilter = std::function<bool(const CaseResult&, const Heat&)>;

/// Plays each wanted heat that has a crowd with so many seeds, and adds their figures to the snapshot as seeds.csv.
/// Throws an Error if its level is no longer what it was.
void add_seeds(Snapshot& snapshot, const HeatFilter& wanted, std::uint32_t seeds, const Selection& flags,
               Monitor& monitor);

}  // namespace sensebench

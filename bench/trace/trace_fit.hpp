#pragma once

#include <span>

#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "bench/trace/trace_survey.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// A trace in other units or axes than its level, or with another origin than it is taken to have, would get verdicts
/// that mean nothing. If most of `stands` are off the floor, this throws an Error that names the flags that would put
/// them on it. For a few rows, which may well be written by hand, it only warns.
void check_trace_fits(const World& world, const Scenario& scenario, std::span<const Stand> stands, Monitor& monitor);

}  // namespace sensebench

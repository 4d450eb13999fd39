#pragma once

#include <string>

#include "bench/system/monitor.hpp"
#include "bench/trace/trace.hpp"

namespace sensebench {

/// A `sees` that lists a target only as it comes into view would be judged nearly blind. This throws an Error if that
/// is beyond doubt. It only warns of a column that merely never holds a target, as a sensor may really flicker.
void check_sees_is_no_event_log(const World& world, Trace& trace, const std::string& path, Monitor& monitor);

}  // namespace sensebench

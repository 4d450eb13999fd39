#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "bench/trace/trace_rows.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

/// An agent with legs, as a row has it.
struct Stand {
  Vec3 feet;
  float height_m = kBodyHeight;
};

/// What one pass over a trace finds, before there is a level.
struct TraceSurvey {
  std::uint32_t ticks = 0;
  Pace pace;
  std::uint32_t observers = 0;  ///< The most in a frame, and so for the targets.
  std::uint32_t targets = 0;
  bool any_sound = false;    ///< By an agent, in a row of its own, or in the scenario.
  bool any_emitter = false;  ///< A sound whose source is no target.
  bool blocker_rows = false;
  bool sound_rows = false;
  bool sees_is_fleeting = false;  ///< Hardly a target in `sees` is there in the next frame too.
  std::uint64_t hash = 0;         ///< Of the frames and the reports, however the file spells them.
  std::vector<Stand> stands;      ///< An even sample.
};

/// Throws an Error for the first fault in the scenario's trace, and for a trace with nobody to perceive.
TraceSurvey survey_trace(const Scenario& scenario, Monitor& monitor);

/// Engines round the times that they write, so a span between two of them is taken to be this exact.
inline constexpr double kTraceClockS = 1e-4;

/// Whether a step between two frames is as long as the window is wide. What happened in such a gap has no time that is
/// exact enough to hold against the window.
constexpr bool is_gap(double step_s, const ReactionBudget& budget) {
  return step_s > budget.latest_s - budget.earliest_s - kTraceClockS;
}

/// Why the scenario's trace cannot be held to its window, if gaps make up most of its time. It reads the trace.
std::optional<std::string> why_too_sparse(const Scenario& scenario);

}  // namespace sensebench

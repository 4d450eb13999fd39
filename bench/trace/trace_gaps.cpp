#include "bench/trace/trace_gaps.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "bench/trace/trace_reader.hpp"

namespace sensebench {

std::optional<std::string> why_too_sparse(const Scenario& scenario) {
  const ReactionBudget& budget = scenario.reaction;
  TraceReader reader(open_trace_table(scenario), scenario);
  double last_s = 0;
  double all_s = 0;
  double gaps_s = 0;
  double longest_s = 0;
  const TraceFrame* read = nullptr;
  for (std::uint32_t tick = 0; tick != scenario.trace->ticks && (read = reader.next()) != nullptr; ++tick) {
    const double step_s = read->frame.time_s - std::exchange(last_s, read->frame.time_s);
    if (tick == 0) continue;
    all_s += step_s;
    if (is_gap(step_s, budget)) gaps_s += step_s;
    longest_s = std::max(longest_s, step_s);
  }
  if (2 * gaps_s <= all_s) return std::nullopt;
  return fmt::format(
      "{}: frames are up to {:.3g} s apart, too far to tell whether a reaction lies in the window of {} to {} s; "
      "record "
      "every frame, or one each {:.3g} s at least, with the time in seconds",
      scenario.trace->file.text, longest_s, budget.earliest_s, budget.latest_s,
      (budget.latest_s - budget.earliest_s) / 2);
}

}  // namespace sensebench

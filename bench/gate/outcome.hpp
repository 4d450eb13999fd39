#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/results/tables.hpp"

// What a gate found, as plain data for its reports.

namespace sensebench {

inline constexpr std::string_view kTimeFigure = "tick_ms_mean";
inline constexpr std::string_view kWorstTickFigure = "tick_ms_max";

struct GateOutcome {
  std::string subject;            ///< What was compared with what.
  std::vector<GateCheck> checks;  ///< Those of one row stand together.
  std::vector<std::string> errors;
  std::vector<std::string> notes;
  bool accepted = false;  ///< The figures became the baseline, so none of them fails.
};

}  // namespace sensebench

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"

// What a gate found, as plain data for its reports.

namespace sensebench {

/// From the mildest to the gravest.
enum class GateVerdict : std::uint8_t { kShown, kPassed, kBetter, kInconclusive, kWorse };
constexpr std::string_view name_of(GateVerdict verdict) {
  constexpr std::array<std::string_view, 5> kNames{"shown", "passed", "better", "inconclusive", "worse"};
  return kNames[static_cast<std::size_t>(verdict)];
}

inline constexpr std::string_view kTimeFigure = "tick_ms_mean";
inline constexpr std::string_view kWorstTickFigure = "tick_ms_max";

/// One figure of one row, before and after.
struct GateCheck {
  RowKey key;
  std::optional<std::uint32_t> threads;  ///< For a time, and for nothing else.
  std::string figure;
  std::string unit;
  double before = 0;
  double after = 0;
  std::optional<double> change;      ///< As a share of `before`; none for a rise from 0.
  std::optional<Interval> interval;  ///< Of the change.
  std::size_t samples = 1;           ///< Seeds or rounds.
  GateVerdict verdict = GateVerdict::kPassed;
  std::string message;  ///< What changed and by how much; empty if there is nothing to say.
};

struct GateOutcome {
  std::string subject;            ///< What was held against what.
  std::vector<GateCheck> checks;  ///< Those of one row stand together.
  std::vector<std::string> errors;
  std::vector<std::string> notes;
  bool accepted = false;  ///< The figures became the baseline, so none of them fails.
};

}  // namespace sensebench

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/results/scan_record.hpp"

// Holds a scan against an earlier one.

namespace sensebench {

/// What became of one crack, gap or leak.
struct FindingChange {
  enum class Verdict : std::uint8_t { kNew, kWider, kAccepted, kKnown, kGone };

  Verdict verdict = Verdict::kNew;
  FindingRow finding;                   ///< The candidate's, unless it is gone.
  std::optional<double> size_before{};  ///< Of its match in the baseline.

  bool is_worse() const { return verdict <= Verdict::kWider; }
};

/// Findings are matched by kind and place alone, so that neither their order nor a group's name matters. The worst
/// verdicts come first.
std::vector<FindingChange> compare_findings(const std::vector<FindingRow>& baseline,
                                            const std::vector<FindingRow>& candidate);

struct ScanGateOutcome {
  std::string subject;  ///< What was compared with what.
  std::vector<FindingChange> changes;
  std::vector<std::string> notes;
  bool updated = false;  ///< The findings became the baseline, so none of them fails.
};

/// A failure for each finding that is new or wider, and the notes.
Findings findings_of(const ScanGateOutcome& outcome);

/// "Failed: 1 finding is new or wider."
std::string scan_gate_conclusion(const ScanGateOutcome& outcome);

/// gate.csv, gate.md, gate.xml and gate.json.
FileSet scan_gate_files(const ScanGateOutcome& outcome);

}  // namespace sensebench

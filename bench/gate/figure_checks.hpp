#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bench/gate/outcome.hpp"
#include "bench/gate/snapshot.hpp"

// One row's figures, before and after.

namespace sensebench {

/// A row of the candidate, and the row of the baseline that it is held to.
struct RowPair {
  const RowFigures* before = nullptr;
  const RowFigures* after = nullptr;
  bool first_of_sense = false;  ///< What the rule perceives is checked once for each sense, on this row.
  bool replaces = false;        ///< It is another strategy or schedule, so its work is not compared.
  std::vector<GateCheck> checks;

  /// Those of gated_figures() that can be compared.
  std::vector<FigureSpec> figures() const;
};

/// For figures of the same frames: every count, and the count of every cause. `after` stands for the pair's own.
/// `tolerance` is the share by which work may rise, and what the rule perceives may move.
std::vector<GateCheck> check_counts(const RowPair& pair, const RowFigures& after, double tolerance);

/// For two recordings of different play: rates within `tolerance`, and no defect of a cause that the first did not
/// have.
std::vector<GateCheck> check_recordings(const RowPair& pair, double tolerance);

/// For figures of different frames, with a sample of each seed. Counts become rates. The figure is worse only if the
/// whole interval of its change lies past `tolerance`, and has no interval where the baseline and the candidate have
/// one sample each.
std::optional<GateCheck> check_rate(const FigureSpec& spec, std::span<const Figures> before,
                                    std::span<const Figures> after, double tolerance, double risk);

}  // namespace sensebench

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/catalog/entrants.hpp"
#include "bench/input/monitor.hpp"
#include "bench/measure/arena.hpp"
#include "bench/measure/only_pair.hpp"
#include "bench/measure/results.hpp"
#include "bench/measure/tape.hpp"

// The steps of one heat, once its arena is set: time the entrants, then judge their tapes.

namespace sensebench {

bool any_hears(std::span<const Entrant> entrants);

/// A heat with one empty row for each entrant.
Heat describe_heat(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd, const Arena& arena,
                   std::span<const Entrant> entrants);

/// For each entrant, the percepts of its first timed pass; null for one that is not to be judged.
using Tapes = std::vector<std::unique_ptr<Tape>>;

enum class Taping : std::uint8_t { kFirstPass, kNone };

/// Fills in the rows' timings. The entrants take turns, one repetition at a time. One that fails is left
/// without timings or a tape, and the others go on.
Tapes time_entrants(const Scenario& scenario, const Arena& arena, std::span<const Entrant> entrants, Taping taping,
                    Heat& heat, Findings& findings, Monitor& monitor);

struct JudgingOptions {
  std::optional<OnlyPair> only;
  bool verdicts = true;  ///< Without them, only reactions are worked out.
  bool exposure = true;  ///< It takes longer than all else for a small crowd.
};

/// Fills in the rows' scores, mismatches, exposure and reactions. The truth is worked out once a tick for all the
/// tapes.
void judge_tapes(const Scenario& scenario, const Arena& arena, std::span<const Entrant> entrants, const Tapes& tapes,
                 const JudgingOptions& options, Heat& heat, Monitor& monitor);

}  // namespace sensebench

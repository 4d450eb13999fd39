#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/fit/parameters.hpp"

namespace sensebench::fit {

/// A step from one hypothesis to a neighbour of another form.
struct Edit {
  Hypothesis edited;
  std::vector<Parameter> own = {};      ///< Those that the edit brings in, which have yet to be tuned.
  std::vector<Parameter> coupled = {};  ///< Those that may have been bent to make up for it.
  /// It names something that is on the line. Few rules that are wrong get such a prediction right by chance, so it may
  /// even explain a sensor that reports nothing.
  bool is_obstacle = false;
  /// It is a question that users ask, so if the footage allows both answers, that is said.
  bool is_asked = false;
};

/// Where the sight of a hypothesis and of a sensor part ways.
struct Clues {
  std::vector<std::uint32_t> seen_through;      ///< The groups that most often hide what the sensor sees.
  std::vector<std::uint32_t> not_seen_through;  ///< Those that are most often on the line to what it misses.
  std::optional<Box3> hole;                     ///< Round the face that most often hides what it sees.
};

/// The likelier edits come first, and win a tie.
std::vector<Edit> sight_edits(const Hypothesis& guess, const Scope& scope, const Clues& clues);
std::vector<Edit> hearing_edits(const Hypothesis& guess, const Scope& scope);

}  // namespace sensebench::fit

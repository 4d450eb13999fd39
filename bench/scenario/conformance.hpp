#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"

// A conformance case is a small scenario with answers that were worked out on paper. docs/validation.md has the format.

namespace sensebench {

/// What one sense must say of some pairs, on each of a run of ticks.
struct Expectation {
  std::string origin;
  std::string observer = "*";  ///< A pattern of names, and so is the target.
  std::string target = "*";
  Sense sense = Sense::kSight;
  std::optional<Grade> grade;
  std::uint32_t first_tick = 0;
  std::uint32_t last_tick = 0;
  std::optional<std::pair<double, double>> distance_m;  ///< Bounds on a sound's travel distance.
};

struct ConformanceCase {
  std::string name;
  Scenario scenario;
  std::vector<Expectation> expectations;
  bool overflow_passes = false;  ///< A reported overflow excuses too low a grade on its tick.
  bool also_far = true;          ///< The case is also run after moved_far().

  bool tests(Sense sense) const;
};

struct KnownFailure {
  std::string origin;
  std::string strategy;  ///< A pattern for its whole spec, its bare name, or a plug-in's file name.
  std::string case_name;
  std::string reason;
};

struct Casebook {
  std::vector<Case> cases;
  std::vector<KnownFailure> known_failures;

  /// Null unless this strategy is listed as failing this case.
  const KnownFailure* known_failure(const std::string& spec, const std::string& case_name) const;
};

/// The built-in files, then the TOML files in and below each of `folders`, which may also name single files. One named
/// known-failures.toml lists those, and each other is a case. A case that cannot be read comes with its error.
Casebook read_casebook(std::span<const std::filesystem::path> folders = {});

/// Checks every key, and throws an Error for the first that is wrong.
ConformanceCase read_conformance_case(const Case& source);

/// The scenario 5,000 m further along each axis, where floats are half a millimetre apart.
Scenario moved_far(Scenario scenario);

}  // namespace sensebench

#pragma once

#include <string>
#include <vector>

#include "bench/report/html/tables.hpp"

namespace sensebench::page {

/// What a run held its sensors to, in sentences. The findings say which of those checks failed.
struct ChecksMade {
  std::vector<std::string> made;
  std::vector<std::string> missing;       ///< A sensor ran, and nothing held it to anything in this respect.
  std::vector<std::string> out_of_scope;  ///< The command was not asked to check these.
  bool gate_objects = false;              ///< gate.csv has a figure that is worse or unsettled, accepted or not.

  /// For a run that has no error, failure or doubt: whether that amounts to a pass.
  bool all_hold() const { return !made.empty() && missing.empty() && !gate_objects; }
};

ChecksMade checks_made(const FileSet& files, const Tables& tables, const Results& run);

}  // namespace sensebench::page

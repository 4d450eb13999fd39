#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "bench/draw/figures.hpp"
#include "bench/report/html/html.hpp"
#include "bench/report/html/layout.hpp"
#include "bench/results/tables.hpp"

// The parts of the page. Each takes the rows of one case, and is empty if they have nothing for it.

namespace sensebench::page {

Html trade_offs_section(const Tables& tables, Layout& layout);
Html scaling_section(const Tables& tables, double tick_hz, Layout& layout);
Html tick_times_section(const Tables& tables, Layout& layout);
Html reactions_section(const Tables& tables, Layout& layout);
Html capacity_section(const Tables& tables, Layout& layout);
Html breakdown_section(const Tables& tables, Layout& layout);
Html detection_section(const Tables& tables, Layout& layout);
/// The pictures that open from the plans take `picture_bytes` at most.
Html plans_section(const Tables& tables, std::span<const StoreyFigures> all_figures, std::size_t picture_bytes,
                   Layout& layout);
Html outcomes_section(const Tables& tables, Layout& layout);
/// The pictures are among `files`, and take `picture_bytes` at most.
Html heat_maps_section(const Tables& tables, const FileSet& files, std::size_t picture_bytes, Layout& layout);

/// What a run held its sensors to, in sentences. The findings say which of those checks failed.
struct ChecksMade {
  std::vector<std::string> made;
  std::vector<std::string> missing;       ///< A sensor ran, and nothing held it to anything in this respect.
  std::vector<std::string> out_of_scope;  ///< The command was not asked to check these.
  bool gate_objects = false;              ///< gate.csv has a figure that is worse or unsettled, accepted or not.

  /// For a run that has no error, failure or inconclusive check: whether that amounts to a pass.
  bool all_hold() const { return !made.empty() && missing.empty() && !gate_objects; }
};

ChecksMade checks_made(const FileSet& files, const Tables& tables, const Results& run);

struct Conclusion {
  std::string headline;
  std::string detail;
};
/// Of all the cases.
Conclusion conclusion_of(const Tables& tables, const Results& run, const ChecksMade& checks);
Conclusion how_the_plays_went(const Tables& tables);

/// What is left of 5 MB is ample for the style, the script, the findings and the list of cases, which are all bounded.
inline constexpr std::size_t kBodyBytes = 4'200'000;

/// All that one command's page has of its own.
struct PageContent {
  Html badge;
  Conclusion conclusion;
  ChecksMade checks;
  Html main;
};
PageContent scan_content(const FileSet& files, Layout& layout);

Html page_style();

}  // namespace sensebench::page

#include "bench/report/terminal/breakdown_report.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/results/clusters.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {

void print_defect_patterns(const Row& row, Console& console) {
  for (const auto& [kind, count] : row.score->causes) {
    if (!is_about_belief(kind.second)) continue;
    const auto example = std::ranges::find(row.mismatches, kind.second, &Mismatch::cause);
    console.line(
        fmt::format("In {} of {}, {} (such as '{}' on tick {}).", with_commas(count),
                    counted(row.score->beliefs.value_or(count), "believed position"),
                    cause_texts()[static_cast<std::size_t>(kind.second)].meaning, example->observer, example->tick),
        Tone::kWarning);
  }
  for (const std::string& clause : clusters_in_words(row.score->slices))
    console.line(fmt::format("The defects of {} cluster: {}.", row.key.sense, clause), Tone::kWarning);
}

void print_breakdown(const Row& row, Console& console) {
  constexpr std::size_t kMostNamed = 3;
  for (const AspectSlices& all : aspects_to_compare(row.score->slices)) {
    std::vector<std::string> parts;
    for (const Slice& slice : all.worst(kMostNamed))
      parts.push_back(fmt::format("{}: {} of {}", slice.value, with_commas(slice.defects), with_commas(slice.pairs)));
    console.line(fmt::format("    by {:<16} {}", all.title(), fmt::join(parts, "; ")), Tone::kFaint);
  }
}

}  // namespace sensebench

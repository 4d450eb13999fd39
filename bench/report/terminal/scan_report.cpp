#include "bench/report/terminal/scan_report.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

std::size_t most_printed(scan::FindingKind kind) {
  return kind == scan::FindingKind::kCrack ? 10 : (kind == scan::FindingKind::kUnwatched ? 2 : 5);
}

}  // namespace

void print_scan(const ScanRecord& record, Console& console) {
  console.line(scan_headline(record), faults_in_words(record.findings).empty() ? Tone::kStrong : Tone::kWarning);
  console.line();
  std::vector<std::vector<Span>> table{{{"id"}, {"finding"}, {"at"}, {"groups"}, {"size"}, {"ground m²"}}};
  std::map<std::string, std::size_t> printed;
  for (const FindingRow& row : record.findings) {
    if (!row.accepted.empty() || ++printed[row.label()] > most_printed(row.kind)) continue;
    table.push_back({{std::to_string(row.id)},
                     {row.label()},
                     {place_in_words(row.at)},
                     {groups_in_short(row)},
                     {size_in_words(row)},
                     {three_digits(row.ground_m2), Tone::kFaint}});
  }
  if (const std::size_t shown = table.size() - 1; shown > 0) {
    console.table(table, 4);
    if (shown < record.findings.size())
      console.line(fmt::format("  All {} are in {}.", with_commas(record.findings.size()), kFindingsFile),
                   Tone::kFaint);
    console.line();
  }
  for (const std::string& sentence : record.checked) console.line({{"checked      ", Tone::kFaint}, {sentence}});
  for (const std::string& sentence : record.not_checked) console.line({{"not checked  ", Tone::kWarning}, {sentence}});
  for (const FindingRow& row : record.findings) {
    if (!row.accepted.empty())
      console.line({{"accepted     ", Tone::kFaint}, {fmt::format("{}: {}", finding_in_words(row), row.accepted)}});
  }
  console.line();
}

}  // namespace sensebench

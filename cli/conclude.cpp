#include "cli/conclude.hpp"

#include <string>

#include <fmt/format.h>

#include "bench/report/page/page.hpp"
#include "bench/report/result_files.hpp"

namespace sensebench {

void point_to_results(const ResultFolder& folder, Console& console) {
  const std::string page = folder.files().contains(kReportFile) ? fmt::format("; open {}", kReportFile) : "";
  console.line(fmt::format("Results are in {}{}.", folder.path().string(), page));
}

Exit conclude(const Findings& findings, Console& console, bool strict) {
  for (const std::string& note : findings.notes) console.line({{"note: ", Tone::kFaint}, {note}});
  for (const std::string& doubt : findings.doubts) console.inconclusive(doubt);
  for (const std::string& failure : findings.failures) console.failure(failure);
  for (const std::string& error : findings.errors) console.error(error);
  if (!findings.errors.empty()) return Exit::kBadInput;
  if (!findings.failures.empty()) return Exit::kFailed;
  return strict && !findings.doubts.empty() ? Exit::kInconclusive : Exit::kPassed;
}

Exit save_and_conclude(Results results, ResultFolder& folder, const Arguments& arguments, Console& console) {
  results.findings.warnings = console.warnings();
  add_result_files(results, folder);
  folder.add(kReportFile, report_html(folder.files()));
  folder.replace_all();
  point_to_results(folder, console);
  return conclude(results.findings, console, arguments.has("--strict"));
}

}  // namespace sensebench

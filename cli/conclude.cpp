#include "cli/conclude.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "bench/report/html/page.hpp"
#include "bench/report/result_files.hpp"

namespace sensebench {

void point_to_results(const ResultFolder& folder, Console& console) {
  const std::string page = folder.files().contains(kReportFile) ? fmt::format("; open {}", kReportFile) : "";
  console.line(fmt::format("Results are in {}{}.", folder.path().string(), page));
}

bool measured_anything(const Results& results) {
  bool any = results.findings.errors.empty() ||
             std::ranges::any_of(results.cases, [](const CaseResult& result) { return !result.capacities.empty(); });
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    any = any || results.command == "simulate" || (row.score && row.score->judged() > 0) ||
          (row.reactions && row.reactions->episodes() > 0);
  });
  return any;
}

void save_results(const ResultFolder& folder, bool measured, Console& console) {
  const auto is_there = [&](const auto& file) { return std::filesystem::exists(folder.path() / file.first); };
  if (!measured && std::ranges::any_of(folder.files(), is_there)) {
    return console.line(fmt::format("Nothing was measured, so {} keeps its earlier results.", folder.path().string()));
  }
  if (const std::optional<std::filesystem::path> aside = folder.replace_all())
    console.line(fmt::format("The earlier results were another command's or had been edited, and are now in {}.",
                             aside->string()),
                 Tone::kFaint);
  point_to_results(folder, console);
}

void gather_warnings(Findings& findings, Console& console) {
  for (const std::string& warning : findings.warnings) console.warn(warning);
  findings.warnings = console.warnings();
  for (const std::string& note : console.information()) {
    if (std::ranges::count(findings.notes, note) == 0) findings.notes.push_back(note);
  }
}

Exit conclude(const Findings& findings, Console& console, bool strict) {
  for (const std::string& note : findings.notes) console.inform(note);
  for (const std::string& message : findings.inconclusive) console.inconclusive(message);
  for (const std::string& failure : findings.failures) console.failure(failure);
  for (const std::string& error : findings.errors) console.error(error);
  if (!findings.errors.empty()) return Exit::kBadInput;
  if (!findings.failures.empty()) return Exit::kFailed;
  return strict && !findings.inconclusive.empty() ? Exit::kInconclusive : Exit::kPassed;
}

Exit save_and_conclude(Results results, ResultFolder& folder, const Arguments& arguments, Console& console) {
  gather_warnings(results.findings, console);
  add_result_files(results, folder);
  folder.add(kReportFile, report_html(folder.files()));
  save_results(folder, measured_anything(results), console);
  return conclude(results.findings, console, arguments.has("--strict"));
}

}  // namespace sensebench

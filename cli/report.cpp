#include <algorithm>
#include <filesystem>
#include <list>
#include <vector>

#include <fmt/format.h>

#include "bench/report/html/page.hpp"
#include "bench/report/merge.hpp"
#include "bench/results/scan_record.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

Exit run_report(const Arguments& arguments, Console& console) {
  const std::vector<std::filesystem::path> sources(arguments.operands.begin(), arguments.operands.end());
  const bool in_place =
      sources.size() == 1 && (!arguments.has("--out") || is_same_folder(*arguments.value("--out"), sources.front()));
  ResultFolder folder = in_place ? ResultFolder(sources.front()) : folder_from(arguments);
  for (const std::filesystem::path& source : sources) {
    if (in_place || !is_same_folder(source, folder.path())) continue;
    throw Error(fmt::format("the merged results would replace those in {}; choose another --out", source.string()));
  }

  std::list<FolderLock> reading;
  if (in_place) {
    folder.lock();
  } else {
    for (const std::filesystem::path& source : sources) reading.emplace_back(source, FolderLock::Use::kRead);
  }
  const auto scan = std::ranges::find_if(sources, holds_a_scan);
  if (scan != sources.end() && sources.size() > 1)
    throw Error(fmt::format("{} is a scan, which merges with nothing; name it alone", scan->string()));
  Merged merged = merge_results(sources, folder.path());
  if (scan != sources.end()) merged.files.merge(read_scan_results(*scan).files);
  reading.clear();
  folder.add(kReportFile, report_html(merged.files));
  if (in_place) {
    folder.add_to_existing();
    point_to_results(folder, console);
  } else {
    for (const auto& [name, bytes] : merged.files) folder.add(name, bytes);
    save_results(folder, true, console);
  }
  // Merged shards end as the whole suite would have.
  return sources.size() == 1 ? Exit::kPassed : conclude(merged.record.findings, console);
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "merge result folders, such as the shards of a suite, and write report.html",
          .operands = "DIR...",
          .flags = output_flags(),
          .run = run_report};
}

}  // namespace sensebench

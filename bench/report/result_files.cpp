#include "bench/report/result_files.hpp"

#include <utility>

#include "bench/draw/figures.hpp"
#include "bench/report/html/page.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/tables.hpp"

namespace sensebench {

std::vector<std::string> result_file_names() {
  return {"timing.csv",     "benchmark.json", "correctness.csv", "causes.csv",   "breakdown.csv",
          "mismatches.csv", "exposure.csv",   "reaction.csv",    "episodes.csv", "capacity.csv",
          "run.json",       kFiguresFile,     kReportFile};
}

void add_result_files(const Results& results, ResultFolder& folder) {
  const Tables tables = tables_of(results);
  const auto add_if = [&]<typename TableRow>(bool wanted, const std::vector<TableRow>& rows) {
    if (wanted) folder.add(TableRow::kFile, TableWriter(rows).text());
  };
  add_if(!tables.timing.empty(), tables.timing);
  add_if(!tables.correctness.empty(), tables.correctness);
  add_if(!tables.correctness.empty(), tables.causes);
  add_if(!tables.breakdown.empty(), tables.breakdown);
  add_if(!tables.correctness.empty(), tables.mismatches);
  add_if(!tables.exposure.empty(), tables.exposure);
  add_if(!tables.reactions.empty(), tables.reactions);
  add_if(!tables.reactions.empty() && results.command != "run", tables.episodes);
  add_if(!tables.capacities.empty(), tables.capacities);
  if (!tables.timing.empty()) folder.add("benchmark.json", benchmark_json(results));
  folder.add("run.json", run_json(results, folder.path()));
  std::string pictures;
  for_each_comparison(
      results, [&](const CaseResult& /*result*/, const Comparison& comparison) { pictures += comparison.pictures; });
  if (!pictures.empty()) folder.add(kFiguresFile, std::move(pictures));
}

}  // namespace sensebench

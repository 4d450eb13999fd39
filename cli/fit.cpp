#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "bench/draw/figures.hpp"
#include "bench/jobs/fitting.hpp"
#include "bench/report/fit_files.hpp"
#include "bench/report/terminal/fit_report.hpp"
#include "bench/text/escape.hpp"
#include "cli/command.hpp"
#include "cli/conclude.hpp"
#include "cli/new_scenario.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

Exit run_fit(const Arguments& arguments, Console& console) {
  const std::optional<std::filesystem::path> file = arguments.value("--write");
  if (file) require_new_scenario(*file);
  Case given = one_case_from(arguments);
  require_trace_and_level("fit", read_scenario(given.settings), given.settings);
  ResultFolder folder = folder_from(arguments);
  folder.require_room_for({kFitFile});

  adopt_trace_names(given.settings);
  Fitting fitting = fit_trace(given, !arguments.operands.empty(), console);
  const Scenario scenario = read_scenario(fitting.fitted.settings);
  if (std::ranges::none_of(fitting.fits, &fit::SenseFit::perceives)) {
    print_fit(fitting, console);
    throw Error(fmt::format(
        "nobody perceives anyone in {}, so there is no rule to find; record some play in view of an observer",
        scenario.trace->file.text));
  }

  Findings findings;
  const Comparison comparison = judge_trace(
      given.name, scenario, {.judging = {.exposure = false}, .after_judging = draw_figures}, findings, console);
  add_faulty_beliefs(comparison, fitting);
  findings.diagnoses = fit_findings(fitting);
  print_fit(fitting, console);
  print_unexplained(fitting, comparison, console);
  if (file) write_new_scenario(*file, fitted_scenario_file(fitting, file->parent_path()));
  if (file)
    console.line(fmt::format("Wrote {0}. To hold the sensor to it: sensebench judge {1}", file->string(),
                             shell_word(file->string())));

  Results results{"fit", {{given.name, fitting.fitted.settings, {comparison}}}, findings};
  folder.add(kFitFile, fit_table(fitting));
  return save_and_conclude(std::move(results), folder, arguments, console);
}

}  // namespace

Command fit_command() {
  const Flags own{{"--write", "FILE", "write the rule as a new scenario, which judge takes"},
                  {"--ticks", "N", "use the first frames only"},
                  {"--filter", "PATTERN", "the case of a suite whose name fits"}};
  return {.name = "fit",
          .summary = "find the rule that an engine's own sensor follows",
          .operands = "[SCENARIO]",
          .flags = trace_flags() + own + level_flags() + output_flags(),
          .run = run_fit,
          .footer = "With SCENARIO, it also lists where the sensor differs from that rule. See docs/fit.md."};
}

}  // namespace sensebench

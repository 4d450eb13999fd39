
#include <algorithm>

#include "bench/jobs/validation.hpp"
#include "bench/report/result_files.hpp"
#include "bench/report/terminal/validation_report.hpp"
#include "bench/storage/project_paths.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"

namespace sensebench {
namespace {

/// Unless the flags say otherwise: every strategy, and the reference, which is held to the paper answers too.
std::vector<SensorSpec> sensors_to_validate(const Arguments& arguments) {
  const std::vector<Spec> everything{Spec::parse("reference", "built in"), Spec::parse("all", "built in")};
  return choose_sensors(Scenario{.selection = {everything, everything}}, selection_from(arguments));
}

Exit run_validation(const Arguments& arguments, Console& console) {
  const std::vector<SensorSpec> sensors = sensors_to_validate(arguments);
  std::vector<std::filesystem::path> folders(arguments.operands.begin(), arguments.operands.end());
  for (const std::string& folder : arguments.all("--cases")) folders.emplace_back(folder);
  Casebook book = read_casebook(folders);
  book.cases = choose_cases(std::move(book.cases), {.filter = arguments.value("--filter")});
  ResultFolder folder(out_path_from(arguments));
  folder.require_room_for({"validate.csv", "validate.xml"});

  const Validation validation = validate(book, sensors, console);

  print_validation(validation, console);
  Validation shareable = validation;
  for (Trial& trial : shareable.trials) trial.detail = without_outside_folders(trial.detail);
  for (BrokenCase& broken : shareable.broken) broken.error = without_outside_folders(broken.error);
  add_validation_files(shareable, folder);
  save_results(folder, std::ranges::any_of(validation.trials, [](const Trial& trial) { return trial.checks > 0; }),
               console);
  const Findings findings = validation.findings();
  for (const std::string& warning : findings.warnings) console.warn(warning);
  return conclude(findings, console);
}

}  // namespace

Command validate_command() {
  const Flags own{{"--cases", "DIR", "add a folder of your own cases, as DIR does; may be repeated"},
                  {"--filter", "PATTERN", "run the cases whose names fit"}};
  return {.name = "validate",
          .summary = "run the conformance cases",
          .operands = "[DIR...]",
          .flags = own + strategy_flags() + output_flags(),
          .run = run_validation,
          .footer = strategies_footer()};
}

}  // namespace sensebench

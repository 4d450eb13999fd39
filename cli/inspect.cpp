#include <cstddef>
#include <filesystem>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "bench/draw/inspection_picture.hpp"
#include "bench/report/terminal/inspection_report.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/storage/own_files.hpp"
#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr const char* kLevelPicture = "level.svg";

/// Any other file is tried as a level, so that one in an unknown format is told which are known.
bool names_a_scenario(const std::string& operand) {
  const std::string extension = lower_case(std::filesystem::path(operand).extension().string());
  return !is_generated_level(operand) && (extension.empty() || extension == ".toml");
}

/// A level may stand where other commands take a scenario.
Scenario scenario_to_inspect(Arguments arguments) {
  if (!arguments.operands.empty() && !names_a_scenario(arguments.operands.front())) {
    if (arguments.has("--level")) throw Error("two levels are named; leave out --level, or the other one");
    arguments.given["--level"] = std::exchange(arguments.operands, {});
  }
  return one_scenario_from(arguments);
}

Exit run_inspect(const Arguments& arguments, Console& console) {
  const Scenario scenario = scenario_to_inspect(arguments);
  const bool json = arguments.has("--json");
  if (json) console.reserve_output();
  const std::optional<std::filesystem::path> svg = arguments.value("--svg");
  if (svg && lower_case(svg->extension().string()) != ".svg")
    throw Error(fmt::format("--svg {} would replace a file that is no picture; end its name in .svg", svg->string()));
  std::optional<ResultFolder> folder;
  if (!svg && (!json || arguments.has("--out"))) {
    folder.emplace(out_path_from(arguments));
    folder->require_room_for({kLevelPicture});
  }

  const Inspection inspection = inspect_level(scenario, !arguments.has("--no-bake"), console);
  if (svg) write_picture(*svg, inspection_svg(inspection));
  if (folder) {
    folder->add(kLevelPicture, inspection_svg(inspection));
    folder->add_to_existing();
  }
  if (json) {
    console.data(inspection_json(inspection));
  } else {
    print_inspection(inspection, arguments.has("--all-groups") ? std::numeric_limits<std::size_t>::max() : 20, console);
    console.line();
    console.line(fmt::format("The picture is {}.", (svg ? *svg : folder->path() / kLevelPicture).string()));
  }
  if (!inspection.bake_refusal.empty()) throw Error(inspection.bake_refusal);
  if (!inspection.height_refusal.empty()) throw Error(inspection.height_refusal);
  return Exit::kPassed;
}

}  // namespace

Command inspect_command() {
  const Flags own{{"--agents", "N", "the crowd that a generated level is to hold (1000)"},
                  {"--filter", "PATTERN", "the case of a suite"},
                  {"--no-bake", "", "leave out the navmesh"},
                  {"--all-groups", "", "list more than the 20 largest groups"},
                  {"--json", "", "print JSON, and draw only if --out or --svg is given"},
                  {"--svg", "FILE", "where to write the picture (DIR/level.svg)"}};
  return {.name = "inspect",
          .summary = "show what was read from a level, and its navmesh",
          .operands = "[LEVEL|SCENARIO]",
          .flags = level_flags() + own + output_flags(),
          .run = run_inspect};
}

}  // namespace sensebench

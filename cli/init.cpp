#include <filesystem>
#include <optional>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/input/level_reader.hpp"
#include "bench/report/starter_scenario.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

void require_new_scenario(const std::filesystem::path& path) {
  if (has_level_extension(path))
    throw Error(fmt::format("{0} is a level, not the scenario to write; use --level {0}", path.string()));
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
    throw Error(fmt::format("{} exists, and init replaces nothing; name a new file", path.string()));
}

/// Whole or not at all.
void write_new_scenario(const std::filesystem::path& path, const std::string& text) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  require_new_scenario(path);
  try {
    write_file(path, text);
  } catch (const Error&) {
    std::filesystem::remove(path, ignored);
    throw;
  }
}

Exit run_init(const Arguments& arguments, Console& console) {
  std::optional<std::filesystem::path> path;
  if (!arguments.operands.empty()) require_new_scenario(path.emplace(arguments.operands.front()));
  if (!path) console.reserve_output();
  Scenario scenario = read_scenario(read_cases({.overrides = overrides_from(arguments)}).front().settings);

  // A level that is mostly bare ground is clipped first, as a bake of all of it may be refused.
  std::optional<Box3>& clip = scenario.level.options.clip;
  Monitor silent;
  if (!clip) {
    clip = inspect_level(scenario, false, silent).doubts.clip;
    if (clip) console.warn("the level is mostly bare ground, so the scenario has a clip box round its built-up part");
  }
  const Inspection inspection = inspect_level(scenario, true, console);
  if (!inspection.bake_refusal.empty()) throw Error(inspection.bake_refusal);

  const std::string text = starter_scenario(inspection, scenario, path.value_or("").parent_path());
  if (!path) {
    console.data(text);
    return Exit::kPassed;
  }
  write_new_scenario(*path, text);
  console.line(fmt::format("Wrote {}. `sensebench inspect` draws it, and `sensebench run` plays it.", path->string()));
  return Exit::kPassed;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "write a commented scenario for a level",
          .operands = "[FILE]",
          .flags = without(level_flags() + output_flags(), {"--set", "--out"}),
          .run = run_init,
          .footer = "Without FILE, the scenario goes to standard output."};
}

}  // namespace sensebench

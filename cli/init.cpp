#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/level/import/level_reader.hpp"
#include "bench/report/starter_scenario.hpp"
#include "cli/new_scenario.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The scenario of the flags, with the unit and the up axis that fit its level where no flag gives them.
Scenario fitted_scenario(std::vector<Override> overrides, Console& console) {
  const auto read = [&] { return read_scenario(read_cases({.overrides = overrides}).front().settings); };
  const LevelSpec spec = read().level;
  Monitor silent;
  const LevelCheck level_check = inspect_level(read(), false, silent).level_check;
  if (!level_check.refusal) return read();
  console.warn(level_check.warnings.front() + ". The scenario has those keys");
  if (level_check.scale && !spec.scale_given)
    overrides.push_back({"scale", Setting::of_number(*level_check.scale, "init")});
  if (level_check.up && !spec.up_given) overrides.push_back({"up", Setting::of_text({*level_check.up}, "init")});
  return read();
}

Exit run_init(const Arguments& arguments, Console& console) {
  std::optional<std::filesystem::path> path;
  if (!arguments.operands.empty()) require_new_scenario(path.emplace(arguments.operands.front()));
  if (!path) console.reserve_output();
  Scenario scenario = fitted_scenario(overrides_from(arguments), console);

  // A level that is mostly bare ground is clipped first, as a bake of all of it may be refused.
  std::optional<Box3>& clip = scenario.level.options.clip;
  Monitor silent;
  if (!clip) {
    clip = inspect_level(scenario, false, silent).level_check.clip;
    if (clip) console.warn("the level is mostly bare ground, so the scenario has a clip box round its built-up part");
  }
  if (scenario.level.navmesh) {
    if (const std::optional<Transform> fit = inspect_level(scenario, true, silent).navmesh_fit) {
      console.warn(fmt::format("{} does not fit the level as it is, so the scenario has keys that make it fit",
                               scenario.level.navmesh->text));
      scenario.level.navmesh_transform = *fit;
      scenario.level.navmesh_scale_given = scenario.level.navmesh_up_given = scenario.level.navmesh_flip_given = true;
    }
  }
  Inspection inspection = inspect_level(scenario, true, console);
  inspection.warnings = console.warnings();  // The file repeats them, with those about the keys that were guessed.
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

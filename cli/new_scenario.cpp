#include "cli/new_scenario.hpp"

#include <system_error>

#include <fmt/format.h>

#include "bench/scenario/level_options.hpp"
#include "bench/text/files.hpp"
#include "core/base/error.hpp"

namespace sensebench {

void require_new_scenario(const std::filesystem::path& path) {
  if (has_level_extension(path))
    throw Error(fmt::format("{0} is a level, not the scenario to write; use --level {0}", path.string()));
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
    throw Error(fmt::format("{} exists, and a scenario is never replaced; name a new file", path.string()));
}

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

}  // namespace sensebench

#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/settings/setting.hpp"

namespace sensebench {

/// One scenario of a suite, with its overrides applied.
struct Case {
  std::string name;
  Setting settings;   ///< Its paths are relative to the working folder.
  std::string error;  ///< Why the settings could not be put together, in a suite whose other cases can go on.
};

/// A flag's value for a key, such as `sight.dark_factor`.
struct Override {
  std::string path;
  Setting value;
};

struct CaseChoice {
  std::string source = "patrol";  ///< A scenario or a suite: a file, or a built-in name.
  std::vector<Override> overrides;
  std::optional<std::string> filter;  ///< A pattern, or part of a name; several may be joined by commas.
};

/// At least one case. A scenario is a suite of one, named after it.
std::vector<Case> read_cases(const CaseChoice& choice);
/// Applies the filter and the overrides of `choice` to cases from elsewhere.
std::vector<Case> choose_cases(std::vector<Case> cases, const CaseChoice& choice);

/// Gives a top-level key a command's own default, unless the user has set it.
void set_default(Case& each, const std::string& key, double value);

/// The defaults, with `file` on top. Paths in `file` are relative to `folder`.
Setting over_defaults(Setting file, const std::filesystem::path& folder);

/// Calls `visit(path)` for each key of a scenario that names a file.
void for_each_path(Setting& settings, const std::function<void(std::string&)>& visit);

}  // namespace sensebench

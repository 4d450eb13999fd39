#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the `level` key can name besides a file. Options may follow a name, as in `rooms:size=60`.

namespace sensebench {

/// The names that have a generator.
std::vector<std::string> generator_names();

/// Whether `level` is `none`, which leaves only the scenario's solids.
bool is_no_level(std::string_view level);

/// Whether `level` names a generator or is `none`, and so is no file.
bool is_generated_level(std::string_view level);

}  // namespace sensebench

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sensebench {

/// The runs of letters in a name, in lower case and split at capitals: "sm", "glass", "pane" for "SM_GlassPane2".
std::vector<std::string> words_of_name(std::string_view name);

}  // namespace sensebench

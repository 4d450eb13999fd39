#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sensebench {

/// The Highway targets that this build holds and this CPU runs, widest first. The first is the one in use.
std::vector<std::string> simd_targets();

/// Makes every kernel use the named target from now on, or with an empty name the widest again. It is for comparing
/// targets, and is not thread-safe. Returns false if there is no such target here.
bool hold_simd_to(std::string_view target);

}  // namespace sensebench

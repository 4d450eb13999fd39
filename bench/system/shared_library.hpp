#pragma once

#include <filesystem>

namespace sensebench {

/// Loads the library at `path`, and no other of that name, for the rest of the process. Returns the address of its
/// `symbol`, or null if it has none. Throws an Error if it does not load.
void* load_symbol(const std::filesystem::path& path, const char* symbol);

}  // namespace sensebench

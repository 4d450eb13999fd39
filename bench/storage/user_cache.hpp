#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

// The user's cache folder: what this machine remembers from one run to the next. Any of it may be gone at any time, so
// a failure to read or write is no error.

namespace sensebench {

/// The name of an entry in `folder`, which is a hash of the keys.
std::string cache_entry(std::string_view folder, std::initializer_list<std::string_view> keys);

std::optional<std::string> read_cached(const std::string& name);

/// Other processes see the whole entry or none of it.
void write_cached(const std::string& name, std::string_view bytes);

}  // namespace sensebench

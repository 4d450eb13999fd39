#pragma once

#include <string_view>

namespace sensebench {

/// Throws an Error unless the bytes are a whole STL file, text or binary.
void require_whole_stl(std::string_view bytes);

}  // namespace sensebench

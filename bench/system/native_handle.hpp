#pragma once

#include <cstdint>

namespace sensebench {

/// A file descriptor or a process id, or on Windows a HANDLE.
using NativeHandle = std::intptr_t;
inline constexpr NativeHandle kNoHandle = -1;

}  // namespace sensebench

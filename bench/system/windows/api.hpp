#pragma once

#include <memory>
#include <string>
#include <system_error>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "bench/system/native_handle.hpp"

// The Windows API. sensebench.manifest makes UTF-8 the code page, so its narrow calls take any of our strings.

namespace sensebench::windows {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

// NOLINTNEXTLINE(performance-no-int-to-ptr): a HANDLE is a number.
inline HANDLE handle_of(NativeHandle handle) { return reinterpret_cast<HANDLE>(handle); }
inline NativeHandle native(HANDLE handle) { return reinterpret_cast<NativeHandle>(handle); }

/// Null for either of the two values by which calls fail.
inline OwnedHandle owned(HANDLE handle) { return OwnedHandle(native(handle) == kNoHandle ? nullptr : handle); }

inline std::string error_text(DWORD code = GetLastError()) {
  std::string text = std::system_category().message(static_cast<int>(code));
  return text.erase(text.find_last_not_of(" .\r\n") + 1);
}

}  // namespace sensebench::windows

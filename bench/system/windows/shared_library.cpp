#include "bench/system/shared_library.hpp"

#include <bit>

#include <fmt/format.h>

#include "bench/system/windows/api.hpp"
#include "core/base/error.hpp"

namespace sensebench {

void* load_symbol(const std::filesystem::path& path, const char* symbol) {
  // With this flag and a whole path, the DLLs that it needs are looked for beside it.
  HMODULE library =
      LoadLibraryExW(std::filesystem::absolute(path).make_preferred().c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  if (library != nullptr) return std::bit_cast<void*>(GetProcAddress(library, symbol));
  switch (const DWORD code = GetLastError()) {
    case ERROR_MOD_NOT_FOUND: throw Error("cannot be loaded: a DLL that it needs is missing; put that beside it");
    case ERROR_BAD_EXE_FORMAT: throw Error("cannot be loaded: it is not a DLL for 64-bit Windows");
    default: throw Error(fmt::format("cannot be loaded: {}", windows::error_text(code)));
  }
}

}  // namespace sensebench

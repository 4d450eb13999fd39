#include "bench/system/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {

void* load_symbol(const std::filesystem::path& path, const char* symbol) {
  // The loader would look for a bare name in the system's folders.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error(fmt::format("cannot be loaded: {}", dlerror()));
  return dlsym(library, symbol);
}

}  // namespace sensebench

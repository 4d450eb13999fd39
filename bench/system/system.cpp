#include "bench/system/system.hpp"

#include <cstdlib>
#include <random>
#include <system_error>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::filesystem::path make_unique_folder(const std::filesystem::path& parent, const std::string& prefix) {
  std::error_code error;
  while (!error) {
    std::filesystem::path folder = parent / fmt::format("{}{:08x}", prefix, std::random_device()());
    if (std::filesystem::create_directory(folder, error)) return folder;
  }
  throw Error(fmt::format("cannot write in {}: {}", parent.string(), error.message()));
}

}  // namespace sensebench

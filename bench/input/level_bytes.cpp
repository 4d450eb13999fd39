#include <cstdint>
#include <system_error>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/input/level_formats.hpp"
#include "bench/input/limits.hpp"
#include "core/base/error.hpp"

namespace sensebench {

std::string read_level_bytes(const std::filesystem::path& path) {
  require_file(path);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(fmt::format("{} is not a plain file; save the level to one", path.string()));
  if (size == 0) throw Error(fmt::format("{} is empty; export the level again", path.string()));
  if (size > kMaxLevelFileBytes) {
    throw Error(fmt::format("{} has more than {} bytes, the limit; export the collision mesh alone, with no textures",
                            path.string(), kMaxLevelFileBytes));
  }
  std::string bytes = read_file(path);
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error(fmt::format("{} is a Git LFS pointer, not the file itself; run 'git lfs pull'", path.string()));
  }
  return bytes;
}

}  // namespace sensebench

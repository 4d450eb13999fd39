#include "bench/text/files.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <optional>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "bench/system/system.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {

void require_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error(fmt::format("{} is a folder; name a file", path.string()));
  }
  if (std::filesystem::exists(path, ignored)) return;
  std::vector<std::string> siblings;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    siblings.push_back(entry.path().filename().string());
  }
  const std::optional<std::string> near = nearest_name(path.filename().string(), siblings);
  throw Error(fmt::format("{}: no such file; {}", path.string(),
                          near ? fmt::format("did you mean '{}'?", *near) : "check the path"));
}

std::string read_file(const std::filesystem::path& path) {
  require_file(path);
  const File file(std::fopen(path.string().c_str(), "rb"));
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (bytes.size() > kMaxLevelFileBytes)
      throw Error(
          fmt::format("{} has more than {} bytes, the limit; name another file", path.string(), kMaxLevelFileBytes));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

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

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  // A full disk often shows only when the last block is flushed.
  const bool closed = file != nullptr && std::fclose(file) == 0;
  if (!written || !closed) throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace sensebench

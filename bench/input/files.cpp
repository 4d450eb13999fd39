#include "bench/input/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "bench/input/limits.hpp"
#include "bench/input/names.hpp"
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
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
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

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  // A full disk often shows only when the last block is flushed.
  const bool closed = file != nullptr && std::fclose(file) == 0;
  if (!written || !closed) throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace sensebench

#include "bench/storage/user_cache.hpp"

#include <filesystem>
#include <random>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>

#include "bench/system/system.hpp"
#include "bench/text/files.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

std::optional<std::filesystem::path> cache_entry_path(const std::string& name) {
  if (const auto chosen = environment_variable("SENSEBENCH_CACHE")) return std::filesystem::path(*chosen) / name;
  if (const std::optional<std::filesystem::path> home = cache_home()) return *home / "sensebench" / name;
  return std::nullopt;
}

}  // namespace

std::string cache_entry(std::string_view folder, std::initializer_list<std::string_view> keys) {
  Hasher hasher;
  for (const std::string_view key : keys) hasher.add(key);
  return fmt::format("{}/{:016x}", folder, hasher.value());
}

std::optional<std::string> read_cached(const std::string& name) {
  const std::optional<std::filesystem::path> path = cache_entry_path(name);
  std::error_code ignored;
  if (!path || !std::filesystem::is_regular_file(*path, ignored)) return std::nullopt;
  try {
    return read_file(*path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_cached(const std::string& name, std::string_view bytes) {
  const std::optional<std::filesystem::path> path = cache_entry_path(name);
  if (!path) return;
  const std::filesystem::path draft = fmt::format("{}.{:08x}", path->string(), std::random_device()());
  std::error_code ignored;
  std::filesystem::create_directories(path->parent_path(), ignored);
  try {
    write_file(draft, bytes);
    std::filesystem::rename(draft, *path);
  } catch (const std::runtime_error&) {
    std::filesystem::remove(draft, ignored);
  }
}

}  // namespace sensebench

#include "bench/sensors/plugin/label.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>

#include <fmt/format.h>

#include "bench/sensors/plugin/factory.hpp"
#include "bench/storage/project_paths.hpp"
#include "bench/storage/user_cache.hpp"

namespace sensebench::plugin {
namespace {

std::size_t path_length(const std::string& spec) { return std::min(spec.find(':'), spec.size()); }

std::string spec_entry(const std::string& label) {
  return cache_entry("plug-ins", {std::filesystem::current_path().string(), label});
}

}  // namespace

std::string label_of(const std::string& spec) {
  std::string name = spec.substr(0, path_length(spec));
  if (!is_path(name)) return spec;
  const std::filesystem::path path(name);
  if (path.is_absolute() || name.find("..") != std::string::npos) {
    name = path_in_project(path).value_or(path.filename()).generic_string();
  }
  return (is_path(name) ? "" : "./") + name + without_outside_folders(spec.substr(path_length(spec)));
}

std::string numbered(std::string label, int number) {
  return label.insert(path_length(label), fmt::format("#{}", number));
}

std::string file_and_options(const std::string& label) {
  const std::string file = std::filesystem::path(label.substr(0, path_length(label))).filename().string();
  return file.substr(0, file.rfind('#')) + without_outside_folders(label.substr(path_length(label)));
}

void remember_spec(const std::string& label, const std::string& spec) {
  if (recall_spec(label) != spec) write_cached(spec_entry(label), spec);
}

std::string recall_spec(const std::string& label) { return read_cached(spec_entry(label)).value_or(label); }

}  // namespace sensebench::plugin

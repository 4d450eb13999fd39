#include "bench/catalog/plugin/label.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>

#include <fmt/format.h>

#include "bench/catalog/plugin/recipe.hpp"
#include "bench/input/project_paths.hpp"
#include "bench/input/user_cache.hpp"
#include "core/base/hash.hpp"

namespace sensebench::plugin {
namespace {

std::size_t path_length(const std::string& spelling) { return std::min(spelling.find(':'), spelling.size()); }

std::string spelling_entry(const std::string& label) {
  return fmt::format("plug-ins/{:016x}", Hasher().add(std::filesystem::current_path().string()).add(label).value());
}

}  // namespace

std::string label_of(const std::string& spelling) {
  std::string name = spelling.substr(0, path_length(spelling));
  if (!is_path(name)) return spelling;
  const std::filesystem::path path(name);
  if (path.is_absolute() || name.find("..") != std::string::npos) {
    name = path_in_project(path).value_or(path.filename()).generic_string();
  }
  return (is_path(name) ? "" : "./") + name + without_outside_folders(spelling.substr(path_length(spelling)));
}

std::string numbered(std::string label, int number) {
  return label.insert(path_length(label), fmt::format("#{}", number));
}

std::string file_and_options(const std::string& label) {
  const std::string file = std::filesystem::path(label.substr(0, path_length(label))).filename().string();
  return file.substr(0, file.rfind('#')) + without_outside_folders(label.substr(path_length(label)));
}

void remember_spelling(const std::string& label, const std::string& spelling) {
  if (recall_spelling(label) != spelling) write_cached(spelling_entry(label), spelling);
}

std::string recall_spelling(const std::string& label) { return read_cached(spelling_entry(label)).value_or(label); }

}  // namespace sensebench::plugin

#include "bench/sensors/plugin/label.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>

#include <fmt/format.h>

#include "bench/sensors/plugin/factory.hpp"
#include "bench/settings/spec.hpp"
#include "bench/storage/project_paths.hpp"
#include "bench/storage/user_cache.hpp"
#include "bench/system/system.hpp"
#include "bench/text/names.hpp"

namespace sensebench::plugin {
namespace {

std::string spec_entry(const std::string& label) {
  return cache_entry("plug-ins", {std::filesystem::current_path().string(), label});
}

}  // namespace

std::string label_of(const std::string& spec) {
  std::string name = spec.substr(0, spec_part_length(spec));
  if (!is_path(name)) return spec;
  const std::filesystem::path path(name);
  const bool may_be_outside = path.has_root_path() || name.find("..") != std::string::npos;
  name = (may_be_outside ? path_in_project(path).value_or(path.filename()) : path).generic_string();
  return (is_path(name) ? "" : "./") + name + without_outside_folders(spec.substr(spec_part_length(spec)));
}

std::string numbered(std::string label, int number) {
  return label.insert(spec_part_length(label), fmt::format("#{}", number));
}

std::string file_and_options(const std::string& label) {
  const std::string file = std::filesystem::path(label.substr(0, spec_part_length(label))).filename().string();
  return with_own_ending(file.substr(0, file.rfind('#'))) +
         without_outside_folders(label.substr(spec_part_length(label)));
}

std::string with_own_ending(std::string spec) {
  const std::size_t length = spec_part_length(spec);
  for (const std::string ending : {".so", ".dll"}) {
    if (lower_case(spec.substr(0, length)).ends_with(ending))
      return spec.replace(length - ending.size(), ending.size(), conventions().library_ending);
  }
  return spec;
}

void remember_spec(const std::string& label, const std::string& spec) {
  if (recall_spec(label) != spec) write_cached(spec_entry(label), spec);
}

std::string recall_spec(const std::string& label) { return read_cached(spec_entry(label)).value_or(label); }

}  // namespace sensebench::plugin

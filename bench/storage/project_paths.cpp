#include "bench/storage/project_paths.hpp"

#include <algorithm>
#include <cstddef>
#include <system_error>

#include "bench/storage/user_cache.hpp"
#include "bench/system/system.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

std::filesystem::path project_folder(const std::filesystem::path& working_folder) {
  std::error_code ignored;
  for (std::filesystem::path folder = working_folder; folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / ".git", ignored)) return folder;
  }
  return working_folder;
}

/// From the root, or from a drive's.
bool is_rooted(std::string_view path) {
  const std::string_view separators = conventions().separators;
  const std::size_t first = path.find_first_of(separators);
  return first == 0 || (first == 2 && path[1] == ':' && separators.size() > 1);
}

/// How much of `text` is the folder part of a path. Names may hold spaces, so the file system says where it ends.
std::size_t folder_length_at_start(std::string_view text) {
  const std::string_view separators = conventions().separators;
  std::size_t length = 0;
  int depth = 0;
  std::error_code ignored;
  for (std::size_t slash = text.find_first_of(separators, 1);
       slash != std::string_view::npos && std::filesystem::is_directory(text.substr(0, slash), ignored);
       slash = text.find_first_of(separators, slash + 1)) {
    length = slash + 1;
    ++depth;
  }
  const std::string_view rest = text.substr(length, text.find(' ', length) - length);
  const std::size_t last_slash = rest.find_last_of(separators);
  if (last_slash == std::string_view::npos) return length;
  // Either a path into a folder that is missing, or a name that only starts like a path, as Godot's /root/Level/Guard.
  const bool ends_as_a_file = is_rooted(text) && rest.find('.', last_slash) < rest.size() - 1;
  return depth > 1 || ends_as_a_file ? length + last_slash + 1 : 0;
}

}  // namespace

std::optional<std::filesystem::path> path_in_project(const std::filesystem::path& path) {
  const std::filesystem::path working_folder = std::filesystem::current_path();
  const std::filesystem::path project = project_folder(working_folder);
  if (!project.has_relative_path()) return std::nullopt;  // The root would hold everything.
  // A link in the project belongs to it wherever it leads, and so does a link from outside that leads into it.
  std::error_code ignored;
  for (const std::filesystem::path& whole : {(working_folder / path).lexically_normal(),
                                             std::filesystem::weakly_canonical(working_folder / path, ignored)}) {
    if (std::ranges::mismatch(project, whole).in1 == project.end()) return whole.lexically_relative(working_folder);
  }
  return std::nullopt;
}

std::string without_outside_folders(std::string_view text) {
  constexpr std::string_view kBeforeAPath = " \n'\"`(=,";
  std::string result;
  while (!text.empty()) {
    const std::string_view folder = text.substr(0, folder_length_at_start(text));
    if (!is_rooted(folder) && folder.find("..") == std::string_view::npos) {
      result += folder;
    } else if (const std::optional<std::filesystem::path> inside = path_in_project(folder)) {
      result += (*inside / "").generic_string();
    }
    text.remove_prefix(folder.size());
    const std::string_view word = text.substr(0, std::min(text.find_first_of(kBeforeAPath), text.size()) + 1);
    result += word;
    text.remove_prefix(word.size());
  }
  return result;
}

std::string remember_path(const std::filesystem::path& path) {
  const std::string whole = std::filesystem::absolute(path).string();
  std::string key = hash_text(Hasher().add(whole).value());
  if (recall_path(key) != whole) write_cached(cache_entry("places", {key}), whole);
  return key;
}

std::optional<std::filesystem::path> recall_path(const std::string& key) {
  return read_cached(cache_entry("places", {key}));
}

}  // namespace sensebench

#include "bench/storage/own_files.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <system_error>

#include <fmt/format.h>

#include "bench/storage/result_folder.hpp"
#include "bench/storage/user_cache.hpp"
#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

struct FileSignature {
  std::string_view names;  ///< A pattern.
  std::string_view start;
  std::string_view further_on = {};
};

constexpr auto kFileSignatures = std::to_array<FileSignature>({
    {"*.csv", "case,level,sense,strategy,schedule,agents,"},
    {"fit.csv", "kind,sense,trait,fitted,"},
    {"findings.csv", "id,finding,x,y,z,size,groups,"},
    {"watched.csv", "x,y,z,area_m2,standing,crouching"},
    {"sound.csv", "x,y,z,area_m2,distance,grade"},
    {"way.csv", "stance,x,y,z"},
    {"gate.csv", "verdict,id,finding,"},
    {"scan.json", "{", R"("sensebench": "scan")"},
    {"plans.json", "{", R"("sensebench": "plans")"},
    {"*.html", "<!DOCTYPE html>", R"(<meta name="generator" content="sensebench">)"},
    {"*.svg", "<svg ", R"(data-by="sensebench")"},
    {"*.xml", "<?xml ", R"(<testsuites name="sensebench )"},
    {"gate.md", "### sensebench gate"},
    {"gate.json", "[", R"("extra": "sensebench gate: )"},
    {"benchmark.json", "{", R"("executable": "sensebench")"},
    {"run.json", "{", R"("format_version": )"},
    {"shard.json", "{", R"("shards": )"},
    {"pictures.jsonl", "{", R"("by":"sensebench")"},
    {"scene-*.bin", "sensebench scene "},
});

std::string written_trace_entry(const std::filesystem::path& path) {
  return cache_entry("traces", {std::filesystem::canonical(path).string()});
}

std::string size_and_time(const std::filesystem::path& path) {
  return fmt::format("{} {}", std::filesystem::file_size(path),
                     std::filesystem::last_write_time(path).time_since_epoch().count());
}

}  // namespace

bool has_our_signature(const std::string& name, std::string_view bytes) {
  constexpr std::size_t kStartBytes = 2000;
  const std::string_view start = bytes.substr(0, kStartBytes);
  const auto has = [&](std::string_view text) { return start.find(text) != std::string_view::npos; };
  if (name.ends_with(".json") && !has("\"sensebench")) return false;
  return std::ranges::any_of(kFileSignatures, [&](const FileSignature& signature) {
    return matches(signature.names, name) && start.starts_with(signature.start) && has(signature.further_on);
  });
}

void refuse_to_replace(const std::filesystem::path& path, std::string_view flag) {
  throw Error(fmt::format("{} is in the way, and sensebench did not write it; move it, or choose another {}",
                          path.string(), flag));
}

void write_picture(const std::filesystem::path& path, std::string_view svg) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) {
    const std::string bytes = read_file(path);
    if (!bytes.empty() && !has_our_signature("picture.svg", bytes)) refuse_to_replace(path, "--svg");
  }
  write_file(path, svg);
}

void note_trace_written(const std::filesystem::path& path) {
  write_cached(written_trace_entry(path), size_and_time(path));
}

void require_room_for_trace(const std::filesystem::path& path) {
  if (holds_a_baseline(std::filesystem::absolute(path).parent_path()))
    throw Error(
        fmt::format("{} is in a baseline, which only `gate --update` changes; name another folder", path.string()));
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return;
  if (!std::filesystem::is_regular_file(path, ignored)) {
    throw Error(fmt::format("cannot write {}: it is no plain file; name one, like trace.csv", path.string()));
  }
  if (std::filesystem::file_size(path) == 0 || read_cached(written_trace_entry(path)) == size_and_time(path)) return;
  throw Error(
      fmt::format("{} is in the way, and --record replaces only what it wrote itself on this machine; move it, "
                  "or name another file",
                  path.string()));
}

}  // namespace sensebench

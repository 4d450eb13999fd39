#include "bench/level/import/gltf/document.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

#include "bench/text/files.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench::gltf {
namespace {

struct Chunks {
  std::string_view text;
  std::string_view binary;
};

Chunks split_chunks(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {.text = bytes};
  const auto slice = [&](std::size_t at, std::size_t size) {
    if (at + size > bytes.size()) refuse(fmt::format("it is cut short, at {} bytes of {}", bytes.size(), at + size));
    return bytes.substr(at, size);
  };
  const auto word = [&](std::size_t at) {
    std::uint32_t value = 0;
    std::memcpy(&value, slice(at, sizeof value).data(), sizeof value);
    return std::size_t{value};
  };
  if (word(4) != 2) refuse(fmt::format("it is version {} of GLB", word(4)));
  bytes = slice(0, word(8));
  Chunks chunks;
  for (std::size_t at = 12; at + 8 <= bytes.size(); at += 8 + word(at)) {
    const std::string_view kind = slice(at + 4, 4);
    if (kind == "JSON") chunks.text = slice(at + 8, word(at));
    if (kind.starts_with("BIN")) chunks.binary = slice(at + 8, word(at));
  }
  return chunks;
}

/// Runs before the parser: a parsed value takes about a hundred bytes, and a walk over nested values recurses.
void require_bounded_json(std::string_view text) {
  int depth = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (letter == '\\') ++at;
    if (in_string) continue;
    const bool opens = letter == '[' || letter == '{';
    if (opens && ++depth > kMaxLevelNesting) refuse(fmt::format("its JSON nests more than {} deep", kMaxLevelNesting));
    if ((letter == ']' || letter == '}') && depth > 0) --depth;
    if ((opens || letter == ',') && ++values > kMaxGltfValues) {
      throw Error(fmt::format("its JSON has more than {} values, the limit; export its collision mesh, or a part of it",
                              kMaxGltfValues));
    }
  }
}

void require_readable(const json& root) {
  if (!root.is_object() || !root.contains("asset")) refuse("it is JSON, but not glTF");
  const std::string version = root["asset"].value("version", "");
  if (!version.starts_with("2.")) refuse(fmt::format("it is version '{}' of glTF", version));
  // Other extensions concern looks, physics or metadata, and leave the triangles as they are.
  for (const std::string& name : root.value("extensionsRequired", std::vector<std::string>())) {
    if (name == kDraco || name.find("_compression") == name.npos || name.find("texture") != name.npos) continue;
    throw Error(
        fmt::format("{} cannot be read; export with mesh compression off (with gltfpack, leave out -c and -cc)", name));
  }
}

/// Refuses an index, a count or a transform of the wrong type, which would otherwise quietly move or lose geometry.
void check_numbers(const json& value, const std::string& key, const std::string& place) {
  constexpr std::array kWhole = {
      "POSITION", "buffer", "bufferView", "byteLength", "byteOffset", "byteStride", "children", "count",
      "indices",  "mesh",   "mode",       "nodes",      "scene",      "skin",       "joints",   "inverseBindMatrices"};
  constexpr std::array kReal = {"matrix", "rotation", "scale", "translation"};
  const auto among = [&](const auto& keys) { return std::ranges::find(keys, key) != keys.end(); };
  if (among(kReal)) {
    const std::size_t size = key == "matrix" ? 16 : (key == "rotation" ? 4 : 3);
    if (value.is_array() && value.size() == size && std::ranges::all_of(value, &json::is_number)) return;
    refuse(fmt::format("{} is not {} finite numbers", place, size));
  }
  if (value.is_array()) {
    for (std::size_t at = 0; at < value.size(); ++at) check_numbers(value[at], key, fmt::format("{}[{}]", place, at));
  } else if (value.is_object()) {
    for (const auto& [name, child] : value.items()) {
      const bool unused = key == "extensions" ? name != kDraco && name != "EXT_mesh_gpu_instancing"
                                              : name == "extras" || name == "targets";
      if (!unused) check_numbers(child, name, fmt::format("{}.{}", place, name));
    }
  } else if (among(kWhole) && index_of(value) < 0) {
    refuse(fmt::format("{} is {:.40}, not a whole number in range", place, value.dump()));
  }
}

std::string decode_data_uri(std::string_view uri) {
  namespace iterators = boost::archive::iterators;
  constexpr std::string_view kMark = ";base64,";
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string_view text = uri.find(kMark) == uri.npos ? "" : uri.substr(uri.find(kMark) + kMark.size());
  std::string bytes(std::min(text.find_first_not_of(kDigits), text.size()) * 6 / 8, '\0');
  if (bytes.empty()) refuse("a buffer's data URI is not base64");
  std::copy_n(
      iterators::transform_width<iterators::binary_from_base64<std::string_view::const_iterator>, 8, 6>(text.begin()),
      bytes.size(), bytes.begin());
  return bytes;
}

std::string without_percent_escapes(std::string_view uri) {
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    auto letter = static_cast<unsigned char>(uri[at]);
    if (letter == '%' && at + 2 < uri.size()) {
      const char* digits = &uri[at + 1];
      unsigned char code = 0;
      if (std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
        letter = code;
        at += 2;
      }
    }
    path += static_cast<char>(letter);
  }
  return path;
}

/// Compares the real paths, with `..` and symbolic links resolved.
bool lies_in_folder(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::path way = std::filesystem::relative("." / file, "." / folder, error);
  return !error && !way.empty() && *way.begin() != "..";
}

std::string load_buffer(const std::string& uri, const std::filesystem::path& document, bool may_be_outside) {
  if (uri.starts_with("data:")) return decode_data_uri(uri);
  const std::string unescaped = without_percent_escapes(uri);
  if (document.empty() || uri.find("://") != uri.npos || uri.starts_with("file:") || has_zero_bytes(unescaped))
    refuse(fmt::format("a buffer is at {:.200}, not in a file beside it", uri));
  const std::filesystem::path folder = document.parent_path();
  // Some exporters do not escape a file's name.
  std::error_code ignored;
  const std::filesystem::path file = folder / (std::filesystem::exists(folder / uri, ignored) ? uri : unescaped);
  // Any file's bytes can pass for vertices, which then show in the pictures.
  if (!may_be_outside && !lies_in_folder(file, folder)) {
    throw Error(
        fmt::format("the buffer {:.200} is outside the level's folder; move it there or, if you trust the level, add "
                    "--outside-buffers",
                    uri));
  }
  return read_level_bytes(file);
}

std::vector<RawNode> read_node_flags(const json& nodes) {
  if (!nodes.is_array()) return {};
  std::vector<RawNode> flags(nodes.size());
  for (std::size_t index = 0; index < flags.size(); ++index) {
    const json& extensions = member(nodes[index], "extensions");
    const json& visible = member(extensions, "KHR_node_visibility", "visible");
    if (!visible.is_null() && !visible.is_boolean())
      refuse(fmt::format("visible of node {} is not true or false", index));
    // Some games mark their colliders by custom properties, which exporters write as extras.
    const json& extras = member(nodes[index], "extras");
    const json& drawn = member(extras, "visible");
    const bool undrawn_collider = extras.contains("physics") && (drawn == false || drawn == "false");
    flags[index].hidden = visible == false || undrawn_collider;
    flags[index].collides = undrawn_collider || member(extensions, "OMI_physics_body").contains("collider") ||
                            member(extensions, "KHR_physics_rigid_bodies").contains("collider");
    for (const json& coarser : member(extensions, "MSFT_lod", "ids")) {
      if (!coarser.is_number_unsigned() || coarser.get<std::size_t>() >= flags.size())
        refuse(fmt::format("a level of detail of node {} is no node", index));
      flags[coarser.get<std::size_t>()].lower_detail = true;
    }
  }
  return flags;
}

}  // namespace

void refuse(std::string_view fault) { throw Error(fmt::format("{}; export the level again as glTF 2.0", fault)); }

int index_of(const json& value) {
  const double number = value.is_number() ? value.get<double>() : -1;
  const bool whole = number >= 0 && number <= std::numeric_limits<int>::max() && number == std::floor(number);
  return whole ? static_cast<int>(number) : -1;
}

std::string_view name_of(const json& object) {
  const json& name = member(object, "name");
  return name.is_string() ? name.get_ref<const std::string&>() : std::string_view();
}

const json& Document::item(const char* list, int index, const char* kind) const {
  const json& items = member(root, list);
  const auto at = static_cast<std::size_t>(index);
  if (!items.is_array() || at >= items.size() || !items[at].is_object())
    refuse(fmt::format("there is no {} {}", kind, index));
  return items[at];
}

std::string_view Document::view_bytes(int view) const {
  const json& range = item("bufferViews", view, "buffer view");
  const std::size_t buffer = range.at("buffer");
  const std::size_t offset = range.value("byteOffset", 0U);
  const std::size_t size = range.at("byteLength");
  if (buffer >= buffers.size()) refuse(fmt::format("there is no buffer {}", buffer));
  if (offset + size > buffers[buffer].size()) {
    refuse(fmt::format("buffer {} is cut short: it has {} bytes, and buffer view {} needs {}", buffer,
                       buffers[buffer].size(), view, offset + size));
  }
  return std::string_view(buffers[buffer]).substr(offset, size);
}

Document load_document(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options) {
  const Chunks chunks = split_chunks(bytes);
  const std::string text = decode_text(chunks.text);
  if (has_zero_bytes(text.substr(0, 2))) throw Error(fmt::format("it is not glTF; {}", kZeroBytesAdvice));
  require_bounded_json(text);
  Document document{.root = json::parse(text)};
  require_readable(document.root);
  document.node_flags = read_node_flags(member(document.root, "nodes"));
  for (const char* key : {"accessors", "bufferViews", "meshes", "nodes", "scene", "scenes", "skins"}) {
    if (document.root.contains(key)) check_numbers(document.root[key], key, key);
  }

  std::size_t total_bytes = 0;
  for (const json& buffer : member(document.root, "buffers")) {
    // In a GLB file, the first buffer has no URI and is the binary chunk.
    const std::string_view chunk = document.buffers.empty() ? chunks.binary : "";
    document.buffers.push_back(buffer.contains("uri") ? load_buffer(buffer["uri"], path, options.outside_buffers)
                                                      : std::string(chunk));
    total_bytes += document.buffers.back().size();
    if (total_bytes > kMaxLevelFileBytes)
      refuse(fmt::format("its buffers pass the limit of {} bytes", kMaxLevelFileBytes));
  }
  return document;
}

}  // namespace sensebench::gltf

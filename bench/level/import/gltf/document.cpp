#include "bench/level/import/gltf/document.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/text/files.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench::gltf {
namespace {

using nlohmann::json;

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

/// Looks before the parser does: a parsed value takes a hundred bytes or so, and copying one recurses.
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

json parse_bounded_json(const std::string& text) {
  if (has_zero_bytes(text.substr(0, 2))) throw Error(fmt::format("it is not glTF; {}", kZeroBytesAdvice));
  require_bounded_json(text);
  return json::parse(text);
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

/// tinygltf takes a value of the wrong type as absent, which would quietly move or lose geometry. This refuses such
/// values, and strips what the reader has no use for.
void check_and_strip(json& value, const std::string& key, const std::string& place) {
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
    for (std::size_t at = 0; at < value.size(); ++at) check_and_strip(value[at], key, fmt::format("{}[{}]", place, at));
  } else if (value.is_object()) {
    for (const char* unused : {"extras", "min", "max", "targets"}) value.erase(unused);
    for (auto child = value.begin(); child != value.end();) {
      if (key == "extensions" && child.key() != kDraco && child.key() != "EXT_mesh_gpu_instancing") {
        child = value.erase(child);
        continue;
      }
      check_and_strip(*child, child.key(), place.empty() ? child.key() : place + "." + child.key());
      ++child;
    }
    // Draco holds its own indices, and tinygltf refuses their accessor for having no buffer view.
    if (value.contains("extensions") && value["extensions"].contains(kDraco)) value.erase("indices");
  } else if (among(kWhole)) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > std::numeric_limits<int>::max() || number != static_cast<int>(number)) {
      refuse(fmt::format("{} is {:.40}, not a whole number in range", place, value.dump()));
    }
    value = static_cast<unsigned>(number);
  }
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

/// By where the two really are, once `..` and links have been followed.
bool lies_in_folder(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::path way = std::filesystem::relative("." / file, "." / folder, error);
  return !error && !way.empty() && *way.begin() != "..";
}

std::vector<unsigned char> load_buffer(const std::string& uri, const std::filesystem::path& document,
                                       bool may_be_outside) {
  if (uri.starts_with("data:")) {
    std::vector<unsigned char> data;
    std::string media_type;
    if (!tinygltf::DecodeDataURI(&data, media_type, uri, 0, false)) refuse("a buffer's data URI is not base64");
    return data;
  }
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
  const std::string bytes = read_level_bytes(file);
  return {bytes.begin(), bytes.end()};
}

/// Null if there is no such member.
const json& member(const json& object, const char* key) {
  static const json absent;
  return object.contains(key) ? object[key] : absent;
}

std::vector<RawNode> read_node_marks(const json& nodes) {
  if (!nodes.is_array()) return {};
  std::vector<RawNode> marks(nodes.size());
  for (std::size_t index = 0; index < marks.size(); ++index) {
    const json& extensions = member(nodes[index], "extensions");
    const json& visible = member(member(extensions, "KHR_node_visibility"), "visible");
    if (!visible.is_null() && !visible.is_boolean())
      refuse(fmt::format("visible of node {} is not true or false", index));
    // Some games mark their colliders by custom properties, which exporters write as extras.
    const json& extras = member(nodes[index], "extras");
    const json& drawn = member(extras, "visible");
    const bool undrawn_collider = extras.contains("physics") && (drawn == false || drawn == "false");
    marks[index].hidden = visible == false || undrawn_collider;
    marks[index].collides = undrawn_collider || member(extensions, "OMI_physics_body").contains("collider") ||
                            member(extensions, "KHR_physics_rigid_bodies").contains("collider");
    for (const json& coarser : member(member(extensions, "MSFT_lod"), "ids")) {
      if (!coarser.is_number_unsigned() || coarser.get<std::size_t>() >= marks.size())
        refuse(fmt::format("a level of detail of node {} is no node", index));
      marks[coarser.get<std::size_t>()].lower_detail = true;
    }
  }
  return marks;
}

tinygltf::Model parse_geometry(json& root) {
  json geometry = {{"asset", {{"version", "2.0"}}}};
  for (const char* key : {"accessors", "bufferViews", "meshes", "nodes", "scene", "scenes", "skins"}) {
    if (root.contains(key)) geometry[key] = std::move(root[key]);
  }
  check_and_strip(geometry, "", "");
  const std::string text = geometry.dump();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "")) {
    refuse(error.substr(0, std::min(error.find(".\n"), error.find('\n'))));
  }
  return model;
}

}  // namespace

void refuse(std::string_view fault) { throw Error(fmt::format("{}; export the level again as glTF 2.0", fault)); }

Document load_document(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options) try {
  const Chunks chunks = split_chunks(bytes);
  json root = parse_bounded_json(decode_text(chunks.text));
  require_readable(root);
  std::vector<RawNode> marks = read_node_marks(member(root, "nodes"));
  tinygltf::Model model = parse_geometry(root);
  marks.resize(model.nodes.size());

  for (const json& material : root["materials"]) {
    const bool named = material.contains("name") && material["name"].is_string();
    model.materials.emplace_back().name = named ? material["name"].get<std::string>() : "";
  }
  std::size_t total_bytes = 0;
  for (const json& buffer : root["buffers"]) {
    std::vector<unsigned char>& data = model.buffers.emplace_back().data;
    if (buffer.contains("uri")) {
      data = load_buffer(buffer["uri"].get<std::string>(), path, options.outside_buffers);
    } else if (model.buffers.size() == 1) {
      data.assign(chunks.binary.begin(), chunks.binary.end());
    }
    total_bytes += data.size();
    if (total_bytes > kMaxLevelFileBytes)
      refuse(fmt::format("its buffers pass the limit of {} bytes", kMaxLevelFileBytes));
  }
  return {std::move(model), std::move(marks)};
} catch (const json::exception& error) {
  const std::string_view message = error.what();  // It starts with the exception's id in brackets.
  refuse(fmt::format("its JSON is damaged or cut short ({:.160})", decode_text(message.substr(message.find(' ') + 1))));
}

}  // namespace sensebench::gltf

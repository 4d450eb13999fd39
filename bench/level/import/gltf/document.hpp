#pragma once

// The inside of the glTF reader. It reads the JSON itself: Assimp misreads quantized positions and ignores GPU
// instancing, and tinygltf takes a value of the wrong type as absent and refuses a Draco mesh's index accessor.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <nlohmann/json.hpp>

#include "bench/level/import/level_reader.hpp"
#include "bench/level/import/raw_level.hpp"

namespace sensebench::gltf {

using nlohmann::json;

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";

/// Throws the Error for a file that breaks the format. Like all Errors here, it lacks the file's name.
[[noreturn]] void refuse(std::string_view fault);

/// The value at the end of a path of keys, or null if there is none.
template <typename... Keys>
const json& member(const json& object, const char* key, Keys... more) {
  static const json absent;
  const json& found = object.contains(key) ? object[key] : absent;
  if constexpr (sizeof...(more) == 0) {
    return found;
  } else {
    return member(found, more...);
  }
}

/// The value as an index, or -1 if it is none.
int index_of(const json& value);
/// Empty if the object has no name.
std::string_view name_of(const json& object);

/// A file whose indices, counts and transforms are known to be numbers in range.
struct Document {
  json root;
  std::vector<std::string> buffers;
  std::vector<RawNode> node_flags;  ///< By node: what its extensions and extras set.

  /// An object in one of the top-level lists, for an index that comes from the file. `kind` is for the Error.
  const json& item(const char* list, int index, const char* kind) const;
  const json& node(int index) const { return item("nodes", index, "node"); }
  std::string_view view_bytes(int view) const;
};

/// No image is opened.
Document load_document(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options);

/// The numbers of an accessor, however they are stored. The constructor checks its bounds.
class Accessor {
 public:
  /// `components` is 1, 3, 4 or 16: the accessor must be a SCALAR, a VEC3, a VEC4 or a MAT4.
  Accessor(const Document& document, int index, std::size_t components);

  std::size_t size() const { return size_; }
  double number(std::size_t element, std::size_t component = 0) const;
  Vec3d vector(std::size_t element) const { return {number(element, 0), number(element, 1), number(element, 2)}; }

 private:
  std::size_t size_ = 0;
  int type_ = 0;
  bool normalized_ = false;
  std::size_t component_bytes_ = 0;
  const char* first_ = nullptr;  ///< Null if all elements but the sparse ones are zero.
  std::size_t stride_ = 0;
  std::unordered_map<std::size_t, const char*> sparse_;
};

/// The triangles of a primitive, in no group, with just the vertices that they use. `sources` gets the index that
/// each of those has in the file.
RawLevel read_primitive(const Document& document, const json& primitive, std::vector<std::uint32_t>* sources = nullptr);

/// The same for a compressed primitive, from its Draco `extension`.
RawLevel read_draco_primitive(const Document& document, const json& extension);

/// A skinned mesh is where its joints put it: the transform of its own node does not count.
class Skin {
 public:
  Skin(const Document& document, int index, std::span<const Affine> node_placements);

  /// The one transform of the mesh, if all joints move the mesh alike, as they do in the bind pose.
  std::optional<Affine> rigid_placement() const;
  /// The skinned mesh, in world space.
  RawLevel posed(const json& primitive) const;

 private:
  const Document& document_;
  std::vector<Affine> joints_;  ///< From the mesh's space to the world's.
};

}  // namespace sensebench::gltf

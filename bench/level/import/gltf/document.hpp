#pragma once

// The inside of the glTF reader. Only the files in this folder include it, so tinygltf stays behind them.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <tiny_gltf.h>

#include "bench/level/import/level_reader.hpp"
#include "bench/level/import/raw_level.hpp"

namespace sensebench::gltf {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";

/// Throws the Error for a file that breaks the format. Like all Errors here, it lacks the file's name.
[[noreturn]] void refuse(std::string_view fault);

/// `items[index]`, for an index that comes from the file.
template <typename T>
const T& item(const std::vector<T>& items, int index, const char* kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    refuse(std::string("there is no ") + kind + " " + std::to_string(index));
  }
  return items[static_cast<std::size_t>(index)];
}

struct Document {
  tinygltf::Model model;       ///< The scenes, nodes, meshes, skins and buffers, and the names of the materials.
  std::vector<RawNode> marks;  ///< By node: the flags that its extensions and extras set.
};

/// No image is opened.
Document load_document(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options);

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int view);

/// The numbers of an accessor, however they are stored. Its bounds are checked when it is made.
class Accessor {
 public:
  /// `components` is 1, 3, 4 or 16: the accessor must be a SCALAR, a VEC3, a VEC4 or a MAT4.
  Accessor(const tinygltf::Model& model, int index, std::size_t components);

  std::size_t size() const { return size_; }
  double number(std::size_t element, std::size_t component = 0) const;
  Vec3d vector(std::size_t element) const { return {number(element, 0), number(element, 1), number(element, 2)}; }

 private:
  std::size_t size_ = 0;
  int type_ = 0;
  bool normalized_ = false;
  std::size_t component_bytes_ = 0;
  const unsigned char* first_ = nullptr;  ///< Null if all elements but the sparse ones are zero.
  std::size_t stride_ = 0;
  std::unordered_map<std::size_t, const unsigned char*> sparse_;
};

/// The triangles of a primitive, in no group, with just the vertices that they use. `sources` gets the index that
/// each of those has in the file.
RawLevel read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                        std::vector<std::uint32_t>* sources = nullptr);

/// The same for a primitive that has this `extension` for Draco.
RawLevel read_draco_primitive(const tinygltf::Model& model, const tinygltf::Value& extension);

/// A skinned mesh is where its joints put it: the transform of its own node does not count.
class Skin {
 public:
  Skin(const tinygltf::Model& model, int index, std::span<const Affine> node_placements);

  /// If all joints move the mesh alike, as they do in the bind pose.
  std::optional<Affine> rigid_placement() const;
  /// In world space.
  RawLevel posed(const tinygltf::Primitive& primitive) const;

 private:
  const tinygltf::Model& model_;
  std::vector<Affine> joints_;  ///< From the mesh's space to the world's.
};

/// The index that `object` has under `key`, or -1.
inline int index_at(const tinygltf::Value& object, const std::string& key) {
  return object.Has(key) && object.Get(key).IsInt() ? object.Get(key).GetNumberAsInt() : -1;
}

}  // namespace sensebench::gltf

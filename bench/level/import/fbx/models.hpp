#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench::fbx {

/// FBX's InheritType: where a parent's scale acts on its child.
enum class Inheritance : std::uint8_t {
  kAlongOwnAxes,     ///< RrSs.
  kAlongParentAxes,  ///< RSrs: the plain product of matrices, as in other formats.
  kNotFromParent,    ///< Rrs: as RrSs, without the parent's own scale.
};

/// What Assimp drops or gets wrong about a node. It points into the file's bytes.
struct Model {
  bool hidden = false;
  bool lower_detail = false;  ///< A child of a LOD group, after its first.
  Inheritance inheritance = Inheritance::kAlongParentAxes;
  Vec3d scale{1, 1, 1};
  std::size_t corners = 0;  ///< Of all its polygons.
  /// In the order in which its polygons first use them, which is the order of Assimp's meshes.
  std::vector<std::string_view> materials;
};

/// The nodes of a file, depth first. Throws an Error if the file is damaged or has surfaces that cannot be read.
std::vector<Model> read_models(std::string_view bytes);

}  // namespace sensebench::fbx

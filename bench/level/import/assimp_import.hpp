#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/level/import/raw_level.hpp"

namespace sensebench {

/// A file as Assimp reads it.
struct AssimpScene {
  struct Mesh {
    RawLevel triangles;
    std::size_t corners = 0;  ///< Of its faces, before they were triangulated.
  };
  struct Node {
    std::string name;
    NodeId parent = kNoNode;
    Affine transform;  ///< The root's leads from the unit and axes that the file declares to metres with Y up.
    std::vector<std::uint32_t> meshes;
  };

  std::vector<Mesh> meshes;
  std::vector<Node> nodes;  ///< Depth first, from the root.
};

/// `format` is "fbx" or "stl". Assimp runs in a child process, so a file on which it crashes or hangs is an Error.
AssimpScene import_with_assimp(std::string_view bytes, const std::string& format);

/// That child is this program, started as `PROGRAM serve-assimp FORMAT`. Its main() must then call serve_assimp().
inline constexpr std::string_view kAssimpCommand = "serve-assimp";
void serve_assimp(const std::string& format);

}  // namespace sensebench

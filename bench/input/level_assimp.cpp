#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include "bench/input/level_formats.hpp"
#include "bench/input/limits.hpp"
#include "bench/input/names.hpp"
#include "bench/input/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

[[noreturn]] void refuse_assimp_file(std::string_view fault) {
  throw Error(fmt::format("{}; export the level again, best as glTF or OBJ", fault));
}

/// Assimp reads a text STL that is cut short as far as it goes.
void require_whole_stl(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 84;
  constexpr std::size_t kFacetBytes = 50;
  if (bytes.size() >= kHeaderBytes) {
    std::size_t facets = 0;
    for (std::size_t at = kHeaderBytes; at-- > kHeaderBytes - 4;)
      facets = facets << 8U | static_cast<unsigned char>(bytes[at]);
    if (bytes.size() == kHeaderBytes + facets * kFacetBytes) {
      require_level_fits(facets);
      return;
    }
  }
  const std::string_view text = trimmed(bytes);
  const std::string_view last_line = text.substr(text.find_last_of("\r\n") + 1);
  if (last_line.find("endsolid") == last_line.npos) refuse_assimp_file("it is cut short, or is not STL");
}

/// Assimp's parser recurses into each brace of a text FBX.
void require_shallow_fbx(std::string_view bytes) {
  if (bytes.starts_with("Kaydara FBX Binary")) return;
  int depth = 0;
  for (const char letter : bytes) {
    if (letter == '}' && depth > 0) --depth;
    if (letter == '{' && ++depth > kMaxLevelNesting) {
      refuse_assimp_file(fmt::format("its braces nest more than {} deep", kMaxLevelNesting));
    }
  }
}

/// From the axes and the unit that an FBX file declares to metres with Y up.
Affine declared_fbx_frame(const aiMetadata* metadata) {
  const auto setting = [&]<typename T>(const std::string& key, T value) {
    if (metadata != nullptr) metadata->Get(key, value);
    return value;
  };
  // Its type differs between versions of Assimp, and Get() leaves a value of the wrong type alone.
  const double unit_cm = setting("UnitScaleFactor", widen(setting("UnitScaleFactor", 1.0F)));
  std::array<Vec3d, 3> images{};
  const auto declare = [&](const std::string& key, std::int32_t usual, Vec3d image) {
    const auto axis = static_cast<std::size_t>(setting(key, usual));
    if (axis > 2 || images[axis] != Vec3d{}) refuse_assimp_file(fmt::format("its {} is not an axis of its own", key));
    images[axis] = image * (setting(key + "Sign", std::int32_t{1}) < 0 ? -unit_cm / 100 : unit_cm / 100);
  };
  if (!std::isfinite(unit_cm) || unit_cm <= 0) refuse_assimp_file(fmt::format("its unit is {} cm", unit_cm));
  declare("CoordAxis", 0, {1, 0, 0});
  declare("UpAxis", 1, {0, 1, 0});
  declare("FrontAxis", 2, {0, 0, 1});
  return {images[0], images[1], images[2]};
}

Affine affine_from_assimp(const aiMatrix4x4& m) {
  return {widen({m.a1, m.b1, m.c1}), widen({m.a2, m.b2, m.c2}), widen({m.a3, m.b3, m.c3}), widen({m.a4, m.b4, m.c4})};
}

RawLevel mesh_from_assimp(const aiMesh& mesh) {
  RawLevelBuilder builder;
  for (const aiVector3D& p : std::span(mesh.mVertices, mesh.mNumVertices)) builder.vertex(widen({p.x, p.y, p.z}));
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    const std::span corners(face.mIndices, face.mNumIndices);
    for (const unsigned corner : corners) {
      if (corner >= mesh.mNumVertices)
        refuse_assimp_file(fmt::format("a face uses vertex {} of {}", corner, mesh.mNumVertices));
    }
    if (corners.size() >= 3) {
      builder.face(corners);
    } else {
      builder.skip_lines_and_points(1);
    }
  }
  return std::move(builder).build();
}

std::string material_from_assimp(const aiScene& scene, const aiMesh& mesh) {
  aiString name;
  if (mesh.mMaterialIndex < scene.mNumMaterials) scene.mMaterials[mesh.mMaterialIndex]->Get(AI_MATKEY_NAME, name);
  return name == aiString(AI_DEFAULT_MATERIAL_NAME) ? "" : name.C_Str();
}

/// Calls `visit(name, mesh, placement)` for each mesh of each node, and names the node in its Errors.
template <typename Visit>
void for_each_assimp_mesh(const aiScene& scene, const Affine& frame, const Visit& visit) {
  // `frame` stands for the root's transform, to which only some versions of Assimp add the file's axes.
  std::vector<std::pair<const aiNode*, Affine>> pending = {{scene.mRootNode, frame}};
  while (!pending.empty()) {
    const auto [node, placement] = pending.back();
    pending.pop_back();
    for (unsigned at = node->mNumChildren; at-- > 0;) {
      pending.emplace_back(node->mChildren[at], placement * affine_from_assimp(node->mChildren[at]->mTransformation));
    }
    const std::string name = node->mName.length == 0 ? "default" : node->mName.C_Str();
    try {
      for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes))
        visit(name, *scene.mMeshes[mesh], placement);
    } catch (const Error& error) {
      throw Error(fmt::format("object '{}': {}", name, error.what()));
    }
  }
}

RawLevel level_from_assimp(const aiScene& scene, const Affine& frame, const std::string& encoding) {
  // Count before copying: nodes share meshes.
  std::map<const aiMesh*, RawLevel> meshes;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for_each_assimp_mesh(scene, frame, [&](const std::string&, const aiMesh& mesh, const Affine&) {
    const auto [entry, added] = meshes.try_emplace(&mesh);
    if (added) entry->second = mesh_from_assimp(mesh);
    triangles += entry->second.triangles.size();
    vertices += entry->second.vertices.size();
    require_level_fits(triangles, vertices);
  });

  RawLevelBuilder builder;
  for_each_assimp_mesh(scene, frame, [&](const std::string& name, const aiMesh& mesh, const Affine& placement) {
    builder.group(decode_ascii_based(name, encoding), decode_ascii_based(material_from_assimp(scene, mesh), encoding));
    builder.instance(meshes[&mesh], placement);
    builder.skip_lines_and_points(meshes[&mesh].lines_and_points);
  });
  return std::move(builder).build();
}

}  // namespace

RawLevel parse_with_assimp(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options) try {
  const bool fbx = lower_case(path.extension().string()) == ".fbx";
  (fbx ? require_shallow_fbx : require_whole_stl)(bytes);

  Assimp::Importer importer;
  for (const char* unused : {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
                             AI_CONFIG_IMPORT_FBX_READ_LIGHTS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES}) {
    importer.SetPropertyBool(unused, false);
  }
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, fbx ? "fbx" : "stl");
  if (scene == nullptr || scene->mRootNode == nullptr) {
    const std::string reason = decode_text(importer.GetErrorString());
    refuse_assimp_file(fmt::format("it is damaged or cut short ({:.200})", reason.substr(0, reason.find('\n'))));
  }
  return level_from_assimp(*scene, fbx ? declared_fbx_frame(scene->mMetaData) : Affine{}, options.encoding);
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace sensebench

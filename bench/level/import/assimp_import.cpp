#include "bench/level/import/assimp_import.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include "bench/system/process.hpp"
#include "bench/text/raw_bytes.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

// The parent sends the file. The child sends an error message, empty if there is none; the number of meshes; each
// mesh's vertices and faces; and then each node's transform, name and links, until an empty message.

namespace sensebench {
namespace {

[[noreturn]] void refuse_assimp_file(std::string_view fault) {
  throw Error(fmt::format("{}; export the level again, best as glTF or OBJ", fault));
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

void send_assimp_scene(const Channel& parent, const aiScene& scene, const Affine& frame) {
  parent.send(raw_bytes(std::array{scene.mNumMeshes}));
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    std::vector<Vec3> vertices;
    for (const aiVector3D& p : std::span(mesh->mVertices, mesh->mNumVertices)) vertices.push_back({p.x, p.y, p.z});
    std::vector<std::uint32_t> faces;  // Each is a count, and that many corners.
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      faces.push_back(face.mNumIndices);
      faces.insert(faces.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    parent.send(raw_bytes(vertices));
    parent.send(raw_bytes(faces));
  }
  std::vector<std::pair<const aiNode*, NodeId>> pending = {{scene.mRootNode, kNoNode}};
  for (NodeId id = 0; !pending.empty(); ++id) {
    const auto [node, above] = pending.back();
    pending.pop_back();
    for (unsigned at = node->mNumChildren; at-- > 0;) pending.emplace_back(node->mChildren[at], id);
    std::vector<std::uint32_t> links(node->mMeshes, node->mMeshes + node->mNumMeshes);
    links.push_back(above);
    // `frame` stands for the root's transform, to which only some versions of Assimp add the file's axes.
    parent.send(raw_bytes(std::array{id == 0 ? frame : affine_from_assimp(node->mTransformation)}));
    parent.send(node->mName.C_Str());
    parent.send(raw_bytes(links));
  }
  parent.send("");
}

void run_assimp(const Channel& parent, std::string_view bytes, const std::string& format) try {
  Assimp::Importer importer;
  for (const char* unused : {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
                             AI_CONFIG_IMPORT_FBX_READ_LIGHTS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES}) {
    importer.SetPropertyBool(unused, false);
  }
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format.c_str());
  if (scene == nullptr || scene->mRootNode == nullptr) {
    const std::string reason = decode_text(importer.GetErrorString());
    refuse_assimp_file(fmt::format("it is damaged or cut short ({:.200})", reason.substr(0, reason.find('\n'))));
  }
  const Affine frame = format == "fbx" ? declared_fbx_frame(scene->mMetaData) : Affine{};
  parent.send("");
  send_assimp_scene(parent, *scene, frame);
} catch (const Error& error) {
  parent.send(error.what());
}

/// The parent's side. Assimp may have read a damaged file into nonsense, so every index is checked.
class AssimpReceiver {
 public:
  AssimpReceiver(ChildProcess& child, double limit_s) : child_(child), limit_s_(limit_s) {}

  AssimpScene scene() {
    if (const std::string refusal = message(); !refusal.empty()) throw Error(refusal);
    AssimpScene scene;
    for (const std::uint32_t count : array<std::uint32_t>()) {
      while (scene.meshes.size() < count) scene.meshes.push_back(mesh());
    }
    for (std::vector<Affine> transform; !(transform = array<Affine>()).empty();) {
      AssimpScene::Node node{.name = message(), .transform = transform.front(), .meshes = array<std::uint32_t>()};
      node.parent = node.meshes.back();
      node.meshes.pop_back();
      if (std::ranges::any_of(node.meshes, [&](std::uint32_t index) { return index >= scene.meshes.size(); }))
        refuse_assimp_file("it is damaged (an object's mesh is missing)");
      scene.nodes.push_back(std::move(node));
    }
    return scene;
  }

 private:
  std::string message() {
    std::string bytes;
    const Delivery delivery = child_.channel().receive(bytes, limit_s_);
    if (delivery == Delivery::kTimedOut)
      refuse_assimp_file(fmt::format("it seems damaged (Assimp had not read it after {:.0f} s)", limit_s_));
    if (delivery == Delivery::kClosed)
      refuse_assimp_file(fmt::format("it seems damaged (reading it, Assimp {})", child_.finish(1).how));
    return bytes;
  }

  template <typename T>
  std::vector<T> array() {
    const std::string bytes = message();
    std::vector<T> items(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
    return items;
  }

  AssimpScene::Mesh mesh() {
    RawLevelBuilder builder;
    for (const Vec3 vertex : array<Vec3>()) builder.vertex(widen(vertex));
    const std::vector<std::uint32_t> faces = array<std::uint32_t>();
    std::size_t total = 0;
    for (std::size_t at = 0; at < faces.size(); at += 1 + faces[at]) {
      const auto corners = std::span(faces).subspan(at + 1, faces[at]);
      for (const std::uint32_t corner : corners) {
        if (corner >= builder.vertex_count())
          refuse_assimp_file(fmt::format("a face uses vertex {} of {}", corner, builder.vertex_count()));
      }
      total += corners.size();
      if (corners.size() >= 3) {
        builder.face(corners);
      } else {
        builder.skip_lines_and_points(1);
      }
    }
    return {std::move(builder).build(), total};
  }

  ChildProcess& child_;
  double limit_s_;
};

}  // namespace

AssimpScene import_with_assimp(std::string_view bytes, const std::string& format) {
  // Many times what a valid file takes.
  const double limit_s = 30 + 2 * static_cast<double>(bytes.size()) / 1e6;
  ChildProcess child(own_program(), {std::string(kAssimpCommand), format});
  child.channel().send(bytes, limit_s);
  return AssimpReceiver(child, limit_s).scene();
}

void serve_assimp(const std::string& format) {
  const Channel parent = Channel::to_parent();
  expect_to_crash();
  if (std::string bytes; parent.receive(bytes) == Delivery::kDone) run_assimp(parent, bytes, format);
}

}  // namespace sensebench

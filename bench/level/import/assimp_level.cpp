#include <utility>

#include <fmt/format.h>

#include "bench/level/import/assimp_import.hpp"
#include "bench/level/import/fbx/models.hpp"
#include "bench/level/import/fbx/records.hpp"
#include "bench/level/import/formats.hpp"
#include "bench/level/import/stl_check.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Assimp spreads a node that has pivots over a chain of nodes, which have this in their names.
constexpr std::string_view kAssimpChainMark = "_$AssimpFbx$_";
/// The links of that chain that move a node's mesh and not its children.
constexpr std::string_view kAssimpGeometricMark = "_$AssimpFbx$_Geometric";

/// Where an FBX node is. Its axes are `rotation * scale`; the two are kept apart because they are inherited apart.
struct FbxPose {
  Affine world;
  Affine rotation;
  Affine scale;
  Vec3d own_scale{1, 1, 1};
};

Affine scaled_by(Vec3d s) { return {{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}}; }

Affine unscaled_by(Vec3d s) {
  const auto inverse = [](double factor) { return factor == 0 ? 0 : 1 / factor; };
  return scaled_by({inverse(s.x), inverse(s.y), inverse(s.z)});
}

/// By the rules of the FBX SDK for InheritType, which Assimp ignores.
FbxPose fbx_child_pose(const FbxPose& parent, const Affine& local, const fbx::Model& model) {
  const Affine turn = Affine{local.x, local.y, local.z} * unscaled_by(model.scale);
  const Affine turn_back{
      {turn.x.x, turn.y.x, turn.z.x}, {turn.x.y, turn.y.y, turn.z.y}, {turn.x.z, turn.y.z, turn.z.z}};
  Affine inherited = parent.scale;
  if (model.inheritance == fbx::Inheritance::kAlongParentAxes) inherited = turn_back * inherited * turn;
  if (model.inheritance == fbx::Inheritance::kNotFromParent) inherited = inherited * unscaled_by(parent.own_scale);

  FbxPose pose{parent.world * local, parent.rotation * turn, inherited * scaled_by(model.scale), model.scale};
  if (model.inheritance != fbx::Inheritance::kAlongParentAxes) {
    const Affine axes = pose.rotation * pose.scale;
    pose.world = {axes.x, axes.y, axes.z, pose.world.origin};
  }
  return pose;
}

/// Joins Assimp's meshes and transforms to what an FBX file says of each node besides. An STL file has no models.
class AssimpLevelBuilder {
 public:
  AssimpLevelBuilder(const AssimpScene& scene, std::vector<fbx::Model> models, const std::string& encoding)
      : scene_(scene), models_(std::move(models)), encoding_(encoding) {}

  RawLevel build() && {
    // Count before copying: nodes share meshes.
    std::size_t triangles = 0;
    std::size_t vertices = 0;
    for (const AssimpScene::Node& node : scene_.nodes) {
      for (const std::uint32_t mesh : node.meshes) {
        triangles += scene_.meshes[mesh].triangles.triangles.size();
        vertices += scene_.meshes[mesh].triangles.vertices.size();
        require_level_fits(triangles, vertices);
      }
    }
    for (const AssimpScene::Node& node : scene_.nodes) states_.push_back(add_node(node));
    if (next_model_ < models_.size()) fbx::refuse_damaged("not all of its objects can be read");
    return std::move(builder_).build();
  }

 private:
  struct State {
    Affine placement;  ///< Of a mesh at this node.
    NodeId id = kNoNode;
    FbxPose pose;      ///< Of the file's node at or above this one.
    Affine local;      ///< The product of the chain since that node, without its geometric links.
    Affine geometric;  ///< The product of those.
  };

  State add_node(const AssimpScene::Node& node) {
    if (node.parent == kNoNode) {
      State root{.placement = node.transform, .pose = {.world = node.transform, .rotation = node.transform}};
      if (!node.meshes.empty()) add_object(node, {}, root);
      return root;
    }
    State state = states_[node.parent];
    state.placement = state.placement * node.transform;
    if (node.name.find(kAssimpGeometricMark) == std::string::npos) {
      state.local = state.local * node.transform;
    } else if (!node.name.ends_with("Inverse")) {
      state.geometric = state.geometric * node.transform;
    }
    if (node.name.find(kAssimpChainMark) != std::string::npos) return state;

    const fbx::Model model = next_model_ < models_.size() ? std::move(models_[next_model_++]) : fbx::Model{};
    state.pose = fbx_child_pose(state.pose, std::exchange(state.local, {}), model);
    const Affine corrected = state.pose.world * std::exchange(state.geometric, {});
    if (!nearly_equal(corrected, state.placement)) state.placement = corrected;
    add_object(node, model, state);
    return state;
  }

  void add_object(const AssimpScene::Node& node, const fbx::Model& model, State& state) {
    const bool nameless = node.name.empty() && !node.meshes.empty();
    const std::string name = nameless ? "default" : decode_ascii_based(node.name, encoding_);
    state.id =
        builder_.node({.name = name, .parent = state.id, .hidden = model.hidden, .lower_detail = model.lower_detail});
    try {
      std::size_t corners = 0;
      for (std::size_t at = 0; at < node.meshes.size(); ++at) {
        const AssimpScene::Mesh& mesh = scene_.meshes[node.meshes[at]];
        builder_.group(state.id, name,
                       at < model.materials.size() ? decode_ascii_based(model.materials[at], encoding_) : "");
        builder_.instance(mesh.triangles, state.placement);
        builder_.skip_lines_and_points(mesh.triangles.lines_and_points);
        corners += mesh.corners;
      }
      // Assimp leaves out a mesh that it cannot read, and carries on.
      if (corners < model.corners) fbx::refuse_damaged("not all of its polygons can be read");
    } catch (const Error& error) {
      throw Error(fmt::format("object '{}': {}", name, error.what()));
    }
  }

  const AssimpScene& scene_;
  std::vector<fbx::Model> models_;  ///< In the order of Assimp's nodes, without its root and its chains.
  std::size_t next_model_ = 0;
  const std::string& encoding_;
  std::vector<State> states_;  ///< By Assimp's node.
  RawLevelBuilder builder_;
};

}  // namespace

RawLevel parse_with_assimp(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options) try {
  const bool is_fbx = lower_case(path.extension().string()) == ".fbx";
  if (!is_fbx) require_whole_stl(bytes);
  std::vector<fbx::Model> models = is_fbx ? fbx::read_models(bytes) : std::vector<fbx::Model>();
  const AssimpScene scene = import_with_assimp(bytes, is_fbx ? "fbx" : "stl");
  return AssimpLevelBuilder(scene, std::move(models), options.encoding).build();
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace sensebench

#include "bench/level/import/fbx/models.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/engine_names.hpp"
#include "bench/level/import/fbx/records.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench::fbx {
namespace {

/// An object's values are its id, its name and its kind. The name is "Model::Wall" in text, and "Wall\0\1Model" in
/// binary.
std::string_view object_name(const Record& object) {
  const std::string_view name = object.text(1);
  if (name.starts_with(std::string(object.name) + "::")) return name.substr(object.name.size() + 2);
  return name.substr(0, name.find('\0'));
}

std::string quoted_name(const Record& object) {
  return fmt::format("'{}'", decode_text(object_name(object).substr(0, kMaxGroupNameBytes)));
}

bool has_polygons(const Record& object) { return !object.child("PolygonVertexIndex").name.empty(); }

struct Polygons {
  std::size_t corners = 0;
  std::vector<double> material_slots;  ///< In order of first use.
};

Polygons read_polygons(const Record& geometry) {
  const std::size_t coordinates = geometry.child("Vertices").numbers().size();
  const std::vector<double> corners = geometry.child("PolygonVertexIndex").numbers();
  // A polygon's last corner is stored as its complement.
  if (coordinates % 3 != 0 || (!corners.empty() && corners.back() >= 0)) refuse_damaged("a mesh is unfinished");
  if (coordinates > 0 && !has_polygons(geometry) && !geometry.child("LayerElementMaterial").name.empty())
    refuse_damaged("a mesh has lost its polygons");
  Polygons polygons{.corners = corners.size()};
  std::set<double> used;
  for (const double slot : geometry.child("LayerElementMaterial").child("Materials").numbers()) {
    if (used.insert(slot).second) polygons.material_slots.push_back(slot);
  }
  if (used.empty()) polygons.material_slots.push_back(0);
  return polygons;
}

class ModelReader {
 public:
  explicit ModelReader(const Record& file) {
    for (const Record& type : file.child("Definitions").children) {
      if (type.name == "ObjectType" && type.text(0) == "Model") defaults_ = &type.child("PropertyTemplate");
    }
    for (const Record& object : file.child("Objects").children) {
      if (!object.values.empty()) objects_[object.id(0)] = &object;
    }
    for (const Record& link : file.child("Connections").children) {
      if (link.name != "C" || link.text(0) != "OO") continue;
      const auto source = objects_.find(link.id(1));
      if (source != objects_.end()) attached_[link.id(2)].push_back(source->second);
      if (source == objects_.end() || (link.id(2) != kRootId && !objects_.contains(link.id(2)))) broken_links_ = true;
    }
  }

  std::vector<Model> read() && {
    for (const Record* model : child_models(kRootId)) visit(*model, {}, 0);
    require_every_mesh_placed();
    return std::move(models_);
  }

 private:
  static constexpr std::int64_t kRootId = 0;
  static constexpr std::size_t kFirstPropertyValue = 4;  ///< After the name, two types and the flags.

  struct Context {
    bool parent_invisible = false;
    std::optional<bool> lower_detail;  ///< Set for the children of a LOD group.
  };

  /// Valid files have stray links, spare meshes and empty objects too. Only together do they show damage.
  void require_every_mesh_placed() {
    const bool loose_ends = broken_links_ || std::ranges::any_of(objects_, [&](const auto& entry) {
                              return has_polygons(*entry.second) && !polygons_.contains(entry.second);
                            });
    for (const auto& [id, object] : objects_) {
      if (!loose_ends || object->values.size() < 3 || object->text(2) != "Mesh" || object->name == "Geometry") continue;
      if (!visited_.contains(id) || attached(id, "Geometry").empty())
        refuse_damaged(fmt::format("object {} has lost its mesh or its parent", quoted_name(*object)));
    }
  }

  std::vector<const Record*> attached(std::int64_t id, std::string_view type) {
    std::vector<const Record*> found = attached_[id];
    std::erase_if(found, [&](const Record* object) { return object->name != type; });
    return found;
  }

  std::vector<const Record*> child_models(std::int64_t id) {
    std::vector<const Record*> found = attached(id, "Model");
    // Assimp has no node for these parts of a rig.
    std::erase_if(found, [](const Record* model) { return model->text(2).ends_with("KEffector"); });
    return found;
  }

  double property(const Record& model, std::string_view name, double usual, std::size_t component = 0) const {
    for (const Record* owner : {&model, defaults_}) {
      if (owner == nullptr) continue;
      for (const Record& entry : owner->child("Properties70").children) {
        if (entry.text(0) == name) return entry.number(kFirstPropertyValue + component);
      }
    }
    return usual;
  }

  void add_geometry(const Record& record, Model& model) {
    const std::vector<const Record*> materials = attached(record.id(0), "Material");
    for (const Record* geometry : attached(record.id(0), "Geometry")) {
      const std::string_view kind = geometry->text(2);
      if (kind == "Nurbs" || kind == "Patch" || kind.ends_with("NurbsSurface")) {
        throw Error(fmt::format("object {} is a NURBS or patch surface; convert it to polygons and export again",
                                quoted_name(record)));
      }
      if (kind != "Mesh" && !has_polygons(*geometry)) continue;
      const auto [entry, added] = polygons_.try_emplace(geometry);
      if (added) entry->second = read_polygons(*geometry);
      model.corners += entry->second.corners;
      for (const double slot : entry->second.material_slots) {
        const bool filled = slot >= 0 && slot < static_cast<double>(materials.size());
        model.materials.push_back(filled ? object_name(*materials[static_cast<std::size_t>(slot)]) : "");
      }
    }
  }

  void visit(const Record& record, Context context, int depth) {
    constexpr int kMostGenerations = 1000;
    if (depth > kMostGenerations || models_.size() > kMaxLevelGroups)
      refuse_damaged(fmt::format("object {} is its own ancestor, or has too many", quoted_name(record)));
    visited_.insert(record.id(0));

    // A LOD group hides all its children but the one that suited the camera at the time of the export.
    const bool switched = context.lower_detail.has_value();
    const bool invisible = (!switched && property(record, "Visibility", 1) == 0) ||
                           (context.parent_invisible && property(record, "Visibility Inheritance", 1) != 0);
    const auto scale = [&](std::size_t axis) { return property(record, "Lcl Scaling", 1, axis); };
    Model model{.hidden = invisible || (!switched && property(record, "Show", 1) == 0),
                .lower_detail = context.lower_detail.value_or(false),
                .scale = {scale(0), scale(1), scale(2)}};
    const double inherit_type = property(record, "InheritType", 1);
    if (inherit_type == 0) model.inheritance = Inheritance::kAlongOwnAxes;
    if (inherit_type == 2) model.inheritance = Inheritance::kNotFromParent;
    add_geometry(record, model);
    models_.push_back(std::move(model));

    const auto is_lod_group = [](const Record* object) { return object->text(2) == "LodGroup"; };
    Context inner{.parent_invisible = invisible};
    if (is_lod_group(&record) || std::ranges::any_of(attached(record.id(0), "NodeAttribute"), is_lod_group))
      inner.lower_detail = false;
    for (const Record* child : child_models(record.id(0))) {
      visit(*child, inner, depth + 1);
      if (inner.lower_detail && parse_engine_name(object_name(*child)).use != EngineName::Use::kCollider)
        inner.lower_detail = true;
    }
  }

  const Record* defaults_ = nullptr;
  std::map<std::int64_t, const Record*> objects_;
  std::map<std::int64_t, std::vector<const Record*>> attached_;  ///< By the id of what they are attached to.
  bool broken_links_ = false;
  std::map<const Record*, Polygons> polygons_;
  std::set<std::int64_t> visited_;
  std::vector<Model> models_;
};

}  // namespace

std::vector<Model> read_models(std::string_view bytes) {
  const Record file = parse_records(bytes);
  const Record& declared = file.child("FBXHeaderExtension").child("FBXVersion");
  const double version = declared.name.empty() ? 0 : declared.number(0);
  if (version > 0 && version < 7100)
    throw Error(fmt::format("it is FBX {:g}, which is too old; export it as FBX 2011 or later", version / 1000));
  if (version == 0 || file.child("Connections").name.empty()) refuse_damaged("a section is missing");
  return ModelReader(file).read();
}

}  // namespace sensebench::fbx

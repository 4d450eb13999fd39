#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "bench/level/check/hints.hpp"
#include "bench/level/door_names.hpp"
#include "bench/level/import/formats.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A tree of nodes. Each mesh is one upright triangle, at an X of its own unless it is given one.
class NodeTree : public testing::Test {
 protected:
  NodeId folder(const std::string& name, NodeId parent = kNoNode) {
    return builder_.node({.name = name, .parent = parent});
  }
  NodeId mesh(const RawNode& node, const std::string& material = "", double x = -1) {
    const NodeId id = builder_.node(node);
    add_triangle(id, node.name, material, x);
    return id;
  }
  void add_triangle(NodeId node, const std::string& name, const std::string& material, double x = -1) {
    const auto first = static_cast<std::uint32_t>(builder_.vertex_count());
    if (x < 0) x = first;
    builder_.group(node, name, material);
    for (const Vec3d corner : {Vec3d{x, 0, 0}, Vec3d{x, 2, 0}, Vec3d{x, 0, 1}}) builder_.vertex(corner);
    builder_.face(std::vector{first, first + 1, first + 2});
  }
  /// All in one place.
  void meshes(const std::vector<std::string>& names, NodeId parent = kNoNode) {
    for (const std::string& name : names) mesh({name, parent}, "", 0);
  }

  LevelFile read(const LevelOptions& options = {}) const {
    return finish_level(RawLevelBuilder(builder_).build(), options, "level");
  }
  std::vector<std::string> kept(const LevelOptions& options = {}, const std::string& pattern = "*") const {
    std::vector<std::string> names;
    for (const Group& group : read(options).level.groups) {
      if (fits(group, std::span(&pattern, 1))) names.push_back(group.name);
    }
    return names;
  }
  Level with_doors(const std::string& pattern) const {
    Level level = read().level;
    mark_doors(level, std::span(&pattern, 1));
    return level;
  }
  static std::vector<DoorId> doors_called(const Level& level, std::string_view name) {
    const DoorIndex index(level, DoorIndex::SharedName::kFirstCopy);
    return {index.find(name).begin(), index.find(name).end()};
  }

 private:
  RawLevelBuilder builder_;
};

TEST_F(NodeTree, OnlyTheFinestLevelOfDetailStays) {
  meshes({"Rock_LOD1", "Rock_LOD0", "Rock_lod2", "Tree", "Tree_LOD1", "Far_LOD2", "Far_LOD3", "Explod1"});
  EXPECT_THAT(kept(), ElementsAre("Rock_LOD0", "Tree", "Far_LOD2", "Explod1"));
  EXPECT_THAT(kept({.exclude = {"*_LOD0"}}, "Rock*"), ElementsAre("Rock_LOD1"));
  EXPECT_THAT(kept({}, "Rock"), ElementsAre("Rock_LOD0"));
}

TEST_F(NodeTree, ACoarseCopyElsewhereIsAnObjectOfItsOwn) {
  mesh({"Rock_LOD0", folder("Near")}, "", 1);
  mesh({"Rock_LOD1", folder("SamePlace")}, "", 1);
  mesh({"Rock_LOD1", folder("Far")}, "", 50);
  EXPECT_THAT(kept({}, "SamePlace"), IsEmpty());
  EXPECT_THAT(kept({}, "Far"), ElementsAre("Rock_LOD1"));
}

TEST_F(NodeTree, UnrealCollidersStandInForTheirMeshes) {
  meshes({"Wall", "UCX_Wall_00", "UBX_Wall_01", "Step", "Step_01", "UCP_Step_01", "Ball.001", "USP_Ball_00.001"});
  mesh({.name = "UCX_Orphan", .hidden = true});
  EXPECT_THAT(kept(),
              ElementsAre("UCX_Wall_00", "UBX_Wall_01", "Step", "UCP_Step_01", "USP_Ball_00.001", "UCX_Orphan"));
  EXPECT_THAT(kept({}, "Wall"), ElementsAre("UCX_Wall_00", "UBX_Wall_01"));
  EXPECT_THAT(kept({.exclude = {"Wall"}}, "*Wall*"), IsEmpty());
  EXPECT_THAT(kept({.exclude = {"U??_*"}}), ElementsAre("Wall", "Step", "Step_01", "Ball.001"));
  EXPECT_THAT(with_doors("Wall").doors, ElementsAre("Wall"));
}

TEST_F(NodeTree, AColliderReplacesOnlyItsOwnCopyOfAPrefab) {
  meshes({"Crate"}, folder("Bare"));
  meshes({"Crate", "UCX_Crate"}, folder("Solid"));
  EXPECT_THAT(kept({}, "Bare"), ElementsAre("Crate"));
  EXPECT_THAT(kept({}, "Solid"), ElementsAre("UCX_Crate"));
}

TEST_F(NodeTree, AColliderSparesANamesakeElsewhere) {
  meshes({"Wall", "Fence", "Gate"});
  mesh({"Wall.001-colonly"}, "", 19);
  mesh({"UCX_Fence_02"}, "", 1);
  mesh({"UCX_Gate"}, "", 0.1);
  EXPECT_THAT(kept(), ElementsAre("Wall", "Fence", "Wall.001-colonly", "UCX_Fence_02", "UCX_Gate"));
}

TEST_F(NodeTree, AColliderHasItsMeshsMaterialIfThatHasOnlyOne) {
  mesh({"Pane"}, "Glass", 0);
  add_triangle(mesh({"Facade"}, "Brick", 0), "Facade", "Glass", 0);
  meshes({"UCX_Pane", "UCX_Facade"});
  EXPECT_THAT(kept({}, "Glass"), ElementsAre("UCX_Pane"));
}

TEST_F(NodeTree, GodotSuffixesAreAsItsManualHasThem) {
  meshes(
      {"Wall", "Wall-colonly", "Rock", "Rock_ConvColOnly.001", "Floor-col", "Nav-navmesh", "Big$occonly", "Hill-occ"});
  meshes({"Ruler-col"}, mesh({"Guides-noimp"}));
  mesh({.name = "Ramp-convcol", .hidden = true});
  EXPECT_THAT(kept(), ElementsAre("Wall-colonly", "Rock_ConvColOnly.001", "Floor-col", "Hill-occ", "Ramp-convcol"));
}

TEST_F(NodeTree, ToolBrushesGoAndInnocentNamesStay) {
  for (const char* tool : {"trigger", "common/clip", "TOOLS/TOOLSPLAYERCLIP", "sky4", "textures/skies/dusk"})
    mesh({"brush"}, tool);
  mesh({"entity3_trigger_once"}, "stone");
  for (const char* innocent : {"Skylight", "Paperclip", "Skyscraper", "Gun_Clip", "common/caulk"})
    mesh({innocent}, innocent);
  EXPECT_THAT(kept(), ElementsAre("Skylight", "Paperclip", "Skyscraper", "Gun_Clip", "common/caulk"));
}

TEST_F(NodeTree, TheNoteNamesWhatWentAndIncludeBringsItBack) {
  mesh({.name = "Blockout", .hidden = true});
  EXPECT_THAT(test::error_of([&] { read(); }), HasSubstr("--include"));
  meshes({"Arch", "Arch_LOD1", "UCX_Arch"});
  EXPECT_EQ(
      read().conventions_note,
      "left out 3 triangles that a game's rays pass: hidden nodes (Blockout), lower levels of detail (Arch_LOD1), "
      "drawn meshes that have colliders (Arch); --include NAME keeps one, --include '*' all");
  EXPECT_THAT(kept({.include = {"Blockout"}}), ElementsAre("Blockout", "UCX_Arch"));
  EXPECT_THAT(kept({.include = {"*"}}), ElementsAre("Blockout", "Arch", "Arch_LOD1", "UCX_Arch"));
  EXPECT_EQ(read({.include = {"*"}}).conventions_note, "");
}

TEST_F(NodeTree, APatternFitsThroughAnyParentOrAStretchOfThePath) {
  const NodeId town = folder("Town");
  meshes({"Roof"}, folder("House", town));
  meshes({"Porch"}, folder("House", town));
  EXPECT_THAT(kept({}, "town"), ElementsAre("Roof", "Porch"));
  EXPECT_THAT(kept({}, "House#2"), ElementsAre("Porch"));
  EXPECT_THAT(kept({}, "Town/*/Roof"), ElementsAre("Roof"));
  EXPECT_THAT(kept({}, "T*f"), IsEmpty());
}

TEST_F(NodeTree, EachCopyOfAPrefabIsOneDoor) {
  const NodeId all = folder("Doors");
  meshes({"Door", "Handle"}, folder("BP_Door", all));
  meshes({"Door", "Handle"}, folder("BP_Door", all));
  add_triangle(mesh({"BackDoor", all}, "Oak"), "BackDoor", "Iron");
  const Level level = with_doors("*Door*");
  EXPECT_THAT(level.doors, ElementsAre("BP_Door#1", "BP_Door#2", "BackDoor"));
  std::vector<DoorId> doors;
  for (const Group& group : level.groups) doors.push_back(group.door);
  EXPECT_THAT(doors, ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(doors_called(level, "door"), testing::Each(0));
  EXPECT_THAT(doors_called(level, "Doors/BP_Door#2/Door"), ElementsAre(1));
  EXPECT_THAT(doors_called(level, "Doors"), testing::IsSupersetOf({0, 1, 2}));
  EXPECT_THAT(doors_called(level, "Gate"), IsEmpty());
}

TEST_F(NodeTree, DoorNamesReadBackFromAList) {
  meshes({"Gate", "A", "Gate A", "Gate (1)", "a b c d e f g h i"});
  const Level level = with_doors("*");
  EXPECT_THAT(level.doors, ElementsAre("Gate", "A", "Gate_A", "Gate (1)", "a_b_c_d_e_f_g_h_i"));
}

TEST_F(NodeTree, HintsTakeWholeWordsAndSpareSolidThings) {
  meshes({"SM_GlassPane", "Glasshouse", "Lake_Water", "WaterTower", "Door01", "DoorFrame", "Bush.002", "SkySphere",
          "Skylight", "Ambush"},
         folder("Outdoor"));
  const LevelHints hints = find_hints(read().level);
  EXPECT_THAT(hints.glass, ElementsAre("SM_GlassPane"));
  EXPECT_THAT(hints.water, ElementsAre("*lake*"));
  EXPECT_THAT(hints.doors, ElementsAre("Door01"));
  EXPECT_THAT(hints.curtains, ElementsAre("Bush.002"));
  EXPECT_THAT(hints.exclude, ElementsAre("*sky*sphere*"));
}

TEST_F(NodeTree, AMeshThatLiesOnHiddenCollidersIsHintedAt) {
  mesh({"Scenery"}, "", 1);
  mesh({"Statue"}, "", 2);
  mesh({.name = "Cube7", .hidden = true, .collides = true}, "", 1);
  EXPECT_THAT(find_hints(read().level).drawn_twice, ElementsAre("Scenery"));
  EXPECT_THAT(kept({.exclude = {"(collider)"}}), ElementsAre("Scenery", "Statue"));
}

}  // namespace
}  // namespace sensebench

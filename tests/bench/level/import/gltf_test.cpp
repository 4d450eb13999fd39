#include <cstring>
#include <limits>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "bench/level/import/formats.hpp"
#include "tests/support/files.hpp"
#include "tests/support/level_measures.hpp"

namespace sensebench {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// One node with a unit square that faces up, for each test to change.
class GltfLevel : public testing::Test {
 protected:
  GltfLevel() {
    add_accessor<float>({0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1}, 5126, 3);
    add_accessor<std::uint16_t>({0, 1, 2, 2, 1, 3}, 5123, 1);
  }

  template <typename T>
  std::size_t add_accessor(const std::vector<T>& numbers, int type, std::size_t components) {
    const std::size_t size = numbers.size() * sizeof(T);
    root["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", size}});
    binary.append(reinterpret_cast<const char*>(numbers.data()), size);
    root["accessors"].push_back({{"bufferView", root["bufferViews"].size() - 1},
                                 {"componentType", type},
                                 {"count", numbers.size() / components},
                                 {"type", components == 1 ? "SCALAR" : fmt::format("VEC{}", components)}});
    root["buffers"][0]["byteLength"] = binary.size();
    return root["accessors"].size() - 1;
  }

  std::string glb() const {
    const auto word = [](std::size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
    const std::string text = root.dump();
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(binary.size()) + std::string("BIN\0", 4) + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }
  static Level parsed(std::string_view bytes) { return finish_level(parse_gltf(bytes, "a.glb"), {}, "a.glb").level; }
  Level level() const { return parsed(glb()); }
  std::string error_with(const char* pointer, const json& value) {
    const json before = root;
    root[json::json_pointer(pointer)] = value;
    std::string error = test::error_of([&] { level(); });
    root = before;
    return error;
  }
  json& primitive() { return root["meshes"][0]["primitives"][0]; }
  json& instances() { return root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]; }

  json root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "materials": [{"name": "Stone"}],
    "nodes": [{"name": "Floor", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}]})");
  std::string binary;
};

TEST_F(GltfLevel, NodesScaleThenRotateThenMoveAndMirroredOnesKeepTheirFront) {
  root["nodes"][0].update({{"scale", {-2, 1, 3}}, {"rotation", {0.5, 0.5, 0.5, 0.5}}, {"translation", {10, 0, 0}}});
  root["nodes"][1] = {{"children", {0}}, {"matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1}}};
  root["scenes"][1]["nodes"] = {1};
  root["scene"] = 1;
  // The rotation takes X to Y, Y to Z and Z to X.
  EXPECT_EQ(level().bounds().min, (Vec3{10, -2, 5}));
  EXPECT_EQ(level().bounds().max, (Vec3{13, 0, 5}));
  EXPECT_EQ(test::area_vector(level()), (Vec3d{0, 0, 6}));
  EXPECT_THAT(test::group_labels(level()), ElementsAre("Floor/Stone"));
}

TEST_F(GltfLevel, StripsAndFansKeepOneWinding) {
  primitive().update({{"mode", 6}, {"indices", add_accessor<std::uint8_t>({0, 1, 3, 2}, 5121, 1)}});
  EXPECT_EQ(test::area_vector(level()), (Vec3d{0, 1, 0}));
  primitive()["mode"] = 5;
  primitive().erase("indices");
  EXPECT_EQ(test::area_vector(level()), (Vec3d{0, 1, 0}));
}

TEST_F(GltfLevel, ListedLevelsOfDetailAndHiddenNodesGoButHiddenCollidersStay) {
  root["nodes"] = json::parse(R"([{"name": "Fine", "mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}},
    {"name": "Coarse", "mesh": 0}, {"children": [3, 4], "extensions": {"KHR_node_visibility": {"visible": false}}},
    {"name": "Old", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}},
    {"name": "FloorCollider", "mesh": 0}])");
  root["scenes"][0]["nodes"] = {0, 1, 2};
  EXPECT_THAT(test::group_labels(level()), ElementsAre("Fine/Stone", "FloorCollider/Stone"));
}

TEST_F(GltfLevel, ASkinBlendsItsJointsAndIgnoresItsNode) {
  root["nodes"] = json::parse(R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {}, {"translation": [7, 0, 0]}])");
  root["scenes"][0]["nodes"] = {0, 1, 2};
  // The second joint was bound at x = 1, so it has moved by 6. The square's far edge follows it by half.
  const std::size_t binds = add_accessor<float>(
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}, 5126, 16);
  root["accessors"][binds]["type"] = "MAT4";
  root["skins"][0] = {{"joints", {1, 2}}, {"inverseBindMatrices", binds}};
  primitive()["attributes"]["JOINTS_0"] =
      add_accessor<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 5121, 4);
  primitive()["attributes"]["WEIGHTS_0"] =
      add_accessor<float>({1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0}, 5126, 4);
  EXPECT_EQ(level().bounds().min, (Vec3{0, 0, 0}));
  EXPECT_EQ(level().bounds().max, (Vec3{4, 0, 1}));
}

TEST_F(GltfLevel, InstancesMayMirror) {
  const std::size_t translations = add_accessor<float>({0, 0, 0, 0, 4, 0}, 5126, 3);
  const std::size_t scales = add_accessor<std::int8_t>({1, 1, 1, -3, 1, 1}, 5120, 3);
  instances() = {{"TRANSLATION", translations}, {"SCALE", scales}};
  EXPECT_EQ(level().bounds().size(), (Vec3{4, 4, 1}));
  EXPECT_EQ(test::area_vector(level()), (Vec3d{0, 4, 0}));
}

TEST_F(GltfLevel, PositionsMayBeQuantizedAndSparse) {
  const std::size_t values = add_accessor<std::int16_t>({0, 0, 32767, -32768, 0, 0}, 5122, 3);
  const std::size_t indices = add_accessor<std::uint8_t>({1, 2}, 5121, 1);
  root["accessors"][0] = {{"componentType", 5122}, {"normalized", true}, {"count", 4}, {"type", "VEC3"}};
  root["accessors"][0]["sparse"] = {{"count", 2},
                                    {"values", {{"bufferView", values}}},
                                    {"indices", {{"bufferView", indices}, {"componentType", 5121}}}};
  EXPECT_THAT(level().vertices, ElementsAre(Vec3{}, Vec3{0, 0, 1}, Vec3{-1, 0, 0}, Vec3{}));
  EXPECT_THAT(error_with("/accessors/0/count", 2), HasSubstr("sets element 2 of 2"));
}

TEST_F(GltfLevel, FindsItsBufferAndNeedsNoImage) {
  const test::TempFolder folder;
  root["images"] = {{{"uri", "missing.png"}}, {{"bufferView", 99}}};
  root["extensionsRequired"] = {"KHR_texture_basisu"};
  root["buffers"][0]["uri"] = "a+b%20%C3%A9.bin";
  primitive()["material"] = 7;
  const auto path = folder.write("a.GLTF", "\xEF\xBB\xBF" + root.dump());
  EXPECT_THAT(test::error_of([&] { read_level(path); }), HasSubstr("a+b é.bin: no such file"));
  folder.write("a+b é.bin", binary.substr(0, 50));
  EXPECT_THAT(test::error_of([&] { read_level(path); }), HasSubstr("buffer 0 is cut short"));
  folder.write("a+b é.bin", binary);
  EXPECT_EQ(read_level(path).level.triangles.size(), 2U);
}

TEST_F(GltfLevel, ReadsNoBufferOutsideItsFolderUnlessAllowed) {
  const test::TempFolder folder;
  const std::filesystem::path outside = folder.write("maps-2/a.bin", binary);
  folder.write("maps/parts/a.bin", binary);
  std::vector<std::string> uris{"../maps-2/a.bin", "%2E%2E%2Fmaps-2/a.bin", "parts/../../maps-2/a.bin",
                                outside.string()};
#ifdef _WIN32
  uris.emplace_back(R"(..\maps-2\a.bin)");
#else
  std::filesystem::create_symlink(outside, folder / "maps/link.bin");
  std::filesystem::create_directory_symlink(outside.parent_path(), folder / "maps/linked");
  uris.insert(uris.end(), {"link.bin", "linked/a.bin"});
#endif
  const auto read = [&](const std::string& uri, bool allowed) {
    root["buffers"][0]["uri"] = uri;
    return test::error_of([&] { read_level(folder.write("maps/a.gltf", root.dump()), {.outside_buffers = allowed}); });
  };
  for (const std::string& uri : uris) {
    EXPECT_THAT(read(uri, false), HasSubstr("add --outside-buffers")) << uri;
    EXPECT_EQ(read(uri, true), "(no error)") << uri;
  }
  for (const std::string& uri : {"file://" + outside.string(), std::string("link.bin%00/../parts/a.bin")})
    EXPECT_THAT(read(uri, false), HasSubstr("not in a file beside it")) << uri;
  EXPECT_EQ(read("parts/a.bin", false), "(no error)");
  EXPECT_EQ(read("../maps/parts/a.bin", false), "(no error)");
}

TEST_F(GltfLevel, ErrorsNameThePlace) {
  EXPECT_THAT(error_with("/accessors/0/count", 5), StartsWith("a.glb: node 0 (Floor): accessor 0 runs past the end"));
  EXPECT_THAT(error_with("/accessors/0/count", 3), HasSubstr("names vertex 3, but there are 3"));
  EXPECT_THAT(error_with("/accessors/0/byteOffset", -4), HasSubstr("accessors[0].byteOffset is -4"));
  EXPECT_THAT(error_with("/accessors/0/type", "VEC2"), HasSubstr("accessor 0 does not have the 3 numbers"));
  EXPECT_THAT(error_with("/nodes/0/children", {0}), HasSubstr("node 0 is in a cycle"));
  EXPECT_THAT(error_with("/nodes/0/mesh", 1), HasSubstr("there is no mesh 1"));
  EXPECT_THAT(error_with("/nodes/0/scale", {1, nullptr, 1}), HasSubstr("nodes[0].scale is not 3 finite numbers"));
  EXPECT_THAT(error_with("/asset/version", "1.0"), HasSubstr("as glTF 2.0"));
  EXPECT_THAT(error_with("/extensionsRequired", {"EXT_meshopt_compression"}), HasSubstr("mesh compression off"));
  EXPECT_THAT(error_with("/extras", json::parse(std::string(300, '[') + std::string(300, ']'))), HasSubstr("nests"));

  const float nan = std::numeric_limits<float>::quiet_NaN();
  std::memcpy(binary.data(), &nan, sizeof nan);
  EXPECT_THAT(test::error_of([&] { level(); }), AllOf(HasSubstr("(Floor)"), HasSubstr("nan")));
}

TEST_F(GltfLevel, BracketsInANameDoNotNest) {
  root["nodes"][0]["name"] = '"' + std::string(300, '[');
  EXPECT_EQ(test::error_of([&] { level(); }), "(no error)");
}

TEST_F(GltfLevel, InstancesPastTheLimitAreRefusedBeforeTheyAreMade) {
  constexpr std::size_t kEach = 5000;  // Triangles of the mesh, and instances of it.
  root["meshes"][0]["primitives"][0]["indices"] = add_accessor(std::vector<std::uint16_t>(3 * kEach), 5123, 1);
  instances() = {{"TRANSLATION", add_accessor(std::vector<float>(3 * kEach), 5126, 3)}};
  EXPECT_THAT(test::error_of([&] { level(); }), HasSubstr("triangles, the limit"));
}

TEST_F(GltfLevel, EveryTruncationIsAnError) {
  const std::string bytes = glb();
  for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_THROW(parsed(bytes.substr(0, size)), Error) << size;
}

TEST_F(GltfLevel, AnyValueOfTheWrongKindGivesAnErrorOrTriangles) {
  root["nodes"][0]["scale"] = {1, 1, 1};
  instances() = {{"TRANSLATION", 0}};
  const json leaves = root.flatten();
  for (const auto& leaf : leaves.items()) {
    for (json::json_pointer place(leaf.key()); !place.empty(); place.pop_back()) {
      for (const json& value : json::parse(R"([null, -1, 1e12, "x", [], [[1]], {}])")) {
        EXPECT_THAT(error_with(place.to_string().c_str(), value), testing::AnyOf(StartsWith("a.glb"), "(no error)"));
      }
    }
  }
}

}  // namespace
}  // namespace sensebench

// Detour's files are read by hand, with only its structs. Its own loader trusts its input, and takes only the width of
// polygon reference that the library was built with, while a file may have 32-bit or 64-bit ones.

#include "bench/level/navmesh/detour_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include <DetourNavMesh.h>
#include <fmt/format.h>

#include "bench/level/import/clip.hpp"
#include "bench/level/navmesh/navmesh_reader.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/raw_bytes.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/detour_ground.hpp"

namespace sensebench {
namespace {

static_assert(std::endian::native == std::endian::little, "Detour's structs are copied as they are");

// The magic numbers, whose four letters are stored in little-endian order.
constexpr std::string_view kTileSetMark = "TESM";
constexpr std::string_view kTileCacheMark = "TEST";
constexpr std::string_view kTileMark = "VAND";
constexpr std::string_view kBigEndianTileSetMark = "MSET";

constexpr std::string_view kDetourFileAdvice = "save the navmesh again, or export it as OBJ or glTF";

[[noreturn]] void refuse_detour_file(std::string_view fault) {
  throw Error(fmt::format("{}; {}", fault, kDetourFileAdvice));
}

/// Takes `count` values off the front of `bytes`.
template <typename T>
std::vector<T> take_detour_array(std::string_view& bytes, std::int64_t count) {
  std::vector<T> values;
  if (!take_raw(bytes, values, static_cast<std::uint64_t>(count))) refuse_detour_file("it is cut short");
  return values;
}

template <typename T>
T take_detour_value(std::string_view& bytes) {
  return take_detour_array<T>(bytes, 1).front();
}

DetourTile read_saved_tile(std::string_view bytes) {
  const auto header = take_detour_value<dtMeshHeader>(bytes);
  DetourTile tile{header.walkableClimb};
  if (header.version != DT_NAVMESH_VERSION) {
    refuse_detour_file(fmt::format("it has version {} of Detour's format, not {}", header.version, DT_NAVMESH_VERSION));
  }
  tile.vertices = take_detour_array<Vec3>(bytes, header.vertCount);
  tile.polygons = take_detour_array<dtPoly>(bytes, header.polyCount);

  // Only a link holds a reference, so what the other arrays leave over tells how wide one is.
  const auto bytes_of = [](int count, std::size_t size) { return count * static_cast<std::int64_t>(size); };
  const std::int64_t link_bytes = std::ssize(bytes) - bytes_of(header.detailMeshCount, sizeof(dtPolyDetail)) -
                                  bytes_of(header.detailVertCount, sizeof(Vec3)) - bytes_of(header.detailTriCount, 4) -
                                  bytes_of(header.bvNodeCount, sizeof(dtBVNode)) -
                                  bytes_of(header.offMeshConCount, sizeof(dtOffMeshConnection));
  if (link_bytes != bytes_of(header.maxLinkCount, 12) && link_bytes != bytes_of(header.maxLinkCount, 16)) {
    refuse_detour_file("its size does not fit its counts, so it is damaged or from a Detour with other structs");
  }
  take_detour_array<char>(bytes, link_bytes);
  tile.details = take_detour_array<dtPolyDetail>(bytes, header.detailMeshCount);
  tile.detail_vertices = take_detour_array<Vec3>(bytes, header.detailVertCount);
  tile.detail_triangles = take_detour_array<std::array<std::uint8_t, 4>>(bytes, header.detailTriCount);
  return tile;
}

/// Takes a tile with its header off the front of `rest`. The header is a reference and a size, and with a 64-bit
/// reference most compilers pad it.
std::string_view take_saved_tile(std::string_view& rest) {
  for (const auto& [size_at, tile_at] : {std::pair(4U, 8U), std::pair(8U, 16U), std::pair(8U, 12U)}) {
    if (rest.size() < tile_at || !rest.substr(tile_at).starts_with(kTileMark)) continue;
    std::string_view heading = rest.substr(size_at);
    const std::size_t size = take_detour_value<std::uint32_t>(heading);
    rest.remove_prefix(tile_at);
    if (size > rest.size()) refuse_detour_file("it is cut short");
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }
  refuse_detour_file("it is missing or damaged");
}

DetourGround::Placing placing_of(const Transform& transform, const std::optional<Box3>& clip) {
  const bool negates_x = has_unreal_axes(transform) || transform.flip_axis == 0;
  const bool negates_z = has_unreal_axes(transform) || transform.flip_axis == 2;
  const auto place = [=](Vec3 saved) {
    const Vec3d p =
        widen(Vec3{negates_x ? 0 - saved.x : saved.x, saved.y, negates_z ? 0 - saved.z : saved.z}) * transform.scale;
    if (within_coordinate_limit(p)) return widen(narrow(p));
    throw Error(fmt::format("a vertex is at ({:g}, {:g}, {:g}), more than {:g} km out; check --navmesh-scale", p.x, p.y,
                            p.z, kMaxCoordinateM / 1000));
  };
  const auto cut = [=](std::vector<Vec3d> polygon) -> std::vector<Vec3d> {
    if (!clip) return polygon;
    Box3 box;
    for (const Vec3d corner : polygon) box.add(narrow(corner));
    // The heights choose the storey, but a ramp is not cut off at them.
    if (!clip->overlaps(box)) return {};
    return clip_to_box(std::move(polygon),
                       {{clip->min.x, -Box3::kFar, clip->min.z}, {clip->max.x, Box3::kFar, clip->max.z}});
  };
  return {transform.scale, place, cut, std::string(kDetourFileAdvice)};
}

void add_saved_tile(std::string_view bytes, DetourGround& ground) {
  ground.add(read_saved_tile(bytes));
  if (ground.gathered().polygons.size() > kMaxNavMeshPolygons ||
      ground.gathered().surface.size() > kMaxLevelTriangles) {
    throw Error(fmt::format("it has more than {} polygons or {} detail triangles, the limits; set a clip box",
                            kMaxNavMeshPolygons, kMaxLevelTriangles));
  }
}

void add_tile_set(std::string_view rest, DetourGround& ground) {
  if (rest.starts_with(kTileCacheMark)) refuse_detour_file("it is a tile cache (TSET), which holds no polygons");
  if (rest.starts_with(kBigEndianTileSetMark)) refuse_detour_file("it is big-endian");
  if (!rest.starts_with(kTileSetMark)) refuse_detour_file("it is no Detour tile set");
  rest.remove_prefix(kTileSetMark.size());
  if (const auto version = take_detour_value<std::int32_t>(rest); version != 1)
    refuse_detour_file(fmt::format("it has version {} of MSET, not 1", version));
  const auto tiles = take_detour_value<std::uint32_t>(rest);
  take_detour_value<dtNavMeshParams>(rest);
  for (std::uint32_t tile = 0; tile < tiles; ++tile) {
    try {
      add_saved_tile(take_saved_tile(rest), ground);
    } catch (const Error& error) {
      throw Error(fmt::format("tile {} of {}: {}", tile + 1, tiles, error.what()));
    }
  }
}

}  // namespace

bool is_detour_file(std::string_view bytes) {
  return std::ranges::count(std::array{kTileSetMark, kTileCacheMark, kTileMark, kBigEndianTileSetMark},
                            bytes.substr(0, 4)) > 0;
}

NavMesh parse_detour_file(std::string_view bytes, std::string_view name, const Transform& transform,
                          const std::optional<Box3>& clip) try {
  DetourGround ground(placing_of(transform, clip));
  if (bytes.starts_with(kTileMark)) {
    add_saved_tile(bytes, ground);
  } else {
    add_tile_set(bytes, ground);
  }
  return std::move(ground).stitched();
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", name, error.what()));
}

}  // namespace sensebench

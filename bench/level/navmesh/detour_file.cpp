// Detour's files are read by hand, with only its structs. Its own loader trusts its input, and takes only the width of
// polygon reference that the library was built with, while a file may have 32-bit or 64-bit ones.

#include "bench/level/navmesh/detour_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <DetourNavMesh.h>
#include <fmt/format.h>

#include "bench/level/import/clip.hpp"
#include "bench/level/navmesh/navmesh_reader.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/raw_bytes.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/stitch.hpp"

namespace sensebench {
namespace {

static_assert(std::endian::native == std::endian::little, "Detour's structs are copied as they are");

// The magic numbers, whose four letters are stored in little-endian order.
constexpr std::string_view kTileSetMark = "TESM";
constexpr std::string_view kTileCacheMark = "TEST";
constexpr std::string_view kTileMark = "VAND";
constexpr std::string_view kBigEndianTileSetMark = "MSET";

[[noreturn]] void refuse_detour_file(std::string_view fault) {
  throw Error(fmt::format("{}; save the navmesh again, or export it as OBJ or glTF", fault));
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

struct SavedTile {
  dtMeshHeader header{};
  std::vector<Vec3> vertices;
  std::vector<dtPoly> polygons;
  std::vector<dtPolyDetail> details;
  std::vector<Vec3> detail_vertices;
  std::vector<std::array<std::uint8_t, 4>> detail_triangles;
};

SavedTile read_saved_tile(std::string_view bytes) {
  SavedTile tile{.header = take_detour_value<dtMeshHeader>(bytes)};
  const dtMeshHeader& header = tile.header;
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

template <typename T>
const T& saved_item(const std::vector<T>& items, std::size_t index, std::string_view kind) {
  if (index >= items.size()) refuse_detour_file(fmt::format("a polygon uses {} {} of {}", kind, index, items.size()));
  return items[index];
}

/// Gathers the polygons of tiles, in metres, and then joins them.
class SavedGround {
 public:
  SavedGround(const Transform& transform, const std::optional<Box3>& clip)
      : scale_(transform.scale),
        negates_x_(has_unreal_axes(transform) || transform.flip_axis == 0),
        negates_z_(has_unreal_axes(transform) || transform.flip_axis == 2),
        clip_(clip) {}

  void add(const SavedTile& tile) {
    const float climb_m = narrow(widen(tile.header.walkableClimb) * scale_);
    if (!std::isfinite(climb_m) || climb_m < 0) refuse_detour_file(fmt::format("its agents climb {} m", climb_m));
    for (std::size_t index = 0; index < tile.polygons.size(); ++index) {
      const dtPoly& polygon = tile.polygons[index];
      if (polygon.getType() != DT_POLYTYPE_GROUND || polygon.flags == 0) continue;
      const std::vector<Vec3d> corners = corners_of(tile, polygon);
      const std::vector<Vec3d> outline = outline_of(corners);
      if (outline.empty()) continue;
      // Detour joins the edges of two tiles across twice the climb.
      const auto at_border = [](unsigned short neighbour) { return (neighbour & DT_EXT_LINK) != 0; };
      const bool on_border = std::ranges::any_of(std::span(polygon.neis).first(corners.size()), at_border);
      add_polygon(outline, index < tile.details.size() ? surface_of(tile, tile.details[index], corners) : Surface{},
                  on_border ? 2 * climb_m : climb_m);
    }
  }

  NavMesh stitched() && { return stitch_polygons(std::move(loose_), max_step_m_); }

 private:
  using Surface = std::vector<std::array<Vec3, 3>>;

  Vec3d placed(Vec3 saved) const {
    const Vec3d p =
        widen(Vec3{negates_x_ ? 0 - saved.x : saved.x, saved.y, negates_z_ ? 0 - saved.z : saved.z}) * scale_;
    if (within_coordinate_limit(p)) return widen(narrow(p));
    throw Error(fmt::format("a vertex is at ({:g}, {:g}, {:g}), more than {:g} km out; check --navmesh-scale", p.x, p.y,
                            p.z, kMaxCoordinateM / 1000));
  }

  std::vector<Vec3d> corners_of(const SavedTile& tile, const dtPoly& polygon) const {
    if (polygon.vertCount < 3 || polygon.vertCount > DT_VERTS_PER_POLYGON)
      refuse_detour_file(fmt::format("a polygon has {} corners", polygon.vertCount));
    std::vector<Vec3d> corners;
    for (const unsigned short vertex : std::span(polygon.verts).first(polygon.vertCount))
      corners.push_back(placed(saved_item(tile.vertices, vertex, "vertex")));
    return corners;
  }

  std::vector<Vec3d> clipped(std::vector<Vec3d> polygon) const {
    if (signed_plan_area(polygon) < 0) std::ranges::reverse(polygon);
    if (!clip_) return polygon;
    return clip_to_box(std::move(polygon),
                       {{clip_->min.x, -Box3::kFar, clip_->min.z}, {clip_->max.x, Box3::kFar, clip_->max.z}});
  }

  /// Anticlockwise, with no corner twice. It is empty for a sliver, and for a polygon outside the clip box.
  std::vector<Vec3d> outline_of(const std::vector<Vec3d>& corners) const {
    Box3 box;
    for (const Vec3d corner : corners) box.add(narrow(corner));
    if (clip_ && !clip_->overlaps(box)) return {};
    const double seam_m = std::max(seam_width_at(box.min), seam_width_at(box.max));
    std::vector<Vec3d> outline;
    for (const Vec3d corner : clipped(corners)) {
      const auto same = [&](Vec3d kept) { return plan_distance(kept, corner) <= seam_m; };
      if (std::ranges::none_of(outline, same)) outline.push_back(widen(narrow(corner)));
    }
    double longest_m = 0;
    for (std::size_t at = 0; at < outline.size(); ++at) {
      const Vec3d from = outline[at];
      const Vec3d to = outline[(at + 1) % outline.size()];
      const auto outside = [&](Vec3d p) { return plan_side(from, to, p) < -seam_m * plan_distance(from, to); };
      if (std::ranges::any_of(outline, outside)) refuse_detour_file("a polygon is not convex");
      longest_m = std::max(longest_m, plan_distance(from, to));
    }
    return signed_plan_area(outline) > seam_m * longest_m / 2 ? outline : std::vector<Vec3d>{};
  }

  Surface surface_of(const SavedTile& tile, const dtPolyDetail& detail, const std::vector<Vec3d>& corners) const {
    const auto point = [&](std::size_t index) {
      if (index < corners.size()) return corners[index];
      return placed(saved_item(tile.detail_vertices, detail.vertBase + index - corners.size(), "detail vertex"));
    };
    Surface surface;
    for (std::size_t at = 0; at < detail.triCount; ++at) {
      const auto& triangle = saved_item(tile.detail_triangles, detail.triBase + at, "detail triangle");
      add_fan(clipped({point(triangle[0]), point(triangle[1]), point(triangle[2])}), surface);
    }
    return surface;
  }

  void add_polygon(const std::vector<Vec3d>& outline, const Surface& surface, float max_step_m) {
    if (loose_.polygons.size() == kMaxNavMeshPolygons || loose_.surface.size() > kMaxLevelTriangles) {
      throw Error(fmt::format("it has more than {} polygons or {} detail triangles, the limits; set a clip box",
                              kMaxNavMeshPolygons, kMaxLevelTriangles));
    }
    for (const Vec3d corner : outline) {
      const auto [entry, added] =
          vertex_at_.try_emplace({corner.x, corner.y, corner.z}, static_cast<std::uint32_t>(loose_.vertices.size()));
      if (added) loose_.vertices.push_back(narrow(corner));
      loose_.edges.push_back({entry->second});
    }
    // Now and then Recast's detail triangles overlap or leave a hole. The outline alone then gives the heights.
    double covered_m2 = 0;
    for (const auto& [a, b, c] : surface) covered_m2 += plan_side(widen(a), widen(b), widen(c)) / 2;
    if (std::abs(covered_m2 / signed_plan_area(outline) - 1) < 0.01) {
      loose_.surface.insert(loose_.surface.end(), surface.begin(), surface.end());
    } else {
      add_fan(outline, loose_.surface);
    }
    loose_.close_polygon();
    max_step_m_.push_back(max_step_m);
  }

  double scale_;
  bool negates_x_;
  bool negates_z_;
  std::optional<Box3> clip_;
  NavMesh loose_;
  std::map<std::array<double, 3>, std::uint32_t> vertex_at_;
  std::vector<float> max_step_m_;
};

void add_tile_set(std::string_view rest, SavedGround& ground) {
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
      ground.add(read_saved_tile(take_saved_tile(rest)));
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
  SavedGround ground(transform, clip);
  if (bytes.starts_with(kTileMark)) {
    ground.add(read_saved_tile(bytes));
  } else {
    add_tile_set(bytes, ground);
  }
  return std::move(ground).stitched();
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", name, error.what()));
}

}  // namespace sensebench

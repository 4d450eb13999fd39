#include "core/navmesh/detour.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <limits>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <DetourNode.h>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/navmesh/editor.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

// Tiles are just runs of polygons: the links are written here, so Detour never has to match tiles by position.
constexpr std::uint32_t kDetourTilePolygons = 8192;
constexpr std::uint32_t kMostDetourPolygons = 1U << 22U;

void require_detour(dtStatus status) {
  if (dtStatusFailed(status)) throw std::bad_alloc();
}

constexpr std::array<float, 3> detour_point(Vec3 point) { return {point.x, point.y, point.z}; }

/// The shortest of the chords that share a polygon's corners most evenly between two parts that have an area.
std::pair<std::size_t, std::size_t> halving_chord(std::span<const Vec3d> outline) {
  const double area = signed_plan_area(outline);
  for (std::size_t span = outline.size() / 2; span >= 2; --span) {
    std::optional<std::pair<std::size_t, std::size_t>> best;
    double shortest = std::numeric_limits<double>::infinity();
    for (const std::size_t step : {span, outline.size() - span}) {
      for (std::size_t from = 0; from + step < outline.size(); ++from) {
        const double part = signed_plan_area(outline.subspan(from, step + 1));
        const double chord = plan_distance(outline[from], outline[from + step]);
        if (chord >= shortest || std::min(part, area - part) <= chord * rounding_at(narrow(outline[from]))) continue;
        shortest = chord;
        best = {from, from + step};
      }
    }
    if (best) return *best;
  }
  return {0, outline.size() / 2};
}

/// An empty tile in Detour's layout. It has no detail mesh and no tree, which paths do not use.
std::vector<unsigned char> blank_detour_tile(int index, std::size_t polygons, std::size_t corners) {
  dtMeshHeader header{};
  header.magic = DT_NAVMESH_MAGIC;
  header.version = DT_NAVMESH_VERSION;
  header.x = index;
  header.polyCount = header.offMeshBase = static_cast<int>(polygons);
  header.vertCount = header.maxLinkCount = static_cast<int>(corners);
  std::vector<unsigned char> data(sizeof header + polygons * sizeof(dtPoly) +
                                  corners * (sizeof(Vec3) + sizeof(dtLink)));
  std::memcpy(data.data(), &header, sizeof header);
  return data;
}

}  // namespace

struct DetourMesh::Tiles {
  /// A shut door's links lead nowhere.
  struct DoorLink {
    dtLink* link = nullptr;
    dtPolyRef beyond = 0;
    DoorId door = kNoDoor;
  };

  std::vector<std::vector<unsigned char>> data;
  dtNavMesh mesh;
  std::vector<DoorLink> door_links;
  /// A polygon with more corners than Detour takes is in parts. The first has its id, and each leads to the next.
  std::vector<PolygonId> next_part;

  dtPolyRef ref(PolygonId part) const {
    return mesh.encodePolyId(1, part / kDetourTilePolygons, part % kDetourTilePolygons);
  }

  dtPolyRef ref(const Anchor& anchor) const {
    if (next_part[anchor.polygon] == kNoPolygon) return ref(anchor.polygon);
    PolygonId best = anchor.polygon;
    double deepest = -std::numeric_limits<double>::infinity();
    for (PolygonId part = anchor.polygon; part != kNoPolygon; part = next_part[part]) {
      const double depth = depth_in(part, widen(anchor.point));
      if (depth > deepest) {
        deepest = depth;
        best = part;
      }
    }
    return ref(best);
  }

  /// Below 0 outside.
  double depth_in(PolygonId part, Vec3d point) const {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh.getTileAndPolyByRefUnsafe(ref(part), &tile, &polygon);
    const auto corner = [&](std::size_t i) {
      const std::size_t at = std::size_t{3} * polygon->verts[i % polygon->vertCount];
      return widen(Vec3{tile->verts[at], 0, tile->verts[at + 2]});
    };
    double depth = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < polygon->vertCount; ++i) {
      depth = std::min(depth, plan_side(corner(i), corner(i + 1), point));
    }
    return depth;
  }

  void add_tile(const NavMeshEditor& parts, PolygonId first, PolygonId end) {
    std::size_t corners = 0;
    for (PolygonId part = first; part < end; ++part) corners += parts.ring(part).size();
    data.push_back(blank_detour_tile(static_cast<int>(data.size()), end - first, corners));
    dtTileRef added = 0;
    require_detour(mesh.addTile(data.back().data(), static_cast<int>(data.back().size()), 0, 0, &added));
    assert(added == ref(first));
    const dtMeshTile& tile = *mesh.getTileByRef(added);

    std::size_t slot = 0;  // Each corner has a vertex and a link of its own.
    for (PolygonId part = first; part < end; ++part) {
      dtPoly& polygon = tile.polys[part - first];
      polygon.flags = 1;
      polygon.firstLink = DT_NULL_LINK;
      for (const NavEdge& edge : parts.ring(part)) {
        const unsigned char corner = polygon.vertCount++;
        const Vec3 point = narrow(parts.corner(part, corner));
        std::ranges::copy(detour_point(point), &tile.verts[3 * slot]);
        polygon.verts[corner] = static_cast<unsigned short>(slot);
        if (edge.neighbour != kNoPolygon) {
          tile.links[slot] = {.ref = ref(edge.neighbour), .next = polygon.firstLink, .edge = corner, .side = 0xFF};
          polygon.firstLink = static_cast<unsigned>(slot);
          if (edge.door != kNoDoor) door_links.push_back({&tile.links[slot], ref(edge.neighbour), edge.door});
        }
        ++slot;
      }
    }
  }
};

DetourMesh::DetourMesh(const NavMesh& mesh) : tiles_(std::make_unique<Tiles>()) {
  NavMeshEditor parts(mesh);
  std::vector<PolygonId>& next_part = tiles_->next_part;
  next_part.assign(mesh.polygons.size(), kNoPolygon);
  for (PolygonId part = 0; part < parts.polygon_count(); ++part) {
    while (parts.ring(part).size() > DT_VERTS_PER_POLYGON) {
      const auto [from, to] = halving_chord(parts.outline(part));
      const PolygonId rest = std::exchange(next_part[part], parts.split_polygon(part, from, to));
      next_part.push_back(rest);
    }
  }
  const PolygonId count = parts.polygon_count();
  if (count > kMostDetourPolygons) {
    throw Error("the navmesh has " + std::to_string(count) + " polygons, more than Detour can hold; set a clip box");
  }

  const auto tile_count = static_cast<int>((count + kDetourTilePolygons - 1) / kDetourTilePolygons);
  const dtNavMeshParams params{
      .tileWidth = 1, .tileHeight = 1, .maxTiles = std::max(1, tile_count), .maxPolys = kDetourTilePolygons};
  require_detour(tiles_->mesh.init(&params));
  for (PolygonId first = 0; first < count; first += kDetourTilePolygons) {
    tiles_->add_tile(parts, first, std::min(count, first + kDetourTilePolygons));
  }
  set_doors({});
}

DetourMesh::DetourMesh(DetourMesh&& other) noexcept = default;
DetourMesh& DetourMesh::operator=(DetourMesh&& other) noexcept = default;
DetourMesh::~DetourMesh() = default;

void DetourMesh::set_doors(OpenDoors doors) {
  for (const Tiles::DoorLink& door : tiles_->door_links) door.link->ref = is_open(doors, door.door) ? door.beyond : 0;
}

std::size_t DetourMesh::memory_bytes() const {
  std::size_t bytes = sizeof(Tiles) + heap_bytes(tiles_->data, tiles_->door_links, tiles_->next_part);
  for (const std::vector<unsigned char>& tile : tiles_->data) bytes += sizeof(dtMeshTile) + heap_bytes(tile);
  return bytes;
}

struct DetourQuery::Search {
  const DetourMesh::Tiles* tiles = nullptr;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  std::vector<dtPolyRef> corridor;
  std::vector<float> corners;  ///< x, y and z of each.
  Anchor flooded_from;

  /// String-pulls the corridor's first `polygons` (the funnel algorithm), and adds the plan length to `length_m`.
  dtStatus straighten(Vec3 from, Vec3 to, int polygons, float& length_m, std::vector<Vec3>* way = nullptr) {
    int count = 0;
    const dtStatus status =
        query.findStraightPath(detour_point(from).data(), detour_point(to).data(), corridor.data(), polygons,
                               corners.data(), nullptr, nullptr, &count, static_cast<int>(corners.size() / 3));
    const auto corner = [&](std::size_t i) { return Vec3{corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]}; };
    for (std::size_t i = 1; i < static_cast<std::size_t>(count); ++i) {
      length_m += plan_distance(corner(i - 1), corner(i));
      if (way != nullptr) way->push_back(corner(i));
    }
    return status;
  }
};

DetourQuery::DetourQuery(const DetourMesh& mesh, std::uint32_t max_nodes) : search_(std::make_unique<Search>()) {
  assert(max_nodes >= 4 && max_nodes <= DT_NULL_IDX);
  search_->tiles = mesh.tiles_.get();
  require_detour(search_->query.init(&mesh.tiles_->mesh, static_cast<int>(max_nodes)));
  search_->corridor.resize(max_nodes);
  search_->corners.resize(3 * (std::size_t{max_nodes} + 2));
}

DetourQuery::DetourQuery(DetourQuery&& other) noexcept = default;
DetourQuery& DetourQuery::operator=(DetourQuery&& other) noexcept = default;
DetourQuery::~DetourQuery() = default;

DetourWalk DetourQuery::walk(const Anchor& from, const Anchor& to, std::vector<Vec3>* way) {
  if (!from.valid() || !to.valid()) return {};
  if (from.polygon == to.polygon) {
    if (way != nullptr) way->push_back(to.point);
    return {DetourWalk::Status::kWhole, plan_distance(from.point, to.point)};
  }
  Search& s = *search_;
  const std::array start = detour_point(from.point);
  const std::array end = detour_point(to.point);

  int polygons = 0;
  const dtStatus found = s.query.findPath(s.tiles->ref(from), s.tiles->ref(to), start.data(), end.data(), &s.filter,
                                          s.corridor.data(), &polygons, static_cast<int>(s.corridor.size()));
  if (dtStatusFailed(found)) return {};
  DetourWalk walk{.nodes = static_cast<std::uint32_t>(s.query.getNodePool()->getNodeCount())};
  const dtStatus straightened = s.straighten(from.point, to.point, polygons, walk.length_m, way);

  // All of these count as success to Detour. A search that ran out of nodes may still have reached its goal.
  const dtStatus both = found | straightened;
  const bool stopped_short = dtStatusFailed(both) || dtStatusDetail(both, DT_PARTIAL_RESULT);
  if (dtStatusDetail(both, DT_BUFFER_TOO_SMALL) || (stopped_short && dtStatusDetail(both, DT_OUT_OF_NODES))) {
    walk.status = DetourWalk::Status::kOverflow;
  } else if (!stopped_short) {
    walk.status = DetourWalk::Status::kWhole;
  }
  return walk;
}

DetourFlood DetourQuery::flood(const Anchor& from, float radius_m) {
  Search& s = *search_;
  s.flooded_from = from;
  // Paths are read from the node pool later, so the list of polygons is not requested.
  int listed = 0;
  const dtStatus status = s.query.findPolysAroundCircle(s.tiles->ref(from), detour_point(from.point).data(), radius_m,
                                                        &s.filter, nullptr, nullptr, nullptr, &listed, 0);
  return {static_cast<std::uint32_t>(s.query.getNodePool()->getNodeCount()), dtStatusDetail(status, DT_OUT_OF_NODES)};
}

float DetourQuery::walk_in_flood(const Anchor& to) {
  Search& s = *search_;
  if (s.flooded_from.polygon == to.polygon) return plan_distance(s.flooded_from.point, to.point);
  int polygons = 0;
  float length_m = 0;
  const bool failed = dtStatusFailed(s.query.getPathFromDijkstraSearch(s.tiles->ref(to), s.corridor.data(), &polygons,
                                                                       static_cast<int>(s.corridor.size()))) ||
                      dtStatusFailed(s.straighten(s.flooded_from.point, to.point, polygons, length_m));
  return failed ? std::numeric_limits<float>::infinity() : length_m;
}

std::size_t DetourQuery::memory_bytes() const {
  const dtNodePool& pool = *search_->query.getNodePool();
  const std::size_t open_list = static_cast<std::size_t>(pool.getMaxNodes()) * sizeof(void*);
  return sizeof(Search) + static_cast<std::size_t>(pool.getMemUsed()) + open_list +
         heap_bytes(search_->corridor, search_->corners);
}

}  // namespace sensebench

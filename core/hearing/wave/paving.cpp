#include "core/hearing/wave/paving.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

/// Cuts polygons into tiles by clipping ears, short cuts first: a sweep crosses fewer tiles when they are plump.
class Paver {
 public:
  Paver(const NavMesh& mesh, std::pmr::vector<Tile>& tiles) : mesh_(mesh), tiles_(tiles), laid_(mesh.edges.size()) {}

  void pave(PolygonId polygon) {
    polygon_ = polygon;
    rim_.clear();
    std::uint32_t nav_edge = mesh_.polygons[polygon].first_edge;
    for (const NavEdge& edge : mesh_.edges_of(polygon)) {
      rim_.push_back({plan_of(mesh_.vertices[edge.vertex]), &laid_[nav_edge++]});
    }
    while (rim_.size() > 3) {
      std::ranges::rotate(rim_, rim_.begin() + static_cast<std::ptrdiff_t>(best_ear()));
      const TileId tile = lay_first_ear(2);
      rim_[1] = {rim_[0].start, nullptr, edge_of(tile, 2)};
      rim_.erase(rim_.begin());
      std::ranges::rotate(rim_, rim_.begin() + 1);
    }
    lay_first_ear(3);
  }

  /// For each of NavMesh::edges, the edge of a tile that it became.
  const std::vector<EdgeId>& laid() const { return laid_; }

 private:
  /// An edge of the part that is still to pave: one of the polygon's own, or the cut that freed a tile.
  struct Stretch {
    Vec2 start;
    EdgeId* laid = nullptr;
    EdgeId cut = kWall;
  };

  Vec2d point(std::size_t index) const { return wide(rim_[index % rim_.size()].start); }

  /// Whether the triangle of three points in a row has an area, and no other point in it or on it.
  bool can_clip(std::size_t ear) const {
    const std::array corners{point(ear), point(ear + 1), point(ear + 2)};
    for (std::size_t other = ear + 3; other < ear + rim_.size(); ++other) {
      const auto inside = [&](std::uint32_t i) {
        return turn(corners[i] - point(other), corners[after(i)] - point(other)) >= 0;
      };
      if (inside(2) && inside(0) && inside(1)) return false;
    }
    return turn(corners[1] - corners[0], corners[2] - corners[0]) > 0;
  }

  /// If no ear can be clipped, the outline touches itself, and the thinnest ear does the least harm.
  std::size_t best_ear() const {
    constexpr std::size_t kEnoughTries = 6;
    std::pair best{true, std::numeric_limits<double>::infinity()};
    std::size_t best_ear = 0;
    for (std::size_t ear = 0; ear < rim_.size() && (ear < kEnoughTries || best.first); ++ear) {
      const Vec2d cut = point(ear + 2) - point(ear);
      const bool bad = !can_clip(ear);
      const std::pair cost{bad, bad ? std::abs(turn(point(ear + 1) - point(ear), cut)) : dot(cut, cut)};
      if (cost >= best) continue;
      best = cost;
      best_ear = ear;
    }
    return best_ear;
  }

  TileId lay_first_ear(std::uint32_t stretches) {
    const auto tile = static_cast<TileId>(tiles_.size());
    tiles_.push_back({.vertices = {rim_[0].start, rim_[1].start, rim_[2].start}, .polygon = polygon_});
    for (std::uint32_t i = 0; i < stretches; ++i) {
      if (rim_[i].laid != nullptr) {
        *rim_[i].laid = edge_of(tile, i);
      } else {
        lead(edge_of(tile, i), rim_[i].cut);
        lead(rim_[i].cut, edge_of(tile, i));
      }
    }
    return tile;
  }

  void lead(EdgeId from, EdgeId to) {
    tiles_[tile_of(from)].across[vertex_of(from)] = to;
    tiles_[tile_of(from)].inner[vertex_of(from)] = true;
  }

  const NavMesh& mesh_;
  std::pmr::vector<Tile>& tiles_;
  std::vector<EdgeId> laid_;
  PolygonId polygon_ = 0;
  std::vector<Stretch> rim_;
};

}  // namespace

Paving::Paving(const NavMesh& mesh) {
  tiles_.reserve(mesh.edges.size() - 2 * mesh.polygons.size());
  first_tile_.reserve(mesh.polygons.size() + 1);
  first_tile_.push_back(0);
  Paver paver(mesh, tiles_);
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    paver.pave(polygon);
    first_tile_.push_back(static_cast<TileId>(tiles_.size()));
  }
  join_polygons(mesh, paver.laid());
  corners_ = mark_corners(tiles_);
}

void Paving::join_polygons(const NavMesh& mesh, const std::vector<EdgeId>& edge_of_nav_edge) {
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const NavEdge& portal = edges[i];
      if (portal.neighbour == kNoPolygon) continue;
      const std::span<const NavEdge> beyond = mesh.edges_of(portal.neighbour);
      const auto back = std::ranges::find_if(beyond, [&](const NavEdge& edge) {
        return edge.neighbour == polygon && edge.vertex == edges[(i + 1) % edges.size()].vertex;
      });
      if (back == beyond.end()) continue;

      const EdgeId here = edge_of_nav_edge[mesh.polygons[polygon].first_edge + i];
      const EdgeId there = edge_of_nav_edge[static_cast<std::size_t>(&*back - mesh.edges.data())];
      tiles_[tile_of(here)].across[vertex_of(here)] = portal.door == kNoDoor ? there : there + kDoorFlag;
      if (portal.door == kNoDoor) continue;
      door_of_edge_.resize(4 * tiles_.size(), kNoDoor);
      door_of_edge_[there] = portal.door;
    }
  }
}

Place Paving::place_of(const Anchor& anchor) const {
  const Vec2d point = wide(plan_of(anchor.point));
  for (TileId tile = first_tile_[anchor.polygon]; tile < first_tile_[anchor.polygon + 1]; ++tile) {
    const Vec2d a = wide(tiles_[tile].vertices[0]) - point;
    const Vec2d b = wide(tiles_[tile].vertices[1]) - point;
    const Vec2d c = wide(tiles_[tile].vertices[2]) - point;
    if (std::min({turn(a, b), turn(b, c), turn(c, a)}) > 0) return {tile, point};
  }
  return place_on_rim(anchor.polygon, point);
}

Place Paving::place_on_rim(PolygonId polygon, Vec2d point) const {
  constexpr double kInset = 0x1p-28;  // Of the way to the tile's middle: 4 micrometres in a kilometre.
  Place best{first_tile_[polygon], point};
  double least = std::numeric_limits<double>::infinity();
  for (TileId id = first_tile_[polygon]; id < first_tile_[polygon + 1]; ++id) {
    const Tile& tile = tiles_[id];
    if (tile.span() <= 0) continue;
    const std::array to{wide(tile.vertices[0]) - point, wide(tile.vertices[1]) - point, wide(tile.vertices[2]) - point};
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec2d move = nearest_to_origin(to[i], to[after(i)]);
      if (dot(move, move) >= least) continue;
      least = dot(move, move);
      best = {id, point + move + ((to[0] + to[1] + to[2]) * (1.0 / 3) - move) * kInset};
    }
  }
  return best;
}

std::size_t Paving::memory_bytes() const { return heap_bytes(tiles_, corners_, first_tile_, door_of_edge_); }

}  // namespace sensebench::wave

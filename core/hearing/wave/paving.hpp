#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <vector>

#include "core/hearing/wave/plan.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench::wave {

using TileId = std::uint32_t;
using CornerId = std::uint32_t;
inline constexpr CornerId kNoCorner = std::numeric_limits<CornerId>::max();

/// An edge of a tile: 4 times the tile, plus the number of the vertex that it starts at.
using EdgeId = std::uint32_t;
inline constexpr EdgeId kDoorFlag = 1U << 31U;
inline constexpr EdgeId kWall = std::numeric_limits<EdgeId>::max();

constexpr EdgeId edge_of(TileId tile, std::uint32_t vertex) { return 4 * tile + vertex; }
constexpr TileId tile_of(EdgeId edge) { return edge / 4; }
constexpr std::uint32_t vertex_of(EdgeId edge) { return edge % 4; }
constexpr std::uint32_t after(std::uint32_t vertex) { return (1U << vertex) & 3U; }
constexpr std::uint32_t before(std::uint32_t vertex) { return after(after(vertex)); }
constexpr bool is_door(EdgeId across) { return across >= kDoorFlag && across != kWall; }

/// A triangle of floor, anticlockwise.
struct alignas(64) Tile {
  std::array<Vec2, 3> vertices;
  /// The same edge as the next tile has it, with kDoorFlag at a door; or kWall.
  std::array<EdgeId, 3> across{kWall, kWall, kWall};
  std::array<CornerId, 3> corners{kNoCorner, kNoCorner, kNoCorner};
  PolygonId polygon = 0;
  std::array<bool, 3> inner{};  ///< Whether each edge lies inside the polygon.

  /// Twice the area. A *flat* tile, with none or less, is left where rounding made an outline touch itself.
  double span() const { return turn(wide(vertices[1]) - wide(vertices[0]), wide(vertices[2]) - wide(vertices[0])); }
};

/// A vertex with more than half a turn of floor round it: the only kind of place where a shortest walk bends. Floors
/// that merely touch at a vertex, or that a door parts there, have a corner each.
struct Corner {
  Vec2 at;
  /// Unit vectors along its walls; the floor runs anticlockwise from the first to the second. Both are zero where
  /// walls do not tell the whole story: at a door, at a flat tile, and where the floor winds round a post.
  std::array<Vec2, 2> walls{};
  TileId tile = 0;  ///< One of those round it.
};

/// A point in a tile.
struct Place {
  TileId tile = 0;
  Vec2d at;
};

/// A navmesh as triangles, which unlike its polygons are convex however their vertices were rounded.
class Paving {
 public:
  explicit Paving(const NavMesh& mesh);

  const std::pmr::vector<Tile>& tiles() const { return tiles_; }
  const std::pmr::vector<Corner>& corners() const { return corners_; }

  /// What lies beyond the door that Tile::across names: an edge, or kWall while it is shut.
  EdgeId through_door(EdgeId across, OpenDoors doors) const {
    return is_open(doors, door_of_edge_[across - kDoorFlag]) ? across - kDoorFlag : kWall;
  }

  /// Where a valid anchor is. One on an edge, or rounded off its polygon, is moved just inside.
  Place place_of(const Anchor& anchor) const;

  std::size_t memory_bytes() const;

 private:
  void join_polygons(const NavMesh& mesh, const std::vector<EdgeId>& edge_of_nav_edge);
  Place place_on_rim(PolygonId polygon, Vec2d point) const;

  std::pmr::vector<Tile> tiles_;
  std::pmr::vector<Corner> corners_;
  std::vector<TileId> first_tile_;    ///< Of each polygon, and then the number of tiles.
  std::vector<DoorId> door_of_edge_;  ///< Empty without doors.
};

/// Finds the corners of joined tiles, and fills in Tile::corners.
std::pmr::vector<Corner> mark_corners(std::pmr::vector<Tile>& tiles);

}  // namespace sensebench::wave

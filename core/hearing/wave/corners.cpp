#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "core/hearing/wave/paving.hpp"

namespace sensebench::wave {
namespace {

/// The edge that leaves the same vertex in the next tile anticlockwise. At a wall or a door it is kDoorFlag or more.
EdgeId next_spoke(const std::pmr::vector<Tile>& tiles, EdgeId spoke) {
  return tiles[tile_of(spoke)].across[before(vertex_of(spoke))];
}

/// The corner, if there is one, at the hub of these spokes, which run anticlockwise from a wall or a door to the next,
/// or else all the way round.
std::optional<Corner> corner_between(const std::pmr::vector<Tile>& tiles, std::span<const EdgeId> spokes) {
  constexpr double kHalfTurn = std::numbers::pi;
  const Tile& first_tile = tiles[tile_of(spokes.front())];
  const Corner all_round{.at = first_tile.vertices[vertex_of(spokes.front())], .tile = tile_of(spokes.front())};
  const auto toward = [&](EdgeId spoke, std::uint32_t vertex) {
    return wide(tiles[tile_of(spoke)].vertices[vertex]) - wide(all_round.at);
  };

  double angle = 0;
  for (const EdgeId spoke : spokes) {
    if (tiles[tile_of(spoke)].span() <= 0) return all_round;
    const Vec2d from = toward(spoke, after(vertex_of(spoke)));
    const Vec2d to = toward(spoke, before(vertex_of(spoke)));
    angle += std::atan2(std::abs(turn(from, to)), dot(from, to));
  }
  const EdgeId end = next_spoke(tiles, spokes.back());
  if (is_door(first_tile.across[vertex_of(spokes.front())]) || is_door(end)) return all_round;
  // The sum is only good for coarse questions. Whether it is over half a turn is asked of the walls themselves.
  if (angle > (end == kWall ? 1.95 : 3) * kHalfTurn) return all_round;
  const Vec2d first = toward(spokes.front(), after(vertex_of(spokes.front())));
  const Vec2d last = toward(spokes.back(), before(vertex_of(spokes.back())));
  if (end != kWall || turn(first, last) >= 0) return std::nullopt;
  return Corner{all_round.at, {slim(first * (1 / length(first))), slim(last * (1 / length(last)))}, all_round.tile};
}

}  // namespace

std::pmr::vector<Corner> mark_corners(std::pmr::vector<Tile>& tiles) {
  std::pmr::vector<Corner> corners;
  std::vector<bool> done(4 * tiles.size());
  std::vector<EdgeId> spokes;
  const auto go_round = [&](EdgeId first) {
    spokes.clear();
    for (EdgeId spoke = first; spoke < kDoorFlag && !done[spoke]; spoke = next_spoke(tiles, spoke)) {
      done[spoke] = true;
      spokes.push_back(spoke);
    }
    const std::optional<Corner> corner = spokes.empty() ? std::nullopt : corner_between(tiles, spokes);
    if (!corner) return;
    for (const EdgeId spoke : spokes) {
      tiles[tile_of(spoke)].corners[vertex_of(spoke)] = static_cast<CornerId>(corners.size());
    }
    corners.push_back(*corner);
  };

  // What is left after the spokes that start at a wall or a door goes all the way round.
  for (const bool from_anywhere : {false, true}) {
    for (TileId tile = 0; tile < tiles.size(); ++tile) {
      for (std::uint32_t vertex = 0; vertex < 3; ++vertex) {
        if (from_anywhere || tiles[tile].across[vertex] >= kDoorFlag) go_round(edge_of(tile, vertex));
      }
    }
  }
  corners.shrink_to_fit();
  return corners;
}

}  // namespace sensebench::wave

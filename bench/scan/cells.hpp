#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench::scan {

/// An index into GroundCells::cells.
using CellId = std::uint32_t;

/// A connected piece of ground within one square of a grid in plan. Storeys, and the two sides of a thin wall or a
/// door, share a square but never a cell.
struct Cell {
  static constexpr float kSizeM = 0.5F;

  std::int32_t column = 0;  ///< The square runs from column * kSizeM to (column + 1) * kSizeM in X.
  std::int32_t row = 0;     ///< The same in Z.
  Anchor anchor;            ///< The point that stands for the cell. For a whole square it is the middle.
  float area_m2 = 0;        ///< In plan.
};

/// Some polygons of a navmesh, cut into cells.
struct GroundCells {
  /// A step to a neighbouring cell. Doors count as open.
  struct Link {
    CellId to = 0;
    Anchor via;  ///< On the border between the two.
  };
  /// The part of a polygon that is in one square.
  struct Piece {
    std::int32_t row = 0;
    std::int32_t column = 0;
    PolygonId polygon = 0;
    CellId cell = 0;
  };

  std::vector<Piece> pieces;  ///< Sorted.
  std::vector<Cell> cells;    ///< Sorted by row, and then by column.
  std::vector<Link> links;
  std::vector<std::uint32_t> first_link;  ///< By cell, and then the end of `links`.

  std::span<const Link> links_of(CellId cell) const {
    return std::span(links).subspan(first_link[cell], first_link[cell + 1] - first_link[cell]);
  }
  /// The cell that a point of the ground lies in, or none if it is off the ground.
  std::optional<CellId> cell_at(const Anchor& anchor) const;
};

/// More than 2 square kilometres is an Error.
GroundCells cut_into_cells(const NavMesh& mesh, std::span<const PolygonId> ground);

}  // namespace sensebench::scan

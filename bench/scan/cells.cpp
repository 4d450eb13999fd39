#include "bench/scan/cells.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include "core/base/disjoint_sets.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

constexpr double kSquareM = widen(Cell::kSizeM);

std::int32_t square_of(double metres) { return static_cast<std::int32_t>(std::floor(metres / kSquareM)); }

constexpr auto kPieceOrder = [](const GroundCells::Piece& piece) {
  return std::tuple(piece.row, piece.column, piece.polygon);
};

template <typename Pieces>
std::optional<std::uint32_t> find_piece(const Pieces& pieces, std::int32_t row, std::int32_t column,
                                        PolygonId polygon) {
  const std::tuple key(row, column, polygon);
  const auto found = std::ranges::lower_bound(pieces, key, {}, kPieceOrder);
  if (found == pieces.end() || kPieceOrder(*found) != key) return std::nullopt;
  return static_cast<std::uint32_t>(found - pieces.begin());
}

/// The part of a convex outline that lies in one row or column of the grid.
std::vector<Vec3d> clip_to_strip(std::vector<Vec3d> outline, double Vec3d::* axis, std::int32_t strip) {
  std::vector<Vec3d> kept;
  for (const auto& [line, inward] : {std::pair(strip * kSquareM, 1.0), std::pair((strip + 1) * kSquareM, -1.0)}) {
    kept.clear();
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec3d next = outline[(i + 1) % outline.size()];
      const double depth = (outline[i].*axis - line) * inward;
      const double next_depth = (next.*axis - line) * inward;
      if (depth >= 0) kept.push_back(outline[i]);
      if (depth * next_depth < 0) kept.emplace_back(lerp(outline[i], next, depth / (depth - next_depth))).*axis = line;
    }
    outline.swap(kept);
  }
  return outline;
}

/// Calls `visit(strip, part)` for each row or column in which a convex outline has some area.
template <typename Visit>
void for_each_strip(const std::vector<Vec3d>& outline, double Vec3d::* axis, const Visit& visit) {
  const auto [low, high] = std::ranges::minmax(outline, {}, axis);
  for (std::int32_t strip = square_of(low.*axis); strip <= square_of(high.*axis); ++strip) {
    const std::vector<Vec3d> part = clip_to_strip(outline, axis, strip);
    if (signed_plan_area(part) > 0) visit(strip, part);
  }
}

Vec3 mean_of_corners(std::span<const Vec3d> corners) {
  return narrow(std::accumulate(corners.begin(), corners.end(), Vec3d{}) / static_cast<double>(corners.size()));
}

/// The middle of the side of an outline that is furthest along an axis.
Vec3 middle_of_far_side(std::vector<Vec3d> outline, double Vec3d::* axis) {
  const double furthest = std::ranges::max(outline, {}, axis).*axis;
  std::erase_if(outline, [&](Vec3d corner) { return corner.*axis < furthest; });
  return mean_of_corners(outline);
}

/// Clips each polygon to the squares, and joins the pieces that share a square and a portal.
class CellCutter {
 public:
  CellCutter(const NavMesh& mesh, std::span<const PolygonId> ground) : mesh_(mesh), ground_(ground) {}

  GroundCells cut() && {
    for (const PolygonId polygon : ground_) add_pieces(polygon);
    std::ranges::sort(pieces_, {}, kPieceOrder);
    DisjointSets sets(pieces_.size());
    for (const PolygonId polygon : ground_) cross_portals(polygon, sets);
    cross_grid_lines();
    GroundCells ground = gather_cells(sets);
    add_links(ground);
    return ground;
  }

 private:
  struct Clipping : GroundCells::Piece {
    float area_m2 = 0;
    Vec3 middle;
    Vec3 to_next_column;
    Vec3 to_next_row;
  };
  struct Border {
    std::uint32_t from = 0;  ///< A piece, and later its cell.
    std::uint32_t to = 0;
    Anchor via;
  };

  Anchor on_surface(PolygonId polygon, Vec3 point) const {
    return {polygon, {point.x, height_at(mesh_, polygon, point), point.z}};
  }

  void add_pieces(PolygonId polygon) {
    std::vector<Vec3d> outline;
    for (const NavEdge& edge : mesh_.edges_of(polygon)) outline.push_back(widen(mesh_.vertices[edge.vertex]));
    for_each_strip(outline, &Vec3d::z, [&](std::int32_t row, const std::vector<Vec3d>& strip) {
      for_each_strip(strip, &Vec3d::x, [&](std::int32_t column, const std::vector<Vec3d>& part) {
        pieces_.push_back({{row, column, polygon},
                           narrow(signed_plan_area(part)),
                           mean_of_corners(part),
                           middle_of_far_side(part, &Vec3d::x),
                           middle_of_far_side(part, &Vec3d::z)});
      });
    });
  }

  void cross_portals(PolygonId polygon, DisjointSets& sets) {
    const std::span<const NavEdge> edges = mesh_.edges_of(polygon);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const NavEdge& edge = edges[i];
      if (edge.neighbour == kNoPolygon || edge.neighbour < polygon) continue;
      const Vec3d a = widen(mesh_.vertices[edge.vertex]);
      const Vec3d b = widen(mesh_.vertices[edges[(i + 1) % edges.size()].vertex]);
      std::vector<double> cuts{0, 1};
      for (const auto axis : {&Vec3d::x, &Vec3d::z}) {
        const auto [first, last] = std::minmax({square_of(a.*axis), square_of(b.*axis)});
        for (std::int32_t line = first + 1; line <= last; ++line)
          cuts.push_back((line * kSquareM - a.*axis) / (b.*axis - a.*axis));
      }
      std::ranges::sort(cuts);
      // A portal may lie along a grid line, so each side is looked up an epsilon away from it.
      const Vec3d inward = normalized(Vec3d{b.z - a.z, 0, a.x - b.x}) * 1e-8;
      const auto piece_at = [&](Vec3d point, PolygonId of) {
        return find_piece(pieces_, square_of(point.z), square_of(point.x), of);
      };
      for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        const Vec3d middle = lerp(a, b, (cuts[cut - 1] + cuts[cut]) / 2);
        const auto here = piece_at(middle + inward, polygon);
        const auto there = piece_at(middle - inward, edge.neighbour);
        if (!here || !there) continue;
        const bool one_square =
            pieces_[*here].row == pieces_[*there].row && pieces_[*here].column == pieces_[*there].column;
        if (one_square && edge.door == kNoDoor) {
          sets.join(*here, *there);
        } else {
          borders_.push_back({*here, *there, on_surface(polygon, narrow(middle))});
        }
      }
    }
  }

  /// A polygon is convex, so its pieces in two squares side by side always touch.
  void cross_grid_lines() {
    for (std::uint32_t index = 0; index < pieces_.size(); ++index) {
      const Clipping& piece = pieces_[index];
      if (const auto next = find_piece(pieces_, piece.row, piece.column + 1, piece.polygon))
        borders_.push_back({index, *next, on_surface(piece.polygon, piece.to_next_column)});
      if (const auto next = find_piece(pieces_, piece.row + 1, piece.column, piece.polygon))
        borders_.push_back({index, *next, on_surface(piece.polygon, piece.to_next_row)});
    }
  }

  GroundCells gather_cells(DisjointSets& sets) {
    GroundCells ground;
    std::vector<float> largest_m2;
    for (std::uint32_t index = 0; index < pieces_.size(); ++index) {
      Clipping& piece = pieces_[index];
      const std::uint32_t root = sets.root(index);
      piece.cell = root == index ? static_cast<CellId>(ground.cells.size()) : pieces_[root].cell;
      if (root == index) {
        ground.cells.push_back({.column = piece.column, .row = piece.row});
        largest_m2.push_back(-1);
      }
      Cell& cell = ground.cells[piece.cell];
      cell.area_m2 += piece.area_m2;
      if (piece.area_m2 > largest_m2[piece.cell]) {
        largest_m2[piece.cell] = piece.area_m2;
        cell.anchor = on_surface(piece.polygon, piece.middle);
      }
      ground.pieces.push_back(piece);
    }
    for (const Clipping& piece : pieces_) {
      Cell& cell = ground.cells[piece.cell];
      const Vec3 middle = narrow(Vec3d{cell.column + 0.5, 0, cell.row + 0.5} * kSquareM);
      const bool whole = widen(cell.area_m2) > 0.99 * kSquareM * kSquareM;
      if (whole && covers_in_plan(mesh_, piece.polygon, middle)) cell.anchor = on_surface(piece.polygon, middle);
    }
    return ground;
  }

  void add_links(GroundCells& ground) {
    for (Border& border : borders_) {
      std::tie(border.from, border.to) = std::minmax({pieces_[border.from].cell, pieces_[border.to].cell});
    }
    const auto ends = [](const Border& border) { return std::pair(border.from, border.to); };
    std::erase_if(borders_, [](const Border& border) { return border.from == border.to; });
    std::ranges::stable_sort(borders_, {}, ends);
    borders_.erase(std::ranges::unique(borders_, {}, ends).begin(), borders_.end());

    ground.first_link.assign(ground.cells.size() + 1, 0);
    for (const Border& border : borders_) {
      ++ground.first_link[border.from + 1];
      ++ground.first_link[border.to + 1];
    }
    std::partial_sum(ground.first_link.begin(), ground.first_link.end(), ground.first_link.begin());
    std::vector<std::uint32_t> next = ground.first_link;
    ground.links.resize(2 * borders_.size());
    for (const Border& border : borders_) {
      ground.links[next[border.from]++] = {border.to, border.via};
      ground.links[next[border.to]++] = {border.from, border.via};
    }
  }

  const NavMesh& mesh_;
  std::span<const PolygonId> ground_;
  std::vector<Clipping> pieces_;
  std::vector<Border> borders_;
};

}  // namespace

std::optional<CellId> GroundCells::cell_at(const Anchor& anchor) const {
  // A point on a polygon's rim may be in a square that the polygon only touches.
  const Vec3d point = widen(anchor.point);
  const double seam_m = seam_width_at(anchor.point);
  for (const double along_z : {0.0, -seam_m, seam_m}) {
    for (const double along_x : {0.0, -seam_m, seam_m}) {
      const auto piece = find_piece(pieces, square_of(point.z + along_z), square_of(point.x + along_x), anchor.polygon);
      if (piece) return pieces[*piece].cell;
    }
  }
  return std::nullopt;
}

GroundCells cut_into_cells(const NavMesh& mesh, std::span<const PolygonId> ground) {
  constexpr double kMostKm2 = 2;
  double area_km2 = 0;
  for (const PolygonId polygon : ground) area_km2 += plan_area(mesh, polygon) / 1e6;
  if (area_km2 > kMostKm2) {
    throw Error(
        fmt::format("the reachable ground is {:.1f} square kilometres, and a scan samples {} at most; choose "
                    "a part of the level with `clip`",
                    area_km2, kMostKm2));
  }
  return CellCutter(mesh, ground).cut();
}

}  // namespace sensebench::scan

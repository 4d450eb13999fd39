#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "core/base/random.hpp"
#include "tests/bench/reference/floor_plan.hpp"

// Mazes as awkward navmeshes, and a brute force for their walks that knows only a grid of cells and whole numbers.

namespace sensebench::test {

inline constexpr int kMazeCells = 9;
inline constexpr int kMazeSteps = 4;  ///< To a cell of 1 m.
inline constexpr double kNoMazeWay = std::numeric_limits<double>::infinity();

struct MazePoint {
  int x = 0;
  int z = 0;
};

/// '.' is floor, '#' wall, and 'D' floor with the one door on all its sides.
struct Maze {
  std::vector<char> cells;

  char at(int x, int z) const {
    const int index = z * kMazeCells + x;
    return std::min(x, z) < 0 || std::max(x, z) >= kMazeCells ? '#' : cells[static_cast<std::size_t>(index)];
  }
};

inline Maze random_maze(Random& random) {
  const double wall_share = random.between(0.1, 0.35);
  Maze maze;
  for (int i = 0; i < kMazeCells * kMazeCells; ++i) {
    maze.cells.push_back(random.chance(wall_share) ? '#' : (random.chance(0.1) ? 'D' : '.'));
  }
  return maze;
}

class MazeBruteForce {
 public:
  MazeBruteForce(const Maze& maze, bool door_open) {
    const auto wall = [&](int x, int z) { return maze.at(x, z) == '#' || (maze.at(x, z) == 'D' && !door_open); };
    for (int x = -1; x <= kMazeCells; ++x) {
      for (int z = -1; z <= kMazeCells; ++z) {
        const MazePoint low{x * kMazeSteps, z * kMazeSteps};
        const std::array round{wall(x, z), wall(x - 1, z), wall(x - 1, z - 1), wall(x, z - 1)};
        if (std::ranges::count(round, true) == 1) corners_.push_back(low);
        if (round[0] == round[2] && round[1] == round[3] && round[0] != round[1]) pinches_.push_back(low);
        if (!wall(x, z)) continue;
        // A block takes in the next wall cell too, which closes the seam between them.
        blocks_.push_back({low, {low.x + kMazeSteps * (wall(x + 1, z) ? 2 : 1), low.z + kMazeSteps}});
        if (wall(x, z + 1)) blocks_.push_back({low, {low.x + kMazeSteps, low.z + 2 * kMazeSteps}});
      }
    }
  }

  /// Floyd and Warshall's lengths in metres, among `points` and then the corners.
  std::vector<std::vector<double>> lengths(std::vector<MazePoint> points) const {
    points.insert(points.end(), corners_.begin(), corners_.end());
    std::vector<std::vector<double>> table(points.size(), std::vector<double>(points.size(), kNoMazeWay));
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        if (!is_clear(points[i], points[j])) continue;
        table[i][j] = table[j][i] = std::hypot(points[i].x - points[j].x, points[i].z - points[j].z) / kMazeSteps;
      }
    }
    for (std::size_t via = 0; via < points.size(); ++via) {
      for (std::vector<double>& row : table) {
        for (std::size_t j = 0; j < row.size(); ++j) row[j] = std::min(row[j], row[via] + table[via][j]);
      }
    }
    return table;
  }

  bool is_clear(MazePoint a, MazePoint b) const {
    const auto side = [&](int x, int z) { return (b.x - a.x) * (z - a.z) - (b.z - a.z) * (x - a.x); };
    for (const MazePoint p : pinches_) {
      if (side(p.x, p.z) == 0 && (a.x - p.x) * (b.x - p.x) + (a.z - p.z) * (b.z - p.z) <= 0) return false;
    }
    const MazePoint least{std::min(a.x, b.x), std::min(a.z, b.z)};
    const MazePoint most{std::max(a.x, b.x), std::max(a.z, b.z)};
    for (const auto& [low, high] : blocks_) {
      if (most.x <= low.x || least.x >= high.x || most.z <= low.z || least.z >= high.z) continue;
      const auto [right, left] =
          std::minmax({side(low.x, low.z), side(low.x, high.z), side(high.x, low.z), side(high.x, high.z)});
      if (right < 0 && left > 0) return false;
    }
    return true;
  }

 private:
  std::vector<MazePoint> corners_;
  std::vector<MazePoint> pinches_;
  std::vector<std::pair<MazePoint, MazePoint>> blocks_;
};

enum class MazeCut { kSquares, kTriangles, kRows, kSlivers };

/// A maze as a navmesh. Far away it is also turned, so that rounding bends every straight wall.
class MazeMesh {
 public:
  MazeMesh(const Maze& maze, MazeCut cut, bool far_away, Random& random)
      : angle_(far_away ? random.between(0.0, 6.0) : 0), offset_(far_away ? 5000 : 0) {
    for (int z = 0; z < kMazeCells; ++z) {
      for (int x = 0; x < kMazeCells; ++x) {
        if (maze.at(x, z) == '#') continue;
        const int first = x;
        while (cut == MazeCut::kRows && maze.at(x + 1, z) == maze.at(x, z)) ++x;
        std::vector<Vec3d> ring;
        for (int i = first; i <= x + 1; ++i) ring.push_back({1.0 * i, 0, z + 1.0});
        for (int i = x + 1; i >= first; --i) ring.push_back({1.0 * i, 0, 1.0 * z});
        std::ranges::rotate(ring, ring.begin() + random.below(4));
        add_cut(ring, cut, maze.at(x, z) == 'D' ? 0 : kNoDoor, random);
      }
    }
  }

  /// On any of the polygons without a door that hold the point, if one does.
  Anchor anchor(MazePoint at, Random& random) const {
    const Vec3d point = Vec3d{1.0 * at.x, 0, 1.0 * at.z} / kMazeSteps;
    std::vector<PolygonId> holders;
    for (const auto& [polygon, ring] : outlines_) {
      bool holds = true;
      for (std::size_t i = 0; holds && i < ring.size(); ++i) {
        holds = plan_side(ring[i], ring[(i + 1) % ring.size()], point) >= 0;
      }
      if (holds) holders.push_back(polygon);
    }
    if (holders.empty()) return {};
    return {holders[random.below(static_cast<std::uint32_t>(holders.size()))], placed(point)};
  }

  const NavMesh& mesh() { return plan_.mesh(); }

 private:
  Vec3 placed(Vec3d p) const {
    return narrow(Vec3d{offset_ + p.x * std::cos(angle_) - p.z * std::sin(angle_), p.y,
                        offset_ + p.x * std::sin(angle_) + p.z * std::cos(angle_)});
  }

  void add_cut(const std::vector<Vec3d>& ring, MazeCut cut, DoorId door, Random& random) {
    if (cut == MazeCut::kTriangles) {
      add({ring[0], ring[1], ring[2]}, door);
      add({ring[0], ring[2], ring[3]}, door);
    } else if (cut == MazeCut::kSlivers) {
      // The hub is 1 mm from one side: two float steps when far away.
      const Vec3d hub = lerp(ring[0], ring[1], random.between(0.1, 0.9)) + (ring[3] - ring[0]) * 0x1p-10;
      for (std::size_t i = 0; i < 4; ++i) add({hub, ring[i], ring[(i + 1) % 4]}, door);
    } else {
      add(ring, door);
    }
  }

  void add(const std::vector<Vec3d>& ring, DoorId door) {
    std::vector<Vec3> outline(ring.size());
    std::ranges::transform(ring, outline.begin(), [&](Vec3d point) { return placed(point); });
    const PolygonId polygon = plan_.add(outline, door);
    if (door == kNoDoor) outlines_.emplace_back(polygon, ring);
  }

  double angle_;
  double offset_;
  FloorPlan plan_;
  std::vector<std::pair<PolygonId, std::vector<Vec3d>>> outlines_;
};

/// Points on the floor and off the pinches; most are on the edge or the corner of a cell.
inline std::vector<MazePoint> points_in_maze(const Maze& maze, Random& random) {
  const MazeBruteForce shut(maze, false);
  const MazeBruteForce open(maze, true);
  std::vector<MazePoint> points;
  while (points.size() < 10) {
    const int x = static_cast<int>(random.below(kMazeCells));
    const int z = static_cast<int>(random.below(kMazeCells));
    const auto within = [&] { return std::clamp(static_cast<int>(random.below(9)) - 2, 0, kMazeSteps); };
    const MazePoint point{x * kMazeSteps + within(), z * kMazeSteps + within()};
    if (maze.at(x, z) == '.' && shut.is_clear(point, point) && open.is_clear(point, point)) points.push_back(point);
  }
  return points;
}

}  // namespace sensebench::test

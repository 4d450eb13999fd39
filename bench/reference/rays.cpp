#include "bench/reference/rays.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <span>

namespace sensebench::reference {
namespace {

int longest_axis(Vec3d v) {
  const Vec3d size{std::abs(v.x), std::abs(v.y), std::abs(v.z)};
  if (size.x >= size.y && size.x >= size.z) return 0;
  return size.y >= size.z ? 1 : 2;
}

// The rule's tolerances for lying on a surface.
constexpr double kAlongPlaneM = 0.001;
constexpr double kEndShare = 0.0001;
constexpr double kEndLimitM = 0.01;

/// Whether the triangle is well clear of every segment whose ends are within `margin` of these, by a separating axis.
bool is_apart(Vec3d from, Vec3d to, Vec3d margin, const std::array<Vec3d, 3>& corners) {
  const auto separates = [&](Vec3d axis) {
    constexpr double kSpareM = 1e-6;
    const double spread = std::abs(axis.x) * (margin.x + kSpareM) + std::abs(axis.y) * (margin.y + kSpareM) +
                          std::abs(axis.z) * (margin.z + kSpareM);
    const auto along = [&](Vec3d point) { return dot(axis, point - from); };
    const auto [low, high] = std::minmax({along(corners[0]), along(corners[1]), along(corners[2])});
    return high < std::min(along(to), 0.0) - spread || low > std::max(along(to), 0.0) + spread;
  };
  const auto& [a, b, c] = corners;
  return separates(cross(b - a, c - a)) || separates(cross(b - a, to - from)) || separates(cross(c - b, to - from)) ||
         separates(cross(a - c, to - from));
}

double half_area(const Box3& box) {
  const Vec3d size = widen(box.size());
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace

// The watertight test of Woop, Benthin and Wald (2013): shear space so that the segment runs along an axis, and ask on
// which side of each edge that axis lies. Two triangles that share an edge get the same number for it, so nothing slips
// between them, and rounding can turn a sign into zero but never into the other sign.
std::optional<double> crossing(Vec3d from, Vec3d to, const std::array<Vec3d, 3>& triangle) {
  const Vec3d run = to - from;
  const int along = longest_axis(run);
  const int left = (along + 1) % 3;
  const int up = (along + 2) % 3;
  const auto sheared = [&](Vec3d corner) {
    const Vec3d p = corner - from;
    return Vec3d{p[left] * run[along] - run[left] * p[along], p[up] * run[along] - run[up] * p[along], p[along]};
  };
  const Vec3d a = sheared(triangle[0]);
  const Vec3d b = sheared(triangle[1]);
  const Vec3d c = sheared(triangle[2]);
  const double u = c.x * b.y - c.y * b.x;
  const double v = a.x * c.y - a.y * c.x;
  const double w = b.x * a.y - b.y * a.x;
  if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) return std::nullopt;

  const Vec3d normal = normalized(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
  const double from_height = dot(normal, from - triangle[0]);
  const double to_height = dot(normal, to - triangle[0]);
  const bool runs_along = std::abs(from_height) <= kAlongPlaneM && std::abs(to_height) <= kAlongPlaneM;
  if (runs_along || (from_height < 0) == (to_height < 0)) return std::nullopt;
  const double fraction = from_height / (from_height - to_height);
  const bool at_an_end = std::min(fraction, 1 - fraction) <= std::min(kEndShare, kEndLimitM / length(run));
  return at_an_end ? std::nullopt : std::optional(fraction);
}

bool Corridor::blocked(Vec3d from, Vec3d to) {
  const auto blocker =
      std::ranges::find_if(triangles, [&](const auto& each) { return crossing(from, to, each.first).has_value(); });
  if (blocker == triangles.end()) return false;
  std::iter_swap(triangles.begin(), blocker);
  return true;
}

std::vector<Hit> Corridor::hits(Vec3d from, Vec3d to) const {
  std::vector<Hit> found;
  for (const auto& [corners, group] : triangles) {
    if (const std::optional<double> fraction = crossing(from, to, corners)) found.push_back({*fraction, group});
  }
  std::ranges::sort(found, {}, [](const Hit& hit) { return std::pair(hit.fraction, hit.group); });
  return found;
}

double share_past(std::span<const Hit> hits, double length_m, const Walls& walls, double slack_m) {
  std::vector<Hit> wall_starts;
  for (const Hit& hit : hits) {
    const auto is_part_of = [&](const Hit& start) {
      if (walls.counts_groups) return start.group == hit.group;
      const double depth_m = (hit.fraction - start.fraction) * length_m + slack_m;
      return walls.pools[start.group] == walls.pools[hit.group] && depth_m < widen(Walls::kThicknessM);
    };
    if (std::ranges::none_of(wall_starts, is_part_of)) wall_starts.push_back(hit);
  }
  std::ranges::sort(wall_starts, {}, [&](const Hit& start) { return walls.shares[start.group]; });
  double left = 1;
  for (const Hit& start : wall_starts | std::views::take(walls.most)) left *= widen(walls.shares[start.group]);
  return left;
}

Rays::Rays(const Level& level) : level_(level) {
  faces_.reserve(level.triangles.size());
  for (const Triangle& triangle : level.triangles) faces_.push_back({level.corners(triangle), triangle.group});
  if (!faces_.empty()) add_node(0, static_cast<std::uint32_t>(faces_.size()), 0);
}

// How the faces are split changes the speed and never an answer.
void Rays::add_node(std::uint32_t first, std::uint32_t last, int depth) {
  const std::span<Face> faces = std::span(faces_).subspan(first, last - first);
  const auto centre = [](const Face& face) { return face.corners[0] + face.corners[1] + face.corners[2]; };
  Box3 box;
  Box3 centres;
  for (const Face& face : faces) {
    for (const Vec3 corner : face.corners) box.add(corner);
    centres.add(centre(face));
  }
  // Wide enough that rounding in the box test never hides a face.
  constexpr Vec3d kMargin{1e-6, 1e-6, 1e-6};
  const std::size_t index = nodes_.size();
  nodes_.push_back({.min = widen(box.min) - kMargin, .max = widen(box.max) + kMargin, .first_face = first});

  if (faces.size() <= 2) {
    nodes_[index].face_count = last - first;
  } else {
    const int axis = longest_axis(widen(centres.size()));
    std::ranges::sort(faces, {}, [&](const Face& face) { return centre(face)[axis]; });
    // Split by the surface area heuristic. Deep in the tree, split at the median, which bounds the recursion.
    std::vector<double> cost(faces.size() + 1, 0);
    Box3 before;
    Box3 after;
    for (std::size_t count = 1; count < faces.size(); ++count) {
      for (const Vec3 corner : faces[count - 1].corners) before.add(corner);
      for (const Vec3 corner : faces[faces.size() - count].corners) after.add(corner);
      cost[count] += half_area(before) * static_cast<double>(count);
      cost[faces.size() - count] += half_area(after) * static_cast<double>(count);
    }
    const auto cheapest = static_cast<std::uint32_t>(std::min_element(cost.begin() + 1, cost.end() - 1) - cost.begin());
    const std::uint32_t cut = first + (depth < 40 ? cheapest : (last - first) / 2);
    add_node(first, cut, depth + 1);
    add_node(cut, last, depth + 1);
  }
  nodes_[index].skip = static_cast<std::uint32_t>(nodes_.size());
}

template <typename Visit>
void Rays::search(Vec3d from, Vec3d to, Vec3d margin, const GroupMask& groups, OpenDoors doors,
                  const Visit& visit) const {
  const auto inverse = [](double run) { return run == 0 ? 1e300 : 1 / run; };
  const Vec3d scale{inverse(to.x - from.x), inverse(to.y - from.y), inverse(to.z - from.z)};
  const Vec3d high = from + margin;
  const Vec3d low = from - margin;
  const auto crosses = [&](const Node& node) {
    double enter = 0;
    double leave = 1;
    const auto slab = [&](double a, double b) {
      enter = std::max(enter, std::min(a, b));
      leave = std::min(leave, std::max(a, b));
    };
    slab((node.min.x - high.x) * scale.x, (node.max.x - low.x) * scale.x);
    slab((node.min.y - high.y) * scale.y, (node.max.y - low.y) * scale.y);
    slab((node.min.z - high.z) * scale.z, (node.max.z - low.z) * scale.z);
    return enter <= leave;
  };

  for (std::uint32_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    if (!crosses(node)) {
      index = node.skip;
      continue;
    }
    for (const Face& face : std::span(faces_).subspan(node.first_face, node.face_count)) {
      if (!groups[face.group] || is_open(doors, level_.groups[face.group].door)) continue;
      if (visit(std::array{widen(face.corners[0]), widen(face.corners[1]), widen(face.corners[2])}, face.group)) return;
    }
    ++index;
  }
}

bool Rays::blocked(Vec3d from, Vec3d to, const GroupMask& groups, OpenDoors doors) const {
  bool any = false;
  search(from, to, {}, groups, doors,
         [&](const auto& corners, std::uint32_t /*group*/) { return any = crossing(from, to, corners).has_value(); });
  return any;
}

Corridor Rays::corridor(Vec3d from, Vec3d to, Vec3d margin, const GroupMask& groups, OpenDoors doors) const {
  Corridor corridor;
  search(from, to, margin, groups, doors, [&](const auto& corners, std::uint32_t group) {
    if (!is_apart(from, to, margin, corners)) corridor.triangles.emplace_back(corners, group);
    return false;
  });
  return corridor;
}

}  // namespace sensebench::reference

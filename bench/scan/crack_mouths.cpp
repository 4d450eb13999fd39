#include "bench/scan/crack_mouths.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

namespace sensebench::scan {
namespace {

/// Surfaces that are nearer than this touch.
constexpr double kTouchingM = 0.003;

std::vector<std::uint32_t> triangles_of_walls(const Level& level, const GroupMask& walls) {
  std::vector<std::uint32_t> triangles;
  for (std::uint32_t index = 0; index < level.triangles.size(); ++index) {
    if (walls[level.triangles[index].group]) triangles.push_back(index);
  }
  return triangles;
}

std::vector<Box3> boxes_of_triangles(const Level& level, const std::vector<std::uint32_t>& triangles) {
  std::vector<Box3> boxes;
  for (const std::uint32_t index : triangles) {
    Box3& box = boxes.emplace_back();
    for (const Vec3 corner : level.corners(level.triangles[index])) box.add(corner);
  }
  return boxes;
}

Vec3d nearest_on_cut(const std::array<Vec3d, 2>& cut, Vec3d point) {
  const Vec3d run = cut[1] - cut[0];
  return length_squared(run) == 0 ? cut[0]
                                  : cut[0] + run * std::clamp(dot(point - cut[0], run) / length_squared(run), 0.0, 1.0);
}

}  // namespace

std::optional<std::array<Vec3d, 2>> cut_triangle(const std::array<Vec3, 3>& triangle, Vec3d origin, Vec3d normal) {
  std::array<Vec3d, 2> ends;
  std::size_t found = 0;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Vec3d from = widen(triangle[corner]) - origin;
    const Vec3d to = widen(triangle[(corner + 1) % 3]) - origin;
    const double from_m = dot(from, normal);
    const double to_m = dot(to, normal);
    if ((from_m > 0) != (to_m > 0)) ends[found++] = lerp(from, to, from_m / (from_m - to_m));
  }
  return found == 2 ? std::optional(ends) : std::nullopt;
}

MouthFinder::MouthFinder(const Level& level, const GroupMask& walls, const Box3& bounds, double gap_m)
    : level_(level),
      bounds_(bounds),
      gap_m_(gap_m),
      triangles_(triangles_of_walls(level, walls)),
      tree_(boxes_of_triangles(level, triangles_)) {
  const auto key_of = [](Vec3 point) { return std::tuple(point.x, point.y, point.z); };
  std::vector<Edge> all;
  for (const std::uint32_t index : triangles_) {
    const std::array<Vec3, 3> corners = level.corners(level.triangles[index]);
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const auto [from, to] = std::ranges::minmax(corners[corner], corners[(corner + 1) % 3], {}, key_of);
      all.push_back({from, to, corners[(corner + 2) % 3], index});
    }
  }
  std::ranges::sort(all, {},
                    [&](const Edge& edge) { return std::tuple(key_of(edge.from), key_of(edge.to), edge.triangle); });

  // An edge between two triangles of one flat face bounds nothing.
  const auto side_of = [](const Edge& edge) {
    return normalized(cross(widen(edge.to - edge.from), widen(edge.apex - edge.from)));
  };
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first, all.end(),
                                   [&](const Edge& edge) { return edge.from != first->from || edge.to != first->to; });
    const auto carries_on = [&](const Edge& other) { return dot(side_of(*first), side_of(other)) < -0.9999; };
    if (std::none_of(first + 1, last, carries_on)) edges_.push_back(*first);
    first = last;
  }
}

std::vector<Mouth> MouthFinder::mouths_along(std::size_t edge) const {
  const Vec3d from = widen(edges_[edge].from);
  const Vec3d run = widen(edges_[edge].to) - from;
  double first = 0;
  double last = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double to_min = widen(bounds_.min[axis]) - from[axis];
    const double to_max = widen(bounds_.max[axis]) - from[axis];
    if (run[axis] == 0 && (to_min > 0 || to_max < 0)) return {};
    if (run[axis] == 0) continue;
    first = std::max(first, std::min(to_min / run[axis], to_max / run[axis]));
    last = std::min(last, std::max(to_min / run[axis], to_max / run[axis]));
  }
  // The places are counted along the whole edge, so that they stay where they are when the bounds change.
  const double places = std::ceil(length(run) / kSpacingM);
  std::vector<Mouth> mouths;
  if (length(run) < kTouchingM || first >= last) return mouths;
  for (auto place = static_cast<std::uint64_t>(first * places); static_cast<double>(place) < last * places; ++place)
    add_mouths_at(from + run * ((static_cast<double>(place) + 0.5) / places), normalized(run), edges_[edge].triangle,
                  mouths);
  return mouths;
}

void MouthFinder::add_mouths_at(Vec3d point, Vec3d along, std::uint32_t triangle, std::vector<Mouth>& mouths) const {
  struct Cut {
    std::array<Vec3d, 2> ends;
    Vec3d nearest;
    std::uint32_t triangle = 0;
  };
  std::vector<Cut> cuts;
  const float reach_m = narrow(gap_m_);
  tree_.for_each(grown({narrow(point), narrow(point)}, reach_m, reach_m), [&](std::uint32_t item) {
    const std::uint32_t other = triangles_[item];
    const auto ends = cut_triangle(level_.corners(level_.triangles[other]), point, along);
    if (!ends) return;
    if (const Vec3d nearest = nearest_on_cut(*ends, {}); length(nearest) < gap_m_)
      cuts.push_back({*ends, nearest, other});
  });
  std::ranges::sort(cuts, {}, [](const Cut& cut) { return std::tuple(length(cut.nearest), cut.triangle); });

  const std::size_t first = mouths.size();
  for (const Cut& cut : cuts) {
    const double width_m = length(cut.nearest);
    if (width_m < kTouchingM) continue;
    const Vec3d middle = cut.nearest / 2;
    const Vec3d across = cut.nearest / width_m;
    const auto is_in_the_way = [&](const Cut& other) {
      return distance(nearest_on_cut(other.ends, middle), middle) < width_m / 4;
    };
    const auto is_the_same = [&](const Mouth& mouth) { return dot(mouth.across, across) > 0.7; };
    if (std::ranges::any_of(cuts, is_in_the_way) || std::ranges::any_of(std::span(mouths).subspan(first), is_the_same))
      continue;
    mouths.push_back({point + middle, along, across, width_m, {triangle, cut.triangle}});
  }
}

}  // namespace sensebench::scan

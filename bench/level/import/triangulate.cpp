#include "bench/level/import/triangulate.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace sensebench {
namespace {

/// A corner of a face, in a plane where the face runs anticlockwise.
struct EarCorner {
  /// The best is cut off first. Only a face that crosses itself, or has no area left, runs out of ears.
  enum class Rank { kRepeated, kEar, kStraight, kBlocked, kReflex };

  double u = 0;
  double v = 0;
  std::uint32_t vertex = 0;
  Rank rank = Rank::kReflex;

  bool coincides(const EarCorner& other) const { return u == other.u && v == other.v; }
};

double ear_area(const EarCorner& a, const EarCorner& b, const EarCorner& c) {
  return (b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u);
}

EarCorner::Rank ear_rank(const std::vector<EarCorner>& ring, std::size_t at) {
  using enum EarCorner::Rank;
  const EarCorner& a = ring[(at + ring.size() - 1) % ring.size()];
  const EarCorner& b = ring[at];
  const EarCorner& c = ring[(at + 1) % ring.size()];
  if (b.coincides(a) || b.coincides(c) || a.coincides(c)) return kRepeated;
  const double area = ear_area(a, b, c);
  if (area <= 0) return area == 0 ? kStraight : kReflex;
  const auto intrudes = [&](const EarCorner& p) {
    return ear_area(c, a, p) >= 0 && ear_area(a, b, p) >= 0 && ear_area(b, c, p) >= 0 && !p.coincides(a) &&
           !p.coincides(b) && !p.coincides(c);
  };
  return std::ranges::any_of(ring, intrudes) ? kBlocked : kEar;
}

/// Ear clipping (Meisters 1975). Cutting an ear off changes the rank of its two neighbours only.
void clip_ears(std::vector<EarCorner>& ring, std::uint32_t group, std::vector<Triangle>& out) {
  for (std::size_t at = 0; at < ring.size(); ++at) ring[at].rank = ear_rank(ring, at);
  while (ring.size() >= 3) {
    const auto best = std::ranges::min_element(ring, {}, &EarCorner::rank);
    const auto at = static_cast<std::size_t>(best - ring.begin());
    const std::uint32_t tip = best->vertex;
    ring.erase(best);
    const std::size_t before = (at + ring.size() - 1) % ring.size();
    const std::size_t after = at % ring.size();
    out.push_back({{ring[before].vertex, tip, ring[after].vertex}, group});
    ring[before].rank = ear_rank(ring, before);
    ring[after].rank = ear_rank(ring, after);
  }
}

std::vector<EarCorner> flattened_face(std::span<const Vec3d> vertices, std::span<const std::uint32_t> corners,
                                      Vec3d normal) {
  int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
  if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
  const double side = normal[axis] > 0 ? 1 : -1;
  std::vector<EarCorner> ring;
  for (const std::uint32_t corner : corners) {
    ring.push_back({vertices[corner][(axis + 1) % 3], side * vertices[corner][(axis + 2) % 3], corner});
  }
  return ring;
}

}  // namespace

void triangulate_face(std::span<const Vec3d> vertices, std::span<const std::uint32_t> corners, std::uint32_t group,
                      std::vector<Triangle>& out) {
  assert(corners.size() >= 3);
  const Vec3d hub = vertices[corners[0]];
  const auto fan_normal = [&](std::size_t at) {
    return cross(vertices[corners[at - 1]] - hub, vertices[corners[at]] - hub);
  };
  Vec3d normal;
  for (std::size_t at = 2; at < corners.size(); ++at) normal = normal + fan_normal(at);

  // A fan is right unless one of its triangles faces backward. It also splits a bent quad as most tools do.
  for (std::size_t at = 2; at < corners.size(); ++at) {
    if (dot(fan_normal(at), normal) >= 0) continue;
    std::vector<EarCorner> ring = flattened_face(vertices, corners, normal);
    clip_ears(ring, group, out);
    return;
  }
  for (std::size_t at = 2; at < corners.size(); ++at)
    out.push_back({{corners[0], corners[at - 1], corners[at]}, group});
}

}  // namespace sensebench

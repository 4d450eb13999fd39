#include "bench/level/check/measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <vector>

#include "bench/level/check/facet.hpp"
#include "core/base/random.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kMostCentralTriangles = 100'000;
constexpr std::size_t kMeasuredFaces = 2000;
constexpr std::size_t kTrianglesOfABox = 12;

template <typename T>
T value_at_rank(std::vector<T> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// The box that holds the middle half of the triangles along each axis.
Box3 middle_half(const Level& level) {
  std::array<std::vector<float>, 3> coordinates;
  const std::size_t stride = (level.triangles.size() / 10'000) | 1U;
  for (std::size_t at = 0; at < level.triangles.size(); at += stride) {
    for (const Vec3 corner : level.corners(level.triangles[at])) {
      for (const int axis : {0, 1, 2}) coordinates[static_cast<std::size_t>(axis)].push_back(corner[axis]);
    }
  }
  const auto corner = [&](double share) {
    return Vec3{value_at_rank(coordinates[0], share), value_at_rank(coordinates[1], share),
                value_at_rank(coordinates[2], share)};
  };
  return {corner(0.25), corner(0.75)};
}

/// Samples faces in proportion to their width. Weighted by area the ground would dominate, and by count one ornament
/// would.
std::vector<const Triangle*> sample_faces(const Level& level) {
  if (level.triangles.empty()) return {};
  std::vector<double> widths;
  widths.reserve(level.triangles.size());
  for (const Triangle& triangle : level.triangles) widths.push_back(std::sqrt(Facet(level, triangle).area_m2));
  const double widest = 8 * value_at_rank(widths, 0.75);
  double total = 0;
  for (double& width : widths) width = total += std::min(width, widest);
  std::vector<const Triangle*> faces;
  for (std::size_t i = 0; i < kMeasuredFaces; ++i) {
    const auto drawn = std::ranges::lower_bound(widths, total * (static_cast<double>(i) + 0.5) / kMeasuredFaces);
    faces.push_back(&level.triangles[static_cast<std::size_t>(drawn - widths.begin())]);
  }
  return faces;
}

Vec3 point_on_face(const std::array<Vec3, 3>& corners, Random& random) {
  const float out = std::sqrt(random.between(0.0F, 1.0F));
  return lerp(corners[0], lerp(corners[1], corners[2], random.between(0.0F, 1.0F)), out);
}

/// Upright, and not the rim of a slab of ground.
bool is_built_face(const Facet& facet) {
  return facet.is_wall() && across_m(facet.box) < 50 * widen(facet.box.size().y);
}

/// A few cliffs in a terrain are too small a sample, but the one wall of a level of a few boxes is enough.
bool are_enough(const std::vector<float>& lengths, const Level& level) {
  return lengths.size() >= kMeasuredFaces / (level.triangles.size() > kFewTriangles ? 20 : 200);
}

std::optional<double> typical_length(const std::vector<float>& lengths, const Level& level, double share) {
  if (!are_enough(lengths, level)) return std::nullopt;
  return widen(value_at_rank(lengths, share));
}

/// The triangles of a box that is round all the rest and touches none of it. A room touches what stands in it.
std::vector<std::size_t> sky_box_of(const Level& level) {
  if (level.triangles.size() < 2 * kTrianglesOfABox) return {};
  const Box3 bounds = level.bounds();
  const float clearance = length(bounds.size()) / 100;
  std::vector<std::size_t> outermost;
  double area_m2 = 0;
  for (std::size_t at = 0; at < level.triangles.size() && outermost.size() <= kTrianglesOfABox; ++at) {
    const Facet facet(level, level.triangles[at]);
    const Vec3 before = facet.box.min - bounds.min;
    const Vec3 after = bounds.max - facet.box.max;
    if (std::min({before.x, before.y, before.z, after.x, after.y, after.z}) > clearance) continue;
    outermost.push_back(at);
    area_m2 += facet.area_m2;
  }
  const Vec3d size = widen(bounds.size());
  const double closed_m2 = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  if (outermost.size() != kTrianglesOfABox || std::abs(area_m2 - closed_m2) > closed_m2 / 100) return {};
  return outermost;
}

/// A connected component: triangles that share corners.
struct SeparateObject {
  Box3 box;
  std::size_t triangles = 0;
  std::size_t upright_triangles = 0;
};

std::vector<SeparateObject> separate_objects(const Level& level) {
  std::vector<std::size_t> parents(level.triangles.size());
  std::iota(parents.begin(), parents.end(), std::size_t{0});
  const auto root_of = [&](std::size_t at) {
    while (parents[at] != at) at = parents[at] = parents[parents[at]];
    return at;
  };
  std::map<std::array<float, 3>, std::size_t> first_at_corner;
  for (std::size_t at = 0; at < parents.size(); ++at) {
    for (const Vec3 corner : level.corners(level.triangles[at])) {
      const std::size_t other = root_of(first_at_corner.try_emplace({corner.x, corner.y, corner.z}, at).first->second);
      parents[root_of(at)] = other;
    }
  }
  std::vector<SeparateObject> objects(parents.size());
  for (std::size_t at = 0; at < parents.size(); ++at) {
    SeparateObject& object = objects[root_of(at)];
    for (const Vec3 corner : level.corners(level.triangles[at])) object.box.add(corner);
    ++object.triangles;
    if (is_built_face(Facet(level, level.triangles[at]))) ++object.upright_triangles;
  }
  std::erase_if(objects, [](const SeparateObject& object) { return object.upright_triangles == 0; });
  return objects;
}

/// It has room and a floor on every side, unlike steps and trim.
bool stands_free(const Box3& box, const RayScene& rays) {
  const Vec3 middle = lerp(box.min, box.max, 0.5F);
  const Vec3 half = box.size() * 0.5F;
  return std::ranges::all_of(std::array<Vec3, 4>{{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}}, [&](Vec3 out) {
    const Vec3 side = middle + Vec3{out.x * half.x, 0, out.z * half.z};
    const Vec3 beside = side + out * 0.5F;
    return !rays.blocked({beside, side + out * 0.01F}) && rays.blocked({beside, beside - Vec3{0, half.y + 0.3F, 0}});
  });
}

}  // namespace

Level central_part(const Level& level) {
  if (level.triangles.empty()) return {};
  const Box3 half = middle_half(level);
  const Vec3 middle = lerp(half.min, half.max, 0.5F);
  std::vector<float> distances;
  distances.reserve(level.triangles.size());
  for (const Triangle& triangle : level.triangles) {
    const Box3 box = bounds_of(level.corners(triangle));
    const Vec3 before = box.min - middle;
    const Vec3 after = middle - box.max;
    distances.push_back(std::max({before.x, before.y, before.z, after.x, after.y, after.z}));
  }
  const double share = static_cast<double>(kMostCentralTriangles) / static_cast<double>(distances.size());
  const float reach = std::min(2 * length(half.size()), value_at_rank(distances, std::min(share, 1.0)));

  const std::vector<std::size_t> sky_box = sky_box_of(level);
  Level centre{.groups = {Group{}}};
  for (std::size_t at = 0; at < distances.size() && centre.triangles.size() < kMostCentralTriangles; ++at) {
    if (distances[at] > reach || std::ranges::binary_search(sky_box, at)) continue;
    const auto first = static_cast<std::uint32_t>(centre.vertices.size());
    for (const Vec3 corner : level.corners(level.triangles[at])) centre.vertices.push_back(corner - middle);
    centre.triangles.push_back({{first, first + 1, first + 2}, 0});
  }
  return centre;
}

double LevelMeasures::oversize() const {
  // The usual lengths are typical of public levels in metres, from dungeons to deathmatch maps.
  // A level of plain boxes has no face lower than its walls.
  std::vector<double> ratios{std::min({step, wall.value_or(2 * step) / 2, headroom.value_or(2 * step) / 2}) / 0.8};
  if (wall) ratios.push_back(*wall / 4.5);
  if (headroom) ratios.push_back(*headroom / 3.5);
  // Open ground between low walls says nothing of the unit.
  if (passage && wall) ratios.push_back(std::min(*passage, 2 * *wall) / 6.5);
  double product = 1;
  for (const double ratio : ratios) product *= ratio;
  return std::pow(product, 1 / static_cast<double>(ratios.size()));
}

std::vector<float> face_heights(const Level& level) {
  std::vector<float> heights;
  for (const Triangle* face : sample_faces(level)) {
    if (const Facet facet(level, *face); is_built_face(facet)) heights.push_back(facet.box.size().y);
  }
  if (!are_enough(heights, level)) return {};
  std::ranges::sort(heights);
  return heights;
}

std::optional<LevelMeasures> measure_level(const Level& level) {
  const std::vector<float> heights = face_heights(level);
  if (heights.empty()) return std::nullopt;
  const float step = value_at_rank(heights, 0.25);
  const RayScene rays(level, GroupMask(level.groups.size(), true));
  const float reach = length(level.bounds().size());
  const float margin = std::min(step / 50, reach / 1000);
  // The distance to the next surface, or 0 if there is none.
  const auto gap = [&](Vec3 from, Vec3 direction) {
    const std::optional<RayHit> hit = rays.first_hit({from + direction * margin, from + direction * (margin + reach)});
    return hit ? margin + hit->fraction * reach : 0.0F;
  };

  // Winding cannot be trusted to tell a face's open side, so it is taken to be the one with more room.
  constexpr Vec3 kUp{0, 1, 0};
  std::vector<float> walls;
  std::vector<float> headrooms;
  std::vector<float> passages;
  Random random(1);
  for (const Triangle* face : sample_faces(level)) {
    const Facet facet(level, *face);
    const Vec3 point = point_on_face(level.corners(*face), random);
    const Vec3 out = narrow(facet.normal);
    if (is_built_face(facet)) {
      walls.push_back(std::max(gap(point + out * margin, -kUp), gap(point - out * margin, -kUp)));
      // A gap that is narrower than its face is high may be the inside of a wall.
      const float passage = std::max(gap(point, out), gap(point, -out));
      if (passage > facet.box.size().y) passages.push_back(passage);
    } else if (facet.is_flat()) {
      // With open sky on one side, the other is only the thickness of a slab.
      const float above = gap(point, kUp);
      const float below = gap(point, -kUp);
      if (above > 0 && below > 0) headrooms.push_back(std::max(above, below));
    }
  }
  std::erase(walls, 0.0F);
  return LevelMeasures{.step = widen(step),
                       .wall = typical_length(walls, level, 0.75),
                       .headroom = typical_length(headrooms, level, 0.5),
                       .passage = typical_length(passages, level, 0.5)};
}

ObjectShares object_shares(const Level& level) {
  const RayScene rays(level, GroupMask(level.groups.size(), true));
  std::vector<std::size_t> props;
  std::vector<std::size_t> blocks;
  std::size_t upright_triangles = 0;
  for (const SeparateObject& object : separate_objects(level)) {
    upright_triangles += object.upright_triangles;
    const Vec3 size = object.box.size();
    const float breadth = std::max(size.x, size.z);
    // A wall, a slab, a kerb or a lone face.
    if (breadth > 6 * std::min({size.x, size.y, size.z})) continue;
    if (size.y > 3.05F) {
      if (object.triangles <= kTrianglesOfABox && object.upright_triangles >= 8)
        blocks.push_back(object.upright_triangles);
    } else if (size.y > 0.7F && breadth < 13 && stands_free(object.box, rays)) {
      props.push_back(object.upright_triangles);
    }
  }
  const auto share_of = [&](const std::vector<std::size_t>& kind) {
    return kind.size() < 3 ? 0
                           : std::accumulate(kind.begin(), kind.end(), 0.0) / static_cast<double>(upright_triangles);
  };
  return {.props = share_of(props), .blocks = share_of(blocks)};
}

std::optional<double> storey_height(const Level& level, int axis) {
  const Vec3d size = widen(level.bounds().size());
  const double grain = size[axis] / 2000;
  if (grain <= 0) return std::nullopt;
  std::map<long, double> planes_m2;
  for (const Triangle& triangle : level.triangles) {
    if (const Facet facet(level, triangle); facet.faces_axis(axis))
      planes_m2[std::lround(widen(facet.box.min[axis]) / grain)] += facet.area_m2;
  }
  const double section_m2 = size[(axis + 1) % 3] * size[(axis + 2) % 3];
  std::vector<double> gaps;
  std::optional<long> last;
  for (const auto& [place, area_m2] : planes_m2) {
    if (area_m2 < 0.8 * section_m2) continue;
    if (last) gaps.push_back(static_cast<double>(place - *last) * grain);
    last = place;
  }
  if (gaps.empty()) return std::nullopt;
  // The small gaps are the insides of slabs.
  std::erase_if(gaps, [widest = std::ranges::max(gaps)](double gap) { return gap < widest / 3; });
  if (gaps.size() < 2) return std::nullopt;
  return value_at_rank(gaps, 0.5);
}

}  // namespace sensebench

#include "tests/independent/stealth_physics.hpp"

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace sensebench::test::stealth_game {
namespace {

/// Part of a segment, in fractions of its length.
struct Interval {
  float enter = 0;
  float leave = 1;
};

void clip_to_slab(Interval& inside, float start, float step, float low, float high) {
  if (step == 0) {
    if (start < low || start > high) inside.leave = -1;
    return;
  }
  inside.enter = std::max(inside.enter, ((step > 0 ? low : high) - start) / step);
  inside.leave = std::min(inside.leave, ((step > 0 ? high : low) - start) / step);
}

/// The fraction of a segment that is inside a box; negative if it misses.
float fraction_in_box(Vec from, Vec step, Vec low, Vec high) {
  Interval inside;
  clip_to_slab(inside, from.x, step.x, low.x, high.x);
  clip_to_slab(inside, from.y, step.y, low.y, high.y);
  clip_to_slab(inside, from.z, step.z, low.z, high.z);
  return inside.leave - inside.enter;
}

/// Möller and Trumbore's test, two-sided. Gives the fraction of `step` at the hit.
std::optional<float> hit_triangle(Vec from, Vec step, const std::array<Vec, 3>& corners) {
  const Vec edge1 = corners[1] - corners[0];
  const Vec edge2 = corners[2] - corners[0];
  const Vec offset = from - corners[0];
  const Vec p = cross(step, edge2);
  const Vec q = cross(offset, edge1);
  const float determinant = dot(edge1, p);
  if (determinant == 0) return std::nullopt;
  const float u = dot(offset, p) / determinant;
  const float v = dot(step, q) / determinant;
  constexpr float kSeam = 1e-6F;  // Keeps a ray from slipping between two triangles that share an edge.
  if (u < -kSeam || v < -kSeam || u + v > 1 + kSeam) return std::nullopt;
  const Vec normal = unit(cross(edge1, edge2));
  if (std::abs(dot(offset, normal)) <= 1e-3F && std::abs(dot(offset + step, normal)) <= 1e-3F) return std::nullopt;
  return dot(edge2, q) / determinant;
}

float distance_to_segment(Vec point, Vec from, Vec to) {
  const Vec step = to - from;
  return length(from + step * std::clamp(dot(point - from, step) / dot(step, step), 0.0F, 1.0F) - point);
}

}  // namespace

Mesh read_obj(const std::filesystem::path& obj) {
  std::ifstream file(obj);
  Mesh mesh{{}, {""}};
  std::vector<Vec> vertices;
  std::size_t group = 0;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string word;
    words >> word;
    if (word == "v") {
      Vec& vertex = vertices.emplace_back();
      words >> vertex.x >> vertex.y >> vertex.z;
    } else if ((word == "g" || word == "o") && words >> word) {
      group = static_cast<std::size_t>(std::ranges::find(mesh.groups, word) - mesh.groups.begin());
      if (group == mesh.groups.size()) mesh.groups.push_back(word);
    } else if (word == "f") {
      std::vector<Vec> corners;
      while (words >> word) {
        const long index = std::stol(word);  // Stops at the slash of `v/vt/vn`.
        corners.push_back(vertices.at(static_cast<std::size_t>(index < 0 ? std::ssize(vertices) + index : index - 1)));
      }
      for (std::size_t i = 2; i < corners.size(); ++i)
        mesh.triangles.push_back({{corners[0], corners[i - 1], corners[i]}, Surface::kStone, group});
    }
  }
  if (mesh.triangles.empty()) throw std::runtime_error("no triangles in " + obj.string());
  return mesh;
}

Colliders::Colliders(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  build(0, triangles_.size());
}

Colliders::Colliders(const std::filesystem::path& obj) : triangles_(read_obj(obj).triangles) {
  add_box(Surface::kEastDoor, {9.4F, 10, -3.5F}, {9.5F, 14.7F, 3.5F});
  add_box(Surface::kNorthDoor, {-3.5F, 10, -30.1F}, {3.5F, 14.7F, -30});
  add_box(Surface::kBush, {2, 10, -23}, {4, 11.9F, -21});
  add_box(Surface::kBush, {37, 10, 1}, {39, 11.9F, 3});
  add_box(Surface::kBush, {-2, 10, -15.3F}, {2, 11.9F, -15});
  add_box(Surface::kStone, {19, 10, -0.7F}, {20.4F, 11.1F, 0.7F});
  add_box(Surface::kWindow, {42, 10, 0.5F}, {42.05F, 13, 3});
  add_box(Surface::kBanner, {-5, 10, -21.5F}, {-4.95F, 13, -18.5F});
  build(0, triangles_.size());
}

void Colliders::add_box(Surface surface, Vec low, Vec high) {
  const auto corner = [&](int bits) {
    return Vec{(bits & 1) != 0 ? high.x : low.x, (bits & 2) != 0 ? high.y : low.y, (bits & 4) != 0 ? high.z : low.z};
  };
  constexpr std::array<std::array<int, 4>, 6> kBoxQuads = {
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  for (const auto& [a, b, c, d] : kBoxQuads) {
    triangles_.push_back({{corner(a), corner(b), corner(c)}, surface});
    triangles_.push_back({{corner(a), corner(c), corner(d)}, surface});
  }
}

void Colliders::build(std::size_t first, std::size_t count) {
  const auto begin = triangles_.begin() + static_cast<std::ptrdiff_t>(first);
  const auto end = begin + static_cast<std::ptrdiff_t>(count);
  Vec low = begin->corners[0];
  Vec high = low;
  for (auto triangle = begin; triangle != end; ++triangle) {
    for (const Vec& p : triangle->corners) {
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
  }
  const bool leaf = count <= 8;
  const Vec padding{1e-3F, 1e-3F, 1e-3F};
  const std::size_t index = nodes_.size();
  nodes_.push_back({low - padding, high + padding, first, leaf ? count : 0, 0});
  if (!leaf) {
    const Vec size = high - low;
    const float Vec::* axis = size.x > size.z ? &Vec::x : &Vec::z;
    if (size.y > size.*axis) axis = &Vec::y;
    std::nth_element(begin, begin + (end - begin) / 2, end,
                     [axis](const Triangle& a, const Triangle& b) { return a.corners[0].*axis < b.corners[0].*axis; });
    build(first, count / 2);
    build(first + count / 2, count - count / 2);
  }
  nodes_[index].after_subtree = nodes_.size();
}

std::vector<RayHit> Colliders::cast(Vec from, Vec to) const {
  const Vec step = to - from;
  const float metres = length(step);
  const float skin = std::min(metres * 1e-4F, 0.01F);
  std::vector<RayHit> hits;
  for (std::size_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    if (fraction_in_box(from, step, node.low, node.high) < 0) {
      index = node.after_subtree;
      continue;
    }
    for (std::size_t i = node.first; i < node.first + node.count; ++i) {
      const float distance = hit_triangle(from, step, triangles_[i].corners).value_or(0) * metres;
      if (distance > skin && distance < metres - skin)
        hits.push_back({distance, triangles_[i].surface, triangles_[i].group});
    }
    ++index;
  }
  std::sort(hits.begin(), hits.end(), [](const RayHit& a, const RayHit& b) { return a.distance_m < b.distance_m; });
  return hits;
}

float chord_of_box(Vec from, Vec to, Vec centre, Vec size, float yaw_radians) {
  const Vec step = yawed(to - from, -yaw_radians);
  const float fraction = fraction_in_box(yawed(from - centre, -yaw_radians), step, size * -0.5F, size * 0.5F);
  return std::max(fraction, 0.0F) * length(step);
}

float chord_of_sphere(Vec from, Vec to, Vec centre, float diameter) {
  const Vec direction = unit(to - from);
  const float nearest = dot(centre - from, direction);
  const Vec miss = from + direction * nearest - centre;
  const float half = std::sqrt(std::max(diameter * diameter / 4 - dot(miss, miss), 0.0F));
  return std::max(std::min(nearest + half, length(to - from)) - std::max(nearest - half, 0.0F), 0.0F);
}

bool touches_capsule(Vec from, Vec to, Vec centre, float diameter, float height) {
  const float radius = diameter / 2;
  const float half_axis = height / 2 - radius;
  // A segment that meets the side of the cylinder, but is nearest to the axis beyond an end, also meets that end's
  // ball.
  const Vec step = flat(to - from);
  const float along = std::clamp(dot(centre - from, step) / std::max(dot(step, step), 1e-12F), 0.0F, 1.0F);
  const Vec nearest = from + (to - from) * along - centre;
  if (length(flat(nearest)) > radius) return false;
  return std::abs(nearest.y) <= half_axis || distance_to_segment(centre + up(half_axis), from, to) <= radius ||
         distance_to_segment(centre - up(half_axis), from, to) <= radius;
}

}  // namespace sensebench::test::stealth_game

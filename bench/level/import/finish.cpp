#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/clip.hpp"
#include "bench/level/import/conventions.hpp"
#include "bench/level/import/formats.hpp"
#include "bench/level/import/triangulate.hpp"
#include "bench/text/limits.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

bool is_inside_clip_box(const Box3& box, Vec3d p) {
  const Vec3d min = widen(box.min);
  const Vec3d max = widen(box.max);
  return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y && p.z >= min.z && p.z <= max.z;
}

/// Copies triangles into a Level, with just the vertices and groups that they use.
class LevelCompactor {
 public:
  LevelCompactor(RawLevel& raw, std::string_view name)
      : raw_(raw), name_(name), vertices_(raw.vertices.size(), kUnused), groups_(raw.groups.size(), kUnused) {}

  /// Returns false for a triangle that has no area once its corners are floats.
  bool keep(Triangle triangle) {
    const auto rounded = [&](std::size_t corner) {
      return widen(in_floats(raw_.vertices[triangle.corners[corner]], triangle.group));
    };
    if (has_zero_area(rounded(0), rounded(1), rounded(2))) return false;
    for (std::uint32_t& corner : triangle.corners) {
      if (vertices_[corner] == kUnused) {
        vertices_[corner] = static_cast<std::uint32_t>(level_.vertices.size());
        level_.vertices.push_back(narrow(raw_.vertices[corner]));
      }
      corner = vertices_[corner];
    }
    if (groups_[triangle.group] == kUnused) {
      groups_[triangle.group] = static_cast<std::uint32_t>(level_.groups.size());
      level_.groups.push_back(raw_.groups[triangle.group]);
    }
    level_.triangles.push_back({triangle.corners, groups_[triangle.group]});
    return true;
  }

  void keep_polygon(const std::vector<Vec3d>& polygon, std::uint32_t group) {
    const auto first = static_cast<std::uint32_t>(raw_.vertices.size());
    raw_.vertices.insert(raw_.vertices.end(), polygon.begin(), polygon.end());
    vertices_.resize(raw_.vertices.size(), kUnused);
    for (std::uint32_t at = 2; at < polygon.size(); ++at) keep({{first, first + at - 1, first + at}, group});
  }

  Level build() && { return std::move(level_); }

 private:
  static constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();

  Vec3 in_floats(Vec3d p, std::uint32_t group) const {
    if (within_coordinate_limit(p)) return narrow(p);
    throw Error(
        fmt::format("{}: '{}' has a vertex at ({:g}, {:g}, {:g}), more than {:g} km out; check --scale, move "
                    "the level to the origin, or exclude that group",
                    name_, raw_.groups[group].name, p.x, p.y, p.z, kMaxCoordinateM / 1000));
  }

  RawLevel& raw_;
  std::string_view name_;
  std::vector<std::uint32_t> vertices_;  ///< From raw_'s indices to level_'s, as is groups_.
  std::vector<std::uint32_t> groups_;
  Level level_;
};

std::string why_level_is_empty(const LevelFile& file, const Box3& bounds) {
  if (file.clipped > 0) {
    return fmt::format(
        "no triangles inside the clip box; the level reaches from ({:g}, {:g}, {:g}) to ({:g}, {:g}, {:g})",
        bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
  }
  if (file.excluded > 0) return "no triangles that are not excluded; narrow the patterns of exclude";
  if (!file.conventions_note.empty()) return "no triangles to keep: " + file.conventions_note;
  if (file.dropped > 0) return "no triangles with any area; check the scale of its objects";
  if (file.lines_and_points > 0) return "no triangles, only lines and points; export the level with its faces";
  return "no triangles; export the level with its meshes selected";
}

}  // namespace

LevelFile finish_level(RawLevel raw, const LevelOptions& options, std::string_view name) {
  const Transform& transform = options.transform;
  if (!std::isfinite(transform.scale) || transform.scale <= 0) {
    throw Error(fmt::format("{}: the scale is {}; it must be above 0", name, transform.scale));
  }
  for (Vec3d& vertex : raw.vertices) vertex = transform.exact_point(vertex);
  const std::vector<Omission> omissions = choose_groups(raw, options);

  LevelFile file{.lines_and_points = raw.lines_and_points, .conventions_note = describe_omissions(raw, omissions)};
  LevelCompactor compactor(raw, name);
  Box3 clipped_bounds;
  const auto inside = [&](Vec3d p) { return !options.clip || is_inside_clip_box(*options.clip, p); };
  for (Triangle triangle : raw.triangles) {
    if (transform.flip_axis) std::swap(triangle.corners[1], triangle.corners[2]);
    const Vec3d a = raw.vertices[triangle.corners[0]];
    const Vec3d b = raw.vertices[triangle.corners[1]];
    const Vec3d c = raw.vertices[triangle.corners[2]];
    if (omissions[triangle.group] != Omission::kNone) {
      if (omissions[triangle.group] == Omission::kExcluded) ++file.excluded;
    } else if (!inside(a) || !inside(b) || !inside(c)) {
      ++file.clipped;
      for (const Vec3d corner : {a, b, c}) clipped_bounds.add(narrow(corner));
      compactor.keep_polygon(clip_to_box({a, b, c}, *options.clip), triangle.group);
    } else if (has_zero_area(a, b, c) || !compactor.keep(triangle)) {
      ++file.dropped;
    }
  }
  file.level = std::move(compactor).build();
  if (file.level.triangles.empty())
    throw Error(fmt::format("{} has {}", name, why_level_is_empty(file, clipped_bounds)));
  return file;
}

}  // namespace sensebench

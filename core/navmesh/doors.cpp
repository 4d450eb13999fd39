#include "core/navmesh/doors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/geometry/box_tree.hpp"
#include "core/navmesh/editor.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

constexpr float kDoorPlayM = 0.03F;      // A gap this narrow, between leaves or at the frame, is no way through.
constexpr float kDoorHeadroomM = 1.5F;   // A door that starts higher above a floor belongs to the next storey.
constexpr float kDoorLowestTopM = 0.2F;  // One that ends lower above a floor belongs to the storey below.

/// Triangles of one door that hang together. Several doorways may share a door's name.
struct DoorLeaf {
  Box3 box;
  std::vector<std::array<Vec3, 3>> triangles;
};

void add_to_leaves(std::vector<DoorLeaf>& leaves, const std::array<Vec3, 3>& triangle) {
  DoorLeaf joined{bounds_of(triangle), {triangle}};
  const Box3 reach = grown(joined.box, kDoorPlayM, 0);
  for (DoorLeaf& leaf : leaves) {
    if (!leaf.box.overlaps(reach)) continue;
    joined.box.add(leaf.box.min);
    joined.box.add(leaf.box.max);
    if (leaf.triangles.size() > joined.triangles.size()) leaf.triangles.swap(joined.triangles);
    joined.triangles.insert(joined.triangles.end(), leaf.triangles.begin(), leaf.triangles.end());
    leaf.triangles.clear();
  }
  std::erase_if(leaves, [](const DoorLeaf& leaf) { return leaf.triangles.empty(); });
  leaves.push_back(std::move(joined));
}

/// A door in plan: the stretch from `start` that runs `length` in the direction `along`.
struct DoorLine {
  Vec3d start;
  Vec3d along;
  double length = 0;
  double width = 0;  ///< Points this close are on the line.

  double reach(Vec3d point) const { return dot(point - start, along); }
  double offset(Vec3d point) const { return plan_side(start, start + along, point); }
  int side(Vec3d point) const {
    if (std::abs(offset(point)) <= width) return 0;
    return offset(point) > 0 ? 1 : -1;
  }
  Vec3d crossing(Vec3d a, Vec3d b) const { return lerp(a, b, offset(a) / (offset(a) - offset(b))); }
};

DoorLine line_of_leaf(const DoorLeaf& leaf) {
  // The faces' normals are summed by area at twice their angle, so that the front and the back add up.
  double cosines = 0;
  double sines = 0;
  for (const std::array<Vec3, 3>& t : leaf.triangles) {
    const Vec3d normal = in_plan(cross(widen(t[1]) - widen(t[0]), widen(t[2]) - widen(t[0])));
    const Vec3d unit = normalized(normal);
    cosines += length(normal) * (unit.x * unit.x - unit.z * unit.z);
    sines += length(normal) * 2 * unit.x * unit.z;
  }
  const double size = std::sqrt(cosines * cosines + sines * sines);
  const Vec3d across = normalized(cosines >= 0 ? Vec3d{size + cosines, 0, sines} : Vec3d{sines, 0, size - cosines});
  const Vec3d along{-across.z, 0, across.x};

  const Vec3d origin = widen(leaf.box.min);
  Box3 extent;  // x runs along the door and z across it.
  for (const std::array<Vec3, 3>& triangle : leaf.triangles) {
    for (const Vec3 corner : triangle) {
      extent.add(narrow(Vec3d{dot(widen(corner) - origin, along), 0, dot(widen(corner) - origin, across)}));
    }
  }
  return {
      .start = origin + along * widen(extent.min.x - kDoorPlayM) + across * widen(extent.min.z + extent.max.z) / 2.0,
      .along = along,
      .length = widen(extent.size().x + 2 * kDoorPlayM),
      .width = seam_width_at(leaf.box.min)};
}

/// The middle of the stretch of a door that runs through or along a polygon.
std::optional<Vec3d> meeting_with_door(const DoorLine& line, std::span<const Vec3d> outline) {
  double first = std::numeric_limits<double>::infinity();
  double last = -first;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3d a = outline[i];
    const Vec3d b = outline[(i + 1) % outline.size()];
    if (line.side(a) != 0 && line.side(a) != -line.side(b)) continue;
    const double reach = line.reach(line.side(a) == 0 ? a : line.crossing(a, b));
    first = std::min(first, reach);
    last = std::max(last, reach);
  }
  first = std::max(first, 0.0);
  last = std::min(last, line.length);
  if (first >= last) return std::nullopt;
  return line.start + line.along * ((first + last) / 2);
}

/// Returns the new polygon, if the line has corners on both sides.
std::optional<PolygonId> split_along_door(NavMeshEditor& editor, PolygonId polygon, const DoorLine& line) {
  for (std::size_t edge = editor.ring(polygon).size(); edge-- > 0;) {
    const Vec3d a = editor.corner(polygon, edge);
    const Vec3d b = editor.corner(polygon, edge + 1);
    if (line.side(a) * line.side(b) < 0) editor.split_edge(polygon, edge, line.crossing(a, b));
  }
  std::optional<std::size_t> to_left;
  std::optional<std::size_t> to_right;
  for (std::size_t edge = 0; edge < editor.ring(polygon).size(); ++edge) {
    if (line.side(editor.corner(polygon, edge)) != 0) continue;
    const int next = line.side(editor.corner(polygon, edge + 1));
    if (next != 0) (next > 0 ? to_left : to_right) = edge;
  }
  if (!to_left || !to_right) return std::nullopt;
  return editor.split_polygon(polygon, std::min(*to_left, *to_right), std::max(*to_left, *to_right));
}

void mark_door_portals(NavMeshEditor& editor, PolygonId polygon, const DoorLine& line, DoorId door) {
  for (std::size_t edge = 0; edge < editor.ring(polygon).size(); ++edge) {
    const Vec3d a = editor.corner(polygon, edge);
    const auto b = [&] { return editor.corner(polygon, edge + 1); };
    if (editor.ring(polygon)[edge].neighbour == kNoPolygon || line.side(a) != 0 || line.side(b()) != 0) continue;
    for (const double end : {0.0, line.length}) {
      const double before = end - line.reach(a);
      const double after = line.reach(b()) - end;
      if (before * after > 0 && std::min(std::abs(before), std::abs(after)) > line.width) {
        editor.split_edge(polygon, edge, lerp(a, b(), before / (before + after)));
      }
    }
    const double middle = line.reach(lerp(a, b(), 0.5));
    if (middle >= 0 && middle <= line.length) editor.set_door(polygon, edge, door);
  }
}

}  // namespace

void cut_doors(NavMesh& mesh, const Level& level) {
  if (level.doors.empty()) return;
  std::vector<std::vector<DoorLeaf>> leaves(level.doors.size());
  for (const Triangle& triangle : level.triangles) {
    const Group& group = level.groups[triangle.group];
    if (group.door != kNoDoor && group.blocks_walkers) add_to_leaves(leaves[group.door], level.corners(triangle));
  }

  const BoxTree tree(polygon_bounds(mesh));
  NavMeshEditor editor(mesh);
  std::vector<std::vector<PolygonId>> added_to(mesh.polygons.size());
  for (DoorId door = 0; door < leaves.size(); ++door) {
    for (const DoorLeaf& leaf : leaves[door]) {
      const DoorLine line = line_of_leaf(leaf);
      tree.for_each(grown(leaf.box, kDoorPlayM, kDoorHeadroomM), [&](PolygonId source) {
        std::vector<PolygonId> parts = added_to[source];
        parts.push_back(source);
        for (const PolygonId part : parts) {
          const std::optional<Vec3d> meeting = meeting_with_door(line, editor.outline(part));
          if (!meeting) continue;
          const float floor = height_at(mesh, source, narrow(*meeting));
          if (leaf.box.min.y > floor + kDoorHeadroomM || leaf.box.max.y < floor + kDoorLowestTopM) continue;
          if (const std::optional<PolygonId> added = split_along_door(editor, part, line)) {
            added_to[source].push_back(*added);
            mark_door_portals(editor, *added, line, door);
          }
          mark_door_portals(editor, part, line, door);
        }
      });
    }
  }
  mesh = editor.finish();
}

}  // namespace sensebench

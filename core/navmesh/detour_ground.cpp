#include "core/navmesh/detour_ground.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/error.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/stitch.hpp"

namespace sensebench {

void DetourGround::refuse(const std::string& fault) const { throw Error(fault + "; " + placing_.advice); }

template <typename T>
const T& DetourGround::item(const std::vector<T>& items, std::size_t index, const char* kind) const {
  if (index >= items.size())
    refuse(std::string("a polygon uses ") + kind + " " + std::to_string(index) + " of " + std::to_string(items.size()));
  return items[index];
}

std::vector<Vec3d> DetourGround::clipped(std::vector<Vec3d> polygon) const {
  if (signed_plan_area(polygon) < 0) std::ranges::reverse(polygon);
  return placing_.clip(std::move(polygon));
}

void DetourGround::add(const DetourTile& tile) {
  const float climb_m = narrow(widen(tile.climb) * placing_.scale);
  if (!std::isfinite(climb_m) || climb_m < 0) refuse("its agents climb " + std::to_string(climb_m) + " m");
  for (std::size_t index = 0; index < tile.polygons.size(); ++index) {
    const dtPoly& polygon = tile.polygons[index];
    if (polygon.getType() != DT_POLYTYPE_GROUND || polygon.flags == 0) continue;
    const std::vector<Vec3d> corners = corners_of(tile, polygon);
    const std::vector<Vec3d> outline = outline_of(corners);
    if (outline.empty()) continue;
    // Detour joins the edges of two tiles across twice the climb.
    const auto at_border = [](unsigned short neighbour) { return (neighbour & DT_EXT_LINK) != 0; };
    const bool on_border = std::ranges::any_of(std::span(polygon.neis).first(corners.size()), at_border);
    add_polygon(outline, index < tile.details.size() ? surface_of(tile, tile.details[index], corners) : Surface{},
                on_border ? 2 * climb_m : climb_m);
  }
}

std::vector<Vec3d> DetourGround::corners_of(const DetourTile& tile, const dtPoly& polygon) const {
  if (polygon.vertCount < 3 || polygon.vertCount > DT_VERTS_PER_POLYGON)
    refuse("a polygon has " + std::to_string(polygon.vertCount) + " corners");
  std::vector<Vec3d> corners;
  for (const unsigned short vertex : std::span(polygon.verts).first(polygon.vertCount))
    corners.push_back(placing_.place(item(tile.vertices, vertex, "vertex")));
  return corners;
}

std::vector<Vec3d> DetourGround::outline_of(const std::vector<Vec3d>& corners) const {
  Box3 box;
  for (const Vec3d corner : corners) box.add(narrow(corner));
  const double seam_m = std::max(seam_width_at(box.min), seam_width_at(box.max));
  std::vector<Vec3d> outline;
  for (const Vec3d corner : clipped(corners)) {
    const auto same = [&](Vec3d kept) { return plan_distance(kept, corner) <= seam_m; };
    if (std::ranges::none_of(outline, same)) outline.push_back(widen(narrow(corner)));
  }
  double longest_m = 0;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Vec3d from = outline[at];
    const Vec3d to = outline[(at + 1) % outline.size()];
    const auto outside = [&](Vec3d p) { return plan_side(from, to, p) < -seam_m * plan_distance(from, to); };
    if (std::ranges::any_of(outline, outside)) refuse("a polygon is not convex");
    longest_m = std::max(longest_m, plan_distance(from, to));
  }
  return signed_plan_area(outline) > seam_m * longest_m / 2 ? outline : std::vector<Vec3d>{};
}

DetourGround::Surface DetourGround::surface_of(const DetourTile& tile, const dtPolyDetail& detail,
                                               const std::vector<Vec3d>& corners) const {
  const auto point = [&](std::size_t index) {
    if (index < corners.size()) return corners[index];
    return placing_.place(item(tile.detail_vertices, detail.vertBase + index - corners.size(), "detail vertex"));
  };
  Surface surface;
  for (std::size_t at = 0; at < detail.triCount; ++at) {
    const auto& triangle = item(tile.detail_triangles, detail.triBase + at, "detail triangle");
    add_fan(clipped({point(triangle[0]), point(triangle[1]), point(triangle[2])}), surface);
  }
  return surface;
}

void DetourGround::add_polygon(const std::vector<Vec3d>& outline, const Surface& surface, float max_step_m) {
  for (const Vec3d corner : outline) {
    const auto [entry, added] =
        vertex_at_.try_emplace({corner.x, corner.y, corner.z}, static_cast<std::uint32_t>(loose_.vertices.size()));
    if (added) loose_.vertices.push_back(narrow(corner));
    loose_.edges.push_back({entry->second});
  }
  // Now and then Recast's detail triangles overlap or leave a hole. The outline alone then gives the heights.
  double covered_m2 = 0;
  for (const auto& [a, b, c] : surface) covered_m2 += plan_side(widen(a), widen(b), widen(c)) / 2;
  if (std::abs(covered_m2 / signed_plan_area(outline) - 1) < 0.01) {
    loose_.surface.insert(loose_.surface.end(), surface.begin(), surface.end());
  } else {
    add_fan(outline, loose_.surface);
  }
  loose_.close_polygon();
  max_step_m_.push_back(max_step_m);
}

NavMesh DetourGround::stitched() && { return stitch_polygons(std::move(loose_), max_step_m_); }

NavMesh navmesh_from_detour(const dtNavMesh& mesh) {
  const auto points_of = [](const float* coordinates, int count) {
    std::vector<Vec3> points;
    for (const float* at = coordinates; std::ssize(points) < count; at += 3) points.push_back({at[0], at[1], at[2]});
    if (!std::ranges::all_of(points, [](Vec3 point) { return is_finite(point); }))
      throw Error("a vertex of the navmesh is not finite; build the navmesh again");
    return points;
  };
  DetourGround ground(DetourGround::Placing{});
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& live = *mesh.getTile(index);
    if (live.header == nullptr) continue;
    const dtMeshHeader& header = *live.header;
    DetourTile tile{header.walkableClimb,
                    points_of(live.verts, header.vertCount),
                    {live.polys, live.polys + header.polyCount},
                    {live.detailMeshes, live.detailMeshes + header.detailMeshCount},
                    points_of(live.detailVerts, header.detailVertCount)};
    for (const unsigned char* at = live.detailTris; std::ssize(tile.detail_triangles) < header.detailTriCount; at += 4)
      tile.detail_triangles.push_back({at[0], at[1], at[2], at[3]});
    ground.add(tile);
  }
  return std::move(ground).stitched();
}

}  // namespace sensebench

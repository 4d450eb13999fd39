#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <DetourNavMesh.h>

#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// The arrays of one of Detour's tiles that describe the ground.
struct DetourTile {
  float climb = 0;
  std::vector<Vec3> vertices = {};
  std::vector<dtPoly> polygons = {};
  std::vector<dtPolyDetail> details = {};
  std::vector<Vec3> detail_vertices = {};
  std::vector<std::array<std::uint8_t, 4>> detail_triangles = {};
};

/// Gathers the polygons of tiles, and then joins them. It throws an Error for a tile that is damaged.
class DetourGround {
 public:
  /// How the tiles lie in the world.
  struct Placing {
    double scale = 1;
    std::function<Vec3d(Vec3)> place = [](Vec3 point) { return widen(point); };
    /// Cuts a convex polygon down to the part that is wanted.
    std::function<std::vector<Vec3d>(std::vector<Vec3d>)> clip = [](std::vector<Vec3d> whole) { return whole; };
    std::string advice = "build the navmesh again";  ///< Ends each complaint about a tile.
  };

  explicit DetourGround(Placing placing) : placing_(std::move(placing)) {}

  /// Leaves out off-mesh links, and polygons with no flag.
  void add(const DetourTile& tile);
  const NavMesh& gathered() const { return loose_; }
  NavMesh stitched() &&;

 private:
  using Surface = std::vector<std::array<Vec3, 3>>;

  [[noreturn]] void refuse(const std::string& fault) const;
  template <typename T>
  const T& item(const std::vector<T>& items, std::size_t index, const char* kind) const;
  std::vector<Vec3d> corners_of(const DetourTile& tile, const dtPoly& polygon) const;
  std::vector<Vec3d> clipped(std::vector<Vec3d> polygon) const;
  /// Anticlockwise, with no corner twice. It is empty for a sliver, and for a polygon that is clipped away.
  std::vector<Vec3d> outline_of(const std::vector<Vec3d>& corners) const;
  Surface surface_of(const DetourTile& tile, const dtPolyDetail& detail, const std::vector<Vec3d>& corners) const;
  void add_polygon(const std::vector<Vec3d>& outline, const Surface& surface, float max_step_m);

  Placing placing_;
  NavMesh loose_;
  std::map<std::array<double, 3>, std::uint32_t> vertex_at_;
  std::vector<float> max_step_m_;
};

/// The ground of a navmesh that is in metres, with Y up.
NavMesh navmesh_from_detour(const dtNavMesh& mesh);

}  // namespace sensebench

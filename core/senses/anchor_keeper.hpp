#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/base/memory.hpp"
#include "core/model/strategy.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/senses/roster.hpp"

namespace sensebench::library {

/// Keeps agents on the navmesh for a fraction of the cost of finding each anew.
///
/// Only the sources of this tick's sounds, and the listeners near them, need an anchor. Most of those are still on the
/// polygon that they were last found on, and most of the others are a step or two from it.
class AnchorKeeper {
 public:
  explicit AnchorKeeper(const World& world);

  const AnchorFinder& finder() const { return finder_; }
  /// Gives each anchor that hearing will read the point that AnchorFinder would. Returns the observers who may be
  /// in range of a sound.
  Due update(Roster& roster);
  std::size_t memory_bytes() const { return heap_bytes(outlines_, last_polygons_, earshot_, listeners_, walkers_); }

 private:
  /// A polygon's edges as half-planes, laid out so that the compiler tests them side by side.
  struct alignas(64) Outline {
    static constexpr std::size_t kEdges = 8;
    using Column = std::array<float, kEdges>;

    Outline(const NavMesh& mesh, PolygonId polygon, const Box3& bounds);
    /// How far a point is inside each edge, less a margin for rounding.
    Column depths(Vec3 point) const;

    Column normal_x{};
    Column normal_z{};
    Column offset{};  ///< No point is inside a polygon with too many edges.
    Vec3 origin;
    bool is_level = false;  ///< At the origin's height.
  };

  /// An agent, and the polygon on which it is looked for next.
  struct Walker {
    Agent* agent = nullptr;
    PolygonId polygon = 0;
  };

  /// The plan is folded onto a small grid, so that a cell stands for many squares. That only lets in a few more
  /// listeners.
  static constexpr std::uint32_t kCellsASide = 256;
  static constexpr float kCellM = 2;
  static std::uint32_t cell_along(float metres);

  void find_newcomers(const Frame& frame);
  void mark_earshot(Vec3 source, float reach_m);
  /// Anchors the walkers who stand on their polygon, and leaves the others in the list.
  void settle();
  /// Moves each walker across the edge that it is furthest beyond. One that cannot is searched for.
  void step(OpenDoors doors);
  void search(const Walker& walker, OpenDoors doors);

  const World& world_;
  AnchorFinder finder_;
  std::pmr::vector<Outline> outlines_;    ///< By polygon.
  std::vector<PolygonId> last_polygons_;  ///< By id. It is only a guess, so it may be another agent's.
  std::vector<std::uint8_t> earshot_;
  BranchlessList<std::uint32_t> listeners_;
  BranchlessList<Walker> walkers_;
};

}  // namespace sensebench::library

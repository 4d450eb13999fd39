#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Detour's copy of a navmesh. Its doors start shut. Throws an Error for more than Detour's 4 million polygons.
class DetourMesh {
 public:
  explicit DetourMesh(const NavMesh& mesh);
  DetourMesh(DetourMesh&& other) noexcept;
  DetourMesh& operator=(DetourMesh&& other) noexcept;
  ~DetourMesh();

  /// Not while a query runs.
  void set_doors(OpenDoors doors);
  std::size_t memory_bytes() const;

 private:
  friend class DetourQuery;
  struct Tiles;
  std::unique_ptr<Tiles> tiles_;
};

struct DetourWalk {
  enum class Status : std::uint8_t {
    kWhole,
    kPartial,   ///< There is no way, and the walk ends as near as it can.
    kOverflow,  ///< The search ran out of nodes first, so there may be a way.
  };
  Status status = Status::kPartial;
  float length_m = 0;       ///< In plan, after string pulling. Detour's corridor may miss the shortest path.
  std::uint32_t nodes = 0;  ///< That the search touched.
};

struct DetourFlood {
  std::uint32_t nodes = 0;
  bool overflowed = false;  ///< It ran out of nodes, so some polygons within its radius were not reached.
};

/// Path searches for one thread. The mesh must outlive it.
class DetourQuery {
 public:
  /// Detour has no bound on distance, so `max_nodes` (4 to 65,535) is all that ends a search for a sealed room.
  explicit DetourQuery(const DetourMesh& mesh, std::uint32_t max_nodes = 4096);
  DetourQuery(DetourQuery&& other) noexcept;
  DetourQuery& operator=(DetourQuery&& other) noexcept;
  ~DetourQuery();

  /// Without both anchors the walk is partial and has no length. Its turns and its end are appended to `way`, if that
  /// is given; nothing else is allocated.
  DetourWalk walk(const Anchor& from, const Anchor& to, std::vector<Vec3>* way = nullptr);

  /// Finds a way from a valid anchor into each polygon that is joined to it within `radius_m` as the crow flies.
  DetourFlood flood(const Anchor& from, float radius_m);
  /// Straight after flood(), the straightened plan length of its way to a valid anchor; infinity if it has none.
  float walk_in_flood(const Anchor& to);

  std::size_t memory_bytes() const;

 private:
  struct Search;
  std::unique_ptr<Search> search_;
};

}  // namespace sensebench

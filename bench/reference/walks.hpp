#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench::reference {

struct Walk {
  double length_m = 0;         ///< In plan.
  std::vector<Vec3d> corners;  ///< From the first anchor's point to the second's.
};

/// Truly shortest ways over a navmesh. Use one a thread. It copies what it needs of the mesh, and no answer depends on
/// an earlier call. A call costs time for the floor within its limit, not for the whole mesh.
class Walks {
 public:
  explicit Walks(const NavMesh& mesh);
  Walks(Walks&&) noexcept;
  Walks& operator=(Walks&&) noexcept;
  ~Walks();

  /// The plan length of the shortest way from `from` to each of `to`; infinity where none is within `limit_m`, which
  /// is inclusive and may be infinity, or where an anchor is not valid.
  std::vector<double> lengths(const Anchor& from, std::span<const Anchor> to, double limit_m, OpenDoors doors);

  /// The same for one pair, with the way itself.
  std::optional<Walk> shortest(const Anchor& from, const Anchor& to, double limit_m, OpenDoors doors);

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace sensebench::reference

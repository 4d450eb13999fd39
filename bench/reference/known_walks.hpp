#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench::reference {

/// The shortest walks that one search for each sound has found. A judge asks about many of them again, one by one.
class KnownWalks {
 public:
  void start_again(OpenDoors doors) {
    doors_.assign(doors.begin(), doors.end());
    lengths_m_.clear();
  }
  void add(const Anchor& from, const Anchor& to, double length_m) { lengths_m_.emplace(key_of(from, to), length_m); }

  /// Only between these very anchors, with these very doors.
  std::optional<double> length_m(const Anchor& from, const Anchor& to, OpenDoors doors) const {
    const auto found = lengths_m_.find(key_of(from, to));
    return found != lengths_m_.end() && std::ranges::equal(doors, doors_) ? std::optional(found->second) : std::nullopt;
  }

 private:
  using Key = std::pair<std::array<PolygonId, 2>, std::array<float, 4>>;
  static Key key_of(const Anchor& from, const Anchor& to) {
    return {{from.polygon, to.polygon}, {from.point.x, from.point.z, to.point.x, to.point.z}};
  }

  std::vector<std::uint8_t> doors_;
  std::map<Key, double> lengths_m_;
};

}  // namespace sensebench::reference

#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

struct Segment {
  Vec3 from;
  Vec3 to;
};

struct RayHit {
  float fraction = 0;          ///< Along the segment, 0 to 1.
  std::uint32_t triangle = 0;  ///< Into Level::triangles.
};

/// Rays against the triangles of a level that block them, from either side. Queries are thread-safe.
/// A surface that a segment only lies on is no hit: see crossing.hpp.
/// It wraps an Embree scene in robust mode, without which rays leak through the edges that triangles share.
/// Double precision decides where Embree's rounding would be magnified: at a grazing angle, and on very wide triangles.
class RayScene {
 public:
  enum class Use : std::uint8_t {
    kFirstHit,  ///< Every query but all_hits().
    kAllHits,   ///< Every triangle is tested in double precision, which is slower.
  };

  RayScene(const Level& level, const GroupMask& groups, Use use = Use::kFirstHit);
  RayScene(const RayScene&) = delete;
  RayScene& operator=(const RayScene&) = delete;
  ~RayScene();

  bool blocked(const Segment& segment, OpenDoors doors = {}) const;
  std::optional<RayHit> first_hit(const Segment& segment, OpenDoors doors = {}) const;
  /// Appends every hit, in no order. One on a shared edge may come twice. The scene must have been made for this.
  void all_hits(const Segment& segment, OpenDoors doors, std::pmr::vector<RayHit>& hits) const;

  /// Sets `out[i]` to 1 if `segments[i]` is blocked and to 0 if not. Fastest when neighbours lie close together.
  void blocked(std::span<const Segment> segments, OpenDoors doors, std::span<std::uint8_t> out) const;
  /// Sets `out[i]` to the fraction of `segments[i]` at its first hit, or to 1 if it has none. Tuned for a fan,
  /// and approximate where a segment lies on a surface.
  void first_hits(std::span<const Segment> segments, OpenDoors doors, std::span<float> out) const;

 private:
  struct Embree;
  std::unique_ptr<Embree> embree_;
};

std::string embree_version();

}  // namespace sensebench

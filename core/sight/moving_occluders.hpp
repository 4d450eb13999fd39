#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/geometry/grid.hpp"
#include "core/model/frame.hpp"
#include "core/model/world.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// Rays from several eyes to one point, as a structure of arrays. Only the first `size` are valid.
struct RayBundle {
  std::vector<float> x, y, z;  ///< The eyes.
  std::vector<AgentId> observers;
  std::vector<std::uint32_t> tags;    ///< User data.
  std::vector<std::uint32_t> shapes;  ///< A scratch buffer.
  std::size_t size = 0;

  void make_room(std::size_t rays, std::size_t shape_count) {
    const auto grow = [](std::size_t count, auto&... columns) {
      ((columns.size() < count + kSimdOverrun ? columns.resize(count + count / 2 + kSimdOverrun) : void()), ...);
    };
    grow(rays, x, y, z, observers, tags);
    grow(shape_count, shapes);
  }
  void add(Vec3 eye, AgentId observer, std::uint32_t tag) {
    x[size] = eye.x;
    y[size] = eye.y;
    z[size] = eye.z;
    observers[size] = observer;
    tags[size++] = tag;
  }
  std::size_t memory_bytes() const { return heap_bytes(x, y, z, observers, tags, shapes); }
};

/// The blockers and bodies that stop one kind's sight on one tick. They all move, so they are sorted into a grid afresh
/// on each tick, and nothing is cached. Test a ray here only once the level has let it through: most never get that
/// far.
class MovingOccluders {
 public:
  /// The bounding circles of some shapes, in grid order, as a structure of arrays.
  struct Circles {
    Grid grid;
    float widest_m = 0;  ///< The greatest radius.
    std::vector<float> x, z, radius_m;
    std::vector<AgentId> id;
  };

  /// A blocker's own axes, in the world.
  using Axes = std::array<Vec3, 3>;

  /// Blockers and bodies are apart, so that one wide cloud does not widen every search for bodies.
  struct Shapes {
    std::span<const Blocker> blockers;
    std::vector<Axes> blocker_axes;
    Circles blocker_circles;
    std::vector<const Agent*> bodies;
    Circles body_circles;
  };

  MovingOccluders(const World& world, LayerMask bodies);

  /// It points into the frame until the next call.
  void update(const Frame& frame);
  const Shapes& shapes() const { return shapes_; }
  std::size_t size() const { return shapes_.blockers.size() + shapes_.bodies.size(); }
  /// Whether they stop a segment between two agents, whose own bodies do not count.
  bool hide(const Segment& segment, AgentId observer, AgentId target) const;
  /// The same for a bundle of rays to a point of one target, a SIMD vector at a time. Returns the tags of the rays that
  /// are not hidden, in order, and empties the bundle. It must have room for size() shapes.
  std::span<const std::uint32_t> keep_unhidden(RayBundle& rays, Vec3 point, AgentId target) const;

  std::size_t memory_bytes() const;

 private:
  std::vector<std::uint8_t> is_solid_;  ///< By kind; empty if no kind is.
  Shapes shapes_;
};

}  // namespace sensebench

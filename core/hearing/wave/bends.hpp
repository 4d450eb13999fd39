#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/hearing/wave/sweep.hpp"
#include "core/hearing/wave/tri_mesh.hpp"
#include "core/hearing/wave/window.hpp"

namespace sensebench::wave {

//        \ dead end /           A shortest walk is taut: it enters and leaves a corner on tangents, or it could be
//   side  \        /  side      cut short. So it arrives on the side of one wall and leaves on the side of the
//     1    \      /     0       other. Each side ends at the extension of the opposite wall, and a walk that
//           corner              arrives between the two extensions is a dead end.
//           /####\              A *bend* is a corner plus the side that walks leave by: 2 * corner + side.
using BendId = std::uint32_t;

/// How a walk reaches a corner: 4 * corner, plus the side to leave by, plus kDeadEnd if it cannot bend there.
using Arrival = std::uint32_t;
inline constexpr std::uint32_t kDeadEnd = 2;

constexpr CornerId corner_of(Arrival arrival) { return arrival / 4; }
constexpr bool can_bend(Arrival arrival) { return (arrival & kDeadEnd) == 0; }
constexpr BendId bend_of(Arrival arrival) { return 2 * corner_of(arrival) + arrival % 2; }

/// Classifies a walk that arrives along `heading`. Within a few epsilons of a tangent it may bend. That is safe, as a
/// needless bend only adds walks that really exist.
inline Arrival arrival_at(const Corner& corner, CornerId id, Vec2d heading) {
  const Vec2d first = to_double(corner.walls[0]);
  const Vec2d second = to_double(corner.walls[1]);
  const bool dead_end = std::min(cross(second, heading), cross(heading, first)) > 4 * kEpsilon * l1_length(heading);
  return 4 * id + (dead_end ? kDeadEnd : 0) + (dot(heading, second - first) > 0 ? 1 : 0);
}

/// The root for a sweep over the directions in which walks leave a bend.
Root root_of(const TriMesh& tri_mesh, BendId bend, double reach_m);

/// An edge of the visibility graph, from a bend to a corner.
struct Link {
  float length_m = 0;
  Arrival arrival = 0;
};

/// One cache line of windows.
struct alignas(64) WindowLine : std::array<Window, 4> {};

/// What is visible from a bend: a list of links and a list of windows. Both are sorted by distance and end with an
/// infinite sentinel, so a wave reads only as far as its sound carries.
struct alignas(64) BendView {
  Vec2 at;
  /// The lists are complete below this distance. It stops at the nearest door, so that the bake holds for any state of
  /// the doors, and is shorter where the floor is intricate.
  float reach_m = 0;
  std::uint32_t later_count = 0;
  std::array<Link, 5> first_links{};  ///< Inline, as most waves need no more.
  std::uint32_t later_links = 0;      ///< This and the next are offsets into BakedBends' arrays.
  std::uint32_t windows = 0;
};

/// The precomputed view from every bend, shared by all sounds and threads.
class BakedBends {
 public:
  BakedBends(const TriMesh& tri_mesh, const Workers& workers);

  const BendView& operator[](BendId bend) const { return views_[bend]; }
  const Link* later_links(const BendView& view) const { return &links_[view.later_links]; }
  const WindowLine* windows(const BendView& view) const { return &windows_[view.windows]; }
  std::size_t memory_bytes() const { return heap_bytes(views_, links_, windows_); }

 private:
  std::pmr::vector<BendView> views_;
  std::pmr::vector<Link> links_;
  std::pmr::vector<WindowLine> windows_;
};

}  // namespace sensebench::wave

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/hearing/wave/patch.hpp"
#include "core/hearing/wave/paving.hpp"
#include "core/hearing/wave/sweep.hpp"

namespace sensebench::wave {

//        \  blunt  /           A walk that bends at a corner comes in and goes out on lines that graze it, or it could
//   near  \       /  near      be cut short. So it comes from near one wall and leaves near the other, where "near"
//   wall 1 \     / wall 0      ends at the other wall's extension.
//           corner
//           /####\             A *bend* is a corner and the wall that walks leave it by.
using BendId = std::uint32_t;

/// How a walk comes to a corner: 4 times the corner, plus the wall to leave by, or kBlunt if it cannot go on.
using Arrival = std::uint32_t;
inline constexpr std::uint32_t kBlunt = 2;

constexpr CornerId corner_of(Arrival arrival) { return arrival / 4; }
constexpr bool can_bend(Arrival arrival) { return (arrival & kBlunt) == 0; }
constexpr BendId bend_of(Arrival arrival) { return 2 * corner_of(arrival) + arrival % 2; }

/// For a walk that comes in the direction `heading`. A line that grazes to within a few hairs counts, as a needless
/// bend only adds walks that exist.
inline Arrival arrival_at(const Corner& corner, CornerId id, Vec2d heading) {
  const Vec2d first = wide(corner.walls[0]);
  const Vec2d second = wide(corner.walls[1]);
  const bool blunt = std::min(turn(second, heading), turn(heading, first)) > 4 * kHair * rough_length(heading);
  return 4 * id + (blunt ? kBlunt : 0) + (dot(heading, second - first) > 0 ? 1 : 0);
}

/// For a sweep over the directions in which walks leave a bend.
Root root_of(const Paving& paving, BendId bend, double reach_m);

/// A corner in view of a bend.
struct Link {
  float length_m = 0;
  Arrival arrival = 0;
};

/// A cache line of a list of patches.
struct alignas(64) PatchLine : std::array<Patch, 4> {};

/// What a sweep from a bend finds. Both lists are sorted by distance, and end with one that is infinite.
struct alignas(64) BendView {
  Vec2 at;
  /// The lists are whole for any reach below this. It ends at the first door, and early where the floor is intricate.
  float reach_m = 0;
  std::uint32_t later_count = 0;
  std::array<Link, 5> first_links{};  ///< All that most waves need.
  std::uint32_t later_links = 0;      ///< Where each list starts in the bake.
  std::uint32_t patches = 0;
};

/// The view from every bend, baked: it is the same whoever made the sound.
class BakedBends {
 public:
  BakedBends(const Paving& paving, const Workers& workers);

  const BendView& operator[](BendId bend) const { return views_[bend]; }
  const Link* later_links(const BendView& view) const { return &links_[view.later_links]; }
  const PatchLine* patches(const BendView& view) const { return &patches_[view.patches]; }
  std::size_t memory_bytes() const { return heap_bytes(views_, links_, patches_); }

 private:
  std::pmr::vector<BendView> views_;
  std::pmr::vector<Link> links_;
  std::pmr::vector<PatchLine> patches_;
};

}  // namespace sensebench::wave

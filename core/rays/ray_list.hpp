#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/memory.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// Segments as a structure of arrays, for SIMD. Only the first `size` are valid.
struct RayList {
  std::array<std::vector<float>, 3> from;  ///< By axis.
  std::array<std::vector<float>, 3> to;
  std::vector<std::uint32_t> hint_rows;  ///< The HintRow of the target at `to`.
  std::vector<std::uint32_t> tags;       ///< User data.
  std::size_t size = 0;

  /// The length of its columns, of which the last kSimdOverrun values are spare.
  std::size_t room() const { return tags.size(); }
  void make_room(std::size_t rays) {
    if (room() >= rays + kSimdOverrun) return;
    const std::size_t more = rays + rays / 2 + kSimdOverrun;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      from[axis].resize(more);
      to[axis].resize(more);
    }
    hint_rows.resize(more);
    tags.resize(more);
  }

  Segment segment(std::size_t ray) const {
    return {{from[0][ray], from[1][ray], from[2][ray]}, {to[0][ray], to[1][ray], to[2][ray]}};
  }

  /// There must be room for it.
  void add(const Segment& segment, std::uint32_t hint_row, std::uint32_t tag) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      from[axis][size] = segment.from[static_cast<int>(axis)];
      to[axis][size] = segment.to[static_cast<int>(axis)];
    }
    hint_rows[size] = hint_row;
    tags[size++] = tag;
  }

  /// Of the rays from `first` on, keeps in order those for which `wanted(tag)` holds.
  template <typename Wanted>
  void keep_from(std::size_t first, const Wanted& wanted) {
    for (std::size_t ray = first, end = std::exchange(size, first); ray < end; ++ray) {
      const bool is_wanted = wanted(tags[ray]);
      add(segment(ray), hint_rows[ray], tags[ray]);
      size -= is_wanted ? 0 : 1;
    }
  }

  std::size_t memory_bytes() const { return 6 * heap_bytes(from[0]) + heap_bytes(hint_rows, tags); }
};

}  // namespace sensebench

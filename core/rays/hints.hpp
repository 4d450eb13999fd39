#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/memory.hpp"
#include "core/rays/occluders.hpp"
#include "core/rays/ray_list.hpp"

namespace sensebench {

/// For each direction from some slowly moving point, the occluder that last blocked a ray that way. A hint is tested
/// before it is believed, so a wrong one costs time and never changes an answer.
struct alignas(64) HintRow : std::array<std::uint32_t, 256> {};

/// Asks for the half of a row that level rays use.
inline void prefetch_hints(const HintRow& row) {
  for (std::size_t place = 0; place < row.size() / 2; place += 16) prefetch_line(&row[place]);
}

/// An occluder is mostly wider than one direction, so it also goes to the places nearby that have no hint yet.
inline void learn_hint(HintRow& row, std::size_t place, std::uint32_t occluder) {
  constexpr std::size_t kSpread = 3;
  for (std::size_t step = 0; step <= 2 * kSpread; ++step) {
    std::uint32_t& hint = row[(place + step - kSpread) % row.size()];
    hint = hint == 0 || step == kSpread ? occluder : hint;
  }
}

/// Tests each ray against its hint, lists in `open` those that it does not surely block, and returns their number.
/// `places` gets each ray's place in its row. Both need the room of `rays`.
std::size_t try_hints(const RayList& rays, std::span<const HintRow> hints, std::span<const Occluder> occluders,
                      std::uint32_t* places, std::uint32_t* open);

}  // namespace sensebench

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/memory.hpp"
#include "core/rays/occluders.hpp"
#include "core/rays/ray_list.hpp"

namespace sensebench {

/// An occluder cache for one target, like a ray tracer's shadow cache (Haines and Greenberg, 1986): for each direction,
/// the occluder that last blocked a ray from there. Targets move slowly, so that occluder usually still does. A hint is
/// always tested against the ray, so a stale one costs time and never changes an answer. Occluder 0 means no hint.
struct alignas(64) HintRow : std::array<std::uint32_t, 256> {};

/// Prefetches the half of a row that near-horizontal rays use.
inline void prefetch_hints(const HintRow& row) {
  for (std::size_t slot = 0; slot < row.size() / 2; slot += 16) prefetch_line(&row[slot]);
}

/// An occluder usually covers several directions, so it also fills the empty slots on either side.
inline void learn_hint(HintRow& row, std::size_t slot, std::uint32_t occluder) {
  constexpr std::size_t kSpread = 3;
  for (std::size_t step = 0; step <= 2 * kSpread; ++step) {
    std::uint32_t& hint = row[(slot + step - kSpread) % row.size()];
    hint = hint == 0 || step == kSpread ? occluder : hint;
  }
}

/// Tests each ray against its hint, writes the rays that are not surely blocked to `unresolved`, and returns their
/// count. `slots` gets each ray's slot in its row. Both arrays need rays.room() entries.
std::size_t try_hints(const RayList& rays, std::span<const HintRow> hints, std::span<const Occluder> occluders,
                      std::uint32_t* slots, std::uint32_t* unresolved);

/// The same for the chosen rays, each against the occluder at its place in `hints`. It reads up to kSimdOverrun
/// values past the end of `chosen`.
std::size_t try_own_hints(const RayList& rays, std::span<const std::uint32_t> chosen,
                          std::span<const std::uint32_t> hints, std::span<const Occluder> occluders,
                          std::uint32_t* unresolved);

}  // namespace sensebench

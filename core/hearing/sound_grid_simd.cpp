// SoundGrid::match(), one listener per SIMD lane. It uses no FMA, so every Highway target gives the same pairs.

#include <array>
#include <cassert>
#include <utility>

#include "core/hearing/sound_grid.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/hearing/sound_grid_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

/// Axis::cell_at().
HWY_INLINE Words cells_of(const SoundGrid::Axis& axis, Floats at) {
  const FloatTag d;
  const Floats cells = hn::Mul(hn::Sub(at, hn::Set(d, axis.origin)), hn::Set(d, axis.cells_per_m));
  const Floats inside = hn::Min(hn::Set(d, axis.last), hn::Max(hn::Zero(d), cells));
  return hn::BitCast(WordTag(), hn::ConvertTo(hn::RebindToSigned<FloatTag>(), inside));
}

// Whether a listener has a sound nearby cannot be predicted, so nothing here branches on it.
void match_sounds(const SoundGrid& grid, const Agent* observers, Due due, SoundGrid::Matches& matches) {
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  std::array<std::uint32_t, SoundGrid::kMaxListeners + kSimdOverrun> listeners;
  std::array<std::uint32_t, SoundGrid::kMaxListeners + kSimdOverrun> entries;
  std::ranges::copy(due, listeners.begin());
  std::size_t live = due.size();
  Floats x, y, z, unused;

  hn::StoreU(hn::Zero(du), du, &listeners[live]);
  for (std::size_t first = 0; first < live; first += lanes) {
    load_columns([&](std::size_t lane) { return &observers[listeners[first + lane]].feet.x; }, x, y, z, unused);
    const Words row_start = hn::Mul(cells_of(grid.z, z), hn::Set(du, grid.columns));
    hn::StoreU(hn::Add(row_start, cells_of(grid.x, x)), du, &entries[first]);
  }
  for (std::size_t i = 0; i < live; ++i) entries[i] = grid.first_entry[entries[i]];

  // Each round drops the listeners whose list has ended, and tests the next sound in each other's list.
  for (matches.count = 0; live > 0;) {
    const std::size_t before = std::exchange(live, 0);
    for (std::size_t first = 0; first < before; first += lanes) {
      const Words entry = hn::LoadU(du, &entries[first]);
      const auto going = hn::AndNot(hn::Eq(entry, hn::Zero(du)), hn::FirstN(du, before - first));
      pack(du, hn::LoadU(du, &listeners[first]), going, &listeners[live]);
      live += pack(du, entry, going, &entries[live]);
    }
    hn::StoreU(hn::Zero(du), du, &listeners[live]);
    hn::StoreU(hn::Zero(du), du, &entries[live]);
    if (matches.sounds.size() < matches.count + live + lanes) {
      matches.sounds.resize(2 * (matches.count + live + lanes));
      matches.listeners.resize(matches.sounds.size());
    }

    for (std::size_t first = 0; first < live; first += lanes) {
      const auto entry = [&](std::size_t lane) -> const auto& { return grid.entries[entries[first + lane]]; };
      Floats centre_x, centre_y, centre_z, radius_squared, sound, next;
      load_columns([&](std::size_t lane) { return &observers[listeners[first + lane]].feet.x; }, x, y, z, unused);
      load_columns([&](std::size_t lane) { return &grid.spheres[entry(lane).sound].centre.x; }, centre_x, centre_y,
                   centre_z, radius_squared);
      load_columns([&](std::size_t lane) { return as_floats(entry(lane)); }, sound, next, unused, unused);
      x = hn::Sub(x, centre_x);
      y = hn::Sub(y, centre_y);
      z = hn::Sub(z, centre_z);
      const FloatMask in_range = hn::Le(hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z)), radius_squared);
      const auto found = hn::And(hn::RebindMask(du, in_range), hn::FirstN(du, live - first));
      pack(du, hn::BitCast(du, sound), found, &matches.sounds[matches.count]);
      matches.count += pack(du, hn::LoadU(du, &listeners[first]), found, &matches.listeners[matches.count]);
      hn::StoreU(hn::BitCast(du, next), du, &entries[first]);
    }
  }
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(match_sounds);

void SoundGrid::match(const Frame& frame, Due listeners, Matches& matches) const {
  assert(!listeners.empty() && listeners.size() <= kMaxListeners);
  HWY_DYNAMIC_DISPATCH(match_sounds)(*this, frame.observers.data(), listeners, matches);
}

}  // namespace sensebench
#endif

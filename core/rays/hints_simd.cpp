// try_hints(). Highway compiles this file once for each instruction set.

#include <algorithm>
#include <array>

#include "core/base/memory.hpp"
#include "core/rays/hints.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/rays/hints_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/rays/occluder_test-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

/// A row has 128 directions in plan for rays on one storey, then 64 for those from below and 64 from above.
HWY_INLINE Words hint_place(Floats x, Floats y, Floats z) {
  const FloatTag d;
  const WordTag du;
  // Once round a square that stands on its corner, from 0 to 128.
  const Floats size = hn::Add(hn::Add(hn::Abs(x), hn::Abs(z)), hn::Set(d, 1e-20F));
  const Floats side = hn::Div(hn::Mul(z, hn::Set(d, 32)), size);
  const Floats round =
      hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Sub(hn::Set(d, 96), side), hn::Add(hn::Set(d, 32), side));
  const Floats steep =
      hn::MulAdd(round, hn::Set(d, 0.5F), hn::IfThenElse(hn::Lt(y, hn::Zero(d)), hn::Set(d, 128), hn::Set(d, 192)));
  const Floats place = hn::IfThenElse(hn::Lt(hn::Abs(y), hn::Set(d, 2)), round, steep);
  return hn::And(hn::BitCast(du, hn::ConvertTo(hn::RebindToSigned<FloatTag>(), place)), hn::Set(du, 255));
}

std::size_t list_open_rays(const RayList& rays, const HintRow* hints, const Occluder* occluders,
                           std::uint32_t* HWY_RESTRICT places, std::uint32_t* HWY_RESTRICT open) {
  const FloatTag d;
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  const std::size_t count = rays.size;
  const std::array<const float*, 3> from{rays.from[0].data(), rays.from[1].data(), rays.from[2].data()};
  const std::array<const float*, 3> to{rays.to[0].data(), rays.to[1].data(), rays.to[2].data()};
  const auto end = [&](std::size_t axis, std::size_t first) HWY_ATTR { return hn::LoadU(d, to[axis] + first); };
  const auto run = [&](std::size_t axis, std::size_t first)
                       HWY_ATTR { return hn::Sub(hn::LoadU(d, from[axis] + first), end(axis, first)); };
  for (std::size_t first = 0; first < count; first += lanes) {
    hn::StoreU(hint_place(run(0, first), run(1, first), run(2, first)), du, places + first);
  }

  // So many occluders are asked for before the first is tested, and still fit the nearest cache.
  constexpr std::size_t kAtATime = 128;
  std::array<const Occluder*, kAtATime + kSimdOverrun> hinted;
  const std::uint32_t* rows = rays.hint_rows.data();
  std::size_t found = 0;
  for (std::size_t start = 0; start < count; start += kAtATime) {
    const std::size_t some = std::min(kAtATime, count - start);
    for (std::size_t i = 0; i < some; ++i) {
      hinted[i] = &occluders[hints[rows[start + i]][places[start + i]]];
      prefetch_line(hinted[i]);
    }
    std::fill_n(&hinted[some], lanes, occluders);
    for (std::size_t i = 0; i < some; i += lanes) {
      const std::size_t first = start + i;
      test_occluders(
          end(0, first), end(1, first), end(2, first), run(0, first), run(1, first), run(2, first),
          [&](std::size_t lane) -> const Occluder& { return *hinted[i + lane]; },
          [&](Truths hit, Truths /*missed*/, Floats /*fraction*/) HWY_ATTR {
            const auto still_open = hn::AndNot(hn::RebindMask(du, hit), hn::FirstN(du, some - i));
            found += pack(du, counting_from(first), still_open, open + found);
          });
    }
  }
  return found;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(list_open_rays);

std::size_t try_hints(const RayList& rays, std::span<const HintRow> hints, std::span<const Occluder> occluders,
                      std::uint32_t* places, std::uint32_t* open) {
  return HWY_DYNAMIC_DISPATCH(list_open_rays)(rays, hints.data(), occluders.data(), places, open);
}

}  // namespace sensebench
#endif

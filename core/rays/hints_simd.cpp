// try_hints(), one ray per SIMD lane.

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

/// A row has 128 directions in plan for eyes within 2 m of the target's height, then 64 for eyes below and 64 above.
HWY_INLINE Words hint_slot(Floats x, Floats y, Floats z) {
  const FloatTag d;
  const WordTag du;
  // A pseudo-angle ("diamond angle") from 0 to 128, which needs no arc tangent.
  const Floats size = hn::Add(hn::Add(hn::Abs(x), hn::Abs(z)), hn::Set(d, 1e-20F));
  const Floats side = hn::Div(hn::Mul(z, hn::Set(d, 32)), size);
  const Floats round =
      hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Sub(hn::Set(d, 96), side), hn::Add(hn::Set(d, 32), side));
  const Floats steep =
      hn::MulAdd(round, hn::Set(d, 0.5F), hn::IfThenElse(hn::Lt(y, hn::Zero(d)), hn::Set(d, 128), hn::Set(d, 192)));
  const Floats slot = hn::IfThenElse(hn::Lt(hn::Abs(y), hn::Set(d, 2)), round, steep);
  return hn::And(hn::BitCast(du, hn::ConvertTo(hn::RebindToSigned<FloatTag>(), slot)), hn::Set(du, 255));
}

std::size_t list_unresolved_rays(const RayList& rays, const HintRow* hints, const Occluder* occluders,
                                 std::uint32_t* HWY_RESTRICT slots, std::uint32_t* HWY_RESTRICT unresolved) {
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
    hn::StoreU(hint_slot(run(0, first), run(1, first), run(2, first)), du, slots + first);
  }

  // A block's occluders are all prefetched before the first is tested, and still fit in L1.
  constexpr std::size_t kBlockSize = 128;
  std::array<const Occluder*, kBlockSize + kSimdOverrun> hinted;
  const std::uint32_t* rows = rays.hint_rows.data();
  std::size_t found = 0;
  for (std::size_t start = 0; start < count; start += kBlockSize) {
    const std::size_t some = std::min(kBlockSize, count - start);
    for (std::size_t i = 0; i < some; ++i) {
      hinted[i] = &occluders[hints[rows[start + i]][slots[start + i]]];
      prefetch_line(hinted[i]);
    }
    std::fill_n(&hinted[some], lanes, occluders);
    for (std::size_t i = 0; i < some; i += lanes) {
      const std::size_t first = start + i;
      test_occluders(
          end(0, first), end(1, first), end(2, first), run(0, first), run(1, first), run(2, first),
          [&](std::size_t lane) -> const Occluder& { return *hinted[i + lane]; },
          [&](FloatMask hit, FloatMask /*missed*/, Floats /*fraction*/) HWY_ATTR {
            const auto not_blocked = hn::AndNot(hn::RebindMask(du, hit), hn::FirstN(du, some - i));
            found += pack(du, counting_from(first), not_blocked, unresolved + found);
          });
    }
  }
  return found;
}

std::size_t list_unresolved_chosen(const RayList& rays, std::span<const std::uint32_t> chosen,
                                   const std::uint32_t* hints, const Occluder* occluders, std::uint32_t* unresolved) {
  const FloatTag d;
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  constexpr std::size_t kBlockSize = 128;
  std::array<const Occluder*, kBlockSize + kSimdOverrun> hinted;
  std::array<std::uint32_t, kBlockSize + kSimdOverrun> block;
  std::size_t found = 0;
  for (std::size_t start = 0; start < chosen.size(); start += kBlockSize) {
    const std::size_t some = std::min(kBlockSize, chosen.size() - start);
    for (std::size_t i = 0; i < some; ++i) {
      block[i] = chosen[start + i];
      hinted[i] = &occluders[hints[start + i]];
      prefetch_line(hinted[i]);
    }
    std::fill_n(&hinted[some], lanes, occluders);
    std::fill_n(&block[some], lanes, 0);
    for (std::size_t i = 0; i < some; i += lanes) {
      const Words ray = hn::LoadU(du, &block[i]);
      const auto of = [&](const std::vector<float>& column) HWY_ATTR {
        return hn::GatherIndex(d, column.data(), hn::BitCast(hn::RebindToSigned<FloatTag>(), ray));
      };
      const Floats x = of(rays.to[0]);
      const Floats y = of(rays.to[1]);
      const Floats z = of(rays.to[2]);
      test_occluders(
          x, y, z, hn::Sub(of(rays.from[0]), x), hn::Sub(of(rays.from[1]), y), hn::Sub(of(rays.from[2]), z),
          [&](std::size_t lane) -> const Occluder& { return *hinted[i + lane]; },
          [&](FloatMask hit, FloatMask /*missed*/, Floats /*fraction*/) HWY_ATTR {
            found += pack(du, ray, hn::AndNot(hn::RebindMask(du, hit), hn::FirstN(du, some - i)), unresolved + found);
          });
    }
  }
  return found;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(list_unresolved_rays);
HWY_EXPORT(list_unresolved_chosen);

std::size_t try_own_hints(const RayList& rays, std::span<const std::uint32_t> chosen,
                          std::span<const std::uint32_t> hints, std::span<const Occluder> occluders,
                          std::uint32_t* unresolved) {
  return HWY_DYNAMIC_DISPATCH(list_unresolved_chosen)(rays, chosen, hints.data(), occluders.data(), unresolved);
}

std::size_t try_hints(const RayList& rays, std::span<const HintRow> hints, std::span<const Occluder> occluders,
                      std::uint32_t* slots, std::uint32_t* unresolved) {
  return HWY_DYNAMIC_DISPATCH(list_unresolved_rays)(rays, hints.data(), occluders.data(), slots, unresolved);
}

}  // namespace sensebench
#endif

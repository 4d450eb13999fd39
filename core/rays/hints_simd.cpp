// try_hints() and try_own_hints(), one ray per SIMD lane.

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

/// Tests `count` rays, the one at each place against `hint_at(place)`, and lists those that are not surely blocked.
/// `rays_at(place)` gives the numbers of a vector of rays, and `load(column, place)` their values in a column.
template <typename HintAt, typename RaysAt, typename Load>
HWY_INLINE std::size_t list_unresolved(const RayList& rays, std::size_t count, const HintAt& hint_at,
                                       const RaysAt& rays_at, const Load& load, std::uint32_t* unresolved) {
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  const std::array from{rays.from[0].data(), rays.from[1].data(), rays.from[2].data()};
  const std::array to{rays.to[0].data(), rays.to[1].data(), rays.to[2].data()};
  // A block's occluders are all prefetched before the first is tested, and still fit in L1.
  constexpr std::size_t kBlockSize = 128;
  std::array<const Occluder*, kBlockSize + kSimdOverrun> hinted;
  std::size_t found = 0;
  for (std::size_t start = 0; start < count; start += kBlockSize) {
    const std::size_t some = std::min(kBlockSize, count - start);
    for (std::size_t i = 0; i < some; ++i) prefetch_line(hinted[i] = hint_at(start + i));
    std::fill_n(&hinted[some], lanes, hinted[0]);
    for (std::size_t i = 0; i < some; i += lanes) {
      const std::size_t first = start + i;
      const Floats x = load(to[0], first);
      const Floats y = load(to[1], first);
      const Floats z = load(to[2], first);
      test_occluders(
          x, y, z, hn::Sub(load(from[0], first), x), hn::Sub(load(from[1], first), y), hn::Sub(load(from[2], first), z),
          [&](std::size_t lane) -> const Occluder& { return *hinted[i + lane]; },
          [&](FloatMask hit, FloatMask /*missed*/, Floats /*nearness*/) HWY_ATTR {
            const auto not_blocked = hn::AndNot(hn::RebindMask(du, hit), hn::FirstN(du, some - i));
            found += pack(du, rays_at(first), not_blocked, unresolved + found);
          });
    }
  }
  return found;
}

std::size_t list_unresolved_rays(const RayList& rays, const HintRow* hints, const Occluder* occluders,
                                 std::uint32_t* HWY_RESTRICT slots, std::uint32_t* HWY_RESTRICT unresolved) {
  const FloatTag d;
  const auto load = [&](const float* column, std::size_t first) HWY_ATTR { return hn::LoadU(d, column + first); };
  const std::array from{rays.from[0].data(), rays.from[1].data(), rays.from[2].data()};
  const std::array to{rays.to[0].data(), rays.to[1].data(), rays.to[2].data()};
  const std::size_t count = rays.size;
  for (std::size_t first = 0; first < count; first += hn::Lanes(d)) {
    const auto run = [&](std::size_t axis) HWY_ATTR { return hn::Sub(load(from[axis], first), load(to[axis], first)); };
    hn::StoreU(hint_slot(run(0), run(1), run(2)), WordTag(), slots + first);
  }
  const std::uint32_t* rows = rays.hint_rows.data();
  return list_unresolved(
      rays, count, [&](std::size_t ray) { return &occluders[hints[rows[ray]][slots[ray]]]; },
      [](std::size_t first) HWY_ATTR { return counting_from(first); }, load, unresolved);
}

std::size_t list_unresolved_chosen(const RayList& rays, std::span<const std::uint32_t> chosen,
                                   const std::uint32_t* hints, const Occluder* occluders,
                                   std::uint32_t* HWY_RESTRICT unresolved) {
  const WordTag du;
  const auto rays_at = [&](std::size_t first) HWY_ATTR {
    return hn::IfThenElseZero(hn::FirstN(du, chosen.size() - first), hn::LoadU(du, chosen.data() + first));
  };
  const auto gather = [&](const float* column, std::size_t first) HWY_ATTR {
    return hn::GatherIndex(FloatTag(), column, hn::BitCast(hn::RebindToSigned<FloatTag>(), rays_at(first)));
  };
  return list_unresolved(
      rays, chosen.size(), [&](std::size_t place) { return &occluders[hints[place]]; }, rays_at, gather, unresolved);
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

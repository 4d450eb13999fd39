// Packing the chosen lanes of a vector into a list, for Highway to compile once for each instruction set.

#if defined(SENSEBENCH_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SENSEBENCH_PACK_INL
#undef SENSEBENCH_PACK_INL
#else
#define SENSEBENCH_PACK_INL
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// For each set of up to eight lanes, their numbers in order.
alignas(64) inline constexpr auto kLanesOfSet = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned set = 0; set < table.size(); ++set) {
    std::size_t place = 0;
    for (unsigned rest = set; rest != 0; rest &= rest - 1) {
      table[set][place++] = static_cast<std::uint8_t>(std::countr_zero(rest));
    }
  }
  return table;
}();

/// Writes the chosen 32-bit lanes, and perhaps others after them, and returns how many were chosen.
///
/// Where the CPU has no instruction for it, Highway 1.0 looks the lanes up in a table that g++ copies to the stack on
/// every call. That made `coherent` three times as slow with AVX2, so the table here is our own.
template <typename Tag>
HWY_INLINE std::size_t pack(Tag d, hn::Vec<Tag> values, hn::Mask<Tag> chosen, hn::TFromD<Tag>* out) {
  if constexpr (HWY_HAVE_SCALABLE || (hn::MaxLanes(Tag()) != 4 && hn::MaxLanes(Tag()) != 8)) {
    hn::StoreU(hn::Compress(values, chosen), d, out);
    return hn::CountTrue(d, chosen);
  } else {
    std::array<std::uint8_t, 8> set;
    hn::StoreMaskBits(d, chosen, set.data());
    const auto lanes = hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), kLanesOfSet[set[0]].data());
    const auto indices = hn::IndicesFromVec(d, hn::PromoteTo(hn::RebindToSigned<Tag>(), lanes));
    hn::StoreU(hn::TableLookupLanes(values, indices), d, out);
    return hn::CountTrue(d, chosen);
  }
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// SIMD helpers: transposing loads (array of structures to lanes) and left-packing stores (lanes to a list). Highway
// compiles each -inl.hpp and _simd.cpp file once per instruction set, hence the toggling include guard.

#if defined(SENSEBENCH_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SENSEBENCH_LANES_INL
#undef SENSEBENCH_LANES_INL
#else
#define SENSEBENCH_LANES_INL
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <hwy/highway.h>

#include "core/base/memory.hpp"

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kSimdOverrun>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;
using FloatMask = hn::Mask<FloatTag>;

/// Lets load_columns(), which only moves bits, read fields that are not floats.
template <typename T>
HWY_INLINE const float* as_floats(const T& start) {
  return reinterpret_cast<const float*>(&start);
}

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE
/// Loads four floats from `address(lane)` for each lane.
template <typename Address>
HWY_INLINE void load_columns(const Address& address, Floats& x, Floats& y, Floats& z, Floats& w) {
  const FloatTag d;
  std::array<std::array<float, kSimdOverrun>, 4> columns;
  for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
    for (std::size_t column = 0; column < 4; ++column)
      hwy::CopyBytes<4>(address(lane) + column, &columns[column][lane]);
  }
  x = hn::LoadU(d, columns[0].data());
  y = hn::LoadU(d, columns[1].data());
  z = hn::LoadU(d, columns[2].data());
  w = hn::LoadU(d, columns[3].data());
}
#else
/// The floats at `address(lane)`, `address(lane + 4)` and so on, four from each.
template <typename Tag, typename Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag d, const Address& address, std::size_t lane) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(d, address(lane));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(d, load_blocks(half, address, lane + hn::MaxLanes(half)), load_blocks(half, address, lane));
  }
}

/// Loads four floats from `address(lane)` for each lane. Transposing is several times as fast as gathering.
template <typename Address>
HWY_INLINE void load_columns(const Address& address, Floats& x, Floats& y, Floats& z, Floats& w) {
  const FloatTag d;
  const Floats first = load_blocks(d, address, 0);
  const Floats second = load_blocks(d, address, 1);
  const Floats third = load_blocks(d, address, 2);
  const Floats fourth = load_blocks(d, address, 3);
  const Floats even_xy = hn::InterleaveLower(d, first, third);
  const Floats odd_xy = hn::InterleaveLower(d, second, fourth);
  const Floats even_zw = hn::InterleaveUpper(d, first, third);
  const Floats odd_zw = hn::InterleaveUpper(d, second, fourth);
  x = hn::InterleaveLower(d, even_xy, odd_xy);
  y = hn::InterleaveUpper(d, even_xy, odd_xy);
  z = hn::InterleaveLower(d, even_zw, odd_zw);
  w = hn::InterleaveUpper(d, even_zw, odd_zw);
}
#endif

/// `first`, `first + 1` and so on. Highway's Iota goes through memory unless its start is a constant.
template <typename Tag = WordTag>
HWY_INLINE hn::Vec<Tag> counting_from(std::size_t first, Tag du = {}) {
  return hn::Add(hn::Iota(du, 0), hn::Set(du, static_cast<std::uint32_t>(first)));
}

/// The shuffle table for left-packing: for each 8-bit mask, the indices of its set bits.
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

/// A mask as an integer, one bit per lane.
using LaneSet = std::uint32_t;

constexpr LaneSet first_lanes(std::size_t count) { return (1U << count) - 1; }

template <typename Tag>
HWY_INLINE LaneSet set_of(Tag d, hn::Mask<Tag> chosen) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, chosen, bytes.data());
  return hn::MaxLanes(Tag()) > 8 ? bytes[0] | LaneSet{bytes[1]} << 8U : bytes[0];
}

/// With no compress instruction, Highway 1.0 uses a table that g++ copies to the stack on every call. That makes
/// `coherent` three times as slow with AVX2, so we use our own table.
inline constexpr bool kPacksByTable =
    HWY_HAVE_SCALABLE == 0 && (hn::MaxLanes(WordTag()) == 4 || hn::MaxLanes(WordTag()) == 8);

/// Left-packs the chosen 32-bit lanes into `out` and returns their count. It writes a whole vector.
template <typename Tag>
HWY_INLINE std::size_t pack_set(Tag d, hn::Vec<Tag> values, LaneSet chosen, hn::TFromD<Tag>* out) {
  if constexpr (kPacksByTable) {
    const auto lanes = hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), kLanesOfSet[chosen].data());
    const auto indices = hn::IndicesFromVec(d, hn::PromoteTo(hn::RebindToSigned<Tag>(), lanes));
    hn::StoreU(hn::TableLookupLanes(values, indices), d, out);
  } else {
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(chosen), static_cast<std::uint8_t>(chosen >> 8U)};
    hn::StoreU(hn::Compress(values, hn::LoadMaskBits(d, bytes.data())), d, out);
  }
  return hwy::PopCount(chosen);
}

/// The same for a mask.
template <typename Tag>
HWY_INLINE std::size_t pack(Tag d, hn::Vec<Tag> values, hn::Mask<Tag> chosen, hn::TFromD<Tag>* out) {
  if constexpr (kPacksByTable) {
    return pack_set(d, values, set_of(d, chosen), out);
  } else {
    hn::StoreU(hn::Compress(values, chosen), d, out);
    return hn::CountTrue(d, chosen);
  }
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

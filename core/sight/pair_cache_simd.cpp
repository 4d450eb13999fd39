// What PairCache's words say of each ray, one ray per SIMD lane.

#include "core/sight/pair_cache.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sight/pair_cache_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

void sort_by_words(std::span<const std::uint32_t> chosen, PairCache::Scratch& scratch) {
  using Word = PairCache::Word;
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  const Words clock_mask = hn::Set(du, Word::kClockMask);

  for (std::size_t first = 0; first < chosen.size(); first += lanes) {
    const auto real = hn::FirstN(du, chosen.size() - first);
    const Words ray = hn::LoadU(du, &chosen[first]);
    const Words oldest = hn::LoadU(du, &scratch.oldest[first]);
    const Words word = hn::LoadU(du, &scratch.words[first]);
    // Between the oldest and the end of the clock, every other bit is the same.
    const auto is_current = [&](Words proof) HWY_ATTR {
      return hn::Eq(hn::Min(hn::Max(proof, oldest), hn::Or(oldest, clock_mask)), proof);
    };
    const auto was_clear = hn::TestBit(word, hn::Set(du, Word::kWasClear));
    const auto is_proven = is_current(word);
    const auto is_confined = is_current(hn::Xor(word, hn::Set(du, Word::kTouches)));
    const auto is_swept = hn::Or(is_proven, is_confined);
    const auto lacks_a_box = hn::Eq(hn::And(oldest, clock_mask), hn::Set(du, Word::kNoBox));
    const auto wants_sweep = hn::AndNot(hn::Or(is_swept, lacks_a_box), was_clear);
    const auto is_hinted = hn::Not(hn::Or(was_clear, hn::Eq(word, hn::Zero(du))));

    const auto add = [&](PairCache::List& list, Words values, hn::Mask<WordTag> wanted)
                         HWY_ATTR { list.take_in(pack(du, values, hn::And(wanted, real), list.end())); };
    add(scratch.clear, ray, is_proven);
    add(scratch.confined, ray, is_confined);
    add(scratch.swept, ray, wants_sweep);
    add(scratch.hinted, ray, is_hinted);
    add(scratch.hints, word, is_hinted);
    add(scratch.traced, ray, hn::Not(hn::Or(hn::Or(is_swept, wants_sweep), is_hinted)));
  }
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(sort_by_words);

void PairCache::sort(std::span<const std::uint32_t> chosen, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(sort_by_words)(chosen, scratch);
}

}  // namespace sensebench
#endif

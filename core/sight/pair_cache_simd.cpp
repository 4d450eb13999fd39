// PairCache's look-up, one ray per SIMD lane.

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

HWY_INLINE Words gather_words(const std::uint32_t* values, Words indices) {
  return hn::GatherIndex(WordTag(), values, hn::BitCast(hn::RebindToSigned<WordTag>(), indices));
}

void look_up_pairs(const PairCache::Tables& tables, const RayList& rays, std::span<const std::uint32_t> chosen,
                   PairCache::Scratch& scratch) {
  using Word = PairCache::Word;
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  const Words clock_mask = hn::Set(du, Word::kClockMask);

  // Where each ray's word is, and the oldest proof that would hold. Every word is prefetched before the first is read.
  for (std::size_t first = 0; first < chosen.size(); first += lanes) {
    const Words ray = hn::IfThenElseZero(hn::FirstN(du, chosen.size() - first), hn::LoadU(du, &chosen[first]));
    const Words slot = hn::ShiftRight<ZoneHit::kGradeBits>(gather_words(rays.tags.data(), ray));
    const Words row = hn::Add(hn::Mul(gather_words(rays.hint_rows.data(), ray), hn::Set(du, tables.aim_points)),
                              hn::Set(du, tables.aim_point));
    const Words of_eye = gather_words(tables.oldest_by_slot, slot);
    const Words of_aim = hn::Or(hn::AndNot(clock_mask, of_eye), gather_words(tables.since_by_row, row));
    hn::StoreU(hn::Max(of_eye, of_aim), du, &scratch.oldest[first]);
    hn::StoreU(hn::Add(hn::Mul(row, hn::Set(du, tables.row_words)), gather_words(tables.column_by_slot, slot)), du,
               &scratch.places[first]);
  }
  for (std::size_t at = 0; at < chosen.size(); ++at) prefetch_line(&tables.words[scratch.places[at]]);

  for (std::size_t first = 0; first < chosen.size(); first += lanes) {
    const auto real = hn::FirstN(du, chosen.size() - first);
    const Words ray = hn::LoadU(du, &chosen[first]);
    const Words oldest = hn::LoadU(du, &scratch.oldest[first]);
    const Words word = gather_words(tables.words, hn::LoadU(du, &scratch.places[first]));
    // Between the oldest and the end of the clock, every other bit is the same.
    const auto is_current = [&](Words proof) HWY_ATTR {
      return hn::Eq(hn::Min(hn::Max(proof, oldest), hn::Or(oldest, clock_mask)), proof);
    };
    const auto was_clear = hn::TestBit(word, hn::Set(du, Word::kWasClear));
    const auto is_proven = is_current(word);
    const auto is_swept = hn::Or(is_proven, is_current(hn::Xor(word, hn::Set(du, Word::kSweepFailed))));
    const auto lacks_a_box = hn::Eq(hn::And(oldest, clock_mask), hn::Set(du, Word::kNoBox));
    const auto wants_sweep = hn::AndNot(hn::Or(is_swept, lacks_a_box), was_clear);
    const auto is_hinted = hn::Not(hn::Or(was_clear, hn::Eq(word, hn::Zero(du))));

    const auto add = [&](PairCache::List& list, Words values, hn::Mask<WordTag> wanted)
                         HWY_ATTR { list.size += pack(du, values, hn::And(wanted, real), &list.values[list.size]); };
    add(scratch.clear, ray, is_proven);
    add(scratch.swept, ray, wants_sweep);
    add(scratch.hinted, ray, is_hinted);
    add(scratch.hints, word, is_hinted);
    add(scratch.traced, ray, hn::Not(hn::Or(hn::Or(is_proven, wants_sweep), is_hinted)));
  }
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(look_up_pairs);

void PairCache::look_up(const RayList& rays, std::span<const std::uint32_t> chosen, std::uint32_t aim_point,
                        Scratch& scratch) const {
  const Tables tables{words_.data(), aim_since_.data(), eye_oldest_.data(), eye_columns_.data(),
                      row_words_,    aim_points_,       aim_point};
  HWY_DYNAMIC_DISPATCH(look_up_pairs)(tables, rays, chosen, scratch);
}

}  // namespace sensebench
#endif

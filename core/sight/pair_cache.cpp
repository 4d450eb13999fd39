#include "core/sight/pair_cache.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/branchless.hpp"

namespace sensebench {
namespace {

/// A larger box lasts longer, and fewer of its sweeps are clear.
constexpr Vec3 kHalfBoxM{0.2F, 0.05F, 0.2F};

/// False for a NaN.
bool is_within(Vec3 offset, Vec3 half) {
  return all_true(std::abs(offset.x) <= half.x, std::abs(offset.y) <= half.y, std::abs(offset.z) <= half.z);
}

}  // namespace

inline void PairCache::Box::follow(Vec3 point, std::uint32_t now) {
  const Vec3 step = point - last_point;
  last_point = point;
  if (all_true(since != Word::kNoBox, is_within(point - centre, kHalfBoxM))) return;
  // Ahead of the point, so that it has the whole box to cross. One that would cross it in a few looks gets none.
  const float looks =
      std::max({std::abs(step.x) / kHalfBoxM.x, std::abs(step.y) / kHalfBoxM.y, std::abs(step.z) / kHalfBoxM.z, 0.01F});
  centre = point + step * (0.95F / looks);
  since = looks < 0.6F && is_within(point - centre, kHalfBoxM) ? now : Word::kNoBox;
}

void PairCache::make_room(const TargetHints& hints) {
  // With fewer columns, neighbours share one too often. A huge crowd gets fewer all the same, to bound the memory.
  constexpr std::size_t kColumns = 1024;
  constexpr std::size_t kMostWords = std::size_t{1} << 24U;
  const std::size_t rows = hints.rows().size() * aim_points_;
  const std::size_t columns =
      std::min({std::bit_ceil(hints.id_limit()), kColumns, std::bit_floor(kMostWords / (rows + 1) + 1)});
  if (++clock_ == Word::kNoBox || columns != row_words_) {
    clock_ = 1;
    row_words_ = static_cast<std::uint32_t>(columns);
    words_.clear();
    aim_boxes_.clear();
    aim_since_.clear();
    eye_boxes_.clear();
  }
  const auto grow = []<typename Vector>(Vector& values, std::size_t count,
                                        const typename Vector::value_type& blank = {}) {
    keep_room(values, count);
    values.resize(std::max(values.size(), count), blank);
  };
  grow(words_, rows * row_words_);
  grow(aim_boxes_, rows);
  grow(aim_since_, rows, Word::kNoBox);
  grow(eye_boxes_, hints.id_limit());
  grow(eye_centres_, hints.id_limit());
  grow(eye_oldest_, hints.id_limit());
  grow(eye_columns_, hints.id_limit());
}

void PairCache::follow(const ObserverBatch& batch, const TargetHints& hints) {
  aim_points_ = static_cast<std::uint32_t>(batch.state.rule().aim_points.size());
  make_room(hints);
  if (batch.first_of_tick) follow_targets(batch.state, hints);
  eyes_ = batch.eyes.size();
  if (is_in_use()) follow_eyes(batch.eyes);
}

void PairCache::follow_targets(const SightState& state, const TargetHints& hints) {
  constexpr Vec3 kJumpM{1, 1, 1};
  std::size_t jumps = 0;
  for (std::size_t target = 0; target < state.targets().size(); ++target) {
    std::size_t row = std::size_t{hints.row_of(state.targets()[target].id)} * aim_points_;
    jumps += is_within(state.targets()[target].centre - aim_boxes_[row].last_point, kJumpM) ? 0U : 1U;
    for (const Vec3 point : state.aim_points(target)) {
      aim_boxes_[row].follow(point, clock_);
      aim_since_[row] = aim_boxes_[row].since;
      ++row;
    }
  }
  is_churning_ = 3 * jumps > state.targets().size();
}

void PairCache::follow_eyes(const EyeGrid& eyes) {
  constexpr std::uint32_t kAhead = 24;
  const int column_bits = std::countr_zero(row_words_);
  const auto count = static_cast<std::uint32_t>(eyes.size());
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    prefetch_line(&eye_boxes_[eyes.id(std::min(slot + kAhead, count - 1))]);
    const AgentId id = eyes.id(slot);
    Box& box = eye_boxes_[id];
    box.follow(eyes.eye(slot), clock_);
    const std::uint32_t owner = id >> column_bits;
    eye_oldest_[slot] =
        Word::kWasClear | (owner < Word::kOwners ? owner << Word::kClockBits | box.since : Word::kNoBox);
    eye_columns_[slot] = id & (row_words_ - 1);
    eye_centres_[slot] = box.centre;
  }
}

inline std::uint32_t& PairCache::word_of(const RayList& rays, std::uint32_t ray, std::uint32_t aim_point) {
  const std::size_t row = rays.hint_rows[ray] * aim_points_ + aim_point;
  return words_[row * row_words_ + eye_columns_[ZoneHit{rays.tags[ray]}.slot()]];
}

void PairCache::sweep(const RayList& rays, std::uint32_t aim_point, RayBatch& tracer, const RayBatch::Scene& scene,
                      Scratch& scratch) {
  scratch.sweeps.size = 0;
  for (const std::uint32_t ray : scratch.swept.all()) {
    const std::uint32_t slot = ZoneHit{rays.tags[ray]}.slot();
    const Vec3 aim = aim_boxes_[rays.hint_rows[ray] * aim_points_ + aim_point].centre;
    scratch.sweeps.add({eye_centres_[slot], aim}, 0, (eye_oldest_[slot] & ~Word::kClockMask) | clock_);
  }
  const std::span<const std::uint8_t> touches = tracer.sweep(scratch.sweeps, kHalfBoxM, scene);
  for (std::size_t index = 0; index < touches.size(); ++index) {
    const std::uint32_t ray = scratch.swept.values[index];
    word_of(rays, ray, aim_point) = scratch.sweeps.tags[index] | (touches[index] * Word::kSweepFailed);
    List& next = touches[index] == 0 ? scratch.clear : scratch.traced;
    next.values[next.size++] = ray;
  }
}

RayBatch::Outcome PairCache::cast(const RayList& rays, std::uint32_t aim_point, RayBatch& tracer,
                                  const RayBatch::Scene& given, Scratch& scratch) {
  scratch.tally.rays += rays.size;
  if (!is_in_use() || !given.bvh.usable()) {
    const RayBatch::Outcome outcome = tracer.cast(rays, given);
    scratch.tally.unresolved += outcome.traced;
    scratch.tally.clear += outcome.clear.size();
    return outcome;
  }
  for (List* list : {&scratch.clear, &scratch.hinted, &scratch.hints, &scratch.swept, &scratch.traced}) list->size = 0;
  const RayBatch::Scene scene{given.bvh, given.embree, given.doors, is_open_ ? std::span<HintRow>{} : given.hints};
  const std::span<const std::uint32_t> unresolved = tracer.try_direction_hints(rays, scene);
  scratch.tally.unresolved += unresolved.size();
  look_up(rays, unresolved, aim_point, scratch);
  scratch.traced.append(tracer.try_occluders(rays, scratch.hinted.all(), scratch.hints.all(), scene.bvh));
  sweep(rays, aim_point, tracer, scene, scratch);

  for (const std::uint32_t ray : scratch.traced.all()) scratch.learned[ray] = 0;
  const std::span<const std::uint32_t> clear = tracer.trace(rays, scratch.traced.all(), scene, scratch.learned);
  scratch.clear.append(clear);
  // A sweep that has failed is not forgotten.
  for (const std::uint32_t ray : clear) scratch.learned[ray] = std::max(word_of(rays, ray, aim_point), Word::kWasClear);
  for (const std::uint32_t ray : scratch.traced.all()) word_of(rays, ray, aim_point) = scratch.learned[ray];
  scratch.tally.clear += scratch.clear.size;
  return {scratch.clear.all(), scratch.swept.size + scratch.traced.size};
}

void PairCache::adapt(Tally tally) {
  if (tally.rays == 0) return;
  is_open_ = 4 * tally.clear > 3 * tally.rays;
  is_sparse_ = 2 * tally.unresolved < 5 * eyes_;
}

void PairCache::List::append(std::span<const std::uint32_t> more) {
  std::ranges::copy(more, std::span(values).subspan(size).begin());
  size += more.size();
}

void PairCache::Scratch::make_room_for(const RayList& rays) {
  for (std::vector<std::uint32_t>* values :
       {&clear.values, &hinted.values, &swept.values, &traced.values, &hints.values, &places, &oldest, &learned}) {
    values->resize(rays.room());
  }
  sweeps.make_room(rays.room());
}

std::size_t PairCache::Scratch::memory_bytes() const { return 8 * heap_bytes(learned) + sweeps.memory_bytes(); }

}  // namespace sensebench

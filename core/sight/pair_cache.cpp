#include "core/sight/pair_cache.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sensebench {
namespace {

// A larger box lasts longer, and more of its sweeps touch something.
constexpr float kLeastHalfWidthM = 0.2F;
constexpr float kMostHalfWidthM = 0.5F;
constexpr float kLeastHalfHeightM = 0.01F;
constexpr float kMostHeightPerWidth = 0.4F;

/// False for a NaN.
bool is_within(Vec3 offset, Vec3 half) {
  return all_true(std::abs(offset.x) <= half.x, std::abs(offset.y) <= half.y, std::abs(offset.z) <= half.z);
}

}  // namespace

inline void PairCache::Box::follow(Vec3 point, std::uint32_t now, float least_half_width_m) {
  const Vec3 step = point - last_point;
  last_point = point;
  const auto holds_point = [&] { return is_within(point - centre, {half_width_m, half_height_m, half_width_m}); };
  if (all_true(since != Word::kNoBox, holds_point())) return;
  // Wide enough for some eight looks. Sight skims floors and sills, so only as tall as the point will climb meanwhile.
  const float stride_m = std::max(std::abs(step.x), std::abs(step.z));
  half_width_m = std::min(kMostHalfWidthM, std::max(least_half_width_m, 4 * stride_m));
  const float pace_in_plan = stride_m / half_width_m;
  half_height_m = std::min(kMostHeightPerWidth * half_width_m,
                           kLeastHalfHeightM + std::abs(step.y) / std::max(pace_in_plan, 0.05F));
  // Ahead of the point, so that it has the whole box to cross. One that would cross it in a few looks gets none.
  const float pace = std::max({pace_in_plan, std::abs(step.y) / half_height_m, 0.01F});
  centre = point + step * (0.95F / pace);
  since = pace < 0.6F && holds_point() ? now : Word::kNoBox;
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
  grow(subtrees_, rows * row_words_);
  grow(aim_boxes_, rows);
  grow(aim_since_, rows, Word::kNoBox);
  grow(eye_boxes_, hints.id_limit());
  grow(eye_stands_, hints.id_limit());
  grow(eye_keys_, hints.id_limit());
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
      aim_boxes_[row].follow(point, clock_, std::max(kLeastHalfWidthM, eyes_half_width_m_));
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
  float half_widths_m = 0;
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    prefetch_record(eye_boxes_[eyes.id(std::min(slot + kAhead, count - 1))]);
    const AgentId id = eyes.id(slot);
    Box& box = eye_boxes_[id];
    box.follow(eyes.eye(slot), clock_, kLeastHalfWidthM);
    half_widths_m += box.half_width_m;
    const std::uint32_t owner = id >> column_bits;
    eye_keys_[slot].oldest =
        Word::kWasClear | (owner < Word::kOwners ? owner << Word::kClockBits | box.since : Word::kNoBox);
    eye_keys_[slot].column = id & (row_words_ - 1);
    eye_stands_[slot] = {box.centre, box.half_width_m, box.half_height_m};
  }
  if (count > 0) eyes_half_width_m_ = half_widths_m / static_cast<float>(count);
}

// Not in SIMD: on AMD's processors, gathers take twice as long as this.
void PairCache::look_up(const RayList& rays, std::span<const std::uint32_t> chosen, std::uint32_t aim_point,
                        Scratch& scratch) const {
  // Copied to locals, or possible aliasing would reload them after each store.
  const std::uint32_t aim_points = aim_points_;
  const std::uint32_t row_words = row_words_;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    const std::uint32_t slot = ZoneHit{rays.tags[chosen[at]]}.slot();
    const std::uint32_t row = rays.hint_rows[chosen[at]] * aim_points + aim_point;
    const std::uint32_t place = row * row_words + eye_keys_[slot].column;
    const std::uint32_t of_eye = eye_keys_[slot].oldest;
    scratch.oldest[at] = std::max(of_eye, (of_eye & ~Word::kClockMask) | aim_since_[row]);
    scratch.words[at] = scratch.places[chosen[at]] = place;
    prefetch_line(&words_[place]);
  }
  for (std::uint32_t& word : std::span(scratch.words).first(chosen.size())) word = words_[word];
}

void PairCache::sweep(const RayList& rays, std::uint32_t aim_point, RayBatch& tracer, const RayBatch::Scene& scene,
                      Scratch& scratch) {
  // For the rounding of an offset from a box's centre.
  constexpr float kMargin = 1.001F;
  const std::span<const std::uint32_t> swept = scratch.swept.all();
  for (std::size_t at = 0; at < swept.size(); ++at) {
    const std::uint32_t slot = ZoneHit{rays.tags[swept[at]]}.slot();
    const Stand& eye = eye_stands_[slot];
    const Stand& aim = aim_boxes_[rays.hint_rows[swept[at]] * aim_points_ + aim_point];
    scratch.sweeps[at] = {eye.centre, std::max(eye.half_width_m, aim.half_width_m) * kMargin, aim.centre,
                          std::max(eye.half_height_m, aim.half_height_m) * kMargin};
    scratch.learned[swept[at]] = (eye_keys_[slot].oldest & ~Word::kClockMask) | clock_;
  }
  const std::span<const std::uint32_t> subtrees = tracer.sweep(std::span(scratch.sweeps).first(swept.size()), scene);
  for (std::size_t at = 0; at < swept.size(); ++at) {
    const std::uint32_t ray = swept[at];
    const bool touches = subtrees[at] != OccluderBvh::kNothing;
    words_[scratch.places[ray]] = scratch.learned[ray] | (touches ? Word::kTouches : 0);
    if (!touches) {
      scratch.clear.add(ray);
      continue;
    }
    subtrees_[scratch.places[ray]] = subtrees[at];
    scratch.traced.add(ray);
    scratch.subtrees.add(subtrees[at]);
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
  for (List* list : scratch.lists()) list->clear();
  const RayBatch::Scene scene{given.bvh, given.embree, given.doors,
                              tries_directions() ? given.hints : std::span<HintRow>{}};
  const std::span<const std::uint32_t> unresolved = tracer.try_direction_hints(rays, scene);
  scratch.tally.unresolved += unresolved.size();
  look_up(rays, unresolved, aim_point, scratch);
  sort(unresolved, scratch);
  for (const std::uint32_t ray : scratch.confined.all()) prefetch_line(&subtrees_[scratch.places[ray]]);
  scratch.traced.append(tracer.try_occluders(rays, scratch.hinted.all(), scratch.hints.all(), scene.bvh));
  while (scratch.subtrees.size() < scratch.traced.size()) scratch.subtrees.add(OccluderBvh::kRoot);
  // Before the sweeps, as one for another observer may take over the word.
  for (const std::uint32_t ray : scratch.confined.all()) scratch.subtrees.add(subtrees_[scratch.places[ray]]);
  scratch.traced.append(scratch.confined.all());
  sweep(rays, aim_point, tracer, scene, scratch);

  for (const std::uint32_t ray : scratch.traced.all()) scratch.learned[ray] = 0;
  const std::span<const std::uint32_t> clear =
      tracer.trace(rays, scratch.traced.all(), scene, scratch.learned, scratch.subtrees.all());
  scratch.clear.append(clear);
  // A clear ray keeps what a sweep has proved, and drops its occluder.
  for (const std::uint32_t ray : clear) {
    const std::uint32_t word = words_[scratch.places[ray]];
    scratch.learned[ray] = Word::kWasClear | word * (word / Word::kWasClear);
  }
  for (const std::uint32_t ray : scratch.traced.all()) words_[scratch.places[ray]] = scratch.learned[ray];
  scratch.tally.clear += scratch.clear.size();
  return {scratch.clear.all(), scratch.swept.size() + scratch.traced.size()};
}

void PairCache::adapt(Tally tally, float ticks_a_look) {
  if (tally.rays == 0) return;
  is_open_ = 4 * tally.clear > 3 * tally.rays;
  // The longer between looks, the fewer of them a box lasts.
  const float least_rays_an_eye = std::min(0.4F * ticks_a_look, 2.5F);
  is_sparse_ = static_cast<float>(tally.unresolved) < least_rays_an_eye * static_cast<float>(eyes_);
}

void PairCache::Scratch::make_room_for(const RayList& rays) {
  if (sweeps.size() >= rays.room()) return;
  for (List* list : lists()) *list = List(rays.room());
  for (std::vector<std::uint32_t>* values : {&words, &oldest, &places, &learned}) values->resize(rays.room());
  sweeps.resize(rays.room());
}

std::size_t PairCache::Scratch::memory_bytes() const {
  return heap_bytes(clear, hinted, swept, confined, traced, hints, subtrees, words, oldest, places, learned, sweeps);
}

}  // namespace sensebench

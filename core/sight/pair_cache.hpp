#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/base/memory.hpp"
#include "core/model/target_hints.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/sight/broad_phase.hpp"

namespace sensebench {

/// What was last learned about the ray from each eye to each aim point, for the rays that a direction's hint leaves.
///
/// If it was blocked, the pair keeps the occluder. That is tested against the new ray, so a stale one costs only time.
///
/// If it was clear, the pair tries for a proof that it will stay so. Every eye and aim point has a box round it, which
/// stays put until the point leaves it. A segment between two such boxes lies within the volume that one box sweeps on
/// its way to the other. So if that volume touches no occluder, doors included, the ray is clear until either box
/// moves. If it touches some, the ray is confined: until then it can hit only those, and is traced through just the
/// subtree of the BVH that holds them.
///
///     +-----+- - - - - - - - - - -+-----+
///     | o---|---------------------|-->o |      Nothing is assumed of who is in a box, or of how it got there. So a
///     +-----+- - - - - - - - - - -+-----+      teleport, a long frame or a reused id cannot make a proof wrong.
class PairCache {
 public:
  /// A pair's word is an occluder, or 0, or has kWasClear. Then it also says whether the sweep touched anything, for
  /// which of the observers that share the word, and when.
  struct Word {
    static constexpr std::uint32_t kWasClear = 1U << 31U;
    static constexpr std::uint32_t kTouches = 1U << 30U;
    static constexpr std::uint32_t kClockBits = 20;
    static constexpr std::uint32_t kClockMask = (1U << kClockBits) - 1;
    static constexpr std::uint32_t kOwners = kTouches >> kClockBits;
    /// A time that the clock never shows.
    static constexpr std::uint32_t kNoBox = kClockMask;
  };

  using List = BranchlessList<std::uint32_t>;

  struct Tally {
    std::size_t rays = 0;
    std::size_t unresolved = 0;  ///< By the directions' hints.
    std::size_t clear = 0;
  };

  /// One thread's buffers.
  struct Scratch {
    void make_room_for(const RayList& rays);
    std::size_t memory_bytes() const;
    std::array<List*, 7> lists() { return {&clear, &hinted, &swept, &confined, &traced, &hints, &subtrees}; }

    List clear, hinted, swept, confined, traced;  ///< Rays, by what comes next.
    List hints;                                   ///< The occluders of those that are hinted.
    List subtrees;                                ///< Where those that are traced start.
    std::vector<std::uint32_t> words, oldest;     ///< From look_up().
    std::vector<std::uint32_t> places;            ///< By ray, of its word.
    std::vector<std::uint32_t> learned;           ///< By ray, its new word.
    std::vector<RayBatch::Sweep> sweeps;
    Tally tally;
  };

  /// Moves the boxes that a batch's eyes and aim points have left. Its targets must have their rows.
  void follow(const ObserverBatch& batch, const TargetHints& hints);

  /// As RayBatch::cast(), for rays of the latest batch to one of their targets' aim points. Threads may share the cache
  /// if they share no target.
  RayBatch::Outcome cast(const RayList& rays, std::uint32_t aim_point, RayBatch& tracer, const RayBatch::Scene& given,
                         Scratch& scratch);
  /// Whether cast() will read the directions' hints.
  bool tries_directions() const { return !is_open_ || !is_in_use(); }
  /// Takes the sum of the threads' tallies after a batch, and about how often an observer looks.
  void adapt(Tally tally, float ticks_a_look);

  std::size_t memory_bytes() const {
    return heap_bytes(words_, subtrees_, aim_boxes_, aim_since_, eye_boxes_, eye_stands_, eye_keys_);
  }

 private:
  /// What a sweep needs of a box, which is square in plan.
  struct Stand {
    Vec3 centre;
    float half_width_m = 0;
    float half_height_m = 0;
  };
  struct Box : Stand {
    void follow(Vec3 point, std::uint32_t now, float least_half_width_m);

    std::uint32_t since = Word::kNoBox;
    Vec3 last_point;
  };

  struct EyeKey {
    std::uint32_t oldest = 0;  ///< The word of a proof that is as old as the eye's box.
    std::uint32_t column = 0;
  };

  bool is_in_use() const { return !is_churning_ && !is_sparse_; }
  void make_room(const TargetHints& hints);
  void follow_targets(const SightState& state, const TargetHints& hints);
  void follow_eyes(const EyeGrid& eyes);
  /// Finds the word of each chosen ray, and the oldest proof that would still hold for it.
  void look_up(const RayList& rays, std::span<const std::uint32_t> chosen, std::uint32_t aim_point,
               Scratch& scratch) const;
  /// By those, sorts the rays into the lists of `scratch`.
  static void sort(std::span<const std::uint32_t> chosen, Scratch& scratch);
  void sweep(const RayList& rays, std::uint32_t aim_point, RayBatch& tracer, const RayBatch::Scene& scene,
             Scratch& scratch);

  // These choose how the work is done, from counts alone, and never change an answer.
  bool is_churning_ = false;     ///< So many targets jump that little is left to reuse.
  bool is_sparse_ = false;       ///< Each eye has so few unresolved rays that its box costs more than it saves.
  bool is_open_ = false;         ///< So many rays are clear that the directions' hints are not worth a try.
  std::size_t eyes_ = 0;         ///< In the latest batch.
  float eyes_half_width_m_ = 0;  ///< Their mean. An aim point's box may as well be as wide, as a sweep takes the wider.

  std::uint32_t clock_ = 0;  ///< Counts the batches.
  std::uint32_t aim_points_ = 1;
  std::uint32_t row_words_ = 0;
  std::pmr::vector<std::uint32_t> words_;     ///< A row for each aim point of each target, and in it a column by id.
  std::pmr::vector<std::uint32_t> subtrees_;  ///< For each word with kTouches, the link to what the sweep touched.
  std::vector<Box> aim_boxes_;                ///< By row, and so is the next.
  std::vector<std::uint32_t> aim_since_;
  std::vector<Box> eye_boxes_;  ///< By id.
  // By slot in the batch.
  std::vector<Stand> eye_stands_;
  std::vector<EyeKey> eye_keys_;
};

}  // namespace sensebench

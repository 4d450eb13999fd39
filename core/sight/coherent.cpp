#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/model/chunked_job.hpp"
#include "core/model/target_hints.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/sight/broad_phase.hpp"
#include "core/sight/pair_cache.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/second_look.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// Exact sight that exploits temporal coherence: what hid a target on the last tick probably still does.
///
///   eye o------|- - - o target     1. The broad phase lists a ray for each pair that is in a zone, as in `batched`.
///   eye o------|- - /              2. Each ray first tries the target's cached occluder for that direction.
///             hint                 3. Then its pair's own occluder, or a proof that it is still clear (PairCache).
///                                  4. Only the rays that are left traverse the BVH (RayBatch).
///                                  5. Only the clear rays meet bodies, blockers and translucent walls.
///
/// Hints and proofs are all that is kept between ticks, and each is checked against the actual ray, so the result is
/// exact whatever moved. A target belongs to one chunk, so threads share no row and any number of them learns the same.
class Coherent final : public FirstLook {
 public:
  Coherent(const World& world, const Workers& workers)
      : workers_(workers),
        broad_phase_(world),
        hints_(world.rule().kinds.size()),
        pairs_(hints_.size()),
        job_(workers) {
    std::size_t depth = 0;
    for (const Kind& kind : world.rule().kinds) {
      const OccluderBvh*& bvh = bvh_by_kind_.emplace_back();
      if (kind.sight.senses == 0) continue;
      const GroupMask opaque = kind.sight.walls.opaque();
      bvh = &bvhs_.try_emplace(opaque, world.level(), opaque).first->second;
      depth = std::max(depth, bvh->depth);
    }
    scratch_.reserve(workers.threads());
    while (scratch_.size() < workers.threads()) scratch_.emplace_back(depth);
  }

  void begin_tick(const Frame& /*frame*/) override { broad_phase_.begin_tick(); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    if (due.size() > 1 && frame.targets.size() > kTargetsPerChunk) workers_.wake();
    Work work;
    broad_phase_.for_each_batch(frame, due, [&](const ObserverBatch& batch) {
      TargetHints& hints = hints_[batch.kind];
      if (batch.first_of_tick) {
        hints.make_room(batch.state.targets().size(), frame.id_limit);
        for (const SightTarget& target : batch.state.targets()) hints.admit(target.id);
      }
      pairs_[batch.kind].follow(batch, hints);
      for (ThreadScratch& scratch : scratch_) scratch.make_room(batch);
      const RayBatch::Scene scene{*bvh_by_kind_[batch.kind], batch.state.rays(), frame.open_doors, hints.rows()};
      work += job_.run(batch.targets.size(), kTargetsPerChunk, out, [&](const Chunk& chunk) {
        const NarrowPhase narrow_phase{
            batch, batch.state, batch.eyes, hints, pairs_[batch.kind], scene, scratch_[chunk.thread], chunk};
        const std::span<const std::uint32_t> targets = batch.targets.subspan(chunk.first, chunk.last - chunk.first);
        const bool one_point = batch.state.rule().aim_points.size() == 1;
        one_point ? narrow_phase.look_at_one_point(targets) : narrow_phase.look_at_several_points(targets);
      });
      PairCache::Tally tally;
      for (ThreadScratch& scratch : scratch_) {
        const auto [rays, unresolved, clear] = std::exchange(scratch.pairs.tally, {});
        tally = {tally.rays + rays, tally.unresolved + unresolved, tally.clear + clear};
      }
      pairs_[batch.kind].adapt(tally, static_cast<float>(frame.observers.size()) / static_cast<float>(due.size()));
    });
    return work;
  }

  const SightStates& states() const override { return broad_phase_.states(); }

  std::size_t memory_bytes() const override {
    std::size_t bytes = broad_phase_.memory_bytes() + job_.memory_bytes();
    for (const auto& [groups, bvh] : bvhs_) bytes += bvh.memory_bytes();
    for (const TargetHints& hints : hints_) bytes += hints.memory_bytes();
    for (const PairCache& pairs : pairs_) bytes += pairs.memory_bytes();
    for (const ThreadScratch& scratch : scratch_) {
      bytes += scratch.ray_batch.memory_bytes() + scratch.rays.memory_bytes() + scratch.tally.memory_bytes() +
               scratch.bundle.memory_bytes() + scratch.pairs.memory_bytes();
    }
    return bytes;
  }

 private:
  static constexpr std::uint32_t kTargetsPerChunk = 32;
  /// Rays are cast once there are this many: enough to fill RayBatch's stages, and few enough to stay in cache.
  static constexpr std::size_t kEnoughRays = 2048;

  struct alignas(128) ThreadScratch {
    RayBatch ray_batch;
    RayList rays;
    PointTally tally;
    RayBundle bundle;
    PairCache::Scratch pairs;

    explicit ThreadScratch(std::size_t bvh_depth) : ray_batch(bvh_depth) {}
    void make_room(const ObserverBatch& batch) {
      const std::size_t observers = batch.eyes.size();
      bundle.make_room(observers, batch.state.occluders().size());
      rays.make_room(kEnoughRays + observers);
      ray_batch.make_room_for(rays);
      pairs.make_room_for(rays);
      if (batch.state.rule().aim_points.size() > 1) tally.make_room(observers * kTargetsPerChunk);
    }
  };

  /// The narrow phase for one chunk of targets.
  struct NarrowPhase {
    const ObserverBatch& batch;
    const SightState& state;
    const EyeGrid& eyes;
    const TargetHints& hints;
    PairCache& pairs;
    const RayBatch::Scene& scene;
    ThreadScratch& scratch;
    const Chunk& chunk;

    /// A clear ray is a percept, so the rays of many targets can be cast together.
    void look_at_one_point(std::span<const std::uint32_t> targets) const {
      for (const std::uint32_t& index : targets) {
        const SightTarget& target = state.targets()[index];
        add_rays(target, target.centre);
        if (scratch.rays.size < kEnoughRays && &index != &targets.back()) continue;
        if (!state.has_clutter()) {
          perceive_all(cast(0));
          continue;
        }
        for_each_seen(cast(0), 0, [&](const SightTarget& seen, std::uint32_t slot, Grade grade) {
          perceive(slot, seen.id, grade);
        });
      }
    }

    void perceive_all(std::span<const std::uint32_t> clear_rays) const {
      // Most of an open level's rays come through here, so each is written in place with no test of its own.
      const std::size_t first = chunk.out.size();
      chunk.out.resize(first + clear_rays.size());
      const std::span<Percept> added = std::span(chunk.out).subspan(first);
      bool any_is_own = false;
      for (std::size_t index = 0; index < added.size(); ++index) {
        const ZoneHit found{scratch.rays.tags[clear_rays[index]]};
        added[index].observer = eyes.id(found.slot());
        added[index].target = hints.target_of(scratch.rays.hint_rows[clear_rays[index]]);
        added[index].grade = found.grade();
        any_is_own |= added[index].observer == added[index].target;
      }
      if (!any_is_own) return;
      const auto own = std::ranges::remove_if(added, [](const Percept& each) { return each.observer == each.target; });
      chunk.out.resize(chunk.out.size() - own.size());
    }

    /// Calls `seen(target, slot, grade)` for each ray to an aim point that also gets past the clutter. The rays come in
    /// runs of one target, and each run makes a bundle.
    template <typename Seen>
    void for_each_seen(std::span<const std::uint32_t> clear_rays, std::uint32_t aim_point, const Seen& seen) const {
      const RayList& rays = scratch.rays;
      for (auto ray = clear_rays.begin(); ray != clear_rays.end();) {
        const std::uint32_t row = rays.hint_rows[*ray];
        for (; ray != clear_rays.end() && rays.hint_rows[*ray] == row; ++ray)
          batch.add_to(scratch.bundle, {rays.tags[*ray]});
        const SightTarget& target = *state.find(hints.target_of(row));
        batch.for_each_seen(scratch.bundle, target, state.aim_points(state.index_of(target))[aim_point], scene.doors,
                            [&](std::uint32_t slot, Grade grade) { seen(target, slot, grade); });
      }
    }

    /// One aim point at a time, as a visible point may make the rays to the others unnecessary.
    void look_at_several_points(std::span<const std::uint32_t> targets) const {
      const std::uint32_t min_points = state.rule().min_points;
      const auto pair_of = [](std::uint32_t slot, std::size_t place) {
        return slot * kTargetsPerChunk + static_cast<std::uint32_t>(place);
      };
      std::size_t seen_place = 0;
      const auto tally = [&](const SightTarget& target, std::uint32_t slot, Grade grade) {
        while (targets[seen_place] != state.index_of(target)) seen_place = (seen_place + 1) % targets.size();
        scratch.tally.add(pair_of(slot, seen_place), grade);
      };
      for (std::uint32_t aim = 0; aim < state.rule().aim_points.size(); ++aim) {
        for (std::size_t place = 0; place < targets.size(); ++place) {
          const std::size_t first = scratch.rays.size;
          add_rays(state.targets()[targets[place]], state.aim_points(targets[place])[aim]);
          if (aim > 0) {
            scratch.rays.keep_from(first, [&](std::uint32_t tag) {
              const ZoneHit found{tag};
              return scratch.tally.wants(pair_of(found.slot(), place), state.best_case(state.view(), found.grade()),
                                         min_points);
            });
          }
          if (scratch.rays.size >= kEnoughRays || place + 1 == targets.size()) for_each_seen(cast(aim), aim, tally);
        }
      }
      scratch.tally.flush(min_points, [&](std::uint32_t pair, Grade grade) {
        perceive(pair / kTargetsPerChunk, state.targets()[targets[pair % kTargetsPerChunk]].id, grade);
      });
    }

    void add_rays(const SightTarget& target, Vec3 point) const {
      const std::uint32_t row = hints.row_of(target.id);
      const std::size_t before = scratch.rays.size;
      eyes.add_rays(state.view(), {point, target.range_scale, row}, scratch.rays, chunk.work);
      if (scratch.rays.size > before + 4 && pairs.tries_directions()) prefetch_hints(scene.hints[row]);
    }

    /// Casts and empties the list. Returns the clear rays, which stay readable until more are added.
    std::span<const std::uint32_t> cast(std::uint32_t aim_point) const {
      const RayBatch::Outcome outcome = pairs.cast(scratch.rays, aim_point, scratch.ray_batch, scene, scratch.pairs);
      scratch.rays.size = 0;
      chunk.work.rays += outcome.traced;
      return outcome.clear;
    }

    void perceive(std::uint32_t slot, AgentId target, Grade grade) const {
      if (eyes.id(slot) != target) chunk.out.push_back({eyes.id(slot), target, grade});
    }
  };

  const Workers& workers_;
  SightBroadPhase broad_phase_;
  std::map<GroupMask, OccluderBvh> bvhs_;
  std::vector<const OccluderBvh*> bvh_by_kind_;  ///< Null for a blind kind.
  std::vector<TargetHints> hints_;               ///< By kind, and so is the next.
  std::vector<PairCache> pairs_;
  ChunkedJob job_;
  std::vector<ThreadScratch> scratch_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_coherent(const World& world, const Workers& workers) {
  return with_second_look(std::make_unique<Coherent>(world, workers), world);
}

}  // namespace sensebench

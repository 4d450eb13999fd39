#include <algorithm>
#include <map>
#include <vector>

#include "core/model/chunked_job.hpp"
#include "core/model/target_hints.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/sight/broad_phase.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/second_look.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// Exact sight that exploits temporal coherence: what hid a target on the last tick probably still does.
///
///   eye o------|- - - o target     1. The broad phase lists a ray for each pair that is in a zone, as in `batched`.
///   eye o------|- - /              2. Each ray first tries the target's cached occluder for that direction.
///             hint                 3. Only the rays that the hint does not block traverse the BVH (RayBatch).
///                                4. Only the clear rays meet bodies, blockers and translucent walls.
///
/// The hints are all that is kept between ticks, and each is tested against the actual ray, so the result is exact
/// whatever moved. A target belongs to one chunk, so threads never share a HintRow and any number of them learns the
/// same hints.
class Coherent final : public Strategy {
 public:
  Coherent(const World& world, const Workers& workers)
      : workers_(workers), broad_phase_(world), hints_(world.rule().kinds.size()), job_(workers) {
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
      for (ThreadScratch& scratch : scratch_) scratch.make_room(batch);
      const RayBatch::Scene scene{*bvh_by_kind_[batch.kind], batch.state.rays(), frame.open_doors, hints.rows()};
      work += job_.run(batch.targets.size(), kTargetsPerChunk, out, [&](const Chunk& chunk) {
        const NarrowPhase narrow_phase{batch, batch.state, batch.eyes, hints, scene, scratch_[chunk.thread], chunk};
        const std::span<const std::uint32_t> targets = batch.targets.subspan(chunk.first, chunk.last - chunk.first);
        const bool one_point = batch.state.rule().aim_points.size() == 1;
        one_point ? narrow_phase.look_at_one_point(targets) : narrow_phase.look_at_several_points(targets);
      });
    });
    return work;
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = broad_phase_.memory_bytes() + job_.memory_bytes();
    for (const auto& [groups, bvh] : bvhs_) bytes += bvh.memory_bytes();
    for (const TargetHints& hints : hints_) bytes += hints.memory_bytes();
    for (const ThreadScratch& scratch : scratch_) {
      bytes += scratch.ray_batch.memory_bytes() + scratch.rays.memory_bytes() + scratch.tally.memory_bytes() +
               scratch.bundle.memory_bytes();
    }
    return bytes;
  }

 private:
  static constexpr std::size_t kTargetsPerChunk = 32;
  /// Rays are cast once there are this many: enough to fill RayBatch's stages, and few enough to stay in cache.
  static constexpr std::size_t kEnoughRays = 512;

  struct alignas(128) ThreadScratch {
    RayBatch ray_batch;
    RayList rays;
    PointTally tally;
    RayBundle bundle;

    explicit ThreadScratch(std::size_t bvh_depth) : ray_batch(bvh_depth) {}
    void make_room(const ObserverBatch& batch) {
      const std::size_t observers = batch.eyes.size();
      bundle.make_room(observers, batch.state.occluders().size());
      rays.make_room(kEnoughRays + observers);
      ray_batch.make_room_for(rays);
      tally.make_room(observers);
    }
  };

  /// The narrow phase for one chunk of targets.
  struct NarrowPhase {
    const ObserverBatch& batch;
    const SightState& state;
    const EyeGrid& eyes;
    const TargetHints& hints;
    const RayBatch::Scene& scene;
    ThreadScratch& scratch;
    const Chunk& chunk;

    /// A clear ray is a percept, so the rays of many targets can be cast together.
    void look_at_one_point(std::span<const std::uint32_t> targets) const {
      for (const std::uint32_t& index : targets) {
        const SightTarget& target = state.targets()[index];
        add_rays(target, target.centre);
        if (scratch.rays.size < kEnoughRays && &index != &targets.back()) continue;
        state.has_clutter() ? perceive_past_clutter(cast()) : perceive_all(cast());
      }
    }

    void perceive_all(std::span<const std::uint32_t> clear_rays) const {
      for (const std::uint32_t ray : clear_rays) {
        const ZoneHit found{scratch.rays.tags[ray]};
        perceive(found.slot(), hints.target_of(scratch.rays.hint_rows[ray]), found.grade());
      }
    }

    /// The rays are still in the order in which they were added, so those of each target make a bundle.
    void perceive_past_clutter(std::span<const std::uint32_t> clear_rays) const {
      const RayList& rays = scratch.rays;
      for (auto ray = clear_rays.begin(); ray != clear_rays.end();) {
        const std::uint32_t row = rays.hint_rows[*ray];
        for (; ray != clear_rays.end() && rays.hint_rows[*ray] == row; ++ray)
          batch.add_to(scratch.bundle, {rays.tags[*ray]});
        const SightTarget& target = *state.find(hints.target_of(row));
        batch.for_each_seen(scratch.bundle, target, target.centre, scene.doors,
                            [&](std::uint32_t slot, Grade grade) { perceive(slot, target.id, grade); });
      }
    }

    /// One aim point at a time, as a visible point may make the rays to the others unnecessary.
    void look_at_several_points(std::span<const std::uint32_t> targets) const {
      const std::uint32_t min_points = state.rule().min_points;
      for (const std::uint32_t index : targets) {
        const SightTarget& target = state.targets()[index];
        for (const Vec3 point : state.aim_points(index)) {
          add_rays(target, point);
          scratch.rays.keep([&](std::uint32_t tag) {
            return scratch.tally.wants(ZoneHit{tag}.slot(), state.best_case(ZoneHit{tag}.grade()), min_points);
          });
          for (const std::uint32_t ray : cast()) batch.add_to(scratch.bundle, {scratch.rays.tags[ray]});
          batch.for_each_seen(scratch.bundle, target, point, scene.doors,
                              [&](std::uint32_t slot, Grade grade) { scratch.tally.add(slot, grade); });
        }
        scratch.tally.flush(min_points, [&](std::uint32_t slot, Grade grade) { perceive(slot, target.id, grade); });
      }
    }

    void add_rays(const SightTarget& target, Vec3 point) const {
      const std::uint32_t row = hints.row_of(target.id);
      const std::size_t before = scratch.rays.size;
      eyes.add_rays(state.view(), {point, target.range_scale, row}, scratch.rays, chunk.work);
      if (scratch.rays.size > before + 4) prefetch_hints(scene.hints[row]);
    }

    /// Casts and empties the list. Returns the clear rays, which stay readable until more are added.
    std::span<const std::uint32_t> cast() const {
      const RayBatch::Outcome outcome = scratch.ray_batch.cast(scratch.rays, scene);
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
  std::vector<TargetHints> hints_;               ///< By kind.
  ChunkedJob job_;
  std::vector<ThreadScratch> scratch_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_coherent(const World& world, const Workers& workers) {
  return with_second_look(std::make_unique<Coherent>(world, workers), world);
}

}  // namespace sensebench

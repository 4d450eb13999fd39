#include <vector>

#include "core/base/simd.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/broad_phase.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/second_look.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// Works target by target, in spatial order. A SIMD test finds the observers that have the target in a zone, and their
/// rays go to Embree as one stream: they share an end point, so they visit the same few BVH nodes.
class Batched final : public FirstLook {
 public:
  Batched(const World& world, const Workers& workers)
      : broad_phase_(world), job_(workers), scratch_(workers.threads()) {}

  void begin_tick(const Frame& /*frame*/) override { broad_phase_.begin_tick(); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    broad_phase_.for_each_batch(frame, due, [&](const ObserverBatch& batch) {
      for (ThreadScratch& scratch : scratch_) scratch.make_room(batch);
      work += job_.run(batch.targets.size(), 16, out, [&](const Chunk& chunk) {
        const bool plain = batch.state.rule().aim_points.size() == 1 && !batch.state.has_clutter();
        for (const std::uint32_t target : batch.targets.subspan(chunk.first, chunk.last - chunk.first)) {
          plain ? look_at_one_point(batch, target, frame.open_doors, chunk)
                : look_and_tally(batch, target, frame.open_doors, chunk);
        }
      });
    });
    return work;
  }

  const SightStates& states() const override { return broad_phase_.states(); }

  std::size_t memory_bytes() const override {
    std::size_t bytes = broad_phase_.memory_bytes() + job_.memory_bytes();
    for (const ThreadScratch& scratch : scratch_) {
      bytes += scratch.rays.memory_bytes() + heap_bytes(scratch.segments, scratch.blocked, scratch.percepts) +
               scratch.tally.memory_bytes() + scratch.bundle.memory_bytes();
    }
    return bytes;
  }

 private:
  struct alignas(128) ThreadScratch {
    RayList rays;
    std::vector<Segment> segments;
    std::vector<std::uint8_t> blocked;
    PointTally tally;
    std::vector<Percept> percepts;
    RayBundle bundle;

    void make_room(const ObserverBatch& batch) {
      const std::size_t observers = batch.eyes.size();
      bundle.make_room(observers, batch.state.occluders().size());
      rays.make_room(observers);
      segments.resize(rays.room());
      blocked.resize(rays.room());
      percepts.resize(rays.room());
      tally.make_room(observers);
    }
  };

  /// A clear ray is a percept, so there is nothing to tally. A pass of RayList::keep_from() would add 4% to the tick.
  void look_at_one_point(const ObserverBatch& batch, std::uint32_t index, OpenDoors doors, const Chunk& chunk) {
    auto& [rays, segments, blocked, tally, percepts, bundle] = scratch_[chunk.thread];
    const SightTarget& target = batch.state.targets()[index];
    rays.size = 0;
    batch.eyes.add_rays(batch.state.view(), {target.centre, target.range_scale}, rays, chunk.work, vectors_);
    std::size_t count = 0;
    for (std::size_t ray = 0; ray < rays.size; ++ray) {
      const ZoneHit found{rays.tags[ray]};
      const AgentId observer = batch.eyes.id(found.slot());
      if (observer == target.id) continue;
      percepts[count] = {observer, target.id, found.grade()};
      segments[count++] = {batch.eyes.eye(found.slot()), target.centre};
    }
    batch.state.rays().blocked(std::span(segments).first(count), doors, blocked);
    chunk.work.rays += count;
    std::size_t seen = 0;
    for (std::size_t ray = 0; ray < count; ++ray) {
      percepts[seen] = percepts[ray];
      seen += blocked[ray] == 0 ? 1U : 0U;
    }
    chunk.out.insert(chunk.out.end(), percepts.data(), percepts.data() + seen);
  }

  void look_and_tally(const ObserverBatch& batch, std::uint32_t index, OpenDoors doors, const Chunk& chunk) {
    auto& [rays, segments, blocked, tally, percepts, bundle] = scratch_[chunk.thread];
    const SightState& state = batch.state;
    const SightTarget& target = state.targets()[index];
    const std::uint32_t min_points = state.rule().min_points;
    for (const Vec3 point : state.aim_points(index)) {
      rays.size = 0;
      batch.eyes.add_rays(state.view(), {point, target.range_scale}, rays, chunk.work, vectors_);
      std::size_t count = 0;
      for (std::size_t ray = 0; ray < rays.size; ++ray) {
        const ZoneHit found{rays.tags[ray]};
        if (batch.eyes.id(found.slot()) == target.id) continue;
        if (!tally.wants(found.slot(), state.best_case(state.view(), found.grade()), min_points)) continue;
        rays.tags[count] = found.bits;
        segments[count++] = rays.segment(ray);
      }
      state.rays().blocked(std::span(segments).first(count), doors, blocked);
      chunk.work.rays += count;
      for (std::size_t ray = 0; ray < count; ++ray) {
        if (blocked[ray] == 0) batch.add_to(bundle, {rays.tags[ray]});
      }
      batch.for_each_seen(bundle, target, point, doors,
                          [&, &points = tally](std::uint32_t slot, Grade grade) { points.add(slot, grade); });
    }
    tally.flush(min_points,
                [&](std::uint32_t slot, Grade grade) { chunk.out.push_back({batch.eyes.id(slot), target.id, grade}); });
  }

  Vectors vectors_ = vectors_beside_embree();
  SightBroadPhase broad_phase_;
  ChunkedJob job_;
  std::vector<ThreadScratch> scratch_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_batched(const World& world, const Workers& workers) {
  return with_second_look(std::make_unique<Batched>(world, workers), world);
}

}  // namespace sensebench

#include <vector>

#include "bench/sensors/peers.hpp"
#include "bench/system/stopwatch.hpp"
#include "core/base/simd.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/broad_phase.hpp"

namespace sensebench {
namespace {

/// Lists the rays target by target in spatial order, which counts as overhead, then casts each target's as one stream.
class RayFloor final : public Strategy {
 public:
  RayFloor(const World& world, const Workers& workers) : broad_phase_(world), job_(workers) {}

  void begin_tick(const Frame& /*frame*/) override { broad_phase_.begin_tick(); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    double casting_ms = 0;
    const double whole_ms = milliseconds_of([&] {
      broad_phase_.for_each_batch(frame, due, [&](const ObserverBatch& batch) {
        list_rays(batch);
        casting_ms += milliseconds_of([&] { work += cast(batch.state.rays(), frame.open_doors, out); });
      });
    });
    overhead_ms_ += whole_ms - casting_ms;
    return work;
  }

  std::size_t memory_bytes() const override { return heap_bytes(segments_, starts_, blocked_); }
  double overhead_ms() const override { return overhead_ms_; }

 private:
  void list_rays(const ObserverBatch& batch) {
    rays_.make_room(batch.eyes.size());
    segments_.clear();
    starts_.assign(1, 0);
    Work uncounted;
    for (const std::uint32_t index : batch.targets) {
      const SightTarget& target = batch.state.targets()[index];
      for (const Vec3 point : batch.state.aim_points(index)) {
        rays_.size = 0;
        batch.eyes.add_rays(batch.state.view(), {point, target.range_scale}, rays_, uncounted, vectors_);
        for (std::size_t ray = 0; ray < rays_.size; ++ray) {
          if (batch.eyes.id(ZoneHit{rays_.tags[ray]}.slot()) != target.id) segments_.push_back(rays_.segment(ray));
        }
      }
      starts_.push_back(segments_.size());
    }
    blocked_.resize(segments_.size());
  }

  Work cast(const RayScene& scene, OpenDoors doors, std::vector<Percept>& out) {
    return job_.run(starts_.size() - 1, 16, out, [&](const Chunk& chunk) {
      for (std::size_t stream = chunk.first; stream < chunk.last; ++stream) {
        const std::size_t first = starts_[stream];
        const std::size_t count = starts_[stream + 1] - first;
        scene.blocked(std::span(segments_).subspan(first, count), doors, std::span(blocked_).subspan(first, count));
        chunk.work.rays += count;
      }
    });
  }

  Vectors vectors_ = vectors_beside_embree();
  SightBroadPhase broad_phase_;
  ChunkedJob job_;
  RayList rays_;
  std::vector<Segment> segments_;
  std::vector<std::size_t> starts_;  ///< Of each target's segments, and then their number.
  std::vector<std::uint8_t> blocked_;
  double overhead_ms_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_ray_floor(const World& world, const Workers& workers) {
  return std::make_unique<RayFloor>(world, workers);
}

}  // namespace sensebench

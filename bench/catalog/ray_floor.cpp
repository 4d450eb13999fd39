#include <span>
#include <vector>

#include "bench/catalog/peers.hpp"
#include "bench/system/stopwatch.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/eye_grid.hpp"
#include "core/sight/mark_order.hpp"
#include "core/sight/outlook.hpp"

namespace sensebench {
namespace {

/// Lists the rays target by target, in order of place, as overhead. Then it casts each target's rays as one stream.
class RayFloor final : public Strategy {
 public:
  RayFloor(const World& world, const Workers& workers) : outlooks_(world), job_(workers) {}

  void begin_tick(const Frame& frame) override {
    overhead_ms_ += milliseconds_of([&] {
      outlooks_.update(frame);
      mark_order_.update(outlooks_);
    });
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    for (const KindId kind : outlooks_.kinds_present()) {
      overhead_ms_ += milliseconds_of([&] { list_rays(frame, due, kind); });
      work += job_.run(starts_.size() - 1, 16, out, [&](const Chunk& chunk) {
        for (std::size_t stream = chunk.first; stream < chunk.last; ++stream) {
          const std::size_t first = starts_[stream];
          const std::size_t count = starts_[stream + 1] - first;
          outlooks_[kind].rays().blocked(std::span(segments_).subspan(first, count), frame.open_doors,
                                         std::span(blocked_).subspan(first, count));
          chunk.work.rays += count;
        }
      });
    }
    return work;
  }

  std::size_t memory_bytes() const override { return heap_bytes(segments_, starts_, blocked_); }
  double overhead_ms() const override { return overhead_ms_; }

 private:
  void list_rays(const Frame& frame, Due due, KindId kind) {
    const Outlook& outlook = outlooks_[kind];
    eyes_.build(frame, due, kind, outlook);
    sightings_.resize(eyes_.size() + EyeGrid::kOverrun);
    segments_.clear();
    starts_.assign(1, 0);
    Work uncounted;
    for (const std::uint32_t index : mark_order_.near(eyes_, kind, outlook)) {
      const Mark& mark = outlook.marks()[index];
      for (const Vec3 point : outlook.aim_points(index)) {
        for (const Sighting found : eyes_.sightings(outlook.view(), point, mark.range_scale, sightings_, uncounted)) {
          if (eyes_.id(found.slot()) != mark.id) segments_.push_back({eyes_.eye(found.slot()), point});
        }
      }
      starts_.push_back(segments_.size());
    }
    blocked_.resize(segments_.size());
  }

  Outlooks outlooks_;
  MarkOrder mark_order_;
  EyeGrid eyes_;
  ChunkedJob job_;
  std::vector<Sighting> sightings_;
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

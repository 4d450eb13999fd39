#include <vector>

#include "core/model/chunked_job.hpp"
#include "core/sight/eye_grid.hpp"
#include "core/sight/mark_order.hpp"
#include "core/sight/outlook.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// Works target by target, in order of place. SIMD finds the observers that have the target in a zone, and their rays
/// go to Embree together: they end at one point, so they cross the same few nodes of its tree.
class Batched final : public Strategy {
 public:
  Batched(const World& world, const Workers& workers) : outlooks_(world), job_(workers), batches_(workers.threads()) {}

  void begin_tick(const Frame& frame) override {
    outlooks_.update(frame);
    mark_order_.update(outlooks_);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    for (const KindId kind : outlooks_.kinds_present()) {
      const Outlook& outlook = outlooks_[kind];
      eyes_.build(frame, due, kind, outlook);
      for (Batch& batch : batches_) batch.make_room(eyes_.size());
      const std::span<const std::uint32_t> order = mark_order_.near(eyes_, kind, outlook);
      work += job_.run(order.size(), 16, out, [&](const Chunk& chunk) {
        for (std::size_t i = chunk.first; i < chunk.last; ++i) look_at(outlook, order[i], frame.open_doors, chunk);
      });
    }
    return work;
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes =
        outlooks_.memory_bytes() + eyes_.memory_bytes() + job_.memory_bytes() + mark_order_.memory_bytes();
    for (const Batch& b : batches_) bytes += heap_bytes(b.sightings, b.segments, b.blocked) + b.tally.memory_bytes();
    return bytes;
  }

 private:
  /// One thread's scratch memory.
  struct alignas(128) Batch {
    std::vector<Sighting> sightings;
    std::vector<Segment> segments;
    std::vector<std::uint8_t> blocked;
    PointTally tally;

    void make_room(std::size_t observers) {
      if (sightings.size() >= observers + EyeGrid::kOverrun) return;
      const std::size_t room = observers + observers / 2 + EyeGrid::kOverrun;
      sightings.resize(room);
      segments.resize(room);
      blocked.resize(room);
      tally.make_room(room);
    }
  };

  void look_at(const Outlook& outlook, std::uint32_t index, OpenDoors doors, const Chunk& chunk) {
    Batch& batch = batches_[chunk.thread];
    const Mark& mark = outlook.marks()[index];
    const std::uint32_t min_points = outlook.rule().min_points;
    for (const Vec3 point : outlook.aim_points(index)) {
      std::size_t rays = 0;
      for (const Sighting found :
           eyes_.sightings(outlook.view(), point, mark.range_scale, batch.sightings, chunk.work)) {
        if (eyes_.id(found.slot()) == mark.id || !batch.tally.wants(found.slot(), found.grade(), min_points)) continue;
        batch.sightings[rays] = found;
        batch.segments[rays++] = {eyes_.eye(found.slot()), point};
      }
      outlook.rays().blocked(std::span(batch.segments).first(rays), doors, batch.blocked);
      chunk.work.rays += rays;
      for (std::size_t ray = 0; ray < rays; ++ray) {
        if (batch.blocked[ray] == 0) batch.tally.add(batch.sightings[ray].slot(), batch.sightings[ray].grade());
      }
    }
    batch.tally.settle(min_points,
                       [&](std::uint32_t slot, Grade grade) { chunk.out.push_back({eyes_.id(slot), mark.id, grade}); });
  }

  Outlooks outlooks_;
  MarkOrder mark_order_;
  EyeGrid eyes_;
  ChunkedJob job_;
  std::vector<Batch> batches_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_batched(const World& world, const Workers& workers) {
  return std::make_unique<Batched>(world, workers);
}

}  // namespace sensebench

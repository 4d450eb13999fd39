#include <vector>

#include "core/base/simd.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/strategies.hpp"
#include "core/sight/survey.hpp"

namespace sensebench {
namespace {

/// Works target by target, in order of place. SIMD finds the observers that have the target in a zone, and their rays
/// go to Embree together: they end at one point, so they cross the same few nodes of its tree.
class Batched final : public Strategy {
 public:
  Batched(const World& world, const Workers& workers) : survey_(world), job_(workers), desks_(workers.threads()) {}

  void begin_tick(const Frame& /*frame*/) override { survey_.begin_tick(); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    survey_.for_each_watch(frame, due, [&](const Watch& watch) {
      for (Desk& desk : desks_) desk.make_room(watch.eyes.size());
      work += job_.run(watch.marks.size(), 16, out, [&](const Chunk& chunk) {
        const bool one_point = watch.outlook.rule().aim_points.size() == 1;
        for (const std::uint32_t mark : watch.marks.subspan(chunk.first, chunk.last - chunk.first)) {
          one_point ? look_at_one_point(watch, mark, frame.open_doors, chunk)
                    : look_at_several_points(watch, mark, frame.open_doors, chunk);
        }
      });
    });
    return work;
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = survey_.memory_bytes() + job_.memory_bytes();
    for (const Desk& desk : desks_) {
      bytes +=
          desk.rays.memory_bytes() + heap_bytes(desk.segments, desk.blocked, desk.percepts) + desk.tally.memory_bytes();
    }
    return bytes;
  }

 private:
  /// One thread's scratch memory.
  struct alignas(128) Desk {
    RayList rays;
    std::vector<Segment> segments;
    std::vector<std::uint8_t> blocked;
    PointTally tally;
    std::vector<Percept> percepts;

    void make_room(std::size_t observers) {
      rays.make_room(observers);
      segments.resize(rays.room());
      blocked.resize(rays.room());
      percepts.resize(rays.room());
      tally.make_room(observers);
    }
  };

  /// A clear ray is a percept, so there is nothing to tally. A pass of RayList::keep() would add 4% to the tick.
  void look_at_one_point(const Watch& watch, std::uint32_t index, OpenDoors doors, const Chunk& chunk) {
    auto& [rays, segments, blocked, tally, percepts] = desks_[chunk.thread];
    const Mark& mark = watch.outlook.marks()[index];
    rays.size = 0;
    watch.eyes.add_rays(watch.outlook.view(), {mark.centre, mark.range_scale}, rays, chunk.work, vectors_);
    std::size_t count = 0;
    for (std::size_t ray = 0; ray < rays.size; ++ray) {
      const Sighting found{rays.tags[ray]};
      const AgentId observer = watch.eyes.id(found.slot());
      if (observer == mark.id) continue;
      percepts[count] = {observer, mark.id, found.grade()};
      segments[count++] = {watch.eyes.eye(found.slot()), mark.centre};
    }
    watch.outlook.rays().blocked(std::span(segments).first(count), doors, blocked);
    chunk.work.rays += count;
    std::size_t seen = 0;
    for (std::size_t ray = 0; ray < count; ++ray) {
      percepts[seen] = percepts[ray];
      seen += blocked[ray] == 0 ? 1U : 0U;
    }
    chunk.out.insert(chunk.out.end(), percepts.data(), percepts.data() + seen);
  }

  void look_at_several_points(const Watch& watch, std::uint32_t index, OpenDoors doors, const Chunk& chunk) {
    auto& [rays, segments, blocked, tally, percepts] = desks_[chunk.thread];
    const Outlook& outlook = watch.outlook;
    const Mark& mark = outlook.marks()[index];
    const std::uint32_t min_points = outlook.rule().min_points;
    for (const Vec3 point : outlook.aim_points(index)) {
      rays.size = 0;
      watch.eyes.add_rays(outlook.view(), {point, mark.range_scale}, rays, chunk.work, vectors_);
      std::size_t count = 0;
      for (std::size_t ray = 0; ray < rays.size; ++ray) {
        const Sighting found{rays.tags[ray]};
        if (watch.eyes.id(found.slot()) == mark.id || !tally.wants(found.slot(), found.grade(), min_points)) continue;
        rays.tags[count] = found.bits;
        segments[count++] = rays.segment(ray);
      }
      outlook.rays().blocked(std::span(segments).first(count), doors, blocked);
      chunk.work.rays += count;
      for (std::size_t ray = 0; ray < count; ++ray) {
        const Sighting found{rays.tags[ray]};
        if (blocked[ray] == 0) tally.add(found.slot(), found.grade());
      }
    }
    tally.settle(min_points,
                 [&](std::uint32_t slot, Grade grade) { chunk.out.push_back({watch.eyes.id(slot), mark.id, grade}); });
  }

  Vectors vectors_ = vectors_beside_embree();
  Survey survey_;
  ChunkedJob job_;
  std::vector<Desk> desks_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_batched(const World& world, const Workers& workers) {
  return std::make_unique<Batched>(world, workers);
}

}  // namespace sensebench

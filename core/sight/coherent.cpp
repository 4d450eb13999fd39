#include <algorithm>
#include <map>
#include <vector>

#include "core/model/chunked_job.hpp"
#include "core/model/target_hints.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/strategies.hpp"
#include "core/sight/survey.hpp"

namespace sensebench {
namespace {

/// Finds the pairs in a zone as `batched` does, and gives their rays to a RayBatch. All that it carries from tick to
/// tick is each target's hints, which are tested afresh, so it is exact whatever happened in between. A target belongs
/// to one chunk, so no two threads share a row, and the hints are the same on any number of them.
class Coherent final : public Strategy {
 public:
  Coherent(const World& world, const Workers& workers)
      : workers_(workers), survey_(world), hints_(world.rule().kinds.size()), job_(workers) {
    std::size_t depth = 0;
    for (const Kind& kind : world.rule().kinds) {
      const OccluderTree*& tree = tree_by_kind_.emplace_back();
      if (kind.sight.senses == 0) continue;
      tree = &trees_.try_emplace(kind.sight.blocked_by, world.level(), kind.sight.blocked_by).first->second;
      depth = std::max(depth, tree->depth);
    }
    desks_.reserve(workers.threads());
    while (desks_.size() < workers.threads()) desks_.emplace_back(depth);
  }

  void begin_tick(const Frame& /*frame*/) override { survey_.begin_tick(); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    if (due.size() > 1 && frame.targets.size() > kMarksInAChunk) workers_.wake();
    Work work;
    survey_.for_each_watch(frame, due, [&](const Watch& watch) {
      TargetHints& hints = hints_[watch.kind];
      if (watch.first_of_tick) {
        hints.make_room(watch.outlook.marks().size(), frame.id_limit);
        for (const Mark& mark : watch.outlook.marks()) hints.admit(mark.id);
      }
      for (Desk& desk : desks_) desk.make_room(watch.eyes.size());
      const RayBatch::Scene scene{*tree_by_kind_[watch.kind], watch.outlook.rays(), frame.open_doors, hints.rows()};
      work += job_.run(watch.marks.size(), kMarksInAChunk, out, [&](const Chunk& chunk) {
        const Looker looker{watch.outlook, watch.eyes, hints, scene, desks_[chunk.thread], chunk};
        const std::span<const std::uint32_t> marks = watch.marks.subspan(chunk.first, chunk.last - chunk.first);
        const bool one_point = watch.outlook.rule().aim_points.size() == 1;
        one_point ? looker.look_at_one_point(marks) : looker.look_at_several_points(marks);
      });
    });
    return work;
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = survey_.memory_bytes() + job_.memory_bytes();
    for (const auto& [blockers, tree] : trees_) bytes += tree.memory_bytes();
    for (const TargetHints& hints : hints_) bytes += hints.memory_bytes();
    for (const Desk& desk : desks_) {
      bytes += desk.batch.memory_bytes() + desk.rays.memory_bytes() + desk.tally.memory_bytes();
    }
    return bytes;
  }

 private:
  static constexpr std::size_t kMarksInAChunk = 32;
  /// Rays are cast once there are this many: enough to fill the steps of a RayBatch, and few enough to stay in cache.
  static constexpr std::size_t kEnoughRays = 512;

  /// One thread's scratch memory.
  struct alignas(128) Desk {
    RayBatch batch;
    RayList rays;
    PointTally tally;

    explicit Desk(std::size_t tree_depth) : batch(tree_depth) {}
    void make_room(std::size_t observers) {
      rays.make_room(kEnoughRays + observers);
      batch.make_room_for(rays);
      tally.make_room(observers);
    }
  };

  /// The work of one chunk.
  struct Looker {
    const Outlook& outlook;
    const EyeGrid& eyes;
    const TargetHints& hints;
    const RayBatch::Scene& scene;
    Desk& desk;
    const Chunk& chunk;

    /// A clear ray is a percept, so the rays of many targets can be cast together.
    void look_at_one_point(std::span<const std::uint32_t> marks) const {
      for (const std::uint32_t& index : marks) {
        const Mark& mark = outlook.marks()[index];
        add_rays(mark, mark.centre);
        if (desk.rays.size < kEnoughRays && &index != &marks.back()) continue;
        for (const std::uint32_t ray : cast()) {
          const Sighting found{desk.rays.tags[ray]};
          perceive(found.slot(), hints.target_of(desk.rays.hint_rows[ray]), found.grade());
        }
      }
    }

    /// A point at a time, as one that is seen may make the others needless.
    void look_at_several_points(std::span<const std::uint32_t> marks) const {
      const std::uint32_t min_points = outlook.rule().min_points;
      for (const std::uint32_t index : marks) {
        const Mark& mark = outlook.marks()[index];
        for (const Vec3 point : outlook.aim_points(index)) {
          add_rays(mark, point);
          desk.rays.keep([&](std::uint32_t tag) {
            return desk.tally.wants(Sighting{tag}.slot(), Sighting{tag}.grade(), min_points);
          });
          for (const std::uint32_t ray : cast()) {
            const Sighting found{desk.rays.tags[ray]};
            desk.tally.add(found.slot(), found.grade());
          }
        }
        desk.tally.settle(min_points, [&](std::uint32_t slot, Grade grade) { perceive(slot, mark.id, grade); });
      }
    }

    void add_rays(const Mark& mark, Vec3 point) const {
      const std::uint32_t row = hints.row_of(mark.id);
      const std::size_t before = desk.rays.size;
      eyes.add_rays(outlook.view(), {point, mark.range_scale, row}, desk.rays, chunk.work);
      if (desk.rays.size > before + 4) prefetch_hints(scene.hints[row]);
    }

    /// Empties the list and returns its clear rays, which can be read until more are added.
    std::span<const std::uint32_t> cast() const {
      const RayBatch::Outcome outcome = desk.batch.cast(desk.rays, scene);
      desk.rays.size = 0;
      chunk.work.rays += outcome.traced;
      return outcome.clear;
    }

    void perceive(std::uint32_t slot, AgentId target, Grade grade) const {
      if (eyes.id(slot) != target) chunk.out.push_back({eyes.id(slot), target, grade});
    }
  };

  const Workers& workers_;
  Survey survey_;
  std::map<Blockers, OccluderTree> trees_;
  std::vector<const OccluderTree*> tree_by_kind_;  ///< Null for a blind kind.
  std::vector<TargetHints> hints_;                 ///< By kind.
  ChunkedJob job_;
  std::vector<Desk> desks_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_coherent(const World& world, const Workers& workers) {
  return std::make_unique<Coherent>(world, workers);
}

}  // namespace sensebench

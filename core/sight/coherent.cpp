#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/model/chunked_job.hpp"
#include "core/sight/eye_grid.hpp"
#include "core/sight/mark_order.hpp"
#include "core/sight/outlook.hpp"
#include "core/sight/point_tally.hpp"
#include "core/sight/strategies.hpp"
#include "core/space/ray_batch.hpp"

namespace sensebench {
namespace {

/// A row of hints for each target id that has been met. Nothing is ever taken back: after a teleport, or when an id
/// passes to another agent, the hints fail their tests and are replaced.
class TargetHints {
 public:
  void admit(std::span<const Mark> marks, AgentId id_limit) {
    row_by_id_.resize(std::max<std::size_t>(row_by_id_.size(), id_limit), kNoRow);
    keep_room(rows_, marks.size());
    for (const Mark& mark : marks) {
      if (row_by_id_[mark.id] != kNoRow) continue;
      row_by_id_[mark.id] = static_cast<std::uint32_t>(rows_.size());
      rows_.emplace_back();
      id_by_row_.push_back(mark.id);
    }
  }

  std::span<HintRow> rows() { return rows_; }
  std::uint32_t row_of(AgentId target) const { return row_by_id_[target]; }
  AgentId target_of(std::uint32_t row) const { return id_by_row_[row]; }
  std::size_t memory_bytes() const { return heap_bytes(rows_, row_by_id_, id_by_row_); }

 private:
  static constexpr std::uint32_t kNoRow = ~std::uint32_t{0};
  std::vector<HintRow> rows_;
  std::vector<std::uint32_t> row_by_id_;
  std::vector<AgentId> id_by_row_;
};

using TreesByBlockers = std::map<Blockers, OccluderTree>;

/// Finds the pairs in a zone as `batched` does, and gives their rays to a RayBatch. All that it carries from tick to
/// tick is each target's hints, which are tested afresh, so it is exact whatever happened in between. A target belongs
/// to one chunk, so no two threads share a row, and the hints are the same on any number of them.
class Coherent final : public Strategy {
 public:
  Coherent(const World& world, const Workers& workers, TreesByBlockers trees)
      : outlooks_(world), trees_(std::move(trees)), hints_(outlooks_.size()), job_(workers) {
    std::size_t depth = 0;
    for (const Kind& kind : world.rule().kinds) {
      const auto tree = trees_.find(kind.sight.blocked_by);
      tree_by_kind_.push_back(tree == trees_.end() ? nullptr : &tree->second);
      if (tree != trees_.end()) depth = std::max(depth, tree->second.depth);
    }
    desks_.reserve(workers.threads());
    while (desks_.size() < workers.threads()) desks_.emplace_back(depth);
  }

  void begin_tick(const Frame& frame) override {
    outlooks_.update(frame);
    mark_order_.update(outlooks_);
    for (const KindId kind : outlooks_.kinds_present()) hints_[kind].admit(outlooks_[kind].marks(), frame.id_limit);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    for (const KindId kind : outlooks_.kinds_present()) {
      const Outlook& outlook = outlooks_[kind];
      eyes_.build(frame, due, kind, outlook);
      for (Desk& desk : desks_) desk.make_room(eyes_.size());
      const RayBatch::Scene scene{*tree_by_kind_[kind], outlook.rays(), frame.open_doors, hints_[kind].rows()};
      const std::span<const std::uint32_t> order = mark_order_.near(eyes_, kind, outlook);
      work += job_.run(order.size(), 32, out, [&](const Chunk& chunk) {
        Looker looker{outlook, eyes_, hints_[kind], scene, desks_[chunk.thread], chunk};
        const std::span<const std::uint32_t> marks = order.subspan(chunk.first, chunk.last - chunk.first);
        outlook.rule().aim_points.size() == 1 ? looker.look_at_one_point(marks) : looker.look_at_several_points(marks);
      });
    }
    return work;
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes =
        outlooks_.memory_bytes() + mark_order_.memory_bytes() + eyes_.memory_bytes() + job_.memory_bytes();
    for (const auto& [blockers, tree] : trees_) bytes += tree.memory_bytes();
    for (const TargetHints& hints : hints_) bytes += hints.memory_bytes();
    for (const Desk& desk : desks_)
      bytes += desk.batch.memory_bytes() + heap_bytes(desk.sightings) + desk.tally.memory_bytes();
    return bytes;
  }

 private:
  /// One thread's scratch memory.
  struct alignas(128) Desk {
    RayBatch batch;
    std::vector<Sighting> sightings;
    PointTally tally;

    explicit Desk(std::size_t tree_depth) : batch(tree_depth) {}
    void make_room(std::size_t observers) {
      if (sightings.size() < observers + EyeGrid::kOverrun)
        sightings.resize(observers + observers / 2 + EyeGrid::kOverrun);
      tally.make_room(observers);
    }
  };

  /// The work of one chunk. A ray's tag is its Sighting.
  struct Looker {
    const Outlook& outlook;
    const EyeGrid& eyes;
    const TargetHints& hints;
    const RayBatch::Scene& scene;
    Desk& desk;
    const Chunk& chunk;
    std::size_t queued = 0;

    /// A clear ray is a percept, so the rays of many targets can share a batch.
    void look_at_one_point(std::span<const std::uint32_t> marks) {
      const auto on_clear = [&](Sighting found, std::uint32_t row) {
        perceive(found.slot(), hints.target_of(row), found.grade());
      };
      for (const std::uint32_t index : marks) {
        const Mark& mark = outlook.marks()[index];
        queue(sightings_of(mark, mark.centre), mark, mark.centre, on_clear);
      }
      cast(on_clear);
    }

    /// A point at a time, as one that is seen may make the others needless.
    void look_at_several_points(std::span<const std::uint32_t> marks) {
      const std::uint32_t min_points = outlook.rule().min_points;
      const auto on_clear = [&](Sighting found, std::uint32_t /*row*/) { desk.tally.add(found.slot(), found.grade()); };
      const auto needless = [&](Sighting found) { return !desk.tally.wants(found.slot(), found.grade(), min_points); };
      for (const std::uint32_t index : marks) {
        const Mark& mark = outlook.marks()[index];
        for (const Vec3 point : outlook.aim_points(index)) {
          const std::span<Sighting> all = sightings_of(mark, point);
          queue(all.first(all.size() - std::ranges::remove_if(all, needless).size()), mark, point, on_clear);
          cast(on_clear);
        }
        desk.tally.settle(min_points, [&](std::uint32_t slot, Grade grade) { perceive(slot, mark.id, grade); });
      }
    }

    std::span<Sighting> sightings_of(const Mark& mark, Vec3 point) const {
      return eyes.sightings(outlook.view(), point, mark.range_scale, desk.sightings, chunk.work);
    }

    void perceive(std::uint32_t slot, AgentId target, Grade grade) const {
      if (eyes.id(slot) != target) chunk.out.push_back({eyes.id(slot), target, grade});
    }

    template <typename OnClear>
    void queue(std::span<const Sighting> sightings, const Mark& mark, Vec3 point, const OnClear& on_clear) {
      const std::uint32_t row = hints.row_of(mark.id);
      if (sightings.size() > 4) prefetch_hints(scene.hints[row]);
      while (!sightings.empty()) {
        const std::size_t count = std::min(sightings.size(), RayBatch::kCapacity - queued);
        RayBatch::Ray* ray = &desk.batch.rays()[queued];
        for (const Sighting found : sightings.first(count)) *ray++ = {eyes.eye(found.slot()), row, point, found.bits};
        sightings = sightings.subspan(count);
        queued += count;
        if (queued == RayBatch::kCapacity) cast(on_clear);
      }
    }

    template <typename OnClear>
    void cast(const OnClear& on_clear) {
      const RayBatch::Outcome outcome = desk.batch.cast(std::exchange(queued, 0), scene);
      chunk.work.rays += outcome.traced;
      for (const std::uint32_t number : outcome.clear) {
        const RayBatch::Ray& ray = desk.batch.rays()[number];
        on_clear(Sighting{ray.tag}, ray.hint_row);
      }
    }
  };

  Outlooks outlooks_;
  TreesByBlockers trees_;
  std::vector<const OccluderTree*> tree_by_kind_;  ///< Null for a blind kind.
  std::vector<TargetHints> hints_;                 ///< By kind.
  MarkOrder mark_order_;
  EyeGrid eyes_;
  ChunkedJob job_;
  std::vector<Desk> desks_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_coherent(const World& world, const Workers& workers) {
  TreesByBlockers trees;
  for (const Kind& kind : world.rule().kinds) {
    if (kind.sight.senses == 0) continue;
    const Blockers& blockers = kind.sight.blocked_by;
    if (!trees.try_emplace(blockers, world.level(), blockers).first->second.usable())
      return make_batched(world, workers);
  }
  return std::make_unique<Coherent>(world, workers, std::move(trees));
}

}  // namespace sensebench

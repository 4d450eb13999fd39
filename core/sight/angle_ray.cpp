#include "core/base/shortlist.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/outlook.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// Every observer asks of every target: is it in range, is it within the angle, and is the ray to it clear?
class AngleRay final : public Strategy {
 public:
  AngleRay(const World& world, const Workers& workers) : outlooks_(world), job_(workers) {}

  void begin_tick(const Frame& frame) override { outlooks_.update(frame); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return job_.run(due.size(), 64, out, [&](const Chunk& chunk) {
      for (std::size_t i = chunk.first; i < chunk.last; ++i) look(frame.observers[due[i]], frame.open_doors, chunk);
    });
  }

  std::size_t memory_bytes() const override { return outlooks_.memory_bytes() + job_.memory_bytes(); }

 private:
  void look(const Agent& observer, OpenDoors doors, const Chunk& chunk) const {
    const Outlook& outlook = outlooks_[observer.kind];
    const std::span<const Mark> marks = outlook.marks();
    const Vec3 eye = observer.eye;
    chunk.work.pairs_tested += marks.size();
    const auto in_range = [&](std::size_t mark) {
      const Vec3 offset = marks[mark].centre - eye;
      return offset.x * offset.x + offset.z * offset.z <= marks[mark].reach_m * marks[mark].reach_m;
    };
    for_each_that(0, marks.size(), in_range, [&](std::size_t mark) {
      const Grade grade = outlook.look(observer, mark, doors, chunk.work);
      if (grade != Grade::kNone) chunk.out.push_back({observer.id, marks[mark].id, grade});
    });
  }

  Outlooks outlooks_;
  ChunkedJob job_;
};

}  // namespace

std::unique_ptr<Strategy> make_angle_ray(const World& world, const Workers& workers) {
  return std::make_unique<AngleRay>(world, workers);
}

}  // namespace sensebench

#include "core/base/branchless.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/second_look.hpp"
#include "core/sight/sight_state.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// Every observer asks of every target: is it in range, is it within the angle, and is the ray to it clear?
class AngleRay final : public FirstLook {
 public:
  AngleRay(const World& world, const Workers& workers) : states_(world), job_(workers) {}

  void begin_tick(const Frame& frame) override { states_.update(frame); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return job_.run(due.size(), 64, out, [&](const Chunk& chunk) {
      for (std::size_t i = chunk.first; i < chunk.last; ++i) look(frame.observers[due[i]], frame.open_doors, chunk);
    });
  }

  const SightStates& states() const override { return states_; }

  std::size_t memory_bytes() const override { return states_.memory_bytes() + job_.memory_bytes(); }

 private:
  void look(const Agent& observer, OpenDoors doors, const Chunk& chunk) const {
    const SightState& state = states_[observer.kind];
    const std::span<const SightTarget> targets = state.targets();
    const Vec3 eye = observer.eye;
    chunk.work.pairs_tested += targets.size();
    const auto in_range = [&](std::size_t target) {
      const Vec3 offset = targets[target].centre - eye;
      return offset.x * offset.x + offset.z * offset.z <= targets[target].reach_m * targets[target].reach_m;
    };
    for_each_if(0, targets.size(), in_range, [&](std::size_t target) {
      const Grade grade = state.look(observer, target, doors, chunk.work);
      if (grade != Grade::kNone) chunk.out.push_back({observer.id, targets[target].id, grade});
    });
  }

  SightStates states_;
  ChunkedJob job_;
};

}  // namespace

std::unique_ptr<Strategy> make_angle_ray(const World& world, const Workers& workers) {
  return with_second_look(std::make_unique<AngleRay>(world, workers), world);
}

}  // namespace sensebench

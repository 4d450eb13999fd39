#include <array>

#include "core/model/chunked_job.hpp"
#include "core/sight/second_look.hpp"
#include "core/sight/sight_state.hpp"
#include "core/sight/strategies.hpp"
#include "core/sight/target_grids.hpp"

namespace sensebench {
namespace {

/// Every observer asks the broad phase for the targets near it, and tests the angle and the ray for those alone.
class OverlapSphere final : public FirstLook {
 public:
  OverlapSphere(const World& world, const Workers& workers, std::uint32_t buffer, std::span<const AimPoint> aim_points)
      : states_(world, aim_points), job_(workers), buffer_(buffer == 0 ? ~std::uint32_t{0} : buffer) {}

  void begin_tick(const Frame& frame) override {
    states_.update(frame);
    grids_.update();
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return job_.run(due.size(), 64, out, [&](const Chunk& chunk) {
      for (std::size_t i = chunk.first; i < chunk.last; ++i) look(frame.observers[due[i]], frame.open_doors, chunk);
    });
  }

  const SightStates& states() const override { return states_; }

  std::size_t memory_bytes() const override {
    return states_.memory_bytes() + grids_.memory_bytes() + job_.memory_bytes();
  }

 private:
  void look(const Agent& observer, OpenDoors doors, const Chunk& chunk) const {
    const SightState& state = states_[observer.kind];
    const float radius = (state.view().radius_m(observer) + state.spread_m()) * 1.00001F;
    std::uint32_t found = 0;
    grids_.overlap(observer, radius, [&](std::uint32_t target) {
      // As in an engine, the buffer fills in the broad phase's order, with no regard to what is near or in front.
      if (++found > buffer_) return;
      ++chunk.work.pairs_tested;
      const Grade grade = state.look(observer, target, doors, chunk.work);
      if (grade != Grade::kNone) chunk.out.push_back({observer.id, state.targets()[target].id, grade});
    });
    if (found > buffer_) ++chunk.work.overflows;
  }

  SightStates states_;
  TargetGrids grids_{states_};
  ChunkedJob job_;
  std::uint32_t buffer_;
};

}  // namespace

std::unique_ptr<Strategy> make_overlap_sphere(const World& world, const Workers& workers,
                                              const OverlapSphereOptions& options) {
  return with_second_look(std::make_unique<OverlapSphere>(world, workers, options.buffer, std::span<const AimPoint>{}),
                          world);
}

std::unique_ptr<Strategy> make_multi_point(const World& world, const Workers& workers) {
  // The chest comes first: once a point is seen at the highest grade, the others need no ray.
  constexpr std::array<AimPoint, 5> kChestHeadShouldersFeet{
      {{{0, 1.2F, 0}}, {{0, 1.7F, 0}}, {{-kBodyRadius, 1.4F, 0}}, {{kBodyRadius, 1.4F, 0}}, {{0, 0.1F, 0}}}};
  return with_second_look(std::make_unique<OverlapSphere>(world, workers, 0, kChestHeadShouldersFeet), world);
}

}  // namespace sensebench

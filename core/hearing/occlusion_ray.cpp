#include "core/hearing/pairs.hpp"
#include "core/hearing/strategies.hpp"

namespace sensebench {
namespace {

/// Everyone within a sound's range hears it, by the straight line alone. A wall on that line stops or muffles it.
class OcclusionRay final : public Strategy {
 public:
  OcclusionRay(const World& world, const Workers& workers) : world_(world), pairs_(world, workers) {}

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return pairs_.grade_pairs(frame, due, out, [&](const SoundListenerPair& pair, const Chunk& chunk) {
      ++chunk.work.rays;
      const bool blocked = world_.sound_rays().blocked({pair.source.eye, pair.listener.eye}, frame.open_doors);
      return blocked ? travel_through_walls(world_, pair.source, pair.listener, frame.open_doors, pair.limits.range_m)
                     : pair.straight_m;
    });
  }

  std::size_t memory_bytes() const override { return pairs_.memory_bytes(); }

 private:
  const World& world_;
  PairLoop pairs_;
};

}  // namespace

std::unique_ptr<Strategy> make_occlusion_ray(const World& world, const Workers& workers) {
  return std::make_unique<OcclusionRay>(world, workers);
}

}  // namespace sensebench

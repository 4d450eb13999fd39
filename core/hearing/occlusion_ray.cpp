#include "core/hearing/earshot.hpp"
#include "core/hearing/strategies.hpp"

namespace sensebench {
namespace {

/// Everyone within a sound's range hears it, unless something stands on the straight line.
class OcclusionRay final : public Strategy {
 public:
  OcclusionRay(const World& world, const Workers& workers) : rays_(world.sound_rays()), earshot_(world, workers) {}

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.grade_pairs(frame, due, out, [&](const Earful& earful, const Chunk& chunk) {
      ++chunk.work.rays;
      const bool blocked = rays_.blocked({earful.source.eye, earful.listener.eye}, frame.open_doors);
      return blocked ? kUnheard : earful.straight_m;
    });
  }

  std::size_t memory_bytes() const override { return earshot_.memory_bytes(); }

 private:
  const RayScene& rays_;
  Earshot earshot_;
};

}  // namespace

std::unique_ptr<Strategy> make_occlusion_ray(const World& world, const Workers& workers) {
  return std::make_unique<OcclusionRay>(world, workers);
}

}  // namespace sensebench

#include <utility>

#include "core/hearing/earshot.hpp"
#include "core/hearing/pathfinders.hpp"
#include "core/hearing/strategies.hpp"

namespace sensebench {
namespace {

/// A sound that cannot go straight floods the navmesh once, and each listener traces the flood back to it.
class Flood final : public Strategy {
 public:
  Flood(const World& world, const Workers& workers)
      : rays_(world.sound_rays()), earshot_(world, workers), detour_(world.navmesh(), workers.threads()) {}

  void begin_tick(const Frame& frame) override { detour_.mesh.set_doors(frame.open_doors); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.for_each_sound(frame, due, out, [&](const Sound& sound, const Chunk& chunk) {
      DetourQuery& query = detour_.queries[chunk.thread];
      bool flooded = false;
      earshot_.grade_listeners(frame, chunk, [&](const Earful& earful) {
        if (goes_direct(earful, rays_, frame.open_doors, chunk.work)) return earful.straight_m;
        if (!earful.source.anchor.valid() || !earful.listener.anchor.valid()) return kUnheard;
        if (!std::exchange(flooded, true)) {
          const DetourFlood flood = query.flood(earful.source.anchor, sound.range_m);
          chunk.work.nodes += flood.nodes;
          if (flood.overflowed) ++chunk.work.overflows;
        }
        // The flood's own costs run from the middle of one portal to the next. They are far too long to be distances.
        return travel_by_walk(earful.source, earful.listener, query.walk_in_flood(earful.listener.anchor));
      });
    });
  }

  std::size_t memory_bytes() const override { return earshot_.memory_bytes() + detour_.memory_bytes(); }

 private:
  const RayScene& rays_;
  Earshot earshot_;
  Pathfinders detour_;
};

}  // namespace

std::unique_ptr<Strategy> make_flood(const World& world, const Workers& workers) {
  return std::make_unique<Flood>(world, workers);
}

}  // namespace sensebench

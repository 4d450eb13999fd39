#include "core/hearing/earshot.hpp"
#include "core/hearing/pathfinders.hpp"
#include "core/hearing/strategies.hpp"

namespace sensebench {
namespace {

/// A sound that cannot go straight goes the way that a character would walk.
class NavmeshPath final : public Strategy {
 public:
  NavmeshPath(const World& world, const Workers& workers)
      : rays_(world.sound_rays()), earshot_(world, workers), detour_(world.navmesh(), workers.threads()) {}

  void begin_tick(const Frame& frame) override { detour_.mesh.set_doors(frame.open_doors); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.grade_pairs(frame, due, out, [&](const Earful& earful, const Chunk& chunk) {
      const Agent& source = earful.source;
      const Agent& listener = earful.listener;
      if (goes_direct(earful, rays_, frame.open_doors, chunk.work)) return earful.straight_m;
      if (!source.anchor.valid() || !listener.anchor.valid()) return kUnheard;

      const DetourWalk walk = detour_.queries[chunk.thread].walk(source.anchor, listener.anchor);
      chunk.work.nodes += walk.nodes;
      if (walk.status == DetourWalk::Status::kOverflow) ++chunk.work.overflows;
      // A partial path ends at the wall nearest the listener. Taking it for whole is how guards hear into sealed rooms.
      return walk.status == DetourWalk::Status::kWhole ? travel_by_walk(source, listener, walk.length_m) : kUnheard;
    });
  }

  std::size_t memory_bytes() const override { return earshot_.memory_bytes() + detour_.memory_bytes(); }

 private:
  const RayScene& rays_;
  Earshot earshot_;
  Pathfinders detour_;
};

}  // namespace

std::unique_ptr<Strategy> make_navmesh_path(const World& world, const Workers& workers) {
  return std::make_unique<NavmeshPath>(world, workers);
}

}  // namespace sensebench

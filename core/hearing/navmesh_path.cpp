#include <deque>

#include "core/hearing/earshot.hpp"
#include "core/hearing/strategies.hpp"
#include "core/space/detour.hpp"

namespace sensebench {
namespace {

/// A sound that cannot go straight goes the way that a character would walk.
class NavmeshPath final : public Strategy {
 public:
  NavmeshPath(const World& world, const Workers& workers)
      : rays_(world.sound_rays()), earshot_(world, workers), mesh_(world.navmesh()) {
    for (std::size_t thread = 0; thread < workers.threads(); ++thread) queries_.emplace_back(mesh_);
  }

  void begin_tick(const Frame& frame) override { mesh_.set_doors(frame.open_doors); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.grade_pairs(frame, due, out, [&](const Earful& earful, const Chunk& chunk) {
      const Agent& source = earful.source;
      const Agent& listener = earful.listener;
      if (goes_direct(earful, rays_, frame.open_doors, chunk.work)) return earful.straight_m;
      if (!source.anchor.valid() || !listener.anchor.valid()) return kUnheard;

      const DetourWalk walk = queries_[chunk.thread].walk(source.anchor, listener.anchor);
      chunk.work.nodes += walk.nodes;
      if (walk.status == DetourWalk::Status::kOverflow) ++chunk.work.overflows;
      // A partial path ends at the wall nearest the listener. Taking it for whole is how guards hear into sealed rooms.
      return walk.status == DetourWalk::Status::kWhole ? travel_by_walk(source, listener, walk.length_m) : kUnheard;
    });
  }

  std::size_t memory_bytes() const override {
    return earshot_.memory_bytes() + mesh_.memory_bytes() + queries_.size() * queries_.front().memory_bytes();
  }

 private:
  const RayScene& rays_;
  Earshot earshot_;
  DetourMesh mesh_;
  std::deque<DetourQuery> queries_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_navmesh_path(const World& world, const Workers& workers) {
  return std::make_unique<NavmeshPath>(world, workers);
}

}  // namespace sensebench

#include <algorithm>
#include <deque>
#include <utility>

#include "core/hearing/pairs.hpp"
#include "core/hearing/strategies.hpp"
#include "core/navmesh/detour.hpp"

namespace sensebench {
namespace {

/// `navmesh-path`: one A* query for each pair.
struct PathPerPair {
  static float walk_m(DetourQuery& query, const SoundListenerPair& pair, Work& work) {
    const DetourWalk walk = query.walk(pair.source.anchor, pair.listener.anchor);
    work.nodes += walk.nodes;
    if (walk.status == DetourWalk::Status::kOverflow) ++work.overflows;
    // A partial path ends at the wall nearest the listener. Accepting it is how guards hear into sealed rooms.
    return walk.status == DetourWalk::Status::kWhole ? walk.length_m : kUnheard;
  }
};

/// `flood`: one Dijkstra search for each sound, which each listener traces back to the source.
struct FloodPerSound {
  float flooded_m = -1;  ///< A listener with keener ears than those before it needs a wider flood.

  float walk_m(DetourQuery& query, const SoundListenerPair& pair, Work& work) {
    if (flooded_m < pair.limits.range_m) {
      flooded_m = pair.limits.range_m;
      const DetourFlood flood = query.flood(pair.source.anchor, pair.limits.range_m);
      work.nodes += flood.nodes;
      if (flood.overflowed) ++work.overflows;
    }
    // The flood's own costs zigzag between portal midpoints and are far too long, so the path is string-pulled.
    return query.walk_in_flood(pair.listener.anchor);
  }
};

/// A sound goes straight if it has line of sight, and otherwise through the walls or the way that a character would
/// walk.
template <typename Search>
class DetourHearing final : public Strategy {
 public:
  DetourHearing(const World& world, const Workers& workers)
      : world_(world), pairs_(world, workers), mesh_(world.navmesh()) {
    while (queries_.size() < workers.threads()) queries_.emplace_back(mesh_);
  }

  void begin_tick(const Frame& frame) override { mesh_.set_doors(frame.open_doors); }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    const auto travel_m = [&, search = Search()](const SoundListenerPair& pair, const Chunk& chunk) mutable {
      float straight_m = kUnheard;
      if (pair.limits.direct > 0) {
        ++chunk.work.rays;
        if (!world_.sound_rays().blocked({pair.source.eye, pair.listener.eye}, frame.open_doors))
          return pair.straight_m;
        straight_m = travel_through_walls(world_, pair.source, pair.listener, frame.open_doors, pair.limits.range_m);
      }
      const bool can_walk = pair.limits.round_corners > 0 && pair.source.anchor.valid() && pair.listener.anchor.valid();
      if (!can_walk || straight_m <= pair.limits.alert_m) return straight_m;
      const float walk_m = search.walk_m(queries_[chunk.thread], pair, chunk.work);
      return std::min(straight_m, travel_by_walk(pair.source, pair.listener, walk_m));
    };
    return pairs_.grade_pairs(frame, due, out, travel_m);
  }

  std::size_t memory_bytes() const override {
    return pairs_.memory_bytes() + mesh_.memory_bytes() + queries_.size() * queries_.front().memory_bytes();
  }

 private:
  const World& world_;
  PairLoop pairs_;
  DetourMesh mesh_;
  std::deque<DetourQuery> queries_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_navmesh_path(const World& world, const Workers& workers) {
  return std::make_unique<DetourHearing<PathPerPair>>(world, workers);
}

std::unique_ptr<Strategy> make_flood(const World& world, const Workers& workers) {
  return std::make_unique<DetourHearing<FloodPerSound>>(world, workers);
}

}  // namespace sensebench

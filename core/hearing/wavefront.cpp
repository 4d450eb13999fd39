#include <cmath>
#include <deque>
#include <vector>

#include "core/hearing/earshot.hpp"
#include "core/hearing/strategies.hpp"
#include "core/hearing/wave/wave.hpp"

namespace sensebench {
namespace {

/// The longest walk from anchor to anchor by which a sound travels no more than `travel_m`; below 0 if there is none.
double longest_walk(const Earful& earful, double travel_m) {
  const Agent& source = earful.source;
  const Agent& listener = earful.listener;
  const double rise = widen(listener.feet.y) - widen(source.feet.y);
  if (travel_m < std::abs(rise)) return -1;
  return std::sqrt(travel_m * travel_m - rise * rise) -
         widen(plan_distance(source.feet, source.anchor.point) + plan_distance(listener.anchor.point, listener.feet));
}

/// One wave a sound finds the walks to all its listeners. No way is shorter than the straight line, so a listener to
/// whom the walk gives the grade that the straight line would give needs no ray.
class Wavefront final : public Strategy {
 public:
  Wavefront(const World& world, const Workers& workers)
      : rays_(world.sound_rays()), earshot_(world, workers), paving_(world.navmesh()), baked_(paving_, workers) {
    for (std::size_t thread = 0; thread < workers.threads(); ++thread) desks_.emplace_back(paving_, baked_);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.for_each_sound(frame, due, out, [&](const Sound& sound, const Chunk& chunk) {
      Desk& desk = desks_[chunk.thread];
      const Agent& source = frame.targets[sound.source];
      desk.clear();
      earshot_.for_each_listener(frame, chunk, [&](const Earful& earful) { enlist(earful, desk); });
      if (!desk.goals.empty()) {
        chunk.work.nodes +=
            desk.wave.spread(paving_.place_of(source.anchor), desk.goals, widen(sound.range_m), frame.open_doors);
      }
      grade(source, frame.open_doors, desk, chunk);
    });
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = earshot_.memory_bytes() + paving_.memory_bytes() + baked_.memory_bytes();
    for (const Desk& desk : desks_) {
      bytes += desk.wave.memory_bytes() + heap_bytes(desk.hearers, desk.goals, desk.segments, desk.blocked);
    }
    return bytes;
  }

 private:
  struct Hearer {
    const Agent* listener = nullptr;
    Grade best = Grade::kNone;  ///< By the straight line.
    Grade on_foot = Grade::kNone;
    bool direct = false;
    bool walks = false;
    double alert_walk_m = 0;
    double heard_walk_m = 0;
  };

  /// One thread's working space.
  struct alignas(128) Desk {
    Desk(const wave::Paving& paving, const wave::BakedBends& baked) : wave(paving, baked) {
      hearers.reserve(1024);
      goals.reserve(1024);
      segments.reserve(1024);
      blocked.reserve(1024);
    }
    void clear() {
      hearers.clear();
      goals.clear();
      segments.clear();
    }

    wave::Wave wave;
    std::vector<Hearer> hearers;
    std::vector<wave::Goal> goals;
    std::vector<Segment> segments;
    std::vector<std::uint8_t> blocked;
  };

  void enlist(const Earful& earful, Desk& desk) const {
    const Hearer hearer{.listener = &earful.listener,
                        .best = grade_of_travel(earful.straight_m, earful.range_m, earful.rule),
                        .direct = earful.rule.direct,
                        .walks = earful.source.anchor.valid() && earful.listener.anchor.valid(),
                        .alert_walk_m = longest_walk(earful, widen(earful.range_m) * widen(earful.rule.alert_share)),
                        .heard_walk_m = longest_walk(earful, widen(earful.range_m))};
    desk.hearers.push_back(hearer);
    if (!hearer.walks) return;
    desk.goals.push_back({paving_.place_of(earful.listener.anchor),
                          hearer.best == Grade::kAlert ? hearer.alert_walk_m : hearer.heard_walk_m});
  }

  void grade(const Agent& source, OpenDoors doors, Desk& desk, const Chunk& chunk) const {
    const auto needs_ray = [](const Hearer& hearer) { return hearer.direct && hearer.on_foot < hearer.best; };
    const wave::Goal* goal = desk.goals.data();
    for (Hearer& hearer : desk.hearers) {
      const double walk_m = hearer.walks ? (goal++)->walk_m : wave::kNoWalk;
      if (walk_m <= hearer.heard_walk_m) {
        hearer.on_foot = walk_m <= hearer.alert_walk_m ? Grade::kAlert : Grade::kSuspicious;
      }
      if (needs_ray(hearer)) desk.segments.push_back({source.eye, hearer.listener->eye});
    }
    desk.blocked.resize(desk.segments.size());
    rays_.blocked(desk.segments, doors, desk.blocked);
    chunk.work.rays += desk.segments.size();

    const std::uint8_t* blocked = desk.blocked.data();
    for (const Hearer& hearer : desk.hearers) {
      const Grade grade = needs_ray(hearer) && *blocked++ == 0 ? hearer.best : hearer.on_foot;
      if (grade != Grade::kNone) chunk.out.push_back({hearer.listener->id, source.id, grade});
    }
  }

  const RayScene& rays_;
  Earshot earshot_;
  wave::Paving paving_;
  wave::BakedBends baked_;
  std::deque<Desk> desks_;
};

}  // namespace

std::unique_ptr<Strategy> make_wavefront(const World& world, const Workers& workers) {
  return std::make_unique<Wavefront>(world, workers);
}

}  // namespace sensebench

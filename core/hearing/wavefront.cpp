#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <span>
#include <utility>

#include "core/base/shortlist.hpp"
#include "core/hearing/earshot.hpp"
#include "core/hearing/strategies.hpp"
#include "core/hearing/wave/wave.hpp"
#include "core/space/ray_batch.hpp"

namespace sensebench {
namespace {

/// What sounds meet, baked once and shared by all threads.
struct Acoustics {
  Acoustics(const World& world, const Workers& workers)
      : paving(world.navmesh()),
        bends(paving, workers),
        tree(world.level(), blockers_of(world.level(), &Group::blocks_sound)),
        rays(world.sound_rays()) {}

  wave::Paving paving;
  wave::BakedBends bends;
  OccluderTree tree;
  const RayScene& rays;
};

/// Grades the listeners of a few sounds at a time, on one thread.
class alignas(128) HearingDesk {
 public:
  explicit HearingDesk(const Acoustics& acoustics)
      : acoustics_(acoustics), waves_(acoustics.paving, acoustics.bends), batch_(acoustics.tree.depth) {}

  void add_sound(const Agent& source, float range_m, std::size_t listeners) {
    speakers_[sources_.size()] = &source;
    sources_.add({source.anchor, range_m});
    step_m_ = plan_distance(source.feet, source.anchor.point);
    hearers_.expect(listeners);
    goals_.expect(listeners);
  }

  /// Of the sound that was added last.
  void add_listener(const Earful& earful) {
    const Agent& listener = earful.listener;
    const float steps_m = step_m_ + plan_distance(listener.anchor.point, listener.feet);
    const float rise_m = std::abs(listener.feet.y - earful.source.feet.y);
    const auto longest_walk = [&](float travel_m) {
      const float squared = std::min((travel_m - rise_m) * (travel_m + rise_m), 1e30F);
      return std::copysign(std::sqrt(std::abs(squared)), squared) - steps_m;
    };
    const float alert_m = earful.range_m * earful.rule.alert_share;
    const std::array walks{longest_walk(earful.range_m), longest_walk(alert_m)};
    const std::uint32_t near = earful.straight_m <= alert_m ? 1 : 0;
    hearers_.offer({&listener, walks[0], walks[1], earful.rule.direct ? 1 + near : 0}, true);
    goals_.offer({.at = wave::plan_of(listener.anchor.point),
                  .polygon = earful.source.anchor.valid() ? listener.anchor.polygon : kNoPolygon,
                  .source = static_cast<std::uint32_t>(sources_.size() - 1),
                  .enough_m = walks[near]},
                 true);
  }

  /// Reports the percepts of all that was added, and forgets it.
  void grade(OpenDoors doors, const Chunk& chunk) {
    chunk.work.nodes += waves_.spread(sources_.take(), goals_.all(), doors);
    grade_by_walks();
    chunk.work.rays += doubtful_.size();
    grade_by_rays(doors);

    percepts_.expect(hearers_.size());
    for (std::size_t i = 0; i < hearers_.size(); ++i) {
      const Hearer& hearer = hearers_[i];
      percepts_.offer({hearer.listener->id, speakers_[goals_[i].source]->id, static_cast<Grade>(hearer.grade)},
                      hearer.grade > 0);
    }
    const std::span<const Percept> heard = percepts_.take();
    chunk.out.insert(chunk.out.end(), heard.begin(), heard.end());
    hearers_.clear();
    goals_.clear();
  }

  std::size_t memory_bytes() const {
    return sizeof(*this) + waves_.memory_bytes() + batch_.memory_bytes() - sizeof(batch_) + hearers_.memory_bytes() +
           goals_.memory_bytes() + doubtful_.memory_bytes() + percepts_.memory_bytes();
  }

 private:
  static constexpr std::size_t kUsualListeners = 2048;

  struct Hearer {
    const Agent* listener = nullptr;
    float heard_walk_m = 0;  ///< The longest from anchor to anchor by which it hears; below 0 for none.
    float alert_walk_m = 0;
    std::uint32_t grade_by_ray = 0;  ///< The Grade that a clear ray would give.
    std::uint32_t grade = 0;
  };

  // No way is shorter than the straight line, so where the walk gives the straight line's grade no ray could change it.
  void grade_by_walks() {
    doubtful_.expect(hearers_.size());
    for (std::uint32_t i = 0; i < hearers_.size(); ++i) {
      Hearer& hearer = hearers_[i];
      const float walk_m = goals_[i].walk_m;
      hearer.grade = std::uint32_t{walk_m <= hearer.heard_walk_m} + std::uint32_t{walk_m <= hearer.alert_walk_m};
      doubtful_.offer(i, hearer.grade < hearer.grade_by_ray);
    }
  }

  void grade_by_rays(OpenDoors doors) {
    for (std::span<const std::uint32_t> rest = doubtful_.take(); !rest.empty();) {
      const std::size_t count = std::min(rest.size(), RayBatch::kCapacity);
      for (std::size_t i = 0; i < count; ++i) {
        batch_.rays()[i] = {.from = hearers_[rest[i]].listener->eye, .to = speakers_[goals_[rest[i]].source]->eye};
      }
      for (const std::uint32_t i : batch_.cast(count, {acoustics_.tree, acoustics_.rays, doors, {&hints_, 1}}).clear) {
        hearers_[rest[i]].grade = hearers_[rest[i]].grade_by_ray;
      }
      rest = rest.subspan(count);
    }
  }

  const Acoustics& acoustics_;
  wave::Waves waves_;
  RayBatch batch_;
  HintRow hints_{};

  Shortlist<wave::Source> sources_{wave::Waves::kMostSources};
  std::array<const Agent*, wave::Waves::kMostSources> speakers_{};
  float step_m_ = 0;  ///< From the last source's feet to its anchor.
  Shortlist<Hearer> hearers_{kUsualListeners};
  Shortlist<wave::Goal> goals_{kUsualListeners};  ///< One for each hearer.
  Shortlist<std::uint32_t> doubtful_{kUsualListeners};
  Shortlist<Percept> percepts_{kUsualListeners};
};

/// One wave a sound finds the walks to all its listeners, and rays go only to those whose grade they could raise.
class Wavefront final : public Strategy {
 public:
  Wavefront(const World& world, const Workers& workers) : acoustics_(world, workers), earshot_(world, workers) {
    while (desks_.size() < workers.threads()) desks_.emplace_back(acoustics_);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.for_each_run_of_sounds(frame, due, wave::Waves::kMostSources, out, [&](const Chunk& chunk) {
      HearingDesk& desk = desks_[chunk.thread];
      for (std::size_t index = chunk.first; index < chunk.last; ++index) {
        const Sound& sound = frame.sounds[index];
        desk.add_sound(frame.targets[sound.source], sound.range_m, earshot_.most_listeners(index));
        earshot_.for_each_listener(frame, index, chunk.work, [&](const Earful& earful) { desk.add_listener(earful); });
      }
      desk.grade(frame.open_doors, chunk);
    });
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = earshot_.memory_bytes() + acoustics_.paving.memory_bytes() + acoustics_.bends.memory_bytes() +
                        acoustics_.tree.memory_bytes();
    for (const HearingDesk& desk : desks_) bytes += desk.memory_bytes();
    return bytes;
  }

 private:
  Acoustics acoustics_;
  Earshot earshot_;
  std::deque<HearingDesk> desks_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_wavefront(const World& world, const Workers& workers) {
  return std::make_unique<Wavefront>(world, workers);
}

}  // namespace sensebench

#include "bench/fit/observations.hpp"

#include "bench/frames/surroundings.hpp"
#include "bench/level/check/hints.hpp"

namespace sensebench::fit {

Scope scope_of(const World& world, const Footage& footage, KindId kind, Sense sense, Purpose purpose) {
  Scope scope{&world, kind, sense, purpose, footage.pace(), footage.lag_s(), footage.position_age_s()};
  for (const Still& still : footage.stills()) {
    const Frame& frame = still.frame;
    scope.any_blocker |= !frame.blockers.empty();
    for (const Agent* agent : still.by_x) scope.layers |= world.kind_of(*agent).layer;
    for (const Sound& sound : frame.sounds) {
      if (sense == Sense::kHearing) scope.layers |= world.kind_of(frame.source_of(sound)).layer;
    }
    for (const Agent& target : frame.targets) scope.any_dark |= target.light < 1;
    for (const Agent& observer : frame.observers) {
      if (observer.kind != kind) continue;
      const Vec3 step{0, 0.3F, 0};
      scope.stands = scope.stands || world.walker_rays().blocked({observer.feet + step, observer.feet - step});
      // A sensor may still start from the wrong height, which is for a diagnosis to find.
      scope.eye_is_known |= purpose == Purpose::kFit && observer.eye != eye_of(observer, world);
      for (const Percept& percept : percepts_of(still.said, observer.id)) {
        scope.perceives = true;
        scope.grades |= percept.grade != Grade::kNone;
      }
    }
  }
  const LevelHints hints = find_hints(world.level());
  for (const std::vector<std::string>* patterns : {&hints.glass, &hints.water, &hints.curtains})
    scope.named_as_clear.insert(scope.named_as_clear.end(), patterns->begin(), patterns->end());
  return scope;
}

}  // namespace sensebench::fit

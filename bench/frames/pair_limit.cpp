#include "bench/frames/pair_limit.hpp"

#include <vector>

#include <fmt/format.h>

#include "bench/text/limits.hpp"
#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/sight/view.hpp"

namespace sensebench {

void require_pairs_fit(const World& world, const Frame& frame) {
  const auto chances = static_cast<std::uint32_t>(frame.targets.size() + frame.sounds.size());
  const double pairs = static_cast<double>(frame.observers.size()) * chances;
  if (pairs <= kMaxPairsInReach) return;
  std::vector<View> views;
  views.reserve(world.rule().kinds.size());
  for (const Kind& kind : world.rule().kinds) views.emplace_back(kind.sight.zones);

  // At the limit some 25 of these are in reach even among the most pairs that there can be.
  constexpr int kSamples = 1'000'000;
  Random random(0);
  int in_reach = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    const Agent& observer = frame.observers[random.below(static_cast<std::uint32_t>(frame.observers.size()))];
    const Kind& kind = world.kind_of(observer);
    if (const std::size_t chance = random.below(chances); chance < frame.targets.size()) {
      const Agent& target = frame.targets[chance];
      const Vec3 middle = target.feet + Vec3{0, target.height_m / 2, 0};
      if (kind.sight.senses != 0 && views[observer.kind].grade(observer, middle, 1) != Grade::kNone) ++in_reach;
    } else {
      const Sound& sound = frame.sounds[chance - frame.targets.size()];
      if (kind.hearing.senses != 0 &&
          distance(observer.feet, frame.source_of(sound).feet) <= kind.hearing.range_m(sound.range_m))
        ++in_reach;
    }
  }
  const double estimate = pairs * in_reach / kSamples;
  if (estimate <= kMaxPairsInReach) return;
  throw Error(
      fmt::format("{} observers have about {:.0f} million targets and sounds in reach on one tick, and the limit is {} "
                  "million; use fewer agents or targets, shorter ranges or a larger level",
                  frame.observers.size(), estimate / 1e6, kMaxPairsInReach / 1e6));
}

}  // namespace sensebench

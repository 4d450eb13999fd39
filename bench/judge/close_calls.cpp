#include "bench/judge/close_calls.hpp"

#include <algorithm>
#include <array>

#include "bench/judge/causes.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench {
namespace {

bool is_close_call(const Truth& truth, const Agent& observer, const Agent& target) {
  if (truth.grade(observer.id, target.id) != Grade::kNone) return false;
  const reference::Pair pair = *truth.pair(observer.id, target.id);
  if (truth.sense() == Sense::kHearing) {
    const reference::Hearing& hearing = truth.reference().hearing();
    return hearing.senses(pair) &&
           distance(pair.observer.feet, pair.target.feet) <= hearing.reach_m(pair, truth.sound_range_m(target));
  }
  const reference::Sight& sight = truth.reference().sight();
  const auto in_a_zone = [&](Vec3d point) { return sight.zone_of(pair, point).has_value(); };
  if (!std::ranges::any_of(sight.aim_points(pair), in_a_zone)) return false;
  constexpr std::array kCovers{Cause::kPartlyCovered, Cause::kThroughBody, Cause::kThroughBlocker, Cause::kThroughSmoke,
                               Cause::kThroughMaterial};
  return std::ranges::count(kCovers, diagnose(truth, pair, Grade::kNone, Grade::kAlert, 0).cause) > 0;
}

}  // namespace

std::uint64_t count_close_calls(const World& world, FrameSource& frames, Sense sense) {
  const Workers workers;
  reference::Reference reference(world, workers);
  std::uint64_t count = 0;
  for (std::uint32_t tick = 0; tick < frames.ticks(); ++tick) {
    const Frame& frame = frames.at(tick);
    const Truth truth(reference, sense, frame);
    const auto add = [&](const Agent& target) {
      for (const Agent& observer : frame.observers) count += is_close_call(truth, observer, target) ? 1U : 0U;
    };
    if (sense == Sense::kSight) {
      std::ranges::for_each(frame.targets, add);
    } else {
      for (const Sound& sound : frame.sounds) add(frame.source_of(sound));
    }
  }
  return count;
}

}  // namespace sensebench

#include "bench/frames/props.hpp"

#include <algorithm>
#include <cmath>

#include "bench/frames/itinerary.hpp"
#include "bench/frames/surroundings.hpp"
#include "core/base/angle.hpp"

namespace sensebench {
namespace {

bool sounds_between(const SoundSpec& sound, double before_s, double now_s) {
  if (sound.every_s > 0) {
    const auto beats = [&](double time_s) { return std::max(std::floor(time_s / sound.every_s + 1e-9), -1.0); };
    return beats(now_s) > beats(before_s);
  }
  const auto next =
      std::ranges::partition_point(sound.times_s, [&](double time_s) { return has_come(time_s, before_s); });
  return next != sound.times_s.end() && has_come(*next, now_s);
}

}  // namespace

Blocker blocker_at(const BlockerSpec& spec, double time_s) {
  Blocker blocker = spec.blocker;
  blocker.centre = narrow(along_route(spec, time_s).at);
  const SinCos half = sin_cos_deg((spec.yaw_deg + spec.turn_deg_per_s * (time_s - spec.appear_s)) / 2);
  blocker.rotation = {{0, narrow(half.sin), 0}, narrow(half.cos)};
  return blocker;
}

const std::string& Props::name_of(AgentId id) const {
  const std::size_t index = id - first_id_;
  const std::size_t blockers = scenario_.blockers.size();
  return index < blockers ? scenario_.blockers[index].name : scenario_.sounds[index - blockers].name;
}

void Props::set_blockers(double time_s, std::vector<Blocker>& blockers) const {
  blockers.clear();
  for (std::uint32_t index = 0; index < scenario_.blockers.size(); ++index) {
    const BlockerSpec& spec = scenario_.blockers[index];
    if (!has_come(spec.appear_s, time_s) || has_come(spec.vanish_s, time_s)) continue;
    blockers.emplace_back(blocker_at(spec, time_s)).id = first_id_ + index;
  }
}

void Props::add_sounds(Frame& frame, double before_s, const AnchorFinder& anchors) const {
  auto id = static_cast<AgentId>(first_id_ + scenario_.blockers.size());
  for (const SoundSpec& sound : scenario_.sounds) {
    if (sounds_between(sound, before_s, frame.time_s)) {
      frame.emit({.id = id,
                  .kind = sound.kind,
                  .feet = sound.at,
                  .eye = mouth_of_sound(sound.at),
                  .anchor = anchors.below(sound.at, frame.open_doors)},
                 sound.range_m);
    }
    ++id;
  }
}

}  // namespace sensebench

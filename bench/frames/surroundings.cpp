#include "bench/frames/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "bench/level/import/group_patterns.hpp"
#include "core/base/random.hpp"

namespace sensebench {

DoorTimetable::DoorTimetable(const Level& level, const Scenario& scenario) : doors_(level.doors.size()) {
  // Where several tables fit a door, the last has its way.
  for (const DoorSpec& spec : scenario.level.doors) {
    for (const Group& group : level.groups) {
      if (group.door == kNoDoor || !fits(group, spec.groups)) continue;
      doors_[group.door] = {spec, Random(scenario.seed, Hasher().add(level.doors[group.door]).value()).unit()};
    }
  }
}

void DoorTimetable::set_doors(double time_s, std::vector<std::uint8_t>& open) const {
  open.clear();
  for (const auto& [spec, phase] : doors_) {
    const auto changes =
        spec.period_s > 0
            ? static_cast<std::int64_t>(2 * (time_s / spec.period_s + phase))
            : std::ranges::count_if(spec.toggles_s, [&](double toggle_s) { return has_come(toggle_s, time_s); });
    open.push_back(spec.open == (changes % 2 == 0) ? 1 : 0);
  }
}

float light_on(const Agent& agent, const Lighting& lighting, const World& world, OpenDoors doors) {
  const Vec3 middle = agent.feet + Vec3{0, agent.height_m / 2, 0};
  float light = lighting.ambient;
  for (const PointLight& lamp : lighting.points) {
    if (light >= 1) break;
    const float share = 1 - distance(lamp.at, middle) / lamp.range_m;
    if (share > 0 && !world.light_rays().blocked({lamp.at, middle}, doors)) light += lamp.intensity * share;
  }
  return std::min(light, 1.0F);
}

}  // namespace sensebench

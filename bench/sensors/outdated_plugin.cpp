#include "bench/sensors/outdated_plugin.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/scenario/play_spec.hpp"

namespace sensebench {
namespace {

/// The names of the features that are in use.
struct FeatureNames : std::set<std::string_view> {
  void add_if(bool used, std::string_view name) {
    if (used) insert(name);
  }
};

bool is_partial(float share) { return share > 0 && share < 1; }

FeatureNames sight_features_after_version_1(const Scenario& scenario, const TraceSurvey* trace) {
  FeatureNames used;
  used.add_if(!scenario.blockers.empty() || (trace != nullptr && trace->blocker_rows), "blockers");
  for (const KindSpec& spec : scenario.kinds) {
    const SightRule& sight = spec.kind.sight;
    if (sight.senses == 0) continue;
    for (const Zone& zone : sight.zones) {
      used.add_if(zone.vertical_deg.has_value(), "vertical_angle");
      used.add_if(zone.keep_range_m > zone.range_m, "keep_range");
      used.add_if(zone.keep_angle_deg > zone.angle_deg, "keep_angle");
      used.add_if(zone.through_walls, "through_walls");
    }
    used.add_if(std::ranges::any_of(sight.aim_points, &AimPoint::at_eye), "the aim point \"eye\"");
    used.add_if(sight.bodies != 0, "sight.bodies");
    used.add_if(!spec.blocked_by && std::ranges::any_of(scenario.level.materials, is_partial, &Material::sight),
                "materials");
  }
  return used;
}

FeatureNames hearing_features_after_version_1(const Scenario& scenario, const TraceSurvey* trace) {
  FeatureNames used;
  used.add_if(!scenario.sounds.empty() || (trace != nullptr && trace->any_emitter), "sounds with no target");
  used.add_if(scenario.play && scenario.play->stealth.shout_m > 0, "play.shout");
  for (const Placement& place : scenario.placements)
    used.add_if(!is_target(place.role) && place.noise_m > 0, "an observer's noise");
  for (const Material& material : scenario.level.materials)
    used.add_if(is_partial(material.sound.value_or(0)), "materials");
  for (const KindSpec& spec : scenario.kinds) {
    const HearingRule& hearing = spec.kind.hearing;
    if (hearing.senses == 0) continue;
    used.add_if(hearing.walls.ordinary_share > 0, "hearing.through_walls");
    used.add_if(!hearing.round_corners, "hearing.round_corners");
    used.add_if(hearing.acuity != 1, "hearing.acuity");
    used.add_if(std::isfinite(hearing.max_range_m), "hearing.max_range");
  }
  return used;
}

}  // namespace

std::optional<std::string> outdated_plugin_warning(const SensorSpec& sensor, const Scenario& scenario,
                                                   const TraceSurvey* trace) {
  if (!sensor.factory.is_version_1_plugin) return std::nullopt;
  const FeatureNames used = sensor.sense == Sense::kSight ? sight_features_after_version_1(scenario, trace)
                                                          : hearing_features_after_version_1(scenario, trace);
  if (used.empty()) return std::nullopt;
  return fmt::format(
      "the plug-in {} has version 1 of the header, so its {} cannot know of {}, and is held to them all the same; "
      "build "
      "it with version 2, and follow them",
      sensor.strategy, name_of(sensor.sense), fmt::join(used, ", "));
}

}  // namespace sensebench

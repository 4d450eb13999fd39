#include "bench/draw/explanation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ranges>

#include <fmt/format.h>

#include "bench/judge/truth.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::string point_in_words(Vec3d p) { return fmt::format("({:.2f}, {:.2f}, {:.2f})", p.x + 0.0, p.y + 0.0, p.z + 0.0); }

std::string obstacle_in_words(const reference::Obstacle& obstacle, const Level& level, const FrameSource& names) {
  using enum reference::Obstacle::Type;
  if (obstacle.type != kGroup) {
    const char* noun = obstacle.type == kBody ? "the body of" : (obstacle.type == kCloud ? "the smoke" : "the blocker");
    return fmt::format("{} '{}'", noun, names.name_of(obstacle.id));
  }
  const Group& group = level.groups[obstacle.id];
  return fmt::format("{} '{}'{}", group.door == kNoDoor ? "the mesh group" : "the shut door", group.name,
                     group.material.empty() ? "" : fmt::format(" (material '{}')", group.material));
}

/// Follows the rule's steps for a pair, and notes each in words and for the picture.
struct Narrator {
  const World& world;
  const FrameSource& names;
  const reference::Pair& pair;
  std::vector<Step>& steps;
  PairSketch& sketch;

  void say(std::string topic, std::string text) const { steps.push_back({std::move(topic), std::move(text)}); }

  static std::string effect_in_words(const reference::Obstacle& obstacle) {
    if (obstacle.share == 0) return "which stops it";
    if (obstacle.type == reference::Obstacle::Type::kCloud)
      return fmt::format("for {:.0f}% of the depth that can be seen through", 100 * (1 - obstacle.share));
    if (obstacle.share == 1) return "which the rule ignores";
    return fmt::format("of which each wall leaves {:.3g} of the range", obstacle.share);
  }

  void sketch_shape(const reference::Obstacle& obstacle) const {
    const std::string label = fmt::format(
        "{} {}", obstacle.type == reference::Obstacle::Type::kBody ? "body of" : "blocker", names.name_of(obstacle.id));
    if (std::ranges::count(sketch.shapes, label, &PairSketch::Shape::label) > 0) return;
    for (const Blocker& blocker : pair.frame->blockers) {
      if (blocker.id == obstacle.id) sketch.shapes.push_back({label, blocker});
    }
    for (const std::vector<Agent>* agents : {&pair.frame->observers, &pair.frame->targets}) {
      const auto agent = std::ranges::find(*agents, obstacle.id, &Agent::id);
      if (agent != agents->end()) return sketch.shapes.push_back({label, body_of(*agent)});
    }
  }

  /// Says what is on the line from the observer's eye, and what all of it leaves of the range.
  void follow_ray(const std::string& topic, Vec3d to, const std::vector<reference::Obstacle>& obstacles,
                  double share) const {
    constexpr std::size_t kMostListed = 6;
    const auto place_of = [&](const reference::Obstacle& each) { return lerp(pair.observer.eye, to, each.fraction); };
    const PairSketch::Ray& ray =
        sketch.rays.emplace_back(PairSketch::Ray::through(pair.observer.eye, to, obstacles, share));
    const std::string where = ray.stopper ? " at " + point_in_words(place_of(obstacles[*ray.stopper])) : "";
    say(topic, ray_in_words(ray, obstacles, share, world.level(), names) + where);
    for (const reference::Obstacle& obstacle : obstacles | std::views::take(kMostListed)) {
      if (obstacle.type != reference::Obstacle::Type::kGroup) sketch_shape(obstacle);
      if (ray.stopper && &obstacle == &obstacles[*ray.stopper]) continue;
      say("  on the line", fmt::format("{} at {}, {}", obstacle_in_words(obstacle, world.level(), names),
                                       point_in_words(place_of(obstacle)), effect_in_words(obstacle)));
    }
  }

  std::string zone_in_words(const reference::Sight& sight, Vec3d point, double share) const {
    const std::vector<Zone>& zones = sight.rule(pair).zones;
    const auto scale_of = [&](const Zone& zone) {
      return sketch.range_scale * (zone.through_walls || share == 0 ? 1 : share);
    };
    const auto words = [&](std::size_t i) {
      const Zone& zone = zones[i];
      std::string text =
          fmt::format("zones[{}], {}: a {} of {:.4g} m, {:g} degrees to each side", i, name_of(zone.grade),
                      zone.shape == Shape::kCone ? "cone" : fmt::format("{:g} m high wedge", zone.height_m),
                      widen(zone.range_m) * scale_of(zone), zone.angle_deg / 2);
      if (zone.vertical_deg) text += fmt::format(" and {:g} up and down", *zone.vertical_deg / 2);
      if (zone.keeps())
        text += fmt::format(", kept to {:.4g} m and {:g} degrees", widen(zone.kept().range_m) * scale_of(zone),
                            zone.kept().angle_deg / 2);
      return zone.through_walls ? text + ", through walls" : text;
    };
    if (const auto index = sight.zone_of(pair, point, share)) return words(*index);
    if (const auto index = share == 0 ? sight.zone_of(pair, point) : std::nullopt) return words(*index);
    for (std::size_t i = 0; i < zones.size(); ++i) {
      const double distance_m = reference::Sight::bearing(pair.observer, point, zones[i]).distance_m;
      if (distance_m <= widen(zones[i].range_m) * scale_of(zones[i]))
        return "none; the first to reach so far is " + words(i);
    }
    const auto longest = std::ranges::max_element(zones, {}, &Zone::range_m);
    return "none reaches so far; the longest is " + words(static_cast<std::size_t>(longest - zones.begin()));
  }

  void tell_sight(const reference::Sight& sight) const {
    sketch.range_scale = sight.range_scale(pair);
    say("gaze",
        fmt::format("{}, from an eye at {}", point_in_words(pair.observer.gaze), point_in_words(pair.observer.eye)));
    if (sketch.range_scale != 1) {
      say("light",
          fmt::format("{:.2f}, which scales every range by {:.2f}", pair.target.agent->light, sketch.range_scale));
    }
    if (sight.rule(pair).keeps()) {
      say("last look", pair.kept ? "the target was seen, so the lose-sight bounds hold"
                                 : "the target was not seen, so the lose-sight bounds do not hold");
    }
    const std::vector<Vec3d> points = sight.aim_points(pair);
    for (const Vec3d point : points) {
      const auto seen_as = [&](const Zone& zone) { return reference::Sight::bearing(pair.observer, point, zone); };
      const reference::Bearing cone = seen_as({});
      const reference::Bearing plan = seen_as({.shape = Shape::kWedge});
      const reference::Bearing split = seen_as({.vertical_deg = 180});
      const double share = sight.share_left(pair, point);
      say("aim point", point_in_words(point));
      say("  distance", fmt::format("{:.2f} m ({:.2f} m in plan)", cone.distance_m, plan.distance_m));
      say("  angle",
          fmt::format("{:.1f} degrees off the gaze ({:.1f} in plan): a bearing of {:.1f} and an elevation of {:.1f}",
                      cone.angle_deg, plan.angle_deg, split.angle_deg, split.elevation_deg));
      say("  zone", zone_in_words(sight, point, share));
      follow_ray("  ray", point, sight.obstacles(pair, point), share);
    }
    if (points.size() > 1)
      say("needed", fmt::format("{} of the {} aim points", sight.rule(pair).min_points, points.size()));
    say("body", fmt::format("{:.0f}% of its outline is unblocked", 100 * sight.exposure(pair)));
  }

  std::string detour_in_words(std::optional<DetourMesh>& made) const {
    DetourMesh& mesh = made ? *made : made.emplace(world.navmesh());
    mesh.set_doors(pair.doors());
    const DetourWalk walk = DetourQuery(mesh).walk(pair.target.agent->anchor, pair.observer.agent->anchor);
    if (walk.status == DetourWalk::Status::kWhole) return fmt::format("{:.3f} m in plan", walk.length_m);
    if (walk.status == DetourWalk::Status::kOverflow) return "its search runs out of nodes";
    return fmt::format("a partial path, which ends after {:.3f} m", walk.length_m);
  }

  void tell_hearing(reference::Hearing& hearing, std::optional<DetourMesh>& detour) const {
    const HearingRule& rule = hearing.rule(pair);
    const double reach_m = hearing.reach_m(pair, narrow(sketch.sound_range_m));
    say("sound", sketch.sound_range_m <= 0 ? "none on this tick"
                                           : fmt::format("heard within {:g} m, and alerts within {:g} m", reach_m,
                                                         reach_m * widen(rule.alert_share)));
    if (reach_m != sketch.sound_range_m)
      say("listener",
          fmt::format("its acuity and max_range make that of the sound's own {:g} m", sketch.sound_range_m));
    say("straight", fmt::format("{:.3f} m{}", distance(pair.target.feet, pair.observer.feet),
                                rule.direct ? "" : "; hearing.direct is off"));
    follow_ray("  eye to eye", pair.target.eye, hearing.obstacles(pair), hearing.share_left(pair));
    const reference::Travel travel = hearing.travel(pair, std::numeric_limits<double>::infinity());

    const bool target_anchored = pair.target.agent->anchor.valid();
    if (!rule.round_corners) {
      say("shortest walk", "none: hearing.round_corners is off");
    } else if (!target_anchored || !pair.observer.agent->anchor.valid()) {
      say("shortest walk", fmt::format("none: the {} is off the navmesh", target_anchored ? "observer" : "target"));
    } else {
      const std::optional<reference::Walk> walk = hearing.walk(pair);
      say("shortest walk", walk ? fmt::format("{:.3f} m in plan", walk->length_m) : "none: no way joins the two");
      say("Detour's walk", detour_in_words(detour));
      if (walk && !travel.direct) sketch.way = walk->corners;
    }
    const char* straight = hearing.share_left(pair) == 1 ? "straight" : "straight, over the share that the walls leave";
    say("travel",
        !std::isfinite(travel.distance_m)
            ? "the sound does not get there"
            : fmt::format("{:.3f} m, {}", travel.distance_m,
                          travel.direct ? straight : "by the walk, with the rise and any steps onto the navmesh"));
  }
};

AgentId replayed_agent(const Scene& scene, const std::vector<Agent>& agents, const std::string& name, Vec3 was_at) {
  const auto found = std::ranges::find(agents, find_agent(*scene.frames, agents, name), &Agent::id);
  if (found != agents.end() && distance(found->feet, was_at) < 0.01F) return found->id;
  throw Error(fmt::format("in the replay, agent {} is not where the run had it; make the results again", name));
}

}  // namespace

std::string ray_in_words(const PairSketch::Ray& ray, std::span<const reference::Obstacle> obstacles, double share,
                         const Level& level, const FrameSource& names) {
  if (ray.stopper) return "blocked by " + obstacle_in_words(obstacles[*ray.stopper], level, names);
  if (ray.blocked_at) return "blocked by the smoke on it, taken together";
  return share == 1 ? "clear" : fmt::format("{:.3g} of the range is left", share);
}

Explainer::Explainer(const Scene& scene) : scene_(scene), reference_(*scene.world, workers_) {}

const Frame& Explainer::frame_at(std::uint32_t tick) {
  if (tick >= scene_.frames->ticks())
    throw Error(fmt::format("the replay ends before tick {}; make the results again", tick));
  return scene_.frames->at(tick);
}

Explanation Explainer::explain(const PairEvent& event) {
  Explanation explanation{.steps = event.findings};
  if (!event.observer_at || !event.target_at) {
    explanation.steps.push_back(
        {"absent", event.observer_at ? "target " + event.target : "observer " + event.observer});
    return explanation;
  }
  const World& world = *scene_.world;
  const Frame& frame = frame_at(event.tick);
  const AgentId observer = replayed_agent(scene_, frame.observers, event.observer, *event.observer_at);
  const bool is_emitter = find_agent(*scene_.frames, frame.emitters, event.target).has_value();
  const AgentId target =
      replayed_agent(scene_, is_emitter ? frame.emitters : frame.targets, event.target, *event.target_at);
  const Sense sense = event.key.sense == "sight" ? Sense::kSight : Sense::kHearing;
  Truth truth(reference_, sense, frame, pair_key(observer, target));
  // An episode does not record the last look, but one that needs the lose-sight bounds had them.
  if (event.seen_before.value_or(truth.grade(observer, target) < event.expected))
    truth = truth.keeping(std::array{Percept{observer, target}});
  if (!truth.pair(observer, target))
    throw Error(fmt::format("in the replay, {} cannot be seen; make the results again", event.target));
  const reference::Pair pair = *truth.pair(observer, target);
  PairSketch sketch{.sense = sense,
                    .observer = event.observer,
                    .target = event.target,
                    .sound_range_m = widen(truth.sound_range_m(*pair.target.agent))};
  const Narrator narrator{world, *scene_.frames, pair, explanation.steps, sketch};

  const auto who = [&](const std::string& name, const reference::Body& body) {
    return fmt::format("{} ({}, {:g} m tall) at {}", name, world.kind_of(*body.agent).name, body.agent->height_m,
                       point_in_words(body.feet));
  };
  narrator.say("observer", who(sketch.observer, pair.observer));
  const bool is_agent = !is_emitter || find_agent(*scene_.frames, frame.observers, event.target);
  narrator.say("target", is_agent ? who(sketch.target, pair.target)
                                  : fmt::format("the sound {} at {}", sketch.target, point_in_words(pair.target.feet)));
  if (sense == Sense::kSight ? !reference_.sight().senses(pair) : !reference_.hearing().senses(pair)) {
    narrator.say("layers", "the observer does not sense this target");
  }
  if (sense == Sense::kSight) {
    narrator.tell_sight(reference_.sight());
  } else {
    narrator.tell_hearing(reference_.hearing(), detour_);
  }
  if (const Grade now = truth.grade(observer, target);
      now != event.expected && (!event.is_episode || now == Grade::kNone))
    narrator.say("now", fmt::format("the rule gives {}", name_of(now)));
  explanation.svg =
      draw_pair(world, pair, sketch, fmt::format("{}, tick {}: {}", sensor_name(event.key), event.tick, event.label));
  return explanation;
}

}  // namespace sensebench

#include "bench/draw/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "bench/draw/pair_picture.hpp"
#include "bench/judge/truth.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::string point_in_words(Vec3d p) { return fmt::format("({:.2f}, {:.2f}, {:.2f})", p.x + 0.0, p.y + 0.0, p.z + 0.0); }

/// Follows the rule's steps for a pair, and notes each in words and for the picture.
struct Narrator {
  const World& world;
  const reference::Pair& pair;
  std::vector<Step>& steps;
  PairSketch& sketch;

  void say(std::string topic, std::string text) const { steps.push_back({std::move(topic), std::move(text)}); }

  std::string follow_ray(Vec3d from, Vec3d to, const std::optional<reference::Hit>& hit) const {
    PairSketch::Ray& ray = sketch.rays.emplace_back(PairSketch::Ray{from, to});
    if (!hit) return "clear";
    const Vec3d at = ray.blocked_at.emplace(lerp(from, to, hit->fraction));
    const Group& group = world.level().groups[hit->group];
    return fmt::format("blocked by {} '{}'{} at {}", group.door == kNoDoor ? "the mesh group" : "the shut door",
                       group.name, group.material.empty() ? "" : fmt::format(" (material '{}')", group.material),
                       point_in_words(at));
  }

  std::string zone_in_words(const reference::Sight& sight, Vec3d point) const {
    const std::optional<std::size_t> index = sight.zone_of(pair, point, sketch.range_scale);
    const std::vector<Zone>& zones = sight.rule(pair).zones;
    const auto words = [&](std::size_t i) {
      return fmt::format("zones[{}], {}: a {} of {:.4g} m, {:g} degrees to each side", i, name_of(zones[i].grade),
                         zones[i].shape == Shape::kCone ? "cone" : fmt::format("{:g} m high wedge", zones[i].height_m),
                         widen(zones[i].range_m) * sketch.range_scale, zones[i].angle_deg / 2);
    };
    if (index) return words(*index);
    for (std::size_t i = 0; i < zones.size(); ++i) {
      const double distance_m = reference::Sight::bearing(pair.observer, point, zones[i].shape).distance_m;
      if (distance_m <= widen(zones[i].range_m) * sketch.range_scale)
        return "none; the first to reach so far is " + words(i);
    }
    return "none reaches so far";
  }

  void tell_sight(const reference::Sight& sight) const {
    sketch.range_scale = sight.range_scale(pair);
    say("gaze",
        fmt::format("{}, from an eye at {}", point_in_words(pair.observer.gaze), point_in_words(pair.observer.eye)));
    if (sketch.range_scale != 1) {
      say("light",
          fmt::format("{:.2f}, which scales every range by {:.2f}", pair.target.agent->light, sketch.range_scale));
    }
    const std::vector<Vec3d> points = sight.aim_points(pair);
    for (const Vec3d point : points) {
      const reference::Bearing cone = reference::Sight::bearing(pair.observer, point, Shape::kCone);
      const reference::Bearing plan = reference::Sight::bearing(pair.observer, point, Shape::kWedge);
      say("aim point", point_in_words(point));
      say("  distance", fmt::format("{:.2f} m ({:.2f} m in plan)", cone.distance_m, plan.distance_m));
      say("  angle", fmt::format("{:.1f} degrees off the gaze ({:.1f} in plan)", cone.angle_deg, plan.angle_deg));
      say("  zone", zone_in_words(sight, point));
      say("  ray", follow_ray(pair.observer.eye, point, sight.blocker(pair, point)));
    }
    if (points.size() > 1)
      say("needed", fmt::format("{} of the {} aim points", sight.rule(pair).min_points, points.size()));
    say("body", fmt::format("{:.0f}% of its outline is unblocked", 100 * sight.exposure(pair)));
  }

  std::string detour_in_words(std::optional<DetourMesh>& made) const {
    DetourMesh& mesh = made ? *made : made.emplace(world.navmesh());
    mesh.set_doors(pair.doors);
    const DetourWalk walk = DetourQuery(mesh).walk(pair.target.agent->anchor, pair.observer.agent->anchor);
    if (walk.status == DetourWalk::Status::kWhole) return fmt::format("{:.3f} m in plan", walk.length_m);
    if (walk.status == DetourWalk::Status::kOverflow) return "its search runs out of nodes";
    return fmt::format("a partial path, which ends after {:.3f} m", walk.length_m);
  }

  void tell_hearing(reference::Hearing& hearing, std::optional<DetourMesh>& detour) const {
    const HearingRule& rule = hearing.rule(pair);
    say("sound", sketch.sound_range_m <= 0
                     ? "none on this tick"
                     : fmt::format("heard within {:g} m, and alerts within {:g} m", sketch.sound_range_m,
                                   sketch.sound_range_m * widen(rule.alert_share)));
    say("straight",
        fmt::format("{:.3f} m; the line between the eyes is {}{}", distance(pair.target.feet, pair.observer.feet),
                    follow_ray(pair.target.eye, pair.observer.eye, hearing.blocker(pair)),
                    rule.direct ? "" : "; hearing.direct is off"));
    const bool target_anchored = pair.target.agent->anchor.valid();
    if (!target_anchored || !pair.observer.agent->anchor.valid()) {
      say("shortest walk", fmt::format("none: the {} is off the navmesh", target_anchored ? "observer" : "target"));
    } else {
      const std::optional<reference::Walk> walk = hearing.walk(pair);
      say("shortest walk", walk ? fmt::format("{:.3f} m in plan", walk->length_m) : "none: no way joins the two");
      say("Detour's walk", detour_in_words(detour));
      if (walk && !hearing.goes_direct(pair)) sketch.way = walk->corners;
    }
    const reference::Travel travel = hearing.travel(pair, std::numeric_limits<double>::infinity());
    say("travel",
        !std::isfinite(travel.distance_m)
            ? "the sound does not get there"
            : fmt::format("{:.3f} m, {}", travel.distance_m,
                          travel.direct ? "straight" : "by the walk, with the rise and any steps onto the navmesh"));
  }
};

AgentId replayed_agent(const Scene& scene, const std::vector<Agent>& agents, const std::string& name, Vec3 was_at) {
  const auto found = std::ranges::find(agents, find_agent(*scene.frames, agents, name), &Agent::id);
  if (found != agents.end() && distance(found->feet, was_at) < 0.01F) return found->id;
  throw Error(fmt::format("in the replay, agent {} is not where the run had it; make the results again", name));
}

}  // namespace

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
  const AgentId target = replayed_agent(scene_, frame.targets, event.target, *event.target_at);
  const Sense sense = event.key.sense == "sight" ? Sense::kSight : Sense::kHearing;
  const Truth truth(reference_, sense, frame, pair_key(observer, target));
  const reference::Pair pair(*truth.observer(observer), *truth.target(target), frame.open_doors);
  PairSketch sketch{.sense = sense,
                    .observer = event.observer,
                    .target = event.target,
                    .sound_range_m = widen(truth.sound_range_m(*pair.target.agent))};
  const Narrator narrator{world, pair, explanation.steps, sketch};

  const auto who = [&](const std::string& name, const reference::Body& body) {
    return fmt::format("{} ({}, {:g} m tall) at {}", name, world.kind_of(*body.agent).name, body.agent->height_m,
                       point_in_words(body.feet));
  };
  narrator.say("observer", who(sketch.observer, pair.observer));
  narrator.say("target", who(sketch.target, pair.target));
  if (sense == Sense::kSight ? !reference_.sight().senses(pair) : !reference_.hearing().senses(pair)) {
    narrator.say("layers", "the observer does not sense this target");
  }
  if (sense == Sense::kSight) {
    narrator.tell_sight(reference_.sight());
  } else {
    narrator.tell_hearing(reference_.hearing(), detour_);
  }
  if (const Grade now = truth.grade(observer, target); now != event.expected)
    narrator.say("now", fmt::format("the rule gives {}", name_of(now)));
  explanation.svg =
      draw_pair(world, pair, sketch, fmt::format("{}, tick {}: {}", sensor_name(event.key), event.tick, event.label));
  return explanation;
}

}  // namespace sensebench

#include "bench/scan/sound_survey.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "bench/frames/surroundings.hpp"
#include "bench/frames/walking.hpp"
#include "bench/scan/batches.hpp"
#include "bench/scan/sound.hpp"
#include "core/base/disjoint_sets.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

std::vector<std::vector<SoundFault>> runs_of_faults(std::span<const SoundFault> faults, bool turns_corners) {
  constexpr float kNextM = 1.5F;     // More than a post or another wall leaves between two faults.
  constexpr float kParallel = 0.8F;  // The cosine of 37 degrees.
  std::vector<Box3> places;
  for (const SoundFault& fault : faults) places.push_back({fault.at, fault.at});
  const BoxTree tree(places);
  DisjointSets sets(faults.size());
  for (std::uint32_t index = 0; index < faults.size(); ++index) {
    tree.for_each(grown(places[index], kNextM, kNextM), [&](std::uint32_t other) {
      if (turns_corners || std::abs(dot(faults[index].across, faults[other].across)) > kParallel)
        sets.join(index, other);
    });
  }
  std::map<std::uint32_t, std::vector<SoundFault>> by_root;
  for (std::uint32_t index = 0; index < faults.size(); ++index) by_root[sets.root(index)].push_back(faults[index]);
  std::vector<std::vector<SoundFault>> runs;
  for (auto& entry : by_root) runs.push_back(std::move(entry.second));
  return runs;
}

Finding finding_of_run(FindingKind kind, std::span<const SoundFault> run, const Level& level) {
  Finding finding{.kind = kind};
  std::set<std::string> groups;
  for (const SoundFault& fault : run) {
    finding.extent.add(fault.at);
    if (fault.group) groups.insert(level.groups[*fault.group].name);
  }
  const Vec3 middle = lerp(finding.extent.min, finding.extent.max, 0.5F);
  const SoundFault& central =
      *std::ranges::min_element(run, {}, [&](const SoundFault& fault) { return distance(fault.at, middle); });
  finding.at = central.at;
  finding.witness = central.witness;
  finding.size = widen(length(in_plan(finding.extent.size())) + SoundSurvey::kSpacingM);
  finding.groups.assign(groups.begin(), groups.end());
  return finding;
}

}  // namespace

float test_range_m(const Scenario& scenario) {
  return scenario.noises.loudest_m() > 0 ? scenario.noises.loudest_m() : Noises{}.loudest_m();
}

bool SoundSurvey::applies_to(const World& world) {
  const HearingRule& rule = world.rule().kinds[kGuardKind].hearing;
  return rule.round_corners && (rule.senses & world.rule().kinds[kPlayerKind].layer) != 0;
}

SoundSurvey::SoundSurvey(const Site& site)
    : site_(site),
      reach_m_(widen(world().rule().kinds[kGuardKind].hearing.range_m(test_range_m(site.scenario)))),
      anchors_(mesh(), world().walker_rays()),
      polygons_(polygon_bounds(mesh())),
      reference_(site.world, site.workers) {
  while (walks_.size() < site.workers.threads()) walks_.emplace_back(mesh());
  all_open_.open_doors.assign(world().level().doors.size(), 1);
  DoorTimetable(world().level(), site.scenario).set_doors(0, at_start_.open_doors);
}

Segment SoundSurvey::eye_line(const Witness& pair) const {
  return {eye_of({.kind = kGuardKind, .feet = pair.observer}, world()),
          eye_of({.kind = kPlayerKind, .feet = pair.target}, world())};
}

Anchor SoundSurvey::step(const Anchor& from, Vec3 heading, float length_m) const {
  constexpr double kMarginM = 0.02;
  const std::vector<Crossing> walk = walk_straight(mesh(), from, heading, widen(length_m) + kMarginM, all_open());
  const double walked_m = walk.back().distance_m - kMarginM;
  if (walked_m <= 0) return from;
  const PolygonId polygon =
      std::ranges::find_if(walk, [&](const Crossing& crossing) { return crossing.distance_m >= walked_m; })->polygon;
  const Vec3 point = from.point + heading * narrow(walked_m);
  return {polygon, {point.x, height_at(mesh(), polygon, point), point.z}};
}

bool SoundSurvey::is_joined(const Anchor& a, const Anchor& b, std::size_t thread) {
  return std::isfinite(walks_[thread].lengths(a, std::span(&b, 1), reach_m_, all_open()).front());
}

reference::Travel SoundSurvey::travel(const Witness& pair, const Frame& frame, std::size_t thread) {
  const Segment eyes = eye_line(pair);
  const Agent guard{.id = 0,
                    .kind = kGuardKind,
                    .feet = pair.observer,
                    .eye = eyes.from,
                    .anchor = anchors_.find(pair.observer, frame.open_doors)};
  const Agent player{.id = 1,
                     .kind = kPlayerKind,
                     .feet = pair.target,
                     .eye = eyes.to,
                     .anchor = anchors_.find(pair.target, frame.open_doors)};
  return reference_.hearing(thread).travel({guard, player, frame}, reach_m_);
}

bool SoundSurvey::hears_nothing(const Witness& pair, std::size_t thread) {
  // A pair that is simply out of range shows nothing.
  return widen(distance(pair.observer, pair.target)) < reach_m_ &&
         travel(pair, all_open_, thread).distance_m > reach_m_;
}

bool SoundSurvey::hears_round(const Witness& pair, std::size_t thread) {
  const reference::Travel way = travel(pair, at_start_, thread);
  return !way.direct && way.distance_m <= reach_m_;
}

/// The ground within half the reach of `here`, on foot, to which a sound at `there` has no straight way. It is counted
/// on a lattice of 1 m.
double SoundSurvey::ground_behind_m2(Vec3 here, Vec3 there, std::size_t thread) {
  const float radius_m = std::min(narrow(reach_m_ / 2), 20.0F);
  const bool direct = world().rule().kinds[kGuardKind].hearing.direct;
  const Box3 near = grown({here, here}, radius_m, radius_m);
  std::vector<Anchor> points;
  polygons_.for_each(near, [&](PolygonId polygon) {
    Box3 box;
    for (const NavEdge& edge : mesh().edges_of(polygon)) box.add(mesh().vertices[edge.vertex]);
    const auto first = [&](int axis) { return static_cast<int>(std::floor(std::max(box.min[axis], near.min[axis]))); };
    const auto last = [&](int axis) { return static_cast<int>(std::floor(std::min(box.max[axis], near.max[axis]))); };
    for (int row = first(2); row <= last(2); ++row) {
      for (int column = first(0); column <= last(0); ++column) {
        // Off the round numbers that polygons' edges lie on.
        Vec3 point{static_cast<float>(column) + 0.493F, 0, static_cast<float>(row) + 0.511F};
        if (!covers_in_plan(mesh(), polygon, point)) continue;
        point.y = height_at(mesh(), polygon, point);
        if (!direct || world().sound_rays().blocked(eye_line({point, there}), all_open()))
          points.push_back({polygon, point});
      }
    }
  });
  const std::vector<double> walks_m =
      walks_[thread].lengths(anchors_.find(here, all_open()), points, widen(radius_m), all_open());
  return static_cast<double>(std::ranges::count_if(walks_m, [](double walk_m) { return std::isfinite(walk_m); }));
}

std::vector<Finding> SoundSurvey::find(FindingKind kind, bool turns_corners, const FaultsOf& faults_of,
                                       Monitor& monitor, std::string_view step) {
  std::vector<std::vector<SoundFault>> by_polygon(site_.ground.size());
  run_in_batches(site_.workers, by_polygon.size(), monitor, step, [&](std::size_t index, std::size_t thread) {
    by_polygon[index] = faults_of(site_.ground[index], thread);
  });
  std::vector<SoundFault> faults;
  for (const std::vector<SoundFault>& some : by_polygon) faults.insert(faults.end(), some.begin(), some.end());

  const std::vector<std::vector<SoundFault>> runs = runs_of_faults(faults, turns_corners);
  std::vector<Finding> findings(runs.size());
  site_.workers.parallel_for(runs.size(), [&](std::size_t index, std::size_t thread) {
    Finding& finding = findings[index] = finding_of_run(kind, runs[index], world().level());
    const auto [guard, player] = *finding.witness;
    finding.ground_m2 = std::min(ground_behind_m2(guard, player, thread), ground_behind_m2(player, guard, thread));
  });
  std::ranges::stable_sort(findings, std::greater{}, [](const Finding& f) { return std::pair(f.ground_m2, f.size); });
  return findings;
}

}  // namespace sensebench::scan

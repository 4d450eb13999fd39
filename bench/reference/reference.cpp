#include "bench/reference/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sensebench::reference {
namespace {

/// A sort-and-sweep broad phase on X. It is the reference's only shortcut.
class SortedAgents {
 public:
  void add(const Agent& agent) { entries_.push_back({widen(agent.feet.x), widen(agent.feet.z), &agent}); }
  void sort() { std::ranges::sort(entries_, {}, &Entry::x); }

  /// Calls `visit(agent)` for all whose feet are within `reach_m` of `centre` in plan.
  template <typename Visit>
  void near(Vec3d centre, double reach_m, const Visit& visit) const {
    for (auto entry = std::ranges::lower_bound(entries_, centre.x - reach_m, {}, &Entry::x);
         entry != entries_.end() && entry->x <= centre.x + reach_m; ++entry) {
      const Vec3d offset{entry->x - centre.x, 0, entry->z - centre.z};
      if (length_squared(offset) <= reach_m * reach_m) visit(*entry->agent);
    }
  }

 private:
  struct Entry {
    double x;
    double z;
    const Agent* agent;
  };
  std::vector<Entry> entries_;
};

constexpr double kSpareReach = 0.01;

/// No target whose feet are further than this from the eye, in plan, has an aim point in a zone.
double sight_reach_m(const SightRule& rule) {
  double offset = 0;
  for (const Vec3 aim : rule.aim_points) offset = std::max(offset, length(in_plan(widen(aim))));
  double range = 0;
  for (const Zone& zone : rule.zones) range = std::max(range, widen(zone.range_m));
  return range + offset + kSpareReach;
}

}  // namespace

Reference::Reference(const World& world, const Workers& workers)
    : world_(world),
      workers_(workers),
      rays_(world.level()),
      anchors_(world.navmesh(), world.walker_rays()),
      sight_(world, rays_) {
  for (std::size_t thread = 0; thread < workers.threads(); ++thread) hearing_.emplace_back(world, rays_, anchors_);
}

std::vector<std::vector<Percept>> Reference::see(const Frame& frame, std::span<const std::uint32_t> due) const {
  SortedAgents targets;
  for (const Agent& target : frame.targets) targets.add(target);
  targets.sort();

  constexpr std::size_t kObserversAtOnce = 64;
  std::vector<std::vector<Percept>> found((due.size() + kObserversAtOnce - 1) / kObserversAtOnce);
  workers_.parallel_for(found.size(), [&](std::size_t part, std::size_t /*thread*/) {
    for (std::size_t i = part * kObserversAtOnce; i < std::min(due.size(), (part + 1) * kObserversAtOnce); ++i) {
      const Agent& observer = frame.observers[due[i]];
      targets.near(widen(observer.eye), sight_reach_m(world_.kind_of(observer).sight), [&](const Agent& target) {
        const Grade grade = sight_.grade({observer, target, frame.open_doors});
        if (grade != Grade::kNone) found[part].push_back({observer.id, target.id, grade});
      });
    }
  });
  return found;
}

std::vector<std::vector<Percept>> Reference::hear(const Frame& frame, std::span<const std::uint32_t> due) {
  if (frame.sounds.empty()) return {};
  SortedAgents listeners;
  for (const std::uint32_t index : due) listeners.add(frame.observers[index]);
  listeners.sort();

  std::vector<std::vector<Percept>> found(frame.sounds.size());
  workers_.parallel_for(found.size(), [&](std::size_t index, std::size_t thread) {
    const Sound& sound = frame.sounds[index];
    const Agent& source = frame.targets[sound.source];
    const double reach = widen(sound.range_m) + kSpareReach;
    std::vector<Pair> pairs;
    listeners.near(widen(source.feet), reach,
                   [&](const Agent& listener) { pairs.emplace_back(listener, source, frame.open_doors); });
    const std::vector<Travel> travels = hearing_[thread].travels(pairs, reach);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Grade grade = hearing_[thread].grade(pairs[i], travels[i].distance_m, sound.range_m);
      if (grade != Grade::kNone) found[index].push_back({pairs[i].observer.agent->id, source.id, grade});
    }
  });
  return found;
}

std::vector<Percept> Reference::perceive(Sense sense, const Frame& frame, std::span<const std::uint32_t> due) {
  std::vector<Percept> percepts;
  for (const std::vector<Percept>& part : sense == Sense::kSight ? see(frame, due) : hear(frame, due)) {
    percepts.insert(percepts.end(), part.begin(), part.end());
  }
  std::ranges::sort(percepts, {}, [](const Percept& percept) { return pair_key(percept); });
  return percepts;
}

std::vector<Percept> Reference::perceive(Sense sense, const Frame& frame) {
  std::vector<std::uint32_t> everyone(frame.observers.size());
  std::iota(everyone.begin(), everyone.end(), 0U);
  return perceive(sense, frame, everyone);
}

}  // namespace sensebench::reference

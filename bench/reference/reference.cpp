#include "bench/reference/reference.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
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
double sight_reach_m(const SightRule& rule, double widest_lean_m) {
  double offset = 0;
  for (const AimPoint& aim : rule.aim_points)
    offset = std::max(offset, aim.at_eye ? widest_lean_m : length(in_plan(widen(aim.offset))));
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
  for (std::size_t thread = 0; thread < workers.threads(); ++thread)
    hearing_.emplace_back(world, rays_, anchors_, &known_walks_);
}

std::vector<std::vector<Percept>> Reference::see(const Frame& frame, std::span<const std::uint32_t> due) const {
  SortedAgents targets;
  double widest_lean_m = 0;
  for (const Agent& target : frame.targets) {
    targets.add(target);
    widest_lean_m = std::max(widest_lean_m, plan_distance(widen(target.feet), widen(target.eye)));
  }
  targets.sort();

  constexpr std::size_t kObserversAtOnce = 64;
  std::vector<std::vector<Percept>> found((due.size() + kObserversAtOnce - 1) / kObserversAtOnce);
  workers_.parallel_for(found.size(), [&](std::size_t part, std::size_t /*thread*/) {
    for (std::size_t i = part * kObserversAtOnce; i < std::min(due.size(), (part + 1) * kObserversAtOnce); ++i) {
      const Agent& observer = frame.observers[due[i]];
      const double reach_m = sight_reach_m(world_.kind_of(observer).sight, widest_lean_m);
      targets.near(widen(observer.eye), reach_m, [&](const Agent& target) {
        const Grade grade = sight_.grade({observer, target, frame});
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
  std::vector<std::vector<std::pair<Anchor, double>>> walks(frame.sounds.size());
  workers_.parallel_for(found.size(), [&](std::size_t index, std::size_t thread) {
    const Sound& sound = frame.sounds[index];
    const Agent& source = frame.source_of(sound);
    double reach = 0;
    for (const Kind& kind : world_.rule().kinds)
      reach = std::max(reach, widen(kind.hearing.range_m(sound.range_m)) * (1 + 1e-6) + kSpareReach);
    std::vector<Pair> pairs;
    listeners.near(widen(source.feet), reach,
                   [&](const Agent& listener) { pairs.emplace_back(listener, source, frame); });
    const std::vector<Travel> travels = hearing_[thread].travels(pairs, reach);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Grade grade = hearing_[thread].grade(pairs[i], travels[i].distance_m, sound.range_m);
      if (grade != Grade::kNone) found[index].push_back({pairs[i].observer.agent->id, source.id, grade});
      if (const auto walk_m = travels[i].between_anchors_m)
        walks[index].emplace_back(pairs[i].observer.agent->anchor, *walk_m);
    }
  });
  known_walks_.start_again(frame.open_doors);
  for (std::size_t index = 0; index < walks.size(); ++index) {
    for (const auto& [listener, walk_m] : walks[index])
      known_walks_.add(frame.source_of(frame.sounds[index]).anchor, listener, walk_m);
  }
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

std::vector<Percept> Reference::keep_seeing(const Frame& frame, std::span<const Percept> percepts,
                                            std::span<const Percept> kept) const {
  AgentIndex observers;
  AgentIndex targets;
  observers.update(frame.observers, frame.id_limit);
  targets.update(frame.targets, frame.id_limit);
  std::vector<Percept> again(kept.begin(), kept.end());
  workers_.parallel_for(again.size(), [&](std::size_t index, std::size_t /*thread*/) {
    auto& [observer, target, grade] = again[index];
    grade = Grade::kNone;
    if (observers.find(observer) == nullptr || targets.find(target) == nullptr) return;
    // The lose-sight bounds only add to what is seen, so they cannot change an alert.
    if (std::ranges::binary_search(percepts, Percept{observer, target, Grade::kAlert})) {
      grade = Grade::kAlert;
      return;
    }
    Pair pair(*observers.find(observer), *targets.find(target), frame);
    pair.kept = true;
    grade = sight_.grade(pair);
  });
  std::erase_if(again, [](const Percept& percept) { return percept.grade == Grade::kNone; });

  std::vector<Percept> all;
  const auto key_of = [](const Percept& percept) { return pair_key(percept); };
  std::ranges::set_union(again, percepts, std::back_inserter(all), {}, key_of, key_of);
  return all;
}

std::vector<Percept> Reference::perceive(Sense sense, const Frame& frame) {
  std::vector<std::uint32_t> everyone(frame.observers.size());
  std::iota(everyone.begin(), everyone.end(), 0U);
  return perceive(sense, frame, everyone);
}

}  // namespace sensebench::reference

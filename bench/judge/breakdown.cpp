#include "bench/judge/breakdown.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kMostSlicesOfAnAspect = 100;
constexpr std::size_t kMostDeparted = 2000;
constexpr double kLinesSampledARun = 100'000;

constexpr std::array<std::string_view, 3> kStanceNames{"standing", "crouching", "prone"};

std::uint32_t stance_of(const Agent& agent) {
  if (agent.height_m >= 1.4F) return 0;
  return agent.height_m >= 0.7F ? 1 : 2;
}

/// Empty unless the target would be sensed with nothing in the way.
std::vector<reference::Obstacle> obstacles_in_reach(const Truth& truth, const reference::Pair& pair) {
  if (truth.sense() == Sense::kHearing) {
    reference::Hearing& hearing = truth.reference().hearing();
    const double reach_m = hearing.reach_m(pair, truth.sound_range_m(*pair.target.agent));
    if (!hearing.senses(pair) || distance(pair.observer.feet, pair.target.feet) > reach_m) return {};
    return hearing.obstacles(pair);
  }
  const reference::Sight& sight = truth.reference().sight();
  if (!sight.senses(pair)) return {};
  for (const Vec3d point : sight.aim_points(pair)) {
    if (sight.zone_of(pair, point)) return sight.obstacles(pair, point);
  }
  return {};
}

}  // namespace

void Breakdown::begin_tick(const Truth& truth, const FrameSource& frames) {
  follow_observers(truth.frame(), frames);
  sample_lines(truth, frames.ticks());
}

void Breakdown::follow_observers(const Frame& frame, const FrameSource& names) {
  holders_.resize(frame.id_limit);
  for (const Agent& observer : frame.observers) {
    Holder& holder = holders_[observer.id];
    if (holder.generation == observer.generation) continue;
    if (holder.generation) departed_[holder.name] += std::exchange(tally(Aspect::kObserver, observer.id), {});
    holder = {names.name_of(observer.id), observer.generation};
  }
  if (departed_.size() > kMostDeparted) keep_worst(departed_, kMostDeparted / 2);
}

// A pair that a wall rightly hides gets no verdict, so the judged pairs cannot say how often a group had the chance to
// be seen through. A sample of all the pairs can.
void Breakdown::sample_lines(const Truth& truth, std::uint32_t ticks) {
  const Frame& frame = truth.frame();
  const bool is_sight = truth.sense() == Sense::kSight;
  const std::size_t sources = is_sight ? frame.targets.size() : frame.sounds.size();
  const auto pairs = static_cast<double>(frame.observers.size() * sources);
  const double stride = std::max(pairs * ticks / kLinesSampledARun, 1.0);
  Random random(frame.tick);
  for (std::size_t stratum = 0; static_cast<double>(stratum) * stride < pairs; ++stratum) {
    const double at = (static_cast<double>(stratum) + random.unit()) * stride;
    if (at >= pairs) break;
    const auto index = static_cast<std::size_t>(at);
    const Agent& target = is_sight ? frame.targets[index % sources] : frame.source_of(frame.sounds[index % sources]);
    std::vector<reference::Obstacle> groups =
        obstacles_in_reach(truth, *truth.pair(frame.observers[index / sources].id, target.id));
    std::erase_if(groups, [](const auto& each) { return each.type != reference::Obstacle::Type::kGroup; });
    if (!groups.empty())
      tally(Aspect::kGroup, std::ranges::min(groups, {}, &reference::Obstacle::share).id).pairs += stride;
  }
}

Breakdown::Traits Breakdown::add_pair(const Truth& truth, AgentId observer, std::optional<AgentId> target) {
  Traits traits;
  const auto note = [&](Aspect aspect, std::uint32_t index) {
    traits[static_cast<std::size_t>(aspect)] = index;
    ++tally(aspect, index).pairs;
  };
  if (const Agent* agent = truth.observer(observer)) {
    note(Aspect::kKind, agent->kind);
    note(Aspect::kObserver, observer);
    note(Aspect::kObserverStance, stance_of(*agent));
  }
  if (const Agent* agent = target ? truth.target(*target) : nullptr) {
    note(Aspect::kTargetKind, agent->kind);
    if (truth.sense() == Sense::kSight) note(Aspect::kStance, stance_of(*agent));
  }
  return traits;
}

void Breakdown::add_defect(const Traits& traits, const std::optional<reference::Obstacle>& on_line) {
  for (std::size_t aspect = 0; aspect < traits.size(); ++aspect) {
    if (traits[aspect]) ++tally(static_cast<Aspect>(aspect), *traits[aspect]).defects;
  }
  if (on_line && on_line->type == reference::Obstacle::Type::kGroup) ++tally(Aspect::kGroup, on_line->id).defects;
}

Breakdown::Tally& Breakdown::tally(Aspect aspect, std::uint32_t index) {
  std::vector<Tally>& tallies = tallies_[static_cast<std::size_t>(aspect)];
  if (index >= tallies.size()) tallies.resize(index + std::size_t{1});
  return tallies[index];
}

std::string Breakdown::value_name(Aspect aspect, std::uint32_t index) const {
  if (aspect == Aspect::kObserver) return holders_[index].name;
  if (aspect == Aspect::kGroup) return world_.level().groups[index].name;
  if (aspect == Aspect::kKind || aspect == Aspect::kTargetKind) return world_.rule().kinds[index].name;
  return std::string(kStanceNames[index]);
}

void Breakdown::keep_worst(NamedTallies& tallies, std::size_t count) {
  if (tallies.size() <= count) return;
  std::vector<std::pair<std::string, Tally>> ranked(tallies.begin(), tallies.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) {
    return std::tuple(!entry.first.empty(), entry.second.defects, entry.second.pairs);
  });
  tallies.clear();
  for (std::size_t i = 0; i < ranked.size(); ++i) tallies[i < count ? ranked[i].first : ""] += ranked[i].second;
}

std::vector<Slice> Breakdown::slices() const {
  std::vector<Slice> slices;
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    const auto aspect = static_cast<Aspect>(i);
    NamedTallies named = aspect == Aspect::kObserver ? departed_ : NamedTallies{};
    for (std::uint32_t index = 0; index < tallies_[i].size(); ++index) {
      const Tally& each = tallies_[i][index];
      if (each.pairs > 0 || each.defects > 0) named[value_name(aspect, index)] += each;
    }
    keep_worst(named, kMostSlicesOfAnAspect);
    for (const auto& [value, each] : named) {
      const std::uint64_t pairs = std::max(static_cast<std::uint64_t>(std::llround(each.pairs)), each.defects);
      if (pairs > 0) slices.push_back({aspect, value, pairs, each.defects});
    }
  }
  std::ranges::stable_sort(slices, {}, [](const Slice& slice) {
    return std::tuple(slice.aspect, slice.value.empty(), ~slice.defects, ~slice.pairs);
  });
  return slices;
}

}  // namespace sensebench

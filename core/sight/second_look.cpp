#include "core/sight/second_look.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "core/base/memory.hpp"
#include "core/model/last_looks.hpp"
#include "core/sight/target_grids.hpp"

namespace sensebench {
namespace {

/// The zones of one kind that its first look leaves out.
struct ExtraZones {
  View near;  ///< They need no line of sight.
  View all;   ///< Those and the lose-sight bounds, from the highest grade down.
};

ExtraZones extra_zones_of(std::span<const Zone> zones) {
  std::vector<Zone> extra;
  std::ranges::copy_if(zones, std::back_inserter(extra), &Zone::through_walls);
  View near(extra);
  for (const Zone& zone : zones) {
    if (zone.keeps()) extra.push_back(zone.kept());
  }
  std::ranges::stable_sort(extra, std::greater{}, &Zone::grade);
  return {std::move(near), View(extra)};
}

/// After the inner strategy has looked, each due observer looks again at the targets that it saw last time and at those
/// that are very near. Both parts of the rule can only add aim points to those that are seen, and never change the
/// grade of one that was seen already. So the higher of the two looks' grades is exact, if the inner strategy is.
class SecondLook final : public Strategy {
 public:
  SecondLook(std::unique_ptr<FirstLook> inner, const World& world)
      : inner_(std::move(inner)), states_(inner_->states()) {
    for (const Kind& kind : world.rule().kinds) extra_zones_.push_back(extra_zones_of(kind.sight.zones));
  }

  void begin_tick(const Frame& frame) override {
    inner_->begin_tick(frame);
    last_looks_.begin_tick(frame);
    kinds_sorted_ = 0;
    first_by_observer_.resize(frame.id_limit, kNoPercept);
    percept_by_target_.resize(frame.id_limit, kNoPercept);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    percepts_.clear();
    next_.clear();
    Work work = inner_->sense(frame, due, percepts_);
    keep_room(percepts_, 2 * percepts_.size());
    keep_room(next_, percepts_.capacity());
    while (next_.size() < percepts_.size()) link_next_percept();

    for (const KindId kind : states_.kinds_present().subspan(kinds_sorted_)) {
      if (!extra_zones_[kind].near.zones().empty()) grids_.update(kind);
    }
    kinds_sorted_ = states_.kinds_present().size();
    for (const std::uint32_t index : due) look_again(frame.observers[index], frame.open_doors, work);
    last_looks_.record(frame, due, percepts_);
    out.insert(out.end(), percepts_.begin(), percepts_.end());
    return work;
  }

  std::size_t memory_bytes() const override {
    return inner_->memory_bytes() + grids_.memory_bytes() + last_looks_.memory_bytes() +
           heap_bytes(percepts_, next_, first_by_observer_, percept_by_target_);
  }

 private:
  static constexpr std::uint32_t kNoPercept = ~std::uint32_t{0};

  /// Puts the first percept that is in no list into that of its observer, and returns its index.
  std::uint32_t link_next_percept() {
    const auto index = static_cast<std::uint32_t>(next_.size());
    next_.push_back(std::exchange(first_by_observer_[percepts_[index].observer], index));
    return index;
  }

  /// An aim point that only the second look sees has the grade of an extra zone that holds it. Walls only shorten the
  /// zones, so it is held at their full range too.
  bool may_rise(Grade grade, const Agent& observer, std::size_t target) const {
    const SightState& state = states_[observer.kind];
    if (grade == Grade::kAlert || state.rule().aim_points.size() == 1) return false;
    return std::ranges::any_of(state.aim_points(target), [&](Vec3 point) {
      return extra_zones_[observer.kind].all.grade(observer, point, state.targets()[target].range_scale) > grade;
    });
  }

  void look_again(const Agent& observer, OpenDoors doors, Work& work) {
    const SightState& state = states_[observer.kind];
    if (state.rule().senses == 0) return;
    std::uint32_t& first = first_by_observer_[observer.id];
    for (std::uint32_t at = first; at != kNoPercept; at = next_[at]) percept_by_target_[percepts_[at].target] = at;

    const auto look_at = [&](std::size_t index, bool kept) {
      const AgentId target = state.targets()[index].id;
      std::uint32_t& at = percept_by_target_[target];
      if (at != kNoPercept && !may_rise(percepts_[at].grade, observer, index)) return;
      ++work.pairs_tested;
      const Grade grade = state.look(observer, index, doors, work, kept);
      if (grade == Grade::kNone) return;
      if (at == kNoPercept) {
        percepts_.push_back({observer.id, target, grade});
        at = link_next_percept();
      }
      percepts_[at].grade = std::max(percepts_[at].grade, grade);
    };
    if (const View& near = extra_zones_[observer.kind].near; !near.zones().empty()) {
      grids_.overlap(observer, (near.radius_m(observer) + state.spread_m()) * 1.00001F,
                     [&](std::uint32_t index) { look_at(index, false); });
    }
    last_looks_.for_each_seen(observer.id, [&](const Percept& seen) {
      const SightTarget* target = state.rule().keeps() ? state.find(seen.target) : nullptr;
      if (target != nullptr) look_at(state.index_of(*target), true);
    });

    for (; first != kNoPercept; first = next_[first]) percept_by_target_[percepts_[first].target] = kNoPercept;
  }

  std::unique_ptr<FirstLook> inner_;
  const SightStates& states_;
  std::vector<ExtraZones> extra_zones_;  ///< By kind.
  TargetGrids grids_{states_};
  std::size_t kinds_sorted_ = 0;  ///< How many of the kinds present have had their turn in `grids_` on this tick.
  LastLooks last_looks_;

  // One call's percepts, in a linked list for each observer. The arrays by id are blank between calls.
  std::vector<Percept> percepts_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> first_by_observer_;
  std::vector<std::uint32_t> percept_by_target_;  ///< Of the observer that is looking.
};

}  // namespace

std::unique_ptr<Strategy> with_second_look(std::unique_ptr<FirstLook> strategy, const World& world) {
  const auto needs_it = [](const Kind& kind) { return kind.sight.keeps() || kind.sight.senses_through_walls(); };
  if (std::ranges::none_of(world.rule().kinds, needs_it)) return strategy;
  return std::make_unique<SecondLook>(std::move(strategy), world);
}

}  // namespace sensebench

#include "bench/scan/watch_rounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "bench/frames/frame_filling.hpp"
#include "bench/frames/placed.hpp"
#include "bench/frames/props.hpp"
#include "bench/frames/surroundings.hpp"
#include "core/base/error.hpp"

// What happens once (an agent appears or jumps, a door is toggled) cuts time into epochs. Within an epoch everything
// is periodic, so only its first cycle is played.

namespace sensebench::scan {
namespace {

constexpr double kRoundsHz = 60;
constexpr double kEndlessS = std::numeric_limits<double>::infinity();

/// The scenario with an id for each placement, which is its index, and with no work that only frames need.
Scenario with_plain_ids(Scenario scenario) {
  scenario.tick_hz = kRoundsHz;
  std::map<std::string, Placement*> last_of_name;
  for (Placement& place : scenario.placements) {
    if (!place.name.empty()) {
      Placement* earlier = std::exchange(last_of_name[place.name], &place);
      if (earlier != nullptr) earlier->vanish_s = std::min(earlier->vanish_s, place.appear_s);
    }
    place.name.clear();
    place.noise_m = 0;
    place.light = 1.0F;
  }
  return scenario;
}

/// 0 for one that stands still.
double lap_s(const Itinerary& itinerary) {
  double walk_m = 0;
  double wait_s = 0;
  for (std::size_t i = 0; i < itinerary.route.size(); ++i) {
    walk_m += distance(widen(itinerary.route[i]), widen(itinerary.route[(i + 1) % itinerary.route.size()]));
    wait_s += itinerary.waits_s[i];
  }
  return walk_m > 0 ? wait_s + walk_m / widen(itinerary.speed_mps) : 0;
}

/// The scenario with whatever hides ground only now and then out of the way.
Scenario at_its_most_open(Scenario scenario) {
  for (DoorSpec& door : scenario.level.doors) {
    if (door.period_s > 0) door = {.groups = door.groups, .open = true};
  }
  std::erase_if(scenario.blockers, [](const BlockerSpec& spec) { return lap_s(spec) > 0 || spec.turn_deg_per_s != 0; });
  return scenario;
}

/// The periods of some things that go on together.
class Periods {
 public:
  Periods with(const Periods& other) const {
    Periods both = *this;
    for (const double period_s : other.periods_s_) both.add(period_s);
    return both;
  }
  void add(double period_s) {
    if (period_s > 0) periods_s_.push_back(period_s);
  }

  bool empty() const { return periods_s_.empty(); }
  double longest_s() const { return empty() ? 0 : std::ranges::max(periods_s_); }
  /// As long as it is worth waiting for them to come back into step.
  double patience_s() const { return empty() ? 0 : longest_s() * std::max(4.0, std::ceil(120 / longest_s())); }
  /// The least common multiple, if it is within that.
  std::optional<double> cycle_s() const {
    if (empty()) return 0;
    // A shorter cycle than a tick is of no use, and its multiples are cycles too.
    const double step_s = longest_s() * std::ceil(1 / (kRoundsHz * longest_s()));
    for (double steps = 1; steps * step_s <= patience_s(); ++steps) {  // NOLINT(bugprone-*): whole numbers are exact.
      const auto divides = [&](double period_s) { return std::abs(std::remainder(steps * step_s, period_s)) < 1e-4; };
      if (std::ranges::all_of(periods_s_, divides)) return steps * step_s;
    }
    return std::nullopt;
  }

 private:
  std::vector<double> periods_s_;
};

/// How one observer is followed through an epoch. Where periods never come back into step, every phase of one meets
/// every phase of another sooner or later, so each is taken at its most revealing.
struct Following {
  double for_s = 0;
  bool most_open = false;
  bool free_sweep = false;
};

struct Epoch {
  double from_s = 0;
  double length_s = 0;  ///< That of the last is one cycle.
  bool last = false;
  double sampled_s = 0;              ///< The part of it that stands for the whole in the shares.
  double played_s = 0;               ///< The part of it that anything is recorded in.
  double longest_lap_s = 0;          ///< Of an observer.
  std::vector<Following> following;  ///< By placement.
};

std::vector<double> event_times(const Scenario& scenario) {
  std::vector<double> times{0, kEndlessS};
  for (const Placement& place : scenario.placements) {
    times.insert(times.end(), {place.appear_s, place.vanish_s});
    for (const Placement::Jump& jump : place.jumps) times.push_back(jump.time_s);
    for (const Placement::Stance& stance : place.stances) times.push_back(stance.time_s);
  }
  for (const BlockerSpec& spec : scenario.blockers) times.insert(times.end(), {spec.appear_s, spec.vanish_s});
  for (const DoorSpec& door : scenario.level.doors)
    times.insert(times.end(), door.toggles_s.begin(), door.toggles_s.end());
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

/// Keeps those of an observer's glances, which come a tick apart, that the rest lie between.
class GlanceThinner {
 public:
  /// With no `follows`, the glance starts a new stretch.
  void add(const Glance& glance, std::vector<Glance>& kept) {
    if (!glance.follows) {
      flush(kept);
      kept.push_back(glance);
      return;
    }
    if (held_) {
      const Agent& last = kept.back().observer;
      const auto is_past = [&](Vec3 Agent::* part, float most) {
        const float away = distance(last.*part, glance.observer.*part);
        // One that comes back has passed the end of a sweep or of a leg.
        return away > most || away < distance(last.*part, held_->observer.*part);
      };
      const bool door_moves = held_->surroundings->open_doors != glance.surroundings->open_doors;
      if (is_past(&Agent::eye, kStrideM) || is_past(&Agent::gaze, kTurnChord) || door_moves ||
          has_shifted(*kept.back().surroundings, *held_->surroundings)) {
        flush(kept);
      }
    }
    held_ = glance;
  }
  void flush(std::vector<Glance>& kept) {
    if (held_) kept.push_back(*std::exchange(held_, std::nullopt));
  }

 private:
  static constexpr float kStrideM = 0.25F;
  static constexpr float kTurnChord = 0.035F;  ///< 2 degrees.

  static bool has_shifted(const Surroundings& before, const Surroundings& after) {
    const auto blocker_stays = [](const Blocker& a, const Blocker& b) {
      const auto end_of = [](const Blocker& it) { return it.rotation.rotate({widen(length(it.core())), 0, 0}); };
      return distance(a.centre, b.centre) + narrow(distance(end_of(a), end_of(b))) < kStrideM;
    };
    const auto body_stays = [](const Agent& a, const Agent& b) { return distance(a.feet, b.feet) < kStrideM; };
    return before.open_doors != after.open_doors ||
           !std::ranges::equal(before.blockers, after.blockers, blocker_stays) ||
           !std::ranges::equal(before.bodies, after.bodies, body_stays);
  }

  std::optional<Glance> held_;
};

/// The doors, blockers and bodies of a scenario as time goes on. They are shared for as long as nothing changes.
class SurroundingsSource {
 public:
  SurroundingsSource(const World& world, Scenario scenario, std::vector<bool> has_body)
      : scenario_(std::move(scenario)),
        doors_(world.level(), scenario_),
        props_(scenario_, 0),
        has_body_(std::move(has_body)) {}

  std::shared_ptr<const Surroundings> of(const Frame& frame) {
    if (frame.time_s == time_s_) return latest_;
    time_s_ = frame.time_s;
    Surroundings now;
    doors_.set_doors(time_s_, now.open_doors);
    props_.set_blockers(time_s_, now.blockers);
    for (const Agent& agent : frame.observers) {
      if (has_body_[agent.id]) now.bodies.push_back(agent);
    }
    for (const Agent& agent : frame.targets) {
      if (has_body_[agent.id] && !observes(scenario_.placements[agent.id].role)) now.bodies.push_back(agent);
    }
    const auto blocker_pose = [](const Blocker& blocker) {
      return std::tuple(blocker.id, blocker.centre, blocker.rotation.rotate({1, 0, 0}));
    };
    const auto body_pose = [](const Agent& agent) { return std::tuple(agent.id, agent.feet, agent.height_m); };
    const bool same = latest_ && latest_->open_doors == now.open_doors &&
                      std::ranges::equal(latest_->blockers, now.blockers, {}, blocker_pose, blocker_pose) &&
                      std::ranges::equal(latest_->bodies, now.bodies, {}, body_pose, body_pose);
    if (!same) latest_ = std::make_shared<const Surroundings>(std::move(now));
    return latest_;
  }

 private:
  Scenario scenario_;
  DoorTimetable doors_;
  Props props_;
  std::vector<bool> has_body_;  ///< By placement.
  double time_s_ = -1;
  std::shared_ptr<const Surroundings> latest_;
};

class RoundsPlayer {
 public:
  RoundsPlayer(const Site& site, Monitor& monitor)
      : world_(site.world),
        monitor_(monitor),
        least_period_s_(site.scenario.ticks / site.scenario.tick_hz),
        scenario_(with_plain_ids(site.scenario)),
        placed_(world_, scenario_),
        actual_(world_, scenario_, bodies(true)),
        most_open_(world_, at_its_most_open(scenario_), bodies(false)),
        thinners_(scenario_.placements.size()) {}

  Rounds play() && {
    constexpr double kMostHours = 4;
    const std::vector<double> times = event_times(scenario_);
    std::vector<Epoch> epochs;
    for (std::size_t i = 1; i < times.size(); ++i) {
      const Epoch& epoch = epochs.emplace_back(plan_epoch(times[i - 1], times[i]));
      rounds_.period_s += epoch.length_s;
      to_play_s_ += epoch.played_s;
    }
    if (to_play_s_ > kMostHours * 3600) {
      throw Error(
          fmt::format("the placed agents, doors and blockers take {:.1f} hours to repeat, and a scan follows "
                      "{} at most; shorten the longest route, `wait`, `sweep_period` or door `period`",
                      to_play_s_ / 3600, kMostHours));
    }
    rounds_.rounds.resize(scenario_.placements.size());
    for (const Epoch& epoch : epochs) play_epoch(epoch);
    std::erase_if(rounds_.rounds, [](const Round& round) { return round.glances.empty(); });
    return std::move(rounds_);
  }

 private:
  bool stops_sight(const Placement& place) const {
    const LayerMask layer = world_.rule().kinds[place.kind].layer;
    return std::ranges::any_of(world_.rule().kinds, [&](const Kind& kind) { return (kind.sight.bodies & layer) != 0; });
  }
  std::vector<bool> bodies(bool walkers_too) const {
    std::vector<bool> has_body;
    for (const Placement& place : scenario_.placements)
      has_body.push_back(stops_sight(place) && (walkers_too || lap_s(place) == 0));
    return has_body;
  }

  Epoch plan_epoch(double from_s, double to_s) const {
    const auto is_there = [&](const Itinerary& it) { return it.appear_s <= from_s && from_s < it.vanish_s; };
    Periods surroundings;
    for (const DoorSpec& door : scenario_.level.doors) surroundings.add(door.period_s);
    for (const BlockerSpec& spec : scenario_.blockers) {
      if (!is_there(spec)) continue;
      surroundings.add(lap_s(spec));
      if (spec.turn_deg_per_s != 0) surroundings.add(360 / std::abs(spec.turn_deg_per_s));
    }
    for (const Placement& place : scenario_.placements) {
      if (is_there(place) && stops_sight(place)) surroundings.add(lap_s(place));
    }

    Epoch epoch{.from_s = from_s, .length_s = to_s - from_s, .last = to_s == kEndlessS};
    Periods all = surroundings;
    for (const Placement& place : scenario_.placements) {
      Following& following = epoch.following.emplace_back();
      if (!is_there(place) || !observes(place.role)) continue;
      Periods own;
      own.add(lap_s(place));
      if (place.sweep_deg > 0) own.add(place.sweep_period_s);
      all = all.with(own);
      following = plan_following(place, own, surroundings, epoch.length_s);
      epoch.played_s = std::max(epoch.played_s, following.for_s);
      epoch.longest_lap_s = std::max(epoch.longest_lap_s, lap_s(place));
    }
    const double cycle_s = all.cycle_s().value_or(all.patience_s());
    if (epoch.last) epoch.length_s = all.empty() ? least_period_s_ : cycle_s;
    epoch.sampled_s = std::min(cycle_s, epoch.length_s);
    epoch.played_s = std::max(epoch.played_s, epoch.sampled_s);
    return epoch;
  }

  static Following plan_following(const Placement& place, const Periods& own, const Periods& surroundings,
                                  double epoch_s) {
    constexpr double kFastestSweepS = 1;  // The ticks would miss the ends of a faster one.
    const Periods both = own.with(surroundings);
    Following following{.free_sweep = place.sweep_period_s < kFastestSweepS};
    if (const std::optional<double> cycle_s = both.cycle_s(); cycle_s || epoch_s <= both.patience_s()) {
      following.for_s = cycle_s.value_or(epoch_s);
    } else {
      following.most_open = true;
      following.free_sweep = following.free_sweep || !own.cycle_s();
      following.for_s = own.cycle_s().value_or(lap_s(place));
    }
    // The first lap is unlike the rest until the agent has waited and turned onto its first leg.
    if (lap_s(place) > 0) following.for_s += place.waits_s.front() + 1;
    following.for_s = std::min(following.for_s, epoch_s);
    return following;
  }

  /// By tick of the epoch, how many of the period's sample times fall on it. There is one in each equal part of the
  /// period, at a low-discrepancy offset so that they never keep step with a sweep.
  std::map<std::int64_t, std::uint32_t> sample_ticks(const Epoch& epoch) const {
    std::map<std::int64_t, std::uint32_t> ticks;
    for (std::size_t sample = 0; sample < Rounds::kInstants; ++sample) {
      const auto part = static_cast<double>(sample);
      const double time_s = (part + std::fmod(part * std::numbers::phi, 1)) / Rounds::kInstants * rounds_.period_s;
      const double share = (time_s - epoch.from_s) / epoch.length_s;
      if (share >= 0 && share < 1) ++ticks[static_cast<std::int64_t>(share * epoch.sampled_s * kRoundsHz)];
    }
    return ticks;
  }

  void move_to(double time_s) {
    begin_frame(frame_, 0, kRoundsHz);
    frame_.time_s = time_s;
    placed_.enter_into(frame_);
  }

  void play_epoch(const Epoch& epoch) {
    constexpr double kJustBeforeS = 1e-6;
    const double last_s = epoch.last ? kEndlessS : std::max(epoch.length_s - kJustBeforeS, 0.0);
    const auto ticks_in = [](double seconds) { return static_cast<std::int64_t>(std::ceil(seconds * kRoundsHz)); };
    const auto age_s = [&](std::int64_t tick) { return std::min(static_cast<double>(tick) / kRoundsHz, last_s); };
    const std::map<std::int64_t, std::uint32_t> samples = sample_ticks(epoch);

    std::int64_t tick = 0;
    for (; tick <= ticks_in(epoch.played_s); ++tick) {
      if (to_play_s_ > 0)
        monitor_.progress("playing the rounds", std::min((played_s_ + age_s(tick)) / to_play_s_, 1.0));
      move_to(epoch.from_s + age_s(tick));
      for (const Agent& observer : frame_.observers) {
        const Following& following = epoch.following[observer.id];
        if (tick <= ticks_in(following.for_s)) add_glance(observer, following, tick > 0);
      }
      if (const auto sample = samples.find(tick); sample != samples.end()) add_samples(sample->second);
    }
    played_s_ += epoch.played_s;
    for (std::size_t id = 0; id < thinners_.size(); ++id) thinners_[id].flush(rounds_.rounds[id].glances);

    // An agent faces the way that it last walked, so the lap before the next epoch is played too.
    if (epoch.last) return;
    tick = std::max(tick, ticks_in(epoch.length_s - epoch.longest_lap_s));
    for (; tick < ticks_in(epoch.length_s); ++tick) move_to(epoch.from_s + age_s(tick));
  }

  void add_glance(const Agent& observer, const Following& following, bool follows) {
    const Placement& place = scenario_.placements[observer.id];
    Glance glance{observer, (following.most_open ? most_open_ : actual_).of(frame_), 0, follows};
    if (following.free_sweep) {
      glance.observer.gaze = swept(observer.gaze, place, place.appear_s - frame_.time_s);  // Undoes the swing.
      glance.free_sweep_deg = place.sweep_deg;
    }
    Round& round = rounds_.rounds[observer.id];
    round.kind = observer.kind;
    round.eyes.add(observer.eye);
    thinners_[observer.id].add(glance, round.glances);
  }

  void add_samples(std::uint32_t weight) {
    const auto instant = static_cast<std::uint32_t>(rounds_.weights.size());
    rounds_.weights.push_back(weight);
    for (const Agent& observer : frame_.observers) {
      Round& round = rounds_.rounds[observer.id];
      round.eyes.add(observer.eye);
      round.samples.push_back({.observer = observer, .surroundings = actual_.of(frame_), .instant = instant});
    }
  }

  const World& world_;
  Monitor& monitor_;
  double least_period_s_;  ///< For the last epoch, if nothing moves in it.
  Scenario scenario_;
  Placed placed_;
  SurroundingsSource actual_;
  SurroundingsSource most_open_;
  std::vector<GlanceThinner> thinners_;  ///< By placement.
  Frame frame_;
  Rounds rounds_;
  double to_play_s_ = 0;
  double played_s_ = 0;
};

}  // namespace

Rounds play_rounds(const Site& site, Monitor& monitor) { return RoundsPlayer(site, monitor).play(); }

}  // namespace sensebench::scan

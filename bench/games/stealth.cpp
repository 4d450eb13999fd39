#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "bench/games/deciders/guard.hpp"
#include "bench/games/game.hpp"
#include "bench/games/lamps.hpp"
#include "bench/games/round.hpp"
#include "bench/reference/hearing.hpp"
#include "bench/reference/sight.hpp"
#include "core/base/error.hpp"
#include "core/mind/minds.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::play {
namespace {

/// The strongest percept of a guard's latest news, kept so that an alarm can be held against the rule.
struct Cue {
  Sense sense;
  Sensed sensed;
  Agent guard;
  Agent intruder;
  float noise_m;
  double time_s;
};

struct Guard {
  GuardAction action = GuardAction::kPatrol;
  double since_s = 0;
  Round round;
  Vec3 lead;                ///< The last known position.
  std::vector<Vec3> field;  ///< The points left to search.
  std::optional<Cue> cue;
  bool alarmed = false;
};

struct Intruder {
  std::vector<Vec3> goals;  ///< The next one last; with none, it stands still.
  double sets_out_s = 0;
  bool detected = false;
};

class Stealth final : public Game {
 public:
  explicit Stealth(GameState& state)
      : state_(state),
        spec_(state.spec().stealth),
        minds_(state.world().rule(), state.scenario().reaction.awareness, state.scenario().noises.loudest_m()),
        rays_(state.world().level()),
        sight_(state.world(), rays_),
        hearing_(state.world(), rays_, state.movement().anchors()),
        guards_(state.actors().size()),
        intruders_(state.actors().size()),
        noises_m_(state.frame().id_limit) {
    std::ranges::copy(scattered_lamps(state.world(), state.scenario()), std::back_inserter(state.lighting().points));
    for (const Vec3 goal : spec_.goals) {
      if (state.movement().anchors().find(goal, {}).valid()) continue;
      throw Error(
          fmt::format("play.goals has [{}, {}, {}], over 2 m from any floor; choose a point where an agent can stand",
                      goal.x, goal.y, goal.z));
    }
  }

  void enter(Actor& actor) override {
    if (observes(actor.role)) {
      guards_[actor.agent.id] = {.round = Round(state_, actor)};
      return;
    }
    std::vector<Vec3>& goals = (intruders_[actor.agent.id] = {}).goals;
    if (actor.place != nullptr) {
      goals.assign(actor.place->route.rbegin(), actor.place->route.rend() - 1);
      intruders_[actor.agent.id].sets_out_s = state_.now_s() + actor.place->waits_s.front();
    } else if (spec_.goals.empty()) {
      goals = {state_.far_point(actor, spec_.trip_m)};
    } else {
      goals = {spec_.goals[actor.random.below(static_cast<std::uint32_t>(spec_.goals.size()))]};
    }
  }

  void act(const Looks& sight, std::span<const Percept> sounds) override {
    const Frame& frame = state_.frame();
    minds_.see(frame, sight.observers, sight.percepts);
    minds_.hear(frame, sounds);
    for (const Sound& sound : frame.sounds) noises_m_[frame.source_of(sound).id] = sound.range_m;
    for (const Agent& guard : frame.observers) take_cue(state_.actors()[guard.id], guards_[guard.id]);
    for (Actor& actor : state_.actors()) {
      if (!actor.present) continue;
      if (observes(actor.role)) {
        keep_watch(actor, guards_[actor.agent.id]);
      } else {
        intrude(actor, intruders_[actor.agent.id]);
      }
    }
  }

  std::vector<Figure> outcomes() const override {
    return {{"caught", caught_},
            {"got_through", got_through_},
            {"detected", detection_.count},
            {"time_to_detection_s", detection_.mean_s()},
            {"alarms", alarms_},
            {"alarms_through_walls", alarms_through_walls_}};
  }

 private:
  void take_cue(const Actor& actor, Guard& guard) {
    bool first = true;
    const auto weigh = [&](Sense sense, const Sensed& sensed) {
      const Actor* whom = state_.find(sensed.whom);
      if (whom != nullptr && !observes(whom->role) && !std::exchange(intruders_[sensed.whom.id].detected, true))
        detection_.add(state_.now_s() - whom->enters_s);
      // At one grade, what it sees outranks what it hears.
      const bool stronger = std::exchange(first, false) || sensed.grade > guard.cue->sensed.grade ||
                            (sensed.grade == guard.cue->sensed.grade && sense == guard.cue->sense &&
                             sensed.nearer_than(guard.cue->sensed));
      if (!stronger) return;
      const AgentId source = sensed.whom.id;
      guard.cue = {sense, sensed, actor.agent, *state_.perceivable(source), noises_m_[source], state_.now_s()};
    };
    if (actor.looked) {
      for (const Sensed& sensed : actor.seen) weigh(Sense::kSight, sensed);
    }
    for (const Sensed& sensed : actor.heard) weigh(Sense::kHearing, sensed);
  }

  /// Whether something stood between the two (for sight, hiding all of the body), and the rule gives less than the
  /// strategy did.
  bool came_through_a_wall(const Cue& cue) {
    Frame walls_alone;
    state_.doors().set_doors(cue.time_s, walls_alone.open_doors);
    const reference::Pair pair(cue.guard, cue.intruder, walls_alone);
    if (cue.sense == Sense::kSight) return sight_.grade(pair) < cue.sensed.grade && sight_.exposure(pair) == 0;
    if (hearing_.share_left(pair) == 1) return false;
    const double travel_m = hearing_.travel(pair, hearing_.reach_m(pair, cue.noise_m) + 1).distance_m;
    return hearing_.grade(pair, travel_m, cue.noise_m) < cue.sensed.grade;
  }

  void keep_watch(Actor& actor, Guard& guard) {
    const double now_s = state_.now_s();
    const Awareness awareness = minds_.of(actor.agent);
    guard.lead = awareness.last_known(now_s, minds_.timers()).value_or(guard.lead);
    const bool alarmed = awareness.state(now_s, minds_.timers()) == Alertness::kAlert;
    if (!std::exchange(guard.alarmed, alarmed) && alarmed) {
      ++alarms_;
      actor.shout_m = spec_.shout_m;
      if (guard.cue && came_through_a_wall(*guard.cue)) ++alarms_through_walls_;
    }

    const GuardFacts facts{awareness.acting(now_s, minds_.timers()), guard.action,
                           guard.action == GuardAction::kSearch ? has_come(guard.since_s + spec_.search_s, now_s)
                                                                : actor.walker.arrived()};
    const GuardAction action = guard_deciders()[spec_.decider].decide(facts);
    if (std::exchange(guard.action, action) != action) {
      guard.since_s = now_s;
      if (action == GuardAction::kSearch) guard.field = state_.points_around(actor, spec_.search_radius_m, 8);
    }
    if (facts.alertness != Alertness::kPatrolling) actor.look_at = guard.lead;
    carry_out(actor, guard);
  }

  void carry_out(Actor& actor, Guard& guard) {
    constexpr std::array<std::string_view, 5> kNames{"patrol", "investigate", "chase", "search", "give_up"};
    actor.doing = kNames[static_cast<std::size_t>(guard.action)];
    switch (guard.action) {
      case GuardAction::kPatrol: return guard.round.follow(state_, actor, Gait::kWalk, 2);
      case GuardAction::kInvestigate: return state_.send(actor, guard.lead, Gait::kWalk);
      case GuardAction::kChase: return chase(actor, guard);
      case GuardAction::kSearch: return search(actor, guard);
      case GuardAction::kGiveUp: return state_.send(actor, guard.round.waypoint(), Gait::kWalk);
    }
  }

  void chase(Actor& actor, const Guard& guard) {
    state_.send(actor, guard.lead, Gait::kRun, kSprintMps);
    Actor* quarry = guard.cue ? state_.find(guard.cue->sensed.whom) : nullptr;
    if (quarry == nullptr || observes(quarry->role) || !within_reach(state_, actor, *quarry)) return;
    ++caught_;
    state_.remove(*quarry);
  }

  /// Goes from each point of the field to the nearest that is left.
  void search(Actor& actor, Guard& guard) {
    if (!actor.walker.arrived() || guard.field.empty()) return;
    const auto next =
        std::ranges::min_element(guard.field, {}, [&](Vec3 at) { return distance(at, actor.agent.feet); });
    state_.send(actor, *next, Gait::kWalk);
    guard.field.erase(next);
  }

  void intrude(Actor& actor, Intruder& intruder) {
    constexpr std::array<std::string_view, 3> kNames{"sneak", "walk", "run"};
    // The first runs, so that a lone one can be heard.
    const std::size_t gait = actor.place != nullptr ? 1 : 2 - actor.number % 3;
    actor.doing = intruder.goals.empty() ? "stand" : kNames[gait];
    if (intruder.goals.empty() || !has_come(intruder.sets_out_s, state_.now_s())) return;
    state_.send(actor, intruder.goals.back(), static_cast<Gait>(gait));
    if (!actor.walker.arrived()) return;

    constexpr float kAtGoalM = 1;
    const Anchor goal = state_.movement().anchors().find(intruder.goals.back(), state_.frame().open_doors);
    actor.walker.stop();
    if (!goal.valid() || distance(goal.point, actor.agent.feet) > kAtGoalM) {
      intruder.sets_out_s = state_.now_s() + 1;  // A door may open.
      return;
    }
    intruder.goals.pop_back();
    if (const Placement* place = actor.place)
      intruder.sets_out_s = state_.now_s() + place->waits_s[place->route.size() - 1 - intruder.goals.size()];
    if (!intruder.goals.empty()) return;
    ++got_through_;
    state_.remove(actor);
  }

  GameState& state_;
  const StealthSpec& spec_;
  Minds minds_;
  reference::Rays rays_;
  reference::Sight sight_;
  reference::Hearing hearing_;
  std::vector<Guard> guards_;  ///< By id, as are the next two.
  std::vector<Intruder> intruders_;
  std::vector<float> noises_m_;  ///< The range of the latest sound.
  double caught_ = 0;
  double got_through_ = 0;
  double alarms_ = 0;
  double alarms_through_walls_ = 0;
  MeanTime detection_;
};

}  // namespace

std::unique_ptr<Game> make_stealth(GameState& state) { return std::make_unique<Stealth>(state); }

}  // namespace sensebench::play

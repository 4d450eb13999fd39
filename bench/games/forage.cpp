#include <algorithm>
#include <functional>
#include <tuple>

#include "bench/games/game.hpp"
#include "bench/games/instincts.hpp"
#include "bench/text/names.hpp"
#include "core/mind/memory.hpp"

namespace sensebench::play {
namespace {

constexpr std::size_t kThingsInMind = 16;

/// An animal, or a predator.
struct Creature {
  Memory memory{kThingsInMind};
  double fed_s = 0;
  double tiredness = 0;
  Need need = Need::kRoam;
  double thinks_again_s = 0;
  double flees_again_s = 0;
  std::optional<Life> out_of_reach;  ///< Food that it has found no way to.
};

class Forage final : public Game {
 public:
  explicit Forage(GameState& state) : state_(state), spec_(state.spec().forage), creatures_(state.actors().size()) {
    for (const KindSpec& each : state.scenario().kinds) {
      if (lower_case(each.kind.name) == "predator") predators_ = each.kind.layer;
      if (!observes(each.role)) food_ |= each.kind.layer;
    }
  }

  void enter(Actor& actor) override {
    constexpr float kFoodHeightM = 0.6F;
    Creature& creature = creatures_[actor.agent.id] = {.fed_s = state_.now_s()};
    actor.doing = "lie";
    if (actor.place != nullptr) return;
    if (!observes(actor.role)) actor.agent.height_m = kFoodHeightM;
    creature.fed_s -= spec_.starve_s * actor.random.between(0.0, 0.5);
    creature.tiredness = actor.random.between(0.0, 0.5);
  }

  void act(const Looks& /*sight*/, std::span<const Percept> /*sounds*/) override {
    // All take in the frame before anything in it is eaten.
    for (const Agent& agent : state_.frame().observers)
      remember(state_.actors()[agent.id], creatures_[agent.id].memory);
    for (Actor& actor : state_.actors()) {
      if (!actor.present || !observes(actor.role)) continue;
      if ((layer_of(actor.agent.id) & predators_) != 0) {
        hunt(actor, creatures_[actor.agent.id]);
      } else {
        live(actor, creatures_[actor.agent.id]);
      }
    }
  }

  std::vector<Figure> outcomes() const override {
    return {{"food_found", food_found_}, {"starved", starved_}, {"eaten", eaten_}};
  }

 private:
  LayerMask layer_of(AgentId id) const { return state_.world().kind_of(state_.actors()[id].agent).layer; }

  /// A full memory drops what came first, so the nearest go in last, and predators after food.
  void remember(const Actor& actor, Memory& memory) {
    memory.forget_older_than(spec_.remember_s, state_.now_s());
    news_.clear();
    const auto take_in = [&](const std::vector<Sensed>& percepts) {
      for (const Sensed& sensed : percepts) {
        if (state_.find(sensed.whom) == nullptr) continue;  // A sound with no agent is neither food nor a predator.
        news_.emplace_back((layer_of(sensed.whom.id) & food_) != 0, sensed.distance_squared, sensed.whom.id);
      }
    };
    take_in(actor.heard);
    if (actor.looked) take_in(actor.seen);
    if (news_.size() > kThingsInMind) {
      std::ranges::nth_element(news_, news_.begin() + kThingsInMind);
      news_.resize(kThingsInMind);
    }
    std::ranges::sort(news_, std::greater{});
    for (const auto& [is_food, distance_squared, id] : news_) {
      memory.record(state_.actors()[id].agent, layer_of(id), state_.now_s());
    }
  }

  template <typename Test>
  static std::optional<Recollection> nearest(const Actor& actor, const Memory& memory, LayerMask layers,
                                             const Test& test) {
    std::optional<Recollection> best;
    const auto gap = [&](const Recollection& seen) { return length_squared(seen.where - actor.agent.feet); };
    for (const Recollection& seen : memory.seen_on(layers)) {
      if (test(seen) && (!best || gap(seen) < gap(*best))) best = seen;
    }
    return best;
  }

  /// Whether one that moves is likely to be near where it was last perceived.
  bool is_fresh(const Recollection& seen) const { return state_.now_s() - seen.when_s <= 2; }

  void wander(Actor& actor) {
    if (actor.walker.arrived()) {
      state_.send(actor, state_.far_point(actor, 12), Gait::kWalk);
    } else {
      state_.send(actor, *actor.walker.goal, Gait::kWalk);
    }
  }

  /// Goes for what it remembers, and takes it if it is still there. It finds out only on the spot that it is not.
  bool go_and_take(Actor& actor, Creature& creature, const Recollection& wanted, Gait gait,
                   std::optional<float> top_speed_mps) {
    const Life life{wanted.id, wanted.generation};
    state_.send(actor, wanted.where, gait, top_speed_mps);
    Actor* there = state_.find(life);
    const bool taken = there != nullptr && within_reach(state_, actor, *there);
    if (taken) {
      state_.remove(*there);
      creature.fed_s = state_.now_s();
    }
    if (!taken && !actor.walker.arrived()) return false;
    creature.memory.forget(wanted.id);
    if (!taken) creature.out_of_reach = life;
    actor.walker.stop();
    return taken;
  }

  void hunt(Actor& actor, Creature& predator) {
    constexpr double kMealS = 10;
    actor.doing = "feed";
    if (!has_come(predator.thinks_again_s, state_.now_s())) return;
    const auto prey =
        nearest(actor, predator.memory, ~(food_ | predators_), [&](const auto& seen) { return is_fresh(seen); });
    actor.doing = prey ? "hunt" : "roam";
    if (!prey) return wander(actor);
    if (!go_and_take(actor, predator, *prey, Gait::kRun, kSprintMps)) return;
    ++eaten_;
    predator.thinks_again_s = state_.now_s() + kMealS;
  }

  bool flee(Actor& actor, Creature& animal) {
    constexpr float kTooNearM = 8;
    threats_.clear();
    for (const Recollection& seen : animal.memory.seen_on(predators_)) {
      if (is_fresh(seen) && distance(seen.where, actor.agent.feet) <= kTooNearM) threats_.push_back(seen.where);
    }
    if (threats_.empty() || !actor.walker.at.valid()) return false;
    actor.doing = "flee";
    if (has_come(animal.flees_again_s, state_.now_s())) {
      animal.flees_again_s = state_.now_s() + 0.25;
      state_.send(actor, way_out(state_.world().navmesh(), actor.walker.at, threats_, state_.frame().open_doors),
                  Gait::kRun);
    }
    return true;
  }

  void look_for_food(Actor& actor, Creature& animal) {
    const auto food = nearest(actor, animal.memory, food_, [&](const Recollection& seen) {
      return animal.out_of_reach != Life{seen.id, seen.generation};
    });
    actor.doing = food ? "fetch" : "search";
    if (!food) return wander(actor);
    if (!go_and_take(actor, animal, *food, Gait::kWalk, std::nullopt)) return;
    ++food_found_;
    animal.thinks_again_s = 0;
  }

  void live(Actor& actor, Creature& animal) {
    constexpr double kRestsFaster = 5;
    const double now_s = state_.now_s();
    const double hunger = (now_s - animal.fed_s) / spec_.starve_s;
    if (has_come(animal.fed_s + spec_.starve_s, now_s)) {
      ++starved_;
      return state_.remove(actor);
    }
    const double wear = 1 / (state_.scenario().tick_hz * spec_.tire_s);
    animal.tiredness =
        std::clamp(animal.tiredness + (actor.walker.speed_mps > 0 ? wear : -kRestsFaster * wear), 0.0, 1.0);
    if (flee(actor, animal)) return;

    if (has_come(animal.thinks_again_s, now_s)) {
      animal.need = pick_need(hunger, animal.tiredness, actor.random);
      animal.thinks_again_s = now_s + actor.random.between(2.0, 4.0);
    }
    if (animal.need == Need::kEat) return look_for_food(actor, animal);
    actor.doing = animal.need == Need::kRest ? "rest" : "roam";
    if (animal.need == Need::kRest) return actor.walker.stop();
    wander(actor);
  }

  GameState& state_;
  const ForageSpec& spec_;
  LayerMask food_ = 0;
  LayerMask predators_ = 0;
  std::vector<Creature> creatures_;                     ///< By id.
  std::vector<std::tuple<bool, float, AgentId>> news_;  ///< Whether it is food, how far off, and who.
  std::vector<Vec3> threats_;
  double food_found_ = 0;
  double starved_ = 0;
  double eaten_ = 0;
};

}  // namespace

std::unique_ptr<Game> make_forage(GameState& state) { return std::make_unique<Forage>(state); }

}  // namespace sensebench::play

#include <algorithm>
#include <utility>

#include "bench/games/game.hpp"
#include "bench/games/round.hpp"
#include "bench/reference/sight.hpp"
#include "core/geometry/grid.hpp"

namespace sensebench::play {
namespace {

struct Bot {
  Temper temper = Temper::kPatroller;
  Round round;
  std::uint32_t ammunition = 0;
  std::uint32_t hits_taken = 0;
  bool has_shot = false;
  std::optional<Life> aims_at;
  double aimed_s = 0;             ///< When its aim will be steady.
  double loaded_s = 0;            ///< When it can shoot again.
  std::optional<Vec3> last_seen;  ///< A pursuer's lead.
  std::optional<Life> tracked;    ///< A tracker's enemy.
};

class Deathmatch final : public Game {
 public:
  explicit Deathmatch(GameState& state)
      : state_(state),
        spec_(state.spec().deathmatch),
        rays_(state.world().level()),
        sight_(state.world(), rays_),
        stops_shots_(groups_that(state.world().level(), &Group::blocks_walkers)),
        bots_(state.actors().size()) {}

  void enter(Actor& actor) override {
    bots_[actor.agent.id] = {
        .temper = observes(actor.role) ? spec_.tempers[actor.number % spec_.tempers.size()] : Temper::kPatroller,
        .round = Round(state_, actor),
        .ammunition = spec_.ammunition};
  }

  void act(const Looks& /*sight*/, std::span<const Percept> /*sounds*/) override {
    const std::vector<Agent>& targets = state_.frame().targets;
    if (spec_.nearest_only) grid_.build(targets.size(), 4, [&](std::size_t index) { return targets[index].feet; });
    for (Actor& actor : state_.actors()) {
      if (!actor.present) continue;
      Bot& bot = bots_[actor.agent.id];
      const Actor* enemy = choose_enemy(actor);
      move(actor, bot, enemy);
      aim(actor, bot, enemy);
    }
    // All shoot before any falls, so that a low id is no advantage.
    for (Actor& actor : state_.actors()) {
      if (!actor.present || bots_[actor.agent.id].hits_taken < spec_.hits_to_kill) continue;
      ++kills_;
      state_.remove(actor);
    }
  }

  std::vector<Figure> outcomes() const override {
    return {{"kills", kills_},
            {"shots", shots_},
            {"shots_at_hidden", shots_at_hidden_},
            {"shots_into_cover", shots_into_cover_},
            {"time_to_first_shot_s", first_shot_.mean_s()}};
  }

 private:
  /// The nearest that it holds in sight. As a game's bot does, it follows that one until a look says otherwise.
  const Actor* choose_enemy(const Actor& actor) const {
    if (actor.seen.empty()) return nullptr;
    const Actor& nearest = state_.actors()[std::ranges::min(actor.seen, &Sensed::nearer_than).whom.id];
    return spec_.nearest_only && anyone_nearer(actor.agent, nearest.agent) ? nullptr : &nearest;
  }

  bool anyone_nearer(const Agent& to, const Agent& than) const {
    const float gap_m = distance(to.feet, than.feet);
    bool found = false;
    grid_.for_each_run(to.feet, gap_m, [&](std::uint32_t first, std::uint32_t last) {
      for (std::uint32_t slot = first; slot < last && !found; ++slot) {
        const Agent& other = state_.frame().targets[grid_.points()[slot]];
        found = other.id != to.id && distance(to.feet, other.feet) < gap_m;
      }
    });
    return found;
  }

  /// A tracker keeps one enemy until that one falls, and then takes the nearest.
  const Actor* track(const Actor& actor, Bot& bot) {
    if (const Actor* enemy = bot.tracked ? state_.find(*bot.tracked) : nullptr) return enemy;
    const Actor* nearest = nullptr;
    float least = Box3::kFar;
    for (const Agent& other : state_.frame().targets) {
      const float gap = length_squared(other.feet - actor.agent.feet);
      if (other.id == actor.agent.id || gap >= least) continue;
      least = gap;
      nearest = &state_.actors()[other.id];
    }
    if (nearest != nullptr) bot.tracked = nearest->life();
    return nearest;
  }

  void move(Actor& actor, Bot& bot, const Actor* enemy) {
    constexpr float kCloseEnoughM = 4;
    if (bot.temper != Temper::kPatroller && enemy != nullptr) {
      bot.last_seen = enemy->agent.feet;
      if (distance(actor.agent.feet, enemy->agent.feet) <= kCloseEnoughM) {
        actor.doing = "hold";
        actor.walker.stop();
        return;
      }
    }
    if (const Actor* tracked = bot.temper == Temper::kTracker ? track(actor, bot) : nullptr) {
      actor.doing = "track";
      state_.send(actor, tracked->agent.feet, Gait::kRun);
      if (actor.walker.arrived()) actor.look_at = tracked->agent.feet;
    } else if (bot.temper == Temper::kPursuer && bot.last_seen) {
      actor.doing = "pursue";
      state_.send(actor, *bot.last_seen, Gait::kRun);
      if (actor.walker.arrived()) bot.last_seen.reset();
    } else {
      actor.doing = "patrol";
      bot.round.follow(state_, actor, actor.place != nullptr ? Gait::kWalk : Gait::kRun, 0.5);
    }
  }

  void aim(Actor& actor, Bot& bot, const Actor* enemy) {
    constexpr float kOnTargetCosine = 0.985F;  // 10 degrees.
    if (enemy == nullptr) return bot.aims_at.reset();
    const double now_s = state_.now_s();
    actor.look_at = enemy->agent.feet;
    if (std::exchange(bot.aims_at, enemy->life()) != enemy->life()) bot.aimed_s = now_s + spec_.aim_s;
    const Vec3 line = in_plan(enemy->agent.feet - actor.agent.feet);
    if (!has_come(std::max(bot.aimed_s, bot.loaded_s), now_s) ||
        dot(actor.facing, line) < kOnTargetCosine * length(line))
      return;

    shoot(actor, *enemy);
    if (!std::exchange(bot.has_shot, true)) first_shot_.add(now_s - actor.enters_s);
    const bool empty = --bot.ammunition == 0;
    bot.loaded_s = now_s + (empty ? std::max(spec_.reload_s, spec_.shot_interval_s) : spec_.shot_interval_s);
    if (empty) bot.ammunition = spec_.ammunition;
  }

  void shoot(Actor& actor, const Actor& enemy) {
    constexpr double kChestShare = 2.0 / 3;
    const reference::Pair pair(actor.agent, enemy.agent, state_.frame());
    const Vec3d eye = pair.observer.eye;
    const Vec3d chest = pair.target.feet + Vec3d{0, kChestShare * widen(enemy.agent.height_m), 0};
    const bool stopped = rays_.blocked(eye, chest, stops_shots_, pair.doors());
    const auto is_hidden = [&](Vec3d point) { return sight_.share_left(pair, point) == 0; };
    const bool hidden = is_hidden(chest) && std::ranges::all_of(sight_.aim_points(pair), is_hidden);
    ++shots_;
    if (hidden) {
      ++shots_at_hidden_;
    } else if (stopped) {
      ++shots_into_cover_;
    }
    if (actor.random.chance(spec_.accuracy) && !stopped) ++bots_[enemy.agent.id].hits_taken;
  }

  GameState& state_;
  const DeathmatchSpec& spec_;
  reference::Rays rays_;
  reference::Sight sight_;
  GroupMask stops_shots_;
  std::vector<Bot> bots_;  ///< By id.
  Grid grid_;              ///< Of the frame's targets.
  double kills_ = 0;
  double shots_ = 0;
  double shots_at_hidden_ = 0;
  double shots_into_cover_ = 0;
  MeanTime first_shot_;
};

}  // namespace

std::unique_ptr<Game> make_deathmatch(GameState& state) { return std::make_unique<Deathmatch>(state); }

}  // namespace sensebench::play

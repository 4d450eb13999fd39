#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bench/games/game_state.hpp"

namespace sensebench::play {

/// One outcome of one play: a count, or a mean time, which is none if it never came to that.
struct Figure {
  std::string_view name;
  std::optional<double> value;

  friend bool operator==(const Figure&, const Figure&) = default;
};

struct MeanTime {
  double sum_s = 0;
  double count = 0;

  void add(double time_s) {
    sum_s += time_s;
    ++count;
  }
  std::optional<double> mean_s() const { return count > 0 ? std::optional(sum_s / count) : std::nullopt; }
};

/// What agents do, and the score. They decide on their percepts alone; the true state of the world settles only what
/// comes of it, such as whether a shot hits.
class Game {
 public:
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  /// A life begins.
  virtual void enter(Actor& actor) = 0;
  /// One tick, after the state has handed out these percepts.
  virtual void act(const Looks& sight, std::span<const Percept> sounds) = 0;
  /// Always the same names, in the same order.
  virtual std::vector<Figure> outcomes() const = 0;
};

/// Each keeps a reference to the state.
std::unique_ptr<Game> make_stealth(GameState& state);
std::unique_ptr<Game> make_deathmatch(GameState& state);
std::unique_ptr<Game> make_forage(GameState& state);

/// The speed of one who hunts: enough to catch a runner.
inline constexpr float kSprintMps = 4.5F;

/// Whether `hunter` can lay hands on `prey`.
inline bool within_reach(const GameState& state, const Actor& hunter, const Actor& prey) {
  constexpr float kReachM = 0.8F;
  constexpr Vec3 kKnee{0, 0.5F, 0};
  const Segment between{hunter.agent.feet + kKnee, prey.agent.feet + kKnee};
  return distance(between.from, between.to) <= kReachM &&
         !state.world().walker_rays().blocked(between, state.frame().open_doors);
}

}  // namespace sensebench::play

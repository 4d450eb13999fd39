#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>

#include "tests/independent/random_level.hpp"

/// A game whose sensor follows a random rule. It was written from the manual alone, and shares no code with sensebench.
namespace sensebench::test::random_game {

enum class HearingModel { kRadius, kStraightLine, kMuffled };

struct GameRule {
  float range_m = 20;
  float angle_deg = 90;          ///< The full opening.
  float vertical_angle_deg = 0;  ///< 0 for a round cone.
  float keep_range_m = 0;        ///< The lose-sight range; 0 for none.
  bool bodies_block = false;     ///< Those of observers and of targets.
  std::string sees_through;      ///< A mesh group, which still stops sound; empty for none.
  float eye_height_m = 1.6F;
  float aim_height_m = 1.2F;  ///< On a standing target; a crouch scales it.

  float look_interval_s = 0;  ///< 0 looks in every frame. A look is made in the first frame at or after its time.
  /// Sight aims at where a target was this long ago, between frames if need be. The observer, the bodies that block
  /// and hearing are all up to date.
  float target_age_s = 0;

  HearingModel hearing = HearingModel::kRadius;
  float muffled_share = 0.5F;  ///< Of a sound's range, left by a wall. For `kMuffled` only.
  bool one_wall_only = false;  ///< `max_walls = 1`. For `kMuffled` only.
  float acuity = 1;

  bool graded = false;       ///< Lists `id:alert` and `id:suspicious` by the two values below, and not bare ids.
  float alert_range_m = 10;  ///< Of sight; below `range_m`.
  float alert_share = 0.5F;  ///< Of a sound's range.
};

/// Never graded, though it has values for the grades.
GameRule random_rule(std::uint32_t seed, const LevelLimits& limits = {});

/// Another rule that one scenario can hold beside `first`: it sees through the same group, and is graded alike.
GameRule random_second_rule(const GameRule& first, std::uint32_t seed, const LevelLimits& limits = {});

/// A fault of sight. The trace still holds the true feet and gaze.
enum class GameBug {
  kNone,
  kRayFromFeet,  ///< The ray starts 5 cm above the feet. Range and angle are still taken from the eye.
  kReversedGaze,
  kFlatGaze,
};

struct GameSettings {
  std::uint32_t seed = 1;  ///< Of the movement, which does not depend on the rule or on the faults.
  double seconds = 90;
  std::size_t observers = 20;
  std::size_t targets = 8;
  GameBug bug = GameBug::kNone;
  /// Of the observers' rows: one random target is added to `sees` or dropped. The sensor's memory is not touched.
  float wrong_share = 0;
  std::optional<GameRule> second_rule = std::nullopt;  ///< Every other observer is then a `sentry`, and follows it.
};

/// Plays the game and writes its trace. The kinds are `guard`, `player` and perhaps `sentry`.
void write_trace(std::ostream& out, const GameLevel& level, const GameRule& rule, const GameSettings& settings);

/// The rule as a scenario with no `level`; top-level keys may be put before it. A scenario cannot state a look interval
/// or a target's age, so `trace.lag` allows for them.
std::string scenario_of(const GameRule& rule, const std::optional<GameRule>& second_rule = std::nullopt);

}  // namespace sensebench::test::random_game

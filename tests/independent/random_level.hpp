#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "tests/independent/stealth_physics.hpp"

namespace sensebench::test::random_game {

using stealth_game::Vec;

/// The same numbers with every standard library, which the standard's distributions do not promise.
class Dice {
 public:
  /// Streams of one seed are unrelated.
  Dice(std::uint32_t seed, std::uint32_t stream) : engine_((std::uint64_t{stream} << 32U) | seed) {}

  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 40U) * 0x1p-24F; }
  bool chance(float share) { return between(0, 1) < share; }
  std::size_t below(std::size_t count) { return engine_() % count; }

 private:
  std::mt19937_64 engine_;
};

/// What a rule must keep to if it is to show in a trace of this level.
struct LevelLimits {
  float longest_range_m = 35;        ///< Clear lines of sight longer than this are rare.
  std::vector<std::string> screens;  ///< Mesh groups that are often all that hides a target.
};

/// An OBJ level, in metres with Y up, and a connected part of its floor that is small enough for agents to meet on.
class GameLevel {
 public:
  /// Throws if the level has no floor.
  explicit GameLevel(const std::filesystem::path& obj);

  const stealth_game::Colliders& colliders() const { return colliders_; }
  const std::vector<std::string>& groups() const { return groups_; }
  const std::vector<Vec>& spawn_points() const { return area_.points; }
  const LevelLimits& limits() const { return limits_; }

  /// The floor that is within a step's height of `feet`.
  std::optional<Vec> floor_at(Vec feet) const;
  /// Points on the floor from `feet` on, as far along a level unit `direction` as one can walk within the play area.
  std::vector<Vec> walk(Vec feet, Vec direction, float metres) const;

 private:
  using Cell = std::array<long, 3>;
  struct Area {
    std::vector<Vec> points;  ///< One in each cell. The first is the origin of the grid.
    std::set<Cell> cells;

    Cell cell_of(Vec point) const;
  };

  explicit GameLevel(const stealth_game::Mesh& mesh);

  std::optional<Vec> stride(Vec feet, Vec direction) const;
  Area flood_from(Vec start) const;
  float hidden_share(const Area& area) const;
  LevelLimits measure_limits() const;

  stealth_game::Colliders colliders_;
  std::vector<std::string> groups_;
  Area area_;
  LevelLimits limits_;
};

}  // namespace sensebench::test::random_game

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/frames/props.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/games/movement.hpp"
#include "bench/scenario/play_spec.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench::play {

/// One life of an agent. It is over once that agent has left, even if its id is back.
struct Life {
  AgentId id = 0;
  std::uint32_t generation = 0;

  friend bool operator==(Life, Life) = default;
};

/// A percept as its observer holds it.
struct Sensed {
  Life whom;  ///< For a sound with no agent, the id is no actor's.
  Grade grade = Grade::kNone;
  Vec3 where;                  ///< At the time of the look or the sound.
  float distance_squared = 0;  ///< Likewise.

  /// A total order, so that the order in which a strategy gives its percepts cannot change a play.
  bool nearer_than(const Sensed& other) const {
    return distance_squared != other.distance_squared ? distance_squared < other.distance_squared
                                                      : whom.id < other.whom.id;
  }
};

struct Actor {
  Agent agent;  ///< As in the latest frame.
  Role role = Role::kObserver;
  const Placement* place = nullptr;  ///< Null for one of the crowd.
  std::uint32_t number = 0;          ///< Among the placed agents, the crowd's observers or the crowd's targets.
  bool present = false;
  double enters_s = 0;  ///< When it came in or, while it is away, when it will.
  Random random{0};     ///< New for each life, so that plays of one seed differ only by what was sensed.

  Walker walker;
  Vec3 facing{1, 0, 0};  ///< The level part of its gaze.
  SinCos pitch;
  double sound_phase = 0;

  std::vector<Sensed> seen;   ///< On its last look, less those who have left since.
  std::vector<Sensed> heard;  ///< On this tick.
  bool looked = false;        ///< On this tick.

  // What its game decides on each tick.
  std::string_view doing;
  Gait gait = Gait::kSneak;     ///< For the sounds of its steps.
  float shout_m = 0;            ///< The range of a sound to make in the next frame.
  std::optional<Vec3> look_at;  ///< Otherwise it looks where it walks.

  Life life() const { return {agent.id, agent.generation}; }
};

/// The agents of a play, with all that its games have in common: coming and going, moving, and holding percepts.
class GameState {
 public:
  /// It keeps a reference to the world and the scenario, which has a play.
  GameState(const World& world, const Scenario& scenario, std::uint32_t crowd);

  /// Makes the next frame. Each actor who comes in with it goes to `welcome` first.
  void begin_tick(const std::function<void(Actor&)>& welcome);
  /// Hands out what the strategies found in that frame.
  void inform(const Looks& sight, std::span<const Percept> sounds);
  /// Carries out what the game decided.
  void end_tick();

  void send(Actor& actor, Vec3 goal, Gait gait, std::optional<float> top_speed_mps = std::nullopt);
  /// It is back after the play's time to respawn: somewhere else or, if it was placed, at its place.
  void remove(Actor& actor) const;
  /// Null if that life is over, or is a sound's.
  Actor* find(Life life);
  /// The target or the emitter with this id in the latest frame, if there is one.
  const Agent* perceivable(AgentId id) const;
  /// As play::points_around(), from where the actor stands.
  std::vector<Vec3> points_around(Actor& actor, float radius_m, std::size_t count) const;
  /// The farthest of a few such points.
  Vec3 far_point(Actor& actor, float radius_m) const;

  const World& world() const { return world_; }
  const Scenario& scenario() const { return scenario_; }
  const PlaySpec& spec() const { return *scenario_.play; }
  const Frame& frame() const { return frame_; }
  double now_s() const { return frame_.time_s; }
  const Movement& movement() const { return movement_; }
  const DoorTimetable& doors() const { return doors_; }
  Lighting& lighting() { return lighting_; }
  /// By id.
  std::span<Actor> actors() { return actors_; }
  std::span<const Actor> actors() const { return actors_; }
  std::string name_of(AgentId id) const;

 private:
  void add_crowd(std::uint32_t count, bool observers);
  void bring_in(Actor& actor);
  bool has_sound_due(const Actor& actor) const;
  float take_noise_m(Actor& actor) const;
  void show(Actor& actor);
  Vec3 wanted_facing(const Actor& actor) const;

  const World& world_;
  const Scenario& scenario_;
  DoorTimetable doors_;
  Lighting lighting_;
  StartingPoints starts_;
  Movement movement_;
  std::vector<Actor> actors_;
  std::optional<Props> props_;  ///< Their ids follow the actors'.
  Frame frame_;
  std::uint32_t next_tick_ = 0;
};

}  // namespace sensebench::play

#include "bench/sensors/library_sensor.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "bench/system/stopwatch.hpp"
#include "core/include/sensebench/senses.hpp"

namespace sensebench {
namespace {

template <typename Outcome>
Outcome accepted(Outcome outcome, const Senses& senses) {
  if (!outcome) throw StrategyFailure(senses.last_error().message);
  return outcome;
}

Senses senses_for(Sense sense, const World& world, const Workers& workers, SensesDef def) {
  def.level = world.level();
  // Copies of a prefab may share a name.
  for (std::size_t door = 0; door < def.level.doors.size(); ++door) def.level.doors[door] = std::to_string(door);
  def.rule = world.rule();
  def.navmesh = world.navmesh();
  for (Kind& kind : def.rule.kinds) (sense == Sense::kSight ? kind.hearing.senses : kind.sight.senses) = 0;
  const auto run = [](std::size_t count, ParallelFor::Task task, void* context, void* user) {
    static_cast<const Workers*>(user)->parallel_for(
        count, [&](std::size_t index, std::size_t /*thread*/) { task(index, context); });
  };
  def.parallel_for = {workers.threads(), run, const_cast<Workers*>(&workers)};
  Result<Senses> senses = Senses::create(std::move(def));
  if (!senses) throw StrategyFailure(senses.error());
  return std::move(*senses);
}

/// Plays the game's part: it tells Senses what changed in each frame, and reads its answers back.
class LibraryStrategy final : public Strategy {
 public:
  LibraryStrategy(Sense sense, const World& world, const Workers& workers, SensesDef def)
      : sense_(sense), senses_(senses_for(sense, world, workers, std::move(def))) {
    for (std::size_t door = 0; door < world.level().doors.size(); ++door)
      doors_.push_back(accepted(senses_.find_door(std::to_string(door)), senses_));
  }

  void begin_tick(const Frame& frame) override {
    overhead_ms_ += milliseconds_of([&] { feed(frame); });
    is_updated_ = false;
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    if (!is_updated_) {
      senses_.look_now();
      work = update(frame, Pace{}.longest_s);
    }
    overhead_ms_ += milliseconds_of([&] { read(frame, due, out); });
    return work;
  }

  /// For sight, by its own schedule.
  Work take_turns(const Frame& frame, double first_step_s, Looks& looks) {
    const Work work = update(frame, first_step_s);
    overhead_ms_ += milliseconds_of([&] {
      for (std::uint32_t index = 0; index < frame.observers.size(); ++index) {
        if (senses_.has_looked(members_[frame.observers[index].id].agent)) looks.observers.push_back(index);
      }
      read(frame, looks.observers, looks.percepts);
    });
    return work;
  }

  std::size_t memory_bytes() const override { return senses_.memory_bytes(); }
  double overhead_ms() const override { return overhead_ms_; }
  std::optional<double> anchors_ms() const override {
    return sense_ == Sense::kHearing ? std::optional(anchors_ms_) : std::nullopt;
  }

 private:
  /// What one of the frames' ids is to Senses.
  struct Member {
    AgentHandle agent;
    BlockerHandle blocker;
    std::uint32_t generation = 0;
    bool is_due = false;
  };

  void feed(const Frame& frame) {
    members_.resize(frame.id_limit);
    while (ids_.size() < frame.id_limit) ids_.push_back(static_cast<AgentId>(ids_.size()));
    observers_.update(frame.observers, frame.id_limit);
    targets_.update(frame.targets, frame.id_limit);
    blockers_.assign(frame.id_limit, nullptr);
    for (const Blocker& blocker : frame.blockers) blockers_[blocker.id] = &blocker;
    for (AgentId id = 0; id < frame.id_limit; ++id) {
      feed_agent(id);
      feed_blocker(id);
    }
    for (DoorId door = 0; door < doors_.size(); ++door)
      accepted(senses_.set_door(doors_[door], is_open(frame.open_doors, door)), senses_);
    sources_.clear();
    for (const Sound& sound : sense_ == Sense::kHearing ? std::span(frame.sounds) : std::span<const Sound>{}) {
      const Agent& source = frame.source_of(sound);
      const AgentHandle agent = members_[source.id].agent;
      const SoundHandle made = agent ? senses_.emit_sound(agent, sound.range_m)
                                     : senses_.emit_sound(source.feet, sound.range_m, source.kind);
      sources_.emplace_back(accepted(made, senses_), source.id);
    }
  }

  void feed_agent(AgentId id) {
    Member& member = members_[id];
    const bool observes = observers_.find(id) != nullptr;
    const bool is_target = targets_.find(id) != nullptr;
    const Agent* agent = observes ? observers_.find(id) : targets_.find(id);
    const bool is_same = agent != nullptr && agent->generation == member.generation;
    if (member.agent && !is_same) accepted(senses_.remove_agent(std::exchange(member.agent, {})), senses_);
    if (agent == nullptr) return;
    const Pose pose{agent->feet, agent->gaze, agent->height_m, (is_target ? targets_.find(id) : agent)->light,
                    agent->eye};
    if (member.agent) {
      accepted(senses_.set_kind(member.agent, agent->kind), senses_);
      accepted(senses_.set_roles(member.agent, observes, is_target), senses_);
      accepted(senses_.set_pose(member.agent, pose), senses_);
      return;
    }
    member.generation = agent->generation;
    member.agent = accepted(senses_.add_agent({agent->kind, observes, is_target, pose, &ids_[id]}), senses_);
  }

  void feed_blocker(AgentId id) {
    BlockerHandle& handle = members_[id].blocker;
    if (blockers_[id] == nullptr) {
      if (handle) accepted(senses_.remove_blocker(std::exchange(handle, {})), senses_);
    } else if (handle) {
      accepted(senses_.set_blocker(handle, *blockers_[id]), senses_);
    } else {
      handle = accepted(senses_.add_blocker(*blockers_[id]), senses_);
    }
  }

  Work update(const Frame& frame, double first_step_s) {
    constexpr double kLeastStepS = 1e-6;
    const double step_s = time_s_ ? std::max(frame.time_s - *time_s_, kLeastStepS) : first_step_s;
    time_s_ = frame.time_s;
    accepted(senses_.update(step_s), senses_);
    is_updated_ = true;
    const UpdateCost cost = senses_.cost();
    anchors_ms_ += cost.anchors_ms;
    return sense_ == Sense::kSight ? cost.sight_work : cost.hearing_work;
  }

  AgentId id_of(AgentHandle agent) const { return *static_cast<const AgentId*>(senses_.user_of(agent)); }

  void read(const Frame& frame, Due due, std::vector<Percept>& out) {
    for (const std::uint32_t index : due) {
      const AgentId observer = frame.observers[index].id;
      members_[observer].is_due = true;
      for (const Sighting& seen : senses_.seen_by(members_[observer].agent))
        out.push_back({observer, id_of(seen.target), seen.grade});
    }
    for (const Event& event : senses_.events()) {
      if (event.type != Event::Type::kHeard || !members_[id_of(event.observer)].is_due) continue;
      const auto source = std::ranges::lower_bound(sources_, event.sound, {}, &std::pair<SoundHandle, AgentId>::first);
      out.push_back({id_of(event.observer), source->second, event.grade});
    }
    for (const std::uint32_t index : due) members_[frame.observers[index].id].is_due = false;
  }

  Sense sense_;
  Senses senses_;
  std::vector<DoorHandle> doors_;
  std::vector<Member> members_;  ///< By id, and so are the next three.
  AgentIndex observers_;
  AgentIndex targets_;
  std::vector<const Blocker*> blockers_;
  std::deque<AgentId> ids_;  ///< What the agents' user pointers point to.
  std::vector<std::pair<SoundHandle, AgentId>> sources_;
  std::optional<double> time_s_;
  bool is_updated_ = false;
  double overhead_ms_ = 0;
  double anchors_ms_ = 0;
};

/// Leaves the choice of who looks to Senses.
class LibrarySchedule final : public Schedule {
 public:
  explicit LibrarySchedule(Pace pace) : pace_(pace) {}

 private:
  Work take_turns(const Frame& frame, Strategy& strategy, Looks& looks) override {
    return dynamic_cast<LibraryStrategy&>(strategy).take_turns(frame, pace_.longest_s, looks);
  }

  Pace pace_;
};

}  // namespace

std::unique_ptr<Strategy> make_library_strategy(Sense sense, const World& world, const Workers& workers) {
  return std::make_unique<LibraryStrategy>(sense, world, workers, SensesDef{});
}

SensorSpec library_sensor(Sense sense, const Scenario& scenario) {
  const SensesDef def{
      .awareness = scenario.reaction.awareness,
      .latest_reaction_s = std::max(scenario.reaction.latest_s, scenario.reaction.awareness.most_delay_s),
      .loudest_m = scenario.noises.loudest_m()};
  const auto make = [=](const World& world, const Workers& workers) {
    return std::make_unique<LibraryStrategy>(sense, world, workers, def);
  };
  const std::string name(kLibraryStrategy);
  SensorSpec sensor{.sense = sense,
                    .strategy = name,
                    .factory = {.make = make, .claim = Claim::kExact, .has_minds = true},
                    .spec = name};
  if (sense == Sense::kSight) {
    sensor.schedule = "deadline";
    sensor.schedule_factory = {.make = [](Pace pace) { return std::make_unique<LibrarySchedule>(pace); },
                               .is_prompt = !scenario.reaction.is_metered(sense)};
  }
  return sensor;
}

}  // namespace sensebench

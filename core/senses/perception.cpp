#include "core/senses/perception.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "core/hearing/strategies.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench::library {
namespace {

constexpr double kNeverS = std::numeric_limits<double>::infinity();

/// A percept above what the observer acts on shows after the least delay at the earliest. Any other, and a loss, can
/// only start or prolong a timer. An alert ends by its own timer alone, which a percept can only prolong.
Perception::SoonestChanges soonest_changes(const AwarenessRule& timers) {
  constexpr double kRoundingS = 1e-6;
  const double timer_s = std::min({timers.suspicious_s, timers.alert_s, timers.escalate_s}) - kRoundingS;
  const double rise_s = std::min(timer_s, timers.least_delay_s - kRoundingS);
  return {{{timer_s, rise_s, rise_s}, {timer_s, timer_s, rise_s}, {timers.alert_s - kRoundingS, kNeverS, kNeverS}}};
}

class LapTimer {
 public:
  /// Since the last lap.
  double lap_ms() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    return std::chrono::duration<double, std::milli>(last_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace

Perception::Perception(const World& world, const Workers& workers, Roster& roster, const SensesDef& def)
    : world_(world),
      roster_(roster),
      memory_size_(def.memory_size),
      anchors_(world),
      pacer_(def.awareness.spare_s(def.latest_reaction_s)),
      minds_(world.rule(), def.awareness, def.loudest_m),
      soonest_s_(soonest_changes(def.awareness)) {
  const std::vector<Kind>& kinds = world.rule().kinds;
  if (std::ranges::any_of(kinds, [](const Kind& kind) { return kind.sight.senses != 0; }))
    sight_ = make_coherent(world, workers);
  if (std::ranges::any_of(kinds, [](const Kind& kind) { return kind.hearing.senses != 0; }))
    hearing_ = make_wavefront(world, workers);
}

void Perception::welcome(AgentId id) {
  const std::size_t ids = roster_.frame().id_limit;
  generations_.resize(ids);
  acting_.resize(ids);
  steady_until_s_.resize(ids, kNeverS);
  memories_.resize(ids);
  memories_[id].emplace(memory_size_);
  generations_[id] = roster_.slot(id).generation;
  acting_[id] = Alertness::kPatrolling;
  steady_until_s_[id] = kNeverS;
  held_.drop(id);
  minds_.reset(id);
}

void Perception::tick(double dt_s) {
  // Room for this many of each an observer spares most crowds any growth.
  constexpr std::size_t kUsualPercepts = 2;
  Frame& frame = roster_.frame();
  frame.time_s += dt_s;
  events_.clear();
  keep_room(events_, 2 * kUsualPercepts * frame.observers.size());
  for (std::vector<Percept>* percepts : {&seen_.percepts, &heard_})
    keep_room(*percepts, kUsualPercepts * frame.observers.size());
  cost_ = {};

  LapTimer timer;
  if (sight_) {
    cost_.sight_work = pacer_.tick(frame, dt_s, *sight_, seen_);
    cost_.sight_ms = timer.lap_ms();
    minds_.see(frame, seen_.observers, seen_.percepts);
    report_sight();
    cost_.minds_ms = timer.lap_ms();
  }
  if (hearing_) {
    roster_.play_sounds();
    const Due listeners = anchors_.update(roster_);
    cost_.anchors_ms = timer.lap_ms();
    heard_.clear();
    hearing_->begin_tick(frame);
    cost_.hearing_work = hearing_->sense(frame, listeners, heard_);
    cost_.hearing_ms = timer.lap_ms();
    minds_.hear(frame, heard_);
    report_hearing();
  }
  report_alertness();
  roster_.clear_sounds();
  ++frame.tick;
  cost_.minds_ms += timer.lap_ms();
}

inline void Perception::expect_change(AgentId observer, Grade grade, double from_s) {
  const double soonest_s = soonest_s_[static_cast<std::size_t>(acting_[observer])][static_cast<std::size_t>(grade)];
  steady_until_s_[observer] = std::min(steady_until_s_[observer], from_s + soonest_s);
}

void Perception::report_sight() {
  const std::span<const HeldLooks::Change> changes = held_.follow(roster_, seen_);
  for (const auto& [observer, sighting, looked_s] : changes) {
    const bool is_lost = sighting.grade == Grade::kNone;
    Event& event = events_.emplace_back();
    event.type = is_lost ? Event::Type::kLost : Event::Type::kGained;
    event.grade = sighting.grade;
    event.last_known = sighting.where;
    event.observer = {Roster::bits_of(observer, generations_[observer])};
    event.target = sighting.target;
    expect_change(observer, sighting.grade, looked_s);
  }

  // A target in view is in the held looks, so the memory is written only when it is lost.
  losses_.reserve_more(changes.size());
  for (const HeldLooks::Change& change : changes) losses_.push_if(&change, change.sighting.grade == Grade::kNone);
  for (const HeldLooks::Change* loss : losses_.all()) memories_[loss->observer]->prefetch();
  for (const HeldLooks::Change* loss : losses_.drain()) {
    const auto& [observer, sighting, looked_s] = *loss;
    const Agent* target = roster_.agent(sighting.target);
    if (target == nullptr) continue;
    const Agent as_seen{.id = target->id, .generation = target->generation, .feet = sighting.where};
    memories_[observer]->record(as_seen, world_.kind_of(*target).layer, looked_s);
  }
}

void Perception::report_hearing() {
  const Frame& frame = roster_.frame();
  // The percepts come a sound at a time.
  for (auto percept = heard_.begin(); percept != heard_.end();) {
    const AgentId source = percept->target;
    const auto end = std::ranges::find_if(percept, heard_.end(), [&](const Percept& p) { return p.target != source; });
    const AgentHandle agent = roster_.handle_of(source);
    const Vec3 at = agent ? roster_.agent(agent)->feet : std::ranges::find(frame.emitters, source, &Agent::id)->feet;
    const Event heard{
        .type = Event::Type::kHeard, .last_known = at, .target = agent, .sound = roster_.sound_of(source)};
    for (auto event = events_.insert(events_.end(), static_cast<std::size_t>(end - percept), heard); percept != end;
         ++event, ++percept) {
      event->grade = percept->grade;
      event->observer = {Roster::bits_of(percept->observer, generations_[percept->observer])};
      expect_change(percept->observer, percept->grade, frame.time_s);
    }
  }
}

void Perception::report_alertness() {
  const Frame& frame = roster_.frame();
  const AwarenessRule& timers = minds_.timers();
  const std::size_t percept_events = events_.size();
  // A meter fills between looks, and so may change anyone.
  const double due_s = timers.meter ? kNeverS : frame.time_s;
  due_.reserve_more(steady_until_s_.size());
  for (AgentId id = 0; id < steady_until_s_.size(); ++id) {
    if (steady_until_s_[id] > due_s) continue;
    due_.push_if(id, true);
    minds_.prefetch(id);
    prefetch_record(roster_.slot(id));
  }
  for (const AgentId id : due_.drain()) {
    steady_until_s_[id] = kNeverS;
    if (roster_.slot(id).observer == Roster::kNowhere) continue;
    const Agent observer{.id = id, .generation = roster_.slot(id).generation};
    const Awareness& awareness = minds_.of(observer);
    steady_until_s_[id] = awareness.steady_until_s(frame.time_s, timers);
    const Alertness acting = awareness.acting(frame.time_s, timers);
    if (std::exchange(acting_[id], acting) == acting) continue;
    const Minds::Source source = minds_.source_for(observer);
    const AgentHandle target{Roster::bits_of(source.id, source.generation)};
    events_.push_back({Event::Type::kAlertnessChanged, Grade::kNone, acting, awareness.last_percept_at(),
                       Roster::handle_of(observer), roster_.agent(target) != nullptr ? target : AgentHandle{}});
  }
  for (Event& event : std::span(events_).first(percept_events))
    event.alertness = acting_[Roster::id_of(event.observer.bits)];
}

std::size_t Perception::memory_bytes() const {
  return (sight_ ? sight_->memory_bytes() : 0) + (hearing_ ? hearing_->memory_bytes() : 0) + anchors_.memory_bytes() +
         held_.memory_bytes() + minds_.memory_bytes() +
         roster_.frame().observers.size() * memory_size_ * sizeof(Recollection) +
         heap_bytes(seen_.observers, seen_.percepts, heard_, generations_, acting_, steady_until_s_, memories_, losses_,
                    due_, events_);
}

}  // namespace sensebench::library

#include "bench/games/telemetry.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "core/sight/strategies.hpp"

namespace sensebench::play {
namespace {

/// From one tick to the whole play.
std::uint32_t whole_ticks(double time_s, const Play& play) {
  return static_cast<std::uint32_t>(std::clamp<double>(std::round(time_s / play.pace().longest_s), 1, play.ticks()));
}

/// Enough kinds that every kind with eyes senses one of them. Only a target's layer bears on whether it is seen.
std::vector<KindId> kinds_to_probe_with(const Rule& rule) {
  std::vector<KindId> kinds;
  LayerMask layers = 0;
  for (const Kind& observer : rule.kinds) {
    for (KindId kind = 0; kind < rule.kinds.size() && (observer.sight.senses & layers) == 0; ++kind) {
      if ((observer.sight.senses & rule.kinds[kind].layer) == 0) continue;
      kinds.push_back(kind);
      layers |= rule.kinds[kind].layer;
    }
  }
  return kinds;
}

/// The stand-ins that probe the ground would hide each other, so they need a world in which no body blocks.
std::unique_ptr<World> without_bodies(const World& world) {
  Rule rule = world.rule();
  if (std::ranges::all_of(rule.kinds, [](const Kind& kind) { return kind.sight.bodies == 0; })) return nullptr;
  for (Kind& kind : rule.kinds) kind.sight.bodies = 0;
  return std::make_unique<World>(world.level(), std::move(rule));
}

}  // namespace

Spectator::Spectator(const Play& play, const FloorGrid& grid, const TelemetryOptions& options)
    : play_(play),
      grid_(grid),
      options_(options),
      sample_ticks_(whole_ticks(options.sample_s, play)),
      span_ticks_(options.span_s ? whole_ticks(*options.span_s, play) : play.ticks()),
      bodiless_(without_bodies(play.state().world())),
      ground_sight_({.factory = {make_batched}}, bodiless_ ? *bodiless_ : play.state().world(), workers_, play.pace()),
      perceived_s_(play.state().actors().size(), -std::numeric_limits<double>::infinity()) {
  if (options.mismatches) reference_.emplace(play.state().world(), workers_);
}

void Spectator::watch() {
  const std::uint32_t tick = play_.state().frame().tick;
  if (tick % span_ticks_ == 0) begin_span();
  note_detections();
  // A sound lasts one tick, and samples in step with the footfalls would meet the same few every time.
  note_mismatches(Sense::kHearing);
  if (tick % span_ticks_ % sample_ticks_ == 0) {
    note_positions();
    note_watched_ground();
    note_mismatches(Sense::kSight);
  }
  if ((tick + 1) % span_ticks_ == 0 || tick + 1 == play_.ticks()) end_span();
}

void Spectator::begin_span() {
  HeatMaps& span = notes_.spans.emplace_back(HeatMaps{.from_s = play_.state().now_s()});
  for (auto& map : span.maps) map.emplace();
  if (!options_.mismatches) span.maps[static_cast<std::size_t>(MapKind::kMismatches)].reset();

  probe_.id_limit = play_.state().frame().id_limit;
  probe_.targets.clear();
  for (const auto& [square, middle] : grid_.ground) probe_.targets.push_back({.id = probe_.id_limit++, .feet = middle});
}

void Spectator::end_span() {
  notes_.spans.back().to_s = play_.state().now_s() + play_.pace().longest_s;
  for (const Agent& unseen : probe_.targets) add(MapKind::kUnwatched, unseen.feet, 1);
}

void Spectator::add(MapKind kind, Vec3 where, double amount) {
  (*notes_.spans.back().maps[static_cast<std::size_t>(kind)])[grid_.square_of(where)] += amount;
}

void Spectator::note_detections() {
  const GameState& state = play_.state();
  const auto note = [&](const std::vector<Sensed>& percepts) {
    for (const Sensed& sensed : percepts) {
      if (sensed.whom.id >= perceived_s_.size()) continue;  // A sound with no agent.
      if (state.now_s() - std::exchange(perceived_s_[sensed.whom.id], state.now_s()) > 1)
        add(MapKind::kDetections, sensed.where, 1);
    }
  };
  for (const Agent& observer : state.frame().observers) {
    note(state.actors()[observer.id].seen);
    note(state.actors()[observer.id].heard);
  }
}

void Spectator::note_positions() {
  const GameState& state = play_.state();
  const std::uint32_t tick = state.frame().tick;
  const std::uint32_t stands_for = std::min({sample_ticks_, span_ticks_ - tick % span_ticks_, play_.ticks() - tick});
  const auto note = [&](const Agent& agent) {
    const Actor& actor = state.actors()[agent.id];
    notes_.positions.push_back({state.now_s(), state.name_of(agent.id), agent, actor.doing});
    if (observes(actor.role) || actor.walker.speed_mps > 0)
      add(MapKind::kVisits, agent.feet, stands_for * play_.pace().longest_s);
  };
  for (const Agent& observer : state.frame().observers) note(observer);
  for (const Agent& target : state.frame().targets) {
    if (!observes(state.actors()[target.id].role)) note(target);
  }
}

void Spectator::note_watched_ground() {
  const Frame& frame = play_.state().frame();
  probe_.observers = frame.observers;
  probe_.open_doors = frame.open_doors;
  probe_.blockers = frame.blockers;
  for (const KindId kind : kinds_to_probe_with(play_.state().world().rule())) {
    for (Agent& stand_in : probe_.targets) {
      stand_in.kind = kind;
      stand_in.eye = eye_of(stand_in, play_.state().world());
    }
    std::vector<bool> seen(probe_.id_limit);
    for (const Percept& percept : ground_sight_.answer(probe_).percepts) seen[percept.target] = true;
    std::erase_if(probe_.targets, [&](const Agent& stand_in) { return seen[stand_in.id]; });
  }
}

void Spectator::note_mismatches(Sense sense) {
  if (!reference_ || !play_.has(sense)) return;
  const GameState& state = play_.state();
  std::vector<Percept> differing;
  const std::vector<Percept> beliefs = play_.beliefs(sense);
  std::vector<Percept> by_rule = reference_->perceive(sense, state.frame());
  // Only some ticks are sampled, so whatever is believed counts as seen at the last look.
  if (sense == Sense::kSight) by_rule = reference_->keep_seeing(state.frame(), by_rule, beliefs);
  std::ranges::set_symmetric_difference(beliefs, by_rule, std::back_inserter(differing));
  // A wrong grade is there twice.
  const auto repeats = std::ranges::unique(differing, {}, [](const Percept& each) { return pair_key(each); });
  differing.erase(repeats.begin(), repeats.end());
  for (const Percept& percept : differing) {
    // An actor may have left the game since it was sensed.
    const AgentId id = percept.target;
    add(MapKind::kMismatches, (id < state.actors().size() ? state.actors()[id].agent : *state.perceivable(id)).feet, 1);
  }
}

Telemetry Spectator::finish() && { return std::move(notes_); }

}  // namespace sensebench::play

#include "bench/games/play.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

#include "bench/frames/pair_limit.hpp"
#include "bench/system/stopwatch.hpp"

namespace sensebench::play {
namespace {

template <typename Step>
PlayTimes times_of(const Step& step) {
  const std::clock_t cpu_start = std::clock();
  const double play_s = milliseconds_of(step) / 1000;
  return {.play_s = play_s, .cpu_s = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC};
}

void add_times(PlayTimes& total, const PlayTimes& more) {
  total = {total.play_s + more.play_s, total.cpu_s + more.cpu_s, total.sensing_s + more.sensing_s};
}

}  // namespace

Senses reference_senses(const Scenario& scenario) {
  const auto reference = [&](Sense sense) -> std::optional<SensorSpec> {
    if (!some_kind_has(sense, scenario)) return std::nullopt;
    const Spec name = Spec::parse("reference", "built in");
    return SensorSpec{.sense = sense, .strategy = name.text, .factory = factory_for(sense, name)};
  };
  return {reference(Sense::kSight), reference(Sense::kHearing)};
}

Play::Play(const World& world, const Scenario& scenario, std::uint32_t crowd, Senses senses, const Workers& workers)
    : world_(world), scenario_(scenario), crowd_(crowd), senses_(std::move(senses)), workers_(workers) {
  rewind();
}

void Play::rewind() {
  constexpr std::array kGames{make_stealth, make_deathmatch, make_forage};
  game_.reset();
  game_ = kGames[static_cast<std::size_t>(scenario_.play->game)](state_.emplace(world_, scenario_, crowd_));
  if (senses_.sight) sight_ = {senses_.sight->factory.make(world_, workers_), senses_.sight->make_schedule(pace())};
  if (senses_.hearing) hearing_ = {senses_.hearing->factory.make(world_, workers_), make_every_tick()};
  decisions_ = {};
  times_ = {};
}

void Play::sense_with(Sensor& sensor) {
  if (!sensor.strategy) return;
  const double overhead_before_ms = sensor.strategy->overhead_ms();
  PlayTimes spent = times_of([&] { sensor.schedule->tick(state_->frame(), *sensor.strategy, sensor.looks); });
  const double overhead_s = (sensor.strategy->overhead_ms() - overhead_before_ms) / 1000;
  spent.sensing_s = spent.play_s = std::max(spent.play_s - overhead_s, 0.0);
  // This process's CPU time would be that of the overhead, and would miss a plug-in's.
  if (overhead_s != 0) spent.cpu_s = spent.play_s;
  add_times(times_, spent);
}

const Frame& Play::next() {
  add_times(times_, times_of([&] { state_->begin_tick([&](Actor& newcomer) { game_->enter(newcomer); }); }));
  if (state_->frame().tick == 0) require_pairs_fit(world_, state_->frame());

  sense_with(sight_);
  sense_with(hearing_);

  const auto act = [&] {
    state_->inform(sight_.looks, hearing_.looks.percepts);
    game_->act(sight_.looks, hearing_.looks.percepts);
    state_->end_tick();
  };
  add_times(times_, times_of(act));
  for (const Actor& actor : state_->actors()) {
    if (actor.present) decisions_.add(actor.doing).add(actor.agent.feet.x).add(actor.agent.feet.z);
  }
  return state_->frame();
}

std::vector<Percept> Play::beliefs(Sense sense) const {
  std::vector<Percept> percepts;
  for (const Agent& observer : state_->frame().observers) {
    const Actor& actor = state_->actors()[observer.id];
    for (const Sensed& sensed : sense == Sense::kSight ? actor.seen : actor.heard)
      percepts.push_back({observer.id, sensed.whom.id, sensed.grade});
  }
  std::ranges::sort(percepts);
  return percepts;
}

}  // namespace sensebench::play

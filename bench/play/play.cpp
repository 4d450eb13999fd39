#include "bench/play/play.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

#include "bench/system/stopwatch.hpp"
#include "bench/world/pair_limit.hpp"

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
  const auto reference = [&](Sense sense) -> std::optional<Entrant> {
    if (!some_kind_has(sense, scenario)) return std::nullopt;
    const Spelling name = Spelling::parse("reference", "built in");
    return Entrant{.sense = sense, .strategy = name.text, .recipe = recipe_for(sense, name)};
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
  game_ = kGames[static_cast<std::size_t>(scenario_.play->game)](scene_.emplace(world_, scenario_, crowd_));
  if (senses_.sight) sight_ = {senses_.sight->recipe.make(world_, workers_), senses_.sight->make_schedule(pace())};
  if (senses_.hearing) hearing_ = {senses_.hearing->recipe.make(world_, workers_), make_every_tick()};
  decisions_ = {};
  times_ = {};
}

void Play::sense_with(Sensor& sensor) {
  if (!sensor.strategy) return;
  const double overhead_before_ms = sensor.strategy->overhead_ms();
  PlayTimes spent = times_of([&] { sensor.schedule->tick(scene_->frame(), *sensor.strategy, sensor.looks); });
  const double overhead_s = (sensor.strategy->overhead_ms() - overhead_before_ms) / 1000;
  spent.sensing_s = spent.play_s = std::max(spent.play_s - overhead_s, 0.0);
  // This process's CPU time would be that of the overhead, and would miss a plug-in's.
  if (overhead_s != 0) spent.cpu_s = spent.play_s;
  add_times(times_, spent);
}

const Frame& Play::next() {
  add_times(times_, times_of([&] { scene_->begin_tick([&](Actor& newcomer) { game_->enter(newcomer); }); }));
  if (scene_->frame().tick == 0) require_pairs_fit(world_, scene_->frame());

  sense_with(sight_);
  sense_with(hearing_);

  const auto act = [&] {
    scene_->inform(sight_.looks, hearing_.looks.percepts);
    game_->act(sight_.looks, hearing_.looks.percepts);
    scene_->end_tick();
  };
  add_times(times_, times_of(act));
  for (const Actor& actor : scene_->actors()) {
    if (actor.present) decisions_.add(actor.doing).add(actor.agent.feet.x).add(actor.agent.feet.z);
  }
  return scene_->frame();
}

std::vector<Percept> Play::beliefs(Sense sense) const {
  std::vector<Percept> percepts;
  for (const Agent& observer : scene_->frame().observers) {
    const Actor& actor = scene_->actors()[observer.id];
    for (const Sensed& sensed : sense == Sense::kSight ? actor.seen : actor.heard)
      percepts.push_back({observer.id, sensed.whom.id, sensed.grade});
  }
  std::ranges::sort(percepts);
  return percepts;
}

}  // namespace sensebench::play

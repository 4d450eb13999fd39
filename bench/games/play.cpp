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
  if (senses_.sight) sight_.emplace(*senses_.sight, world_, workers_, pace());
  if (senses_.hearing) hearing_.emplace(*senses_.hearing, world_, workers_, pace());
  decisions_ = {};
  times_ = {};
}

const Looks& Play::sense_with(std::optional<LiveSensor>& sensor) {
  static const Looks kNothing;
  if (!sensor) return kNothing;
  const double cpu_s = times_of([&] { sensor->answer(state_->frame()); }).cpu_s;
  const double own_s = sensor->cost().ms / 1000;
  add_times(times_, {.play_s = own_s, .cpu_s = sensor->has_overhead() ? own_s : cpu_s, .sensing_s = own_s});
  return sensor->looks();
}

const Frame& Play::next() {
  add_times(times_, times_of([&] { state_->begin_tick([&](Actor& newcomer) { game_->enter(newcomer); }); }));
  if (state_->frame().tick == 0) require_pairs_fit(world_, state_->frame());

  const Looks& seen = sense_with(sight_);
  const Looks& heard = sense_with(hearing_);

  const auto act = [&] {
    state_->inform(seen, heard.percepts);
    game_->act(seen, heard.percepts);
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

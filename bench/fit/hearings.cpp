#include "bench/fit/hearings.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <unordered_map>

#include "bench/frames/surroundings.hpp"
#include "bench/judge/truth.hpp"
#include "bench/reference/hearing.hpp"
#include "bench/reference/walks.hpp"
#include "bench/trace/trace_survey.hpp"
#include "core/base/hash.hpp"

namespace sensebench::fit {
namespace {

bool makes_a_sound(const Frame& frame, AgentId source) {
  return std::ranges::any_of(frame.sounds, [&](const Sound& sound) { return frame.source_of(sound).id == source; });
}

}  // namespace

Hearings::Hearings(const World& world, const Lines& lines, const Footage& footage, KindId kind, Purpose purpose,
                   bool eye_is_known)
    : Observations(scope_of(world, footage, kind, Sense::kHearing, purpose)), lines_(lines), stills_(footage.stills()) {
  scope_.eye_is_known |= eye_is_known;
  if (scope_.lag_s) measure_timing();
  choose_sample();
  if (!world.navmesh().polygons.empty()) measure_walks();
}

void Hearings::measure_timing() {
  // A report that comes later than this is of no sound.
  constexpr double kLatestS = 2;
  std::unordered_map<AgentId, double> last_sound_s;
  std::vector<float> delays_s;
  std::vector<float> lags_s;
  for (std::size_t index = 0; index < stills_.size(); ++index) {
    const Still& still = stills_[index];
    if (!still.follows) last_sound_s.clear();
    for (const Sound& sound : still.frame.sounds) last_sound_s[still.frame.source_of(sound).id] = still.frame.time_s;
    for (const Agent& listener : still.frame.observers) {
      if (listener.kind != scope_.kind || !still.follows) continue;
      for (const Percept& percept : percepts_of(still.said, listener.id)) {
        const auto sound = last_sound_s.find(percept.target);
        if (sound == last_sound_s.end() || still.frame.time_s - sound->second > kLatestS) continue;
        lags_s.push_back(narrow(still.frame.time_s - sound->second));
        if (!find_grade(stills_[index - 1].said, listener.id, percept.target)) delays_s.push_back(lags_s.back());
      }
    }
  }
  // A few wrong rows come at any time after a sound.
  const auto longest_s = [](const std::vector<float>& spans_s) {
    return std::min(upper_quantile(spans_s, 1), 1.5 * upper_quantile(spans_s, 0.9));
  };
  delay_s_ = longest_s(delays_s);
  lag_s_ = longest_s(lags_s);
}

std::optional<Reported> Hearings::answer(std::size_t still, AgentId listener, AgentId source) const {
  const bool is_held = lag_s_ > 0 && stills_[still].follows && !makes_a_sound(stills_[still - 1].frame, source) &&
                       find_grade(stills_[still - 1].said, listener, source);
  if (is_held) return std::nullopt;
  const double latest_s = stills_[still].frame.time_s + delay_s_ + kTraceClockS;
  for (;; ++still) {
    const Reported said = said_of(stills_[still].said, listener, source);
    if (said != Reported::kNone || delay_s_ == 0) return said;
    if (still + 1 == stills_.size() || !stills_[still + 1].follows) return std::nullopt;
    if (stills_[still + 1].frame.time_s > latest_s) return said;
  }
}

void Hearings::choose_sample() {
  constexpr std::uint64_t kMostSounds = 2500;
  std::uint64_t sounds = 0;
  for (const Still& still : stills_) sounds += still.frame.sounds.size();
  const std::uint64_t stride = 1 + sounds / kMostSounds;
  const auto for_each_pair = [&](const auto& visit) {
    for (std::uint32_t index = 0; index < stills_.size(); ++index) {
      const Frame& frame = stills_[index].frame;
      for (std::uint32_t sound = 0; sound < frame.sounds.size(); ++sound) {
        if (mix_bits(pair_key(index, sound)) % stride != 0) continue;
        const Agent& source = frame.source_of(frame.sounds[sound]);
        for (const std::uint32_t row : stills_[index].looked) {
          const Agent& listener = frame.observers[row];
          if (listener.kind != scope_.kind || listener.id == source.id) continue;
          if (const std::optional<Reported> said = answer(index, listener.id, source.id))
            visit(Observation{index, row, sound, *said}, distance(listener.feet, source.feet),
                  frame.sounds[sound].range_m);
        }
      }
    }
  };

  std::vector<float> heard_at;
  for_each_pair([&](const Observation& pair, float distance_m, float range_m) {
    if (pair.said != Reported::kNone) heard_at.push_back(distance_m / range_m);
  });
  usual_acuity_ = std::clamp(upper_quantile(std::move(heard_at), 0.98), 0.05, 20.0);
  reach_in_ranges_ = 1.5 * std::max(usual_acuity_, widen(scope_.intended().hearing.acuity));

  Reservoir heard(5000);
  Reservoir unheard(10'000);
  for_each_pair([&](const Observation& pair, float distance_m, float range_m) {
    if (pair.said == Reported::kNone && widen(distance_m) > reach_in_ranges_ * widen(range_m)) return;
    scope_.reach_m = std::max(scope_.reach_m, widen(distance_m) + 1);
    (pair.said == Reported::kNone ? unheard : heard).offer(pair);
  });
  heard.pour_into(sample_);
  unheard.pour_into(sample_);
  std::ranges::sort(sample_, {},
                    [](const Observation& each) { return std::tuple(each.still, each.target, each.observer); });
  ways_.resize(sample_.size());
}

void Hearings::measure_walks() {
  reference::Walks walks(scope_.world->navmesh());
  for (std::size_t first = 0, last = 0; first < sample_.size(); first = last) {
    const Observation& head = sample_[first];
    const Frame& frame = stills_[head.still].frame;
    std::vector<Anchor> listeners;
    for (; last < sample_.size() && sample_[last].still == head.still && sample_[last].target == head.target; ++last)
      listeners.push_back(frame.observers[sample_[last].observer].anchor);
    const Sound& sound = frame.sounds[head.target];
    const Agent& source = frame.source_of(sound);
    const std::vector<double> lengths_m =
        walks.lengths(source.anchor, listeners, reach_in_ranges_ * widen(sound.range_m), frame.open_doors);
    for (std::size_t index = first; index < last; ++index) {
      const reference::Pair pair(frame.observers[sample_[index].observer], source, frame);
      ways_[index].round_m =
          reference::travel_on_foot(pair, source.anchor, listeners[index - first], lengths_m[index - first]);
    }
  }
}

std::pair<Vec3d, Vec3d> Hearings::line_of(const Hypothesis& guess, const Observation& observation) const {
  const Frame& frame = stills_[observation.still].frame;
  const Agent& source = frame.source_of(frame.sounds[observation.target]);
  const bool has_a_head = source.eye == eye_of(source, *scope_.world);
  return {eye_by(guess, scope_, frame.observers[observation.observer], false),
          has_a_head ? eye_by(guess, scope_, source, true) : widen(source.eye)};
}

void Hearings::draw(const Hypothesis& guess) {
  drawn_eye_height_m_ = guess.sight.eye_height_m;
  for (std::size_t index = 0; index < sample_.size(); ++index) {
    const auto [from, to] = line_of(guess, sample_[index]);
    ways_[index].hits = lines_.hits({}, from, to, stills_[sample_[index].still].frame.open_doors);
  }
}

double Hearings::share_left(const Hypothesis& guess, std::size_t index) const {
  const auto [from, to] = line_of(guess, sample_[index]);
  const bool is_as_drawn =
      guess.sight.eye_height_m == drawn_eye_height_m_ && !guess.has(Quirk::kDoorsOpen) && !guess.has(Quirk::kDoorsShut);
  const Walls& walls = guess.hearing.walls;
  const auto share_past = [&](const std::vector<reference::Hit>& hits) {
    if (!guess.has(Quirk::kIgnoresMaterials)) return reference::share_past(hits, distance(from, to), walls);
    std::vector<reference::Hit> alike = hits;
    for (reference::Hit& hit : alike) hit.group = 0;
    return reference::share_past(alike, distance(from, to), {0, {walls.ordinary_share}, {0}, false, walls.most});
  };
  if (is_as_drawn) return share_past(ways_[index].hits);
  return share_past(lines_.hits({}, from, to, lines_.doors(guess, stills_[sample_[index].still].frame)));
}

float Hearings::error(const Hypothesis& guess, std::size_t index) const {
  const Observation& observation = sample_[index];
  const HearingRule& rule = guess.hearing;
  const Frame& frame = stills_[observation.still].frame;
  const Sound& sound = frame.sounds[observation.target];
  const Agent& source = frame.source_of(sound);
  const double reach_m = widen(rule.range_m(sound.range_m));
  const double straight_m = distance(widen(frame.observers[observation.observer].feet), widen(source.feet));
  const bool is_ignored = (rule.senses & scope_.world->kind_of(source).layer) == 0 ||
                          (guess.has(Quirk::kIgnoresEmitters) && sound.source >= Sound::kEmitterBit);

  Grade grade = Grade::kNone;
  if (!is_ignored && straight_m <= reach_m) {
    double travel_m = rule.round_corners ? ways_[index].round_m : Ways{}.round_m;
    if (const double share = rule.direct ? share_left(guess, index) : 0; share > 0)
      travel_m = std::min(travel_m, straight_m / share);
    if (travel_m <= reach_m) grade = travel_m <= reach_m * widen(rule.alert_share) ? Grade::kAlert : Grade::kSuspicious;
  }
  return observation.agrees_with(grade) ? 0 : 1;
}

std::vector<Hypothesis> Hearings::seeds(const Hypothesis& base) const {
  Hypothesis plain = with_value(base, {Quantity::kThroughWalls}, 1, scope_);
  plain.hearing = {.round_corners = false, .acuity = narrow(usual_acuity_), .walls = plain.hearing.walls};
  plain.hearing.walls.most = Walls::kAll;
  std::vector<Hypothesis> seeds{plain};
  for (const double share : {0.0, 0.5}) seeds.push_back(with_value(plain, {Quantity::kThroughWalls}, share, scope_));
  return seeds;
}

}  // namespace sensebench::fit

#include "bench/draw/replay_recorder.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "bench/draw/explanation.hpp"
#include "bench/judge/episodes.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench {
namespace {

/// How much is shown before and after a mismatch, or an episode's start and its reaction.
constexpr double kReplayMarginS = 1.5;
constexpr double kLongestWaitS = 4.5;
/// However far apart frames are, and however close, a replay covers between so many ticks each way.
constexpr std::uint32_t kFewestTicksEachWay = 2;
constexpr std::uint32_t kMostTicksEachWay = 5000;
/// These cover all the frames of a mismatch at 60 Hz. A frame in which an answer changes is kept as well.
constexpr double kMostEvenFrames = 240;
constexpr std::size_t kMostExtraFrames = 120;

constexpr std::size_t kMostRaysShown = 5;
constexpr std::size_t kMostZonesShown = 8;
constexpr std::size_t kMostWayCorners = 24;
constexpr std::size_t kMostRayNotes = 48;
/// The plan does not follow an agent further than this from its place in the marked frame, as when it respawns.
constexpr float kFollowedM = 20;

using Lane = PairReplay::Lane;

char lane_mark(Grade grade) {
  return grade == Grade::kAlert ? Lane::kAlert : (grade == Grade::kSuspicious ? Lane::kSuspicious : Lane::kNone);
}

/// The target goes by its name, as a sensor may report one that has left the frame.
char said_of_pair(const Answers& answers, const ReplayRecorder::Moment& moment, const std::string& target) {
  if (moment.observer == nullptr) return Lane::kAbsent;
  for (const Percept& percept :
       std::ranges::equal_range(answers.percepts(), moment.observer->id, {}, &Percept::observer)) {
    if (moment.target != nullptr ? percept.target == moment.target->id : moment.names.name_of(percept.target) == target)
      return percept.grade == Grade::kNone ? Lane::kListed : lane_mark(percept.grade);
  }
  return Lane::kNone;
}

void append_centimetres(TrackWriter::Values& values, Vec3d point) {
  values.insert(values.end(), {centimetres(point.x), centimetres(point.y), centimetres(point.z)});
}

std::vector<PairReplay::Zone> zones_to_draw(const SightRule& rule) {
  std::vector<PairReplay::Zone> zones;
  const auto add = [&](std::string_view grade, const Zone& zone) {
    zones.push_back({std::string(grade), zone.shape == Shape::kWedge, widen(zone.range_m), widen(zone.angle_deg),
                     widen(zone.vertical_deg.value_or(-1)), widen(zone.height_m)});
  };
  for (const Zone& zone : rule.zones | std::views::take(kMostZonesShown) | std::views::reverse) {
    if (zone.keeps()) add("kept", zone.kept());
    add(name_of(zone.grade), zone);
  }
  return zones;
}

}  // namespace

ReplayRecorder::ReplayRecorder(const PairEvent& event, const ReactionBudget& budget)
    : event_(&event),
      sense_(event.key.sense == "sight" ? Sense::kSight : Sense::kHearing),
      from_s_(event.time_s - kReplayMarginS),
      to_s_(event.time_s + kReplayMarginS),
      observer_("observer", event.observer),
      target_("target", event.target),
      line_{widen(event.observer_at.value_or(Vec3{})), widen(event.target_at.value_or(Vec3{}))} {
  if (event.is_episode) {
    const double wait_s = std::clamp(event.reaction_s.value_or(budget.latest_s), -kLongestWaitS, kLongestWaitS);
    (wait_s < 0 ? from_s_ : to_s_) += wait_s;
    replay_.spans.push_back(
        {"window", event.time_s + earliest_reaction_s(sense_, budget), event.time_s + budget.latest_s});
    if (event.reaction_s)
      replay_.spans.push_back({"reaction", event.time_s + *event.reaction_s, event.time_s + *event.reaction_s});
  }
}

bool ReplayRecorder::wants(const Frame& frame) const {
  constexpr double kRoundingS = 1e-6;
  const std::uint32_t ticks_away = std::max(frame.tick, event_->tick) - std::min(frame.tick, event_->tick);
  return ticks_away <= kFewestTicksEachWay ||
         (ticks_away <= kMostTicksEachWay && frame.time_s >= from_s_ - kRoundingS &&
          frame.time_s <= to_s_ + kRoundingS);
}

ReplayRecorder::Ruling ReplayRecorder::rule_on(const Moment& moment, reference::Reference& reference) const {
  if (moment.observer == nullptr || moment.target == nullptr) return {};
  Ruling ruling;
  reference::Pair& pair = ruling.pair.emplace(*moment.observer, *moment.target, moment.frame);
  if (sense_ == Sense::kSight) {
    // A verdict goes by the sensor's last look, and an episode by the rule's own.
    const bool by_the_rule = event_->is_episode && !replay_.ticks.empty();
    pair.kept =
        by_the_rule ? rule_saw_ : find_grade(moment.last_look, moment.observer->id, moment.target->id).has_value();
    ruling.grade = reference.sight().grade(pair);
    return ruling;
  }
  for (const Sound& sound : moment.frame.sounds) {
    if (moment.frame.source_of(sound).id == moment.target->id) ruling.sound_range_m = sound.range_m;
  }
  if (ruling.sound_range_m <= 0) return ruling;
  // Further than it is heard, so that a way round which is too long shows as well.
  reference::Hearing& hearing = reference.hearing();
  ruling.travel = hearing.travel(pair, 2 * hearing.reach_m(pair, ruling.sound_range_m));
  ruling.grade = hearing.grade(pair, ruling.travel.distance_m, ruling.sound_range_m);
  return ruling;
}

bool ReplayRecorder::keeps_frame(const Frame& frame, const std::string& state) {
  const bool has_changed = std::exchange(latest_state_, state) != state;
  if (frame.time_s >= due_s_) {
    due_s_ = frame.time_s + (to_s_ - from_s_) / kMostEvenFrames;
    return true;
  }
  return frame.tick == event_->tick || (has_changed && extra_frames_++ < kMostExtraFrames);
}

void ReplayRecorder::add(const Moment& moment, reference::Reference& reference) {
  const Frame& frame = moment.frame;
  const Ruling ruling = rule_on(moment, reference);
  rule_saw_ = ruling.grade != Grade::kNone;
  // A sound is in the frame only when it is made, so its absence is no gap in the pair.
  const bool is_absent = moment.observer == nullptr || (moment.target == nullptr && sense_ == Sense::kSight);
  std::vector<std::pair<const char*, char>> said{{"rule", is_absent ? Lane::kAbsent : lane_mark(ruling.grade)}};
  if (moment.answers != nullptr) said.emplace_back("sensor", said_of_pair(*moment.answers, moment, event_->target));
  if (moment.acts != nullptr) said.emplace_back("reacts", said_of_pair(*moment.acts, moment, event_->target));
  has_looked_ = has_looked_ || moment.answers == nullptr || moment.observer == nullptr ||
                moment.answers->looked(moment.observer->id);

  std::string state = ruling.sound_range_m > 0 ? "sound" : "";
  for (const char mark : said | std::views::values) state += mark;
  if (!keeps_frame(frame, state)) return;

  if (frame.tick == event_->tick) replay_.marked = replay_.ticks.size();
  replay_.ticks.push_back(frame.tick);
  replay_.times_s.push_back(std::round(frame.time_s * 1e4) / 1e4);
  replay_.looks += std::exchange(has_looked_, false) ? '1' : '0';
  replay_.lanes.resize(said.size());
  for (std::size_t i = 0; i < said.size(); ++i) {
    replay_.lanes[i].label = said[i].first;
    replay_.lanes[i].answers += said[i].second;
  }
  add_pair(moment, ruling, reference);
  scenery_.add(frame, moment.names, line_, moment.observer, moment.target);
}

void ReplayRecorder::add_pair(const Moment& moment, const Ruling& ruling, reference::Reference& reference) {
  const auto follow = [&](const Agent& agent, const std::optional<Vec3>& marked_at) {
    if (distance(agent.feet, marked_at.value_or(agent.feet)) <= kFollowedM) ground_.add(agent.feet);
    TrackWriter::Values values;
    append_centimetres(values, widen(agent.feet));
    return values;
  };
  if (moment.target != nullptr) {
    line_.to = widen(moment.target->feet);
    target_.set(frame_index(), follow(*moment.target, event_->target_at));
  }
  if (moment.observer == nullptr) return;
  const Agent& observer = *moment.observer;
  line_.from = widen(observer.feet);
  if (const auto belief = std::ranges::find(moment.beliefs, observer.id, &BelievedPosition::observer);
      belief != moment.beliefs.end()) {
    belief_.set(frame_index(), {centimetres(widen(belief->at.x)), centimetres(widen(belief->at.z))});
    if (moment.frame.tick == event_->tick) ground_.add(belief->at);
  }

  // With no target, the zones are as they would be for one like the observer.
  const reference::Pair pair = ruling.pair.value_or(reference::Pair(observer, observer, moment.frame));
  TrackWriter::Values values = follow(observer, event_->observer_at);
  append_centimetres(values, pair.observer.eye);
  const Vec3d gaze = pair.observer.gaze;
  values.insert(values.end(), {thousandths(gaze.x), thousandths(gaze.y), thousandths(gaze.z),
                               centimetres(reference.sight().aim_points(pair).front().y),
                               thousandths(reference.sight().range_scale(pair))});
  observer_.set(frame_index(), std::move(values));

  if (!ruling.pair) return;
  const Level& level = reference.world().level();
  if (sense_ == Sense::kSight) {
    add_sight(moment, pair, reference.sight(), level);
  } else {
    add_hearing(moment, ruling, pair, reference.hearing(), level);
  }
}

void ReplayRecorder::add_sight(const Moment& moment, const reference::Pair& pair, const reference::Sight& sight,
                               const Level& level) {
  const std::vector<Vec3d> points = sight.aim_points(pair);
  for (std::size_t i = 0; i < std::min(points.size(), kMostRaysShown); ++i) {
    const double share = sight.share_left(pair, points[i]);
    add_ray(i, moment, pair, points[i],
            share > 0 ? std::vector<reference::Obstacle>{} : sight.obstacles(pair, points[i]), share, level);
  }
}

void ReplayRecorder::add_hearing(const Moment& moment, const Ruling& ruling, const reference::Pair& pair,
                                 reference::Hearing& hearing, const Level& level) {
  if (ruling.sound_range_m <= 0 && moment.frame.tick != event_->tick) return;
  add_ray(0, moment, pair, pair.target.eye, hearing.obstacles(pair), hearing.share_left(pair), level);
  if (ruling.sound_range_m <= 0) return;
  const double reach_m = hearing.reach_m(pair, ruling.sound_range_m);
  const bool arrives = std::isfinite(ruling.travel.distance_m);
  noise_.set(frame_index(), {centimetres(pair.target.feet.x), centimetres(pair.target.feet.z), centimetres(reach_m),
                             centimetres(reach_m * widen(hearing.rule(pair).alert_share)),
                             arrives ? centimetres(ruling.travel.distance_m) : -1});
  const std::optional<reference::Walk> walk = arrives && !ruling.travel.direct ? hearing.walk(pair) : std::nullopt;
  if (!walk) return;
  TrackWriter::Values corners;
  for (const Vec3d corner : walk->corners | std::views::take(kMostWayCorners)) {
    corners.insert(corners.end(), {centimetres(corner.x), centimetres(corner.z)});
    if (moment.frame.tick == event_->tick) ground_.add(narrow(corner));
  }
  way_.set(frame_index(), std::move(corners));
}

void ReplayRecorder::add_ray(std::size_t index, const Moment& moment, const reference::Pair& pair, Vec3d to,
                             std::span<const reference::Obstacle> obstacles, double share, const Level& level) {
  const auto ray = PairSketch::Ray::through(pair.observer.eye, to, obstacles, share);
  if (index == 0 && moment.frame.tick == event_->tick) {
    kind_ = pair.observer.agent->kind;
    heights_ = cut_heights(pair, ray);
  }
  std::int64_t hit = -1;
  std::int64_t note = -1;
  if (ray.blocked_at) {
    hit = ray.to == ray.from ? 0 : thousandths(distance(ray.from, *ray.blocked_at) / distance(ray.from, ray.to));
    const std::string words = replay_text(ray_in_words(ray, obstacles, share, level, moment.names));
    std::vector<std::string>& notes = replay_.notes;
    const auto known = std::ranges::find(notes, words);
    if (known != notes.end() || notes.size() < kMostRayNotes) note = known - notes.begin();
    if (std::cmp_equal(note, notes.size())) notes.push_back(words);
  }
  TrackWriter::Values values;
  append_centimetres(values, to);
  values.insert(values.end(), {thousandths(share), hit, note});
  if (index == rays_.size()) rays_.emplace_back("ray", "");
  rays_[index].set(frame_index(), std::move(values));
}

std::optional<PairReplay> ReplayRecorder::finish(const World& world) && {
  if (!kind_) return std::nullopt;
  const Kind& kind = world.rule().kinds[*kind_];
  if (sense_ == Sense::kSight) replay_.zones = zones_to_draw(kind.sight);
  std::move(scenery_).finish(world, kind, sense_, heights_, ground_, replay_);
  for (TrackWriter& ray : rays_) replay_.tracks.push_back(std::move(ray).finish());
  for (TrackWriter* track : {&belief_, &noise_, &way_, &observer_, &target_}) {
    if (track->size() > 0) replay_.tracks.push_back(std::move(*track).finish());
  }
  return std::move(replay_);
}

}  // namespace sensebench

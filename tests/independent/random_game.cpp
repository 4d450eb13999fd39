#include "tests/independent/random_game.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <utility>

namespace sensebench::test::random_game {
namespace {

using stealth_game::kDegree;
using stealth_game::RayHit;
using stealth_game::up;

constexpr float kStandingM = 1.8F;
constexpr float kFullTurn = 360 * kDegree;

struct Pose {
  Vec feet;
  float height_m = kStandingM;

  /// A crouch scales the height.
  Vec point_at(float standing_m) const { return feet + up(standing_m * height_m / kStandingM); }
};

struct Walker {
  Pose pose;
  Vec gaze;
  float noise_m = 0;

  std::vector<Vec> path;  ///< What is left of the leg, with the next point last.
  float speed = 0;
  float heading = 0;  ///< Of the leg. This and `yaw` are in radians.
  float yaw = 0;
  float wait_s = 0;
  float footstep_in_s = 0;
  float sweep = 0;  ///< Radians to each side of `yaw`.
  float sweep_period_s = 0;
  float pitch_period_s = 0;
};

Vec facing(float yaw) { return stealth_game::yawed({1, 0, 0}, yaw); }

/// Observers, then targets.
class Crowd {
 public:
  Crowd(const GameLevel& level, const GameSettings& settings)
      : level_(level),
        observers_(settings.observers),
        dice_(settings.seed, 5),
        walkers_(observers_ + settings.targets) {
    for (Walker& walker : walkers_) {
      walker.pose.feet = level.spawn_points()[dice_.below(level.spawn_points().size())];
      walker.heading = walker.yaw = dice_.between(0, kFullTurn);
      walker.sweep = dice_.between(10, 60) * kDegree;
      walker.sweep_period_s = dice_.between(3, 8);
      walker.pitch_period_s = dice_.between(4, 11);
      walker.footstep_in_s = dice_.between(0, 0.5F);
    }
  }

  const std::vector<Walker>& walkers() const { return walkers_; }

  void advance(double time_s, float step_s) {
    for (std::size_t i = 0; i < walkers_.size(); ++i) {
      Walker& walker = walkers_[i];
      walker.wait_s -= step_s;
      if (walker.path.empty() && walker.wait_s <= 0) plan_leg(i);
      move(walker, step_s);
      const float turn = std::remainder(walker.heading - walker.yaw, kFullTurn);
      walker.yaw += std::clamp(turn, -180 * kDegree * step_s, 180 * kDegree * step_s);
      if (i < observers_) {
        const auto swing = [&](float period_s) {
          const double cycles = time_s / static_cast<double>(period_s);
          return std::sin(kFullTurn * static_cast<float>(cycles - std::floor(cycles)) + static_cast<float>(i));
        };
        const float pitch = 25 * kDegree * swing(walker.pitch_period_s);
        walker.gaze =
            facing(walker.yaw + walker.sweep * swing(walker.sweep_period_s)) * std::cos(pitch) + up(std::sin(pitch));
      } else {
        walker.gaze = facing(walker.yaw);
        make_footstep(walker, step_s);
      }
    }
  }

 private:
  void plan_leg(std::size_t index) {
    Walker& walker = walkers_[index];
    const bool target = index >= observers_;
    float heading = dice_.between(0, kFullTurn);
    // Heading for one another brings about the short distances, which chance seldom does.
    if (dice_.chance(0.25F)) {
      const Vec offset = walkers_[dice_.below(walkers_.size())].pose.feet - walker.pose.feet;
      heading = std::atan2(-offset.z, offset.x) + dice_.between(-0.3F, 0.3F);
    }
    std::vector<Vec> path = level_.walk(walker.pose.feet, facing(heading), dice_.between(3, 20));
    if (path.size() < (dice_.chance(0.1F) ? 2U : 6U)) return;  // Tries again in the next frame.
    walker.path.assign(path.rbegin(), path.rend());
    walker.heading = heading;
    const bool crouches = target && (index - observers_) % 3 == 0 && dice_.chance(0.7F);
    walker.pose.height_m = crouches ? 1 : kStandingM;
    if (crouches) {
      walker.speed = dice_.between(0.7F, 1);
    } else {
      walker.speed = dice_.chance(target ? 0.4F : 0.15F) ? dice_.between(3, 5) : dice_.between(1.1F, 1.8F);
    }
  }

  void move(Walker& walker, float step_s) {
    if (walker.path.empty()) return;
    Vec& feet = walker.pose.feet;
    for (float left_m = walker.speed * step_s; !walker.path.empty(); walker.path.pop_back()) {
      const Vec offset = walker.path.back() - feet;
      const float metres = length(flat(offset));
      if (metres > left_m) {
        feet = feet + offset * (left_m / metres);
        feet = level_.floor_at(feet).value_or(feet);
        return;
      }
      feet = walker.path.back();
      left_m -= metres;
    }
    walker.wait_s = dice_.chance(0.3F) ? dice_.between(0.3F, 2) : 0;
  }

  void make_footstep(Walker& walker, float step_s) {
    walker.noise_m = 0;
    if (walker.path.empty()) return;
    walker.footstep_in_s -= step_s;
    if (walker.footstep_in_s > 0) return;
    const bool running = walker.speed > 2;
    walker.footstep_in_s = (running ? 0.3F : 0.5F) * dice_.between(0.9F, 1.1F);
    walker.noise_m = running ? 18 : 9;
    if (walker.pose.height_m < kStandingM) walker.noise_m = 4;
  }

  const GameLevel& level_;
  std::size_t observers_;
  Dice dice_;
  std::vector<Walker> walkers_;
};

/// Where everyone was in the recent frames.
class PoseHistory {
 public:
  explicit PoseHistory(float longest_age_s) : longest_age_s_(static_cast<double>(longest_age_s)) {}

  void add(double time_s, const std::vector<Walker>& walkers) {
    Frame& frame = frames_.emplace_back();
    frame.time_s = time_s;
    for (const Walker& walker : walkers) frame.poses.push_back(walker.pose);
    while (frames_.size() > 1 && frames_[1].time_s < time_s - longest_age_s_) frames_.pop_front();
  }

  Pose aged(std::size_t walker, float age_s) const {
    const double time_s = frames_.back().time_s - static_cast<double>(age_s);
    std::size_t index = frames_.size() - 1;
    while (index > 0 && frames_[index].time_s > time_s) --index;
    const Frame& before = frames_[index];
    Pose pose = before.poses[walker];
    if (before.time_s >= time_s) return pose;
    const Frame& after = frames_[index + 1];
    const auto along = static_cast<float>((time_s - before.time_s) / (after.time_s - before.time_s));
    pose.feet = pose.feet + (after.poses[walker].feet - pose.feet) * along;
    return pose;
  }

 private:
  struct Frame {
    double time_s = 0;
    std::vector<Pose> poses;
  };

  double longest_age_s_;
  std::deque<Frame> frames_;
};

enum class Percept { kNone, kSuspicious, kAlert };

class GameSensor {
 public:
  GameSensor(const GameLevel& level, GameRule rule, GameBug bug) : level_(level), rule_(std::move(rule)), bug_(bug) {
    if (!rule_.sees_through.empty())
      glass_ = static_cast<std::size_t>(std::ranges::find(level.groups(), rule_.sees_through) - level.groups().begin());
  }

  const GameRule& rule() const { return rule_; }

  Percept see(const std::vector<Walker>& walkers, std::size_t observer, std::size_t target, const Pose& target_pose,
              bool seen_before) const {
    const Pose& pose = walkers[observer].pose;
    const Vec eye = pose.point_at(rule_.eye_height_m);
    const Vec aim = target_pose.point_at(rule_.aim_height_m);
    const float distance = length(aim - eye);
    if (distance > std::max(rule_.range_m, seen_before ? rule_.keep_range_m : 0)) return Percept::kNone;
    if (!within_angles(walkers[observer].gaze, aim - eye)) return Percept::kNone;
    const Vec start = bug_ == GameBug::kRayFromFeet ? pose.feet + up(0.05F) : eye;
    for (std::size_t i = 0; rule_.bodies_block && i < walkers.size(); ++i) {
      const Pose& body = walkers[i].pose;
      if (i != observer && i != target &&
          touches_capsule(start, aim, body.feet + up(body.height_m / 2), 0.6F, body.height_m))
        return Percept::kNone;
    }
    for (const RayHit& hit : level_.colliders().cast(start, aim)) {
      if (hit.group != glass_) return Percept::kNone;
    }
    return distance <= rule_.alert_range_m ? Percept::kAlert : Percept::kSuspicious;
  }

  Percept hear(const Pose& listener, const Walker& source, float source_eye_height_m) const {
    const float range = source.noise_m * rule_.acuity;
    const float distance = length(source.pose.feet - listener.feet);
    if (source.noise_m == 0 || distance > range) return Percept::kNone;
    const float reach =
        range * sound_share(listener.point_at(rule_.eye_height_m), source.pose.point_at(source_eye_height_m));
    if (reach == 0 || distance > reach) return Percept::kNone;
    return distance <= reach * rule_.alert_share ? Percept::kAlert : Percept::kSuspicious;
  }

 private:
  bool within_angles(Vec gaze, Vec offset) const {
    if (bug_ == GameBug::kReversedGaze) gaze = gaze * -1;
    if (bug_ == GameBug::kFlatGaze) gaze = unit(flat(gaze));
    const Vec right = right_of(gaze);
    const float ahead = dot(offset, gaze);
    const float aside = dot(offset, right);
    const float above = dot(offset, cross(right, gaze));
    const float half_angle = rule_.angle_deg * kDegree / 2;
    if (rule_.vertical_angle_deg == 0) return std::atan2(std::hypot(aside, above), ahead) <= half_angle;
    return std::atan2(std::abs(aside), ahead) <= half_angle &&
           std::atan2(std::abs(above), std::hypot(ahead, aside)) <= rule_.vertical_angle_deg * kDegree / 2;
  }

  float sound_share(Vec ear, Vec mouth) const {
    if (rule_.hearing == HearingModel::kRadius) return 1;
    float share = 1;
    std::array<float, 2> wall_start = {-1, -1};  // The faces of glass merge into walls apart from the others.
    for (const RayHit& hit : level_.colliders().cast(ear, mouth)) {
      if (rule_.hearing == HearingModel::kStraightLine) return 0;
      if (rule_.one_wall_only) return rule_.muffled_share;
      float& start = wall_start[hit.group == glass_ ? 1 : 0];
      if (hit.distance_m - start < 0.5F) continue;
      start = hit.distance_m;
      share *= rule_.muffled_share;
    }
    return share;
  }

  const GameLevel& level_;
  GameRule rule_;
  GameBug bug_;
  std::optional<std::size_t> glass_;
};

struct Mind {
  const GameSensor* sensor = nullptr;
  double next_look_s = 0;
  std::vector<Percept> seen;  ///< By target.
};

/// With its comma.
void append_cell(std::string& row, double value, int decimals) {
  std::array<char, 32> text{};
  row.append(text.data(),
             std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed, decimals).ptr);
  row += ',';
}

/// The cells up to `noise`, and its comma.
void append_walker(std::string& row, double time_s, const std::string& id_role_kind, const Walker& walker) {
  append_cell(row, time_s, 4);
  row += id_role_kind;
  const Vec feet = walker.pose.feet;
  for (const float value : {feet.x, feet.y, feet.z, walker.gaze.x, walker.gaze.y, walker.gaze.z})
    append_cell(row, static_cast<double>(value), 5);
  append_cell(row, static_cast<double>(walker.pose.height_m), 1);
  if (walker.noise_m > 0) {
    append_cell(row, static_cast<double>(walker.noise_m), 0);
  } else {
    row += ',';
  }
}

void append_targets(std::string& row, const std::vector<Percept>& percepts, bool graded) {
  for (std::size_t target = 0; target < percepts.size(); ++target) {
    if (percepts[target] == Percept::kNone) continue;
    row += row.back() == ',' ? "p" : " p";
    row += std::to_string(target);
    if (graded) row += percepts[target] == Percept::kAlert ? ":alert" : ":suspicious";
  }
}

class Game {
 public:
  Game(const GameLevel& level, const GameRule& rule, const GameSettings& settings)
      : settings_(settings),
        guard_(level, rule, settings.bug),
        sentry_(level, settings.second_rule.value_or(rule), settings.bug),
        crowd_(level, settings),
        history_(std::max(rule.target_age_s, sentry_.rule().target_age_s)),
        slips_(settings.seed, 6) {
    Dice phases(settings.seed, 7);
    for (std::size_t i = 0; i < settings.observers; ++i) {
      const GameSensor& sensor = settings.second_rule && i % 2 == 1 ? sentry_ : guard_;
      // Overdue, so that everyone looks in the first frame and is staggered from then on.
      const float first_look_s = -phases.between(0, sensor.rule().look_interval_s);
      minds_.push_back({&sensor, static_cast<double>(first_look_s), std::vector<Percept>(settings.targets)});
    }
  }

  /// Gives the frame's rows.
  std::string play_frame(double time_s, float step_s) {
    crowd_.advance(time_s, step_s);
    const std::vector<Walker>& walkers = crowd_.walkers();
    history_.add(time_s, walkers);
    std::string rows;
    for (std::size_t i = 0; i < minds_.size(); ++i) {
      const Mind& mind = minds_[i];
      if (time_s >= mind.next_look_s) look(i, time_s);
      const char* const role_and_kind = mind.sensor == &sentry_ ? ",observer,sentry," : ",observer,guard,";
      append_walker(rows, time_s, 'g' + std::to_string(i) + role_and_kind, walkers[i]);
      append_targets(rows, with_slip(mind.seen), mind.sensor->rule().graded);
      rows += ',';
      append_targets(rows, listen(i), mind.sensor->rule().graded);
      rows += '\n';
    }
    for (std::size_t target = 0; target < settings_.targets; ++target) {
      append_walker(rows, time_s, 'p' + std::to_string(target) + ",target,player,", walkers[minds_.size() + target]);
      rows += ",\n";
    }
    return rows;
  }

 private:
  void look(std::size_t observer, double time_s) {
    Mind& mind = minds_[observer];
    const GameRule& rule = mind.sensor->rule();
    for (std::size_t target = 0; target < settings_.targets; ++target) {
      const std::size_t walker = minds_.size() + target;
      mind.seen[target] = mind.sensor->see(crowd_.walkers(), observer, walker, history_.aged(walker, rule.target_age_s),
                                           mind.seen[target] != Percept::kNone);
    }
    while (rule.look_interval_s > 0 && mind.next_look_s <= time_s)
      mind.next_look_s += static_cast<double>(rule.look_interval_s);
  }

  std::vector<Percept> listen(std::size_t observer) const {
    const std::vector<Walker>& walkers = crowd_.walkers();
    std::vector<Percept> heard;
    for (std::size_t source = minds_.size(); source < walkers.size(); ++source)
      heard.push_back(
          minds_[observer].sensor->hear(walkers[observer].pose, walkers[source], guard_.rule().eye_height_m));
    return heard;
  }

  std::vector<Percept> with_slip(std::vector<Percept> seen) {
    if (!seen.empty() && slips_.chance(settings_.wrong_share)) {
      Percept& percept = seen[slips_.below(seen.size())];
      percept = percept == Percept::kNone ? Percept::kAlert : Percept::kNone;
    }
    return seen;
  }

  const GameSettings& settings_;
  GameSensor guard_;
  GameSensor sentry_;
  Crowd crowd_;
  PoseHistory history_;
  Dice slips_;
  std::vector<Mind> minds_;
};

}  // namespace

void write_trace(std::ostream& out, const GameLevel& level, const GameRule& rule, const GameSettings& settings) {
  out << "time,id,role,kind,x,y,z,fx,fy,fz,height,noise,sees,hears\n";
  Game game(level, rule, settings);
  Dice clock(settings.seed, 8);
  // Frames last 25 to 41.6 ms, in whole tenths of a millisecond so that the trace's times are exact.
  constexpr double kTickS = 1e-4;
  std::size_t step = 0;
  for (std::size_t ticks = 0; static_cast<double>(ticks) * kTickS < settings.seconds; ticks += step) {
    out << game.play_frame(static_cast<double>(ticks) * kTickS, static_cast<float>(static_cast<double>(step) * kTickS));
    step = 250 + clock.below(167);
  }
}

}  // namespace sensebench::test::random_game

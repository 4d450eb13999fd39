#include "tests/independent/stealth_recorder.hpp"

#include <algorithm>
#include <deque>
#include <iomanip>
#include <random>
#include <sstream>

namespace sensebench::test::stealth_game {
namespace {

/// What one observer believes and does.
class Brain {
 public:
  explicit Brain(float first_look_s) : next_look_s_(first_look_s) {}

  void update(const Senses& senses, const World& world, const Actor& self, float step_s, float look_interval_s) {
    if (world.time_s >= next_look_s_) {
      sees = senses.look(self, sees);
      next_look_s_ += look_interval_s;
    }
    hears = senses.listen(self);
    if (!hears.empty()) startles_.push_back({world.time_s + kStartleS, hears});
    reacts.clear();
    shouts = false;
    for (const Actor& target : world.actors) {
      if (target.kind == Kind::kPlayer) run_meter(senses, self, target, step_s);
    }
    for (; !startles_.empty() && startles_.front().due_s <= world.time_s; startles_.pop_front()) {
      for (const auto& [name, level] : startles_.front().sounds) reacts[name] = std::max(reacts[name], level);
    }
  }

  Percepts sees;
  Percepts hears;
  Percepts reacts;
  bool shouts = false;  ///< In the next frame.

 private:
  static constexpr float kStartleS = 0.25F;  ///< The designed delay from a sound to the act.

  struct Meter {
    float level = 0;
    float rate = 0;  ///< A second; it holds from one frame until the next.
    Level acted = Level::kNone;
  };
  struct Startle {
    float due_s = 0;
    Percepts sounds;
  };

  void run_meter(const Senses& senses, const Actor& self, const Actor& target, float step_s) {
    Meter& meter = meters_[target.name];
    const bool was_full = meter.level == 1;
    meter.level = std::clamp(meter.level + meter.rate * step_s, 0.0F, 1.0F);
    const bool in_view = sees.contains(target.name);
    meter.rate = in_view ? 1 / senses.seconds_to_fill(self, target) : -1 / 4.0F;
    Level level = Level::kNone;
    if (in_view && meter.level >= 0.3F) level = meter.level == 1 ? Level::kAlert : Level::kSuspicious;
    meter.acted = level;
    if (meter.acted != Level::kNone) reacts[target.name] = meter.acted;
    if (meter.level == 1 && !was_full && self.kind != Kind::kCamera) shouts = true;
  }

  float next_look_s_;
  std::map<std::string, Meter> meters_;
  std::deque<Startle> startles_;
};

std::ostream& operator<<(std::ostream& out, Vec v) { return out << v.x << ',' << v.y << ',' << v.z; }

void write_list(std::ostream& out, const Percepts& percepts) {
  const char* separator = "";
  out << ',';
  for (const auto& [name, level] : percepts) {
    out << separator << name << (level == Level::kAlert ? ":alert" : ":suspicious");
    separator = " ";
  }
}

constexpr const char* kTraceHeader =
    "time,id,role,x,y,z,noise,kind,fx,fy,fz,ex,ey,ez,height,open,sees,hears,reacts,"
    "shape,sx,sy,sz,qx,qy,qz,qw,see_through\n";

/// Light, and any eye that does not lean, are left for the judge to work out from the scenario.
void write_actor(std::ostream& out, const World& world, const Actor& actor, const Brain& brain) {
  constexpr std::array kKindColumn = {"guard", "sentry", "camera", "player"};
  out << world.time_s << ',' << actor.name << (actor.kind == Kind::kPlayer ? ",target," : ",observer,") << actor.feet
      << ',';
  if (actor.noise_m > 0) out << actor.noise_m;
  out << ',' << kKindColumn[static_cast<std::size_t>(actor.kind)] << ',' << actor.gaze << ',';
  if (actor.leaning) {
    out << actor.eye;
  } else {
    out << ",,";
  }
  out << ',' << actor.height_m << ',';
  if (&actor == &world.actors.front())
    out << (world.east_door_open ? "DoorE " : "") << (world.north_door_open ? "DoorN" : "");
  write_list(out, brain.sees);
  write_list(out, brain.hears);
  write_list(out, brain.reacts);
  out << ",,,,,,,,,\n";
}

void write_props_and_bangs(std::ostream& out, const World& world) {
  constexpr std::array kShapeColumn = {"box", "sphere", "capsule"};
  for (const Prop& prop : world.props) {
    out << world.time_s << ',' << prop.name << ",blocker," << prop.centre << std::string(14, ',')
        << kShapeColumn[static_cast<std::size_t>(prop.shape)] << ',' << prop.size << ','
        << up(std::sin(prop.yaw_radians / 2)) << ',' << std::cos(prop.yaw_radians / 2) << ',' << prop.see_through_m
        << '\n';
  }
  for (const Bang& bang : world.bangs)
    out << world.time_s << ',' << bang.name << ",sound," << bang.at << ',' << bang.range_m << std::string(21, ',')
        << '\n';
}

}  // namespace

std::string record(const Colliders& colliders, const Settings& settings) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(4) << kTraceHeader;
  std::minstd_rand random(settings.seed);
  std::vector<Brain> brains;
  for (float time_s = 0, previous_s = 0; time_s < settings.seconds;) {
    World world = world_at(time_s, previous_s);
    while (brains.size() < world.actors.size())
      brains.emplace_back(settings.look_interval_s * static_cast<float>(brains.size() % 7) / 7);
    for (std::size_t i = 0; i < brains.size(); ++i) {
      if (brains[i].shouts) world.actors[i].noise_m = 18;
    }
    const Senses senses(colliders, world, settings.bug);
    for (std::size_t i = 0; i < brains.size(); ++i) {
      const Actor& actor = world.actors[i];
      if (actor.kind != Kind::kPlayer)
        brains[i].update(senses, world, actor, time_s - previous_s, settings.look_interval_s);
      write_actor(out, world, actor, brains[i]);
    }
    write_props_and_bangs(out, world);
    previous_s = time_s;
    time_s += static_cast<float>(25 + random() % 18) / 1000;
  }
  return out.str();
}

}  // namespace sensebench::test::stealth_game

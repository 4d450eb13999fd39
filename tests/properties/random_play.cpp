#include "tests/properties/random_play.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "core/base/angle.hpp"
#include "core/navmesh/anchors.hpp"
#include "tests/properties/random_features.hpp"
#include "tests/properties/random_world.hpp"

namespace sensebench::test {
namespace {

constexpr std::uint64_t kSurfaceStreams = 5000;
constexpr std::uint64_t kAgentStreams = 10'000;

/// One id, and whoever has it at the moment. It walks through walls, and off the level.
class RandomActor {
 public:
  RandomActor(const Plot& plot, AgentId id) : plot_(plot), random_(plot.seed, kAgentStreams + id) {
    agent_.id = id;
    start_afresh();
    jump();
    // The late ones raise the id limit in the middle of the play.
    present_ = id < 2 || id < plot.agents / 2 || random_.chance(0.6);
  }

  void act(double elapsed_s) {
    const float seconds = narrow(elapsed_s);
    agent_.feet = agent_.feet + velocity_ * seconds;
    agent_.gaze = normalized(turned(agent_.gaze, sin_cos_deg(spin_deg_per_s_ * elapsed_s)));
    agent_.light = std::clamp(agent_.light + fade_per_s_ * seconds, 0.0F, 1.0F);
    // One change at a time, so that nothing else gives it away.
    switch (random_.below(120)) {
      case 0: jump(); break;
      case 1: agent_.feet = agent_.feet + random_vector(random_, 0.5F); break;
      case 2: agent_.gaze = -agent_.gaze; break;
      case 3: agent_.height_m = random_.between(0.5F, 2.2F); break;
      case 4: agent_.light = random_.between(0.0F, 1.0F); break;
      case 5: agent_.kind = random_.below(plot_.kinds); break;
      case 6: lean_ = random_vector(random_, 0.5F); break;
      case 7: velocity_ = -velocity_; break;
      case 8: present_ = false; break;
      case 9: start_afresh(); break;
      default: break;
    }
    if (present_ || !random_.chance(0.3)) return;
    present_ = true;
    if (random_.chance(0.5)) start_afresh();
    if (random_.chance(0.5)) jump();
  }

  void enter_into(Frame& frame, const World& world, const AnchorFinder& anchors) {
    if (!present_) return;
    if (plot_.on_surfaces && random_.chance(0.3)) step_onto_a_surface(world.level());
    const float eye_height = world.kind_of(agent_).sight.eye_height_m * agent_.height_m / kBodyHeight;
    agent_.eye = agent_.feet + (lean_ + Vec3{0, eye_height, 0});
    agent_.anchor = anchors.find(agent_.feet, frame.open_doors);
    frame.id_limit = std::max(frame.id_limit, agent_.id + 1);
    if (observes_) frame.observers.push_back(agent_);
    if (!is_target_) {
      if (plot_.has(Feature::kEmitters) && random_.chance(0.05)) frame.emit(agent_, random_.between(0.5F, 25.0F));
      return;
    }
    if (random_.chance(0.3)) {
      const float range_m = one_of(random_, std::array{10.0F, 20.0F, random_.between(0.5F, 15.0F), 60.0F});
      frame.sounds.push_back({static_cast<std::uint32_t>(frame.targets.size()), range_m});
    }
    frame.targets.push_back(agent_);
  }

 private:
  /// The id passes to a new agent, in the very same spot.
  void start_afresh() {
    ++agent_.generation;
    agent_.kind = random_.below(plot_.kinds);
    observes_ = agent_.id == 0 || random_.chance(0.8);
    is_target_ = agent_.id == 1 || !observes_ || random_.chance(0.2);
    const Vec3 any_way = normalized(random_vector(random_, 1));
    const Vec3 level = normalized(in_plan(any_way));
    agent_.gaze = one_of(random_, std::array{level, level, level, any_way, any_way, Vec3{1, 0, 0}});
    // Such a body faces +X however the world is turned, so a target never has one of these.
    if (!is_target_ && random_.chance(0.1)) agent_.gaze = one_of(random_, std::array{Vec3{}, Vec3{0, -1, 0}});
    if (plot_.has(Feature::kVerticalAngles) && random_.chance(0.3)) {
      const float run = one_of(random_, std::array{0.3F, 0.01F, 1e-5F, is_target_ ? 1.0F : 0.0F});
      agent_.gaze = normalized(level * run + Vec3{0, random_.chance(0.5) ? 1.0F : -1.0F, 0});
    }
    const float speed_mps = one_of(random_, std::array{0.0F, 0.0F, 0.2F, 1.5F, 6.0F});
    velocity_ = normalized(in_plan(random_vector(random_, 1))) * speed_mps;
    spin_deg_per_s_ = one_of(random_, std::array{0.0, 0.0, 20.0, -180.0, 3000.0});
    fade_per_s_ = one_of(random_, std::array{0.0F, 0.0F, -1.0F, 0.3F});
  }

  /// On whole metres agents share spots, and stand on corners and edges and in the planes of walls.
  void jump() {
    Vec3 spot = in_plan(random_vector(random_, kHalfWidthM));
    if (random_.chance(0.15)) spot = {std::round(spot.x), 0, std::round(spot.z)};
    if (spot.x > 4 && random_.chance(0.4)) spot.y = 3;
    agent_.feet = middle_of(plot_) + spot;
  }

  /// All actors choose among the same few triangles, so that many lines of sight run along one.
  void step_onto_a_surface(const Level& level) {
    Random choice(plot_.seed, kSurfaceStreams + random_.below(5));
    const auto [a, b, c] =
        level.corners(level.triangles[choice.below(static_cast<std::uint32_t>(level.triangles.size()))]);
    if (distance(a, b) < 4 * kHalfWidthM && random_.chance(0.7)) {
      const float across = random_.chance(0.2) ? 0 : random_.between(0.0F, 1.0F);
      agent_.feet = lerp(lerp(a, b, random_.between(0.0F, 1.0F)), c, across);
      return;
    }
    const Vec3d normal = normalized(cross(widen(b) - widen(a), widen(c) - widen(a)));
    agent_.feet = narrow(widen(agent_.feet) - normal * dot(normal, widen(agent_.feet) - widen(a)));
  }

  Plot plot_;
  Random random_;
  Agent agent_;
  Vec3 velocity_;
  Vec3 lean_;  ///< Of the eye, from over the feet.
  double spin_deg_per_s_ = 0;
  float fade_per_s_ = 0;
  bool present_ = true;
  bool observes_ = true;
  bool is_target_ = false;
};

std::vector<std::uint32_t> random_order(std::size_t count, Random& random) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0U);
  for (std::uint32_t i = 1; i < count; ++i) std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Plot& plot) {
  return out << fmt::format(
             "Plot{{.seed = {}, .obstacles = {}, .agents = {}, .ticks = {}, .kinds = {}, .threads = {}, .baked = {}, "
             ".offset_m = {}, .wide_triangles = {}, .on_surfaces = {}, .features = {}, .simd = {}}}",
             plot.seed, plot.obstacles, plot.agents, plot.ticks, plot.kinds, plot.threads, plot.baked, plot.offset_m,
             plot.wide_triangles, plot.on_surfaces, plot.features, plot.simd);
}

Play make_play(const Plot& plot, Sense sense) {
  Play play{.world = random_world(plot, sense)};
  const AnchorFinder anchors(play.world->navmesh(), play.world->walker_rays());
  std::vector<RandomActor> actors;
  actors.reserve(plot.agents);
  for (AgentId id = 0; id < plot.agents; ++id) actors.emplace_back(plot, id);
  RandomProps props(plot);

  Random random(plot.seed);
  const double toggles = one_of(random, std::array{0.0, 0.02, 0.2});
  const double reorders = one_of(random, std::array{0.0, 0.2, 1.0});
  Frame empty{.open_doors = std::vector<std::uint8_t>(play.world->level().doors.size())};
  for (std::uint8_t& open : empty.open_doors) open = random.chance(0.5) ? 1 : 0;
  for (; empty.tick < plot.ticks; ++empty.tick) {
    Frame frame = empty;
    for (RandomActor& actor : actors) actor.enter_into(frame, *play.world, anchors);
    props.enter_into(frame, anchors);
    empty.id_limit = frame.id_limit;
    if (random.chance(0.02)) frame.observers.clear();
    if (random.chance(0.02))
      frame = {frame.tick, frame.time_s, frame.id_limit, frame.observers, {}, {}, frame.open_doors};
    play.frames.push_back(random.chance(reorders) ? reordered(frame, random.bits()) : frame);

    const double elapsed_s = random.chance(0.08) ? random.between(0.1, 1.5) : 1.0 / 30;
    // A clock that says little has passed is no promise that little has moved.
    empty.time_s += random.chance(0.05) ? 0.001 : elapsed_s;
    for (RandomActor& actor : actors) actor.act(elapsed_s);
    props.act(elapsed_s);
    for (std::uint8_t& open : empty.open_doors) open = (open == 0) == random.chance(toggles) ? 1 : 0;
  }
  return play;
}

Play moved_play(const Play& play, double turn_deg, Vec3 shift) {
  const SinCos turn = sin_cos_deg(turn_deg);
  const auto move = [&](Vec3& point) { point = turned(point, turn) + shift; };
  Level level = play.world->level();
  NavMesh navmesh = play.world->navmesh();
  std::ranges::for_each(level.vertices, move);
  std::ranges::for_each(navmesh.vertices, move);
  for (std::array<Vec3, 3>& triangle : navmesh.surface) std::ranges::for_each(triangle, move);
  Play moved{std::make_unique<World>(std::move(level), play.world->rule(), std::move(navmesh)), play.frames};
  for (Frame& frame : moved.frames) {
    for (std::vector<Agent>* agents : {&frame.observers, &frame.targets, &frame.emitters}) {
      for (Agent& agent : *agents) {
        for (Vec3* point : {&agent.feet, &agent.eye, &agent.anchor.point}) move(*point);
        agent.gaze = turned(agent.gaze, turn);
      }
    }
    for (Blocker& blocker : frame.blockers) {
      move(blocker.centre);
      blocker.rotation = turned_by(blocker.rotation, turn_deg);
    }
  }
  return moved;
}

Frame reordered(Frame frame, std::uint64_t seed) {
  Random random(seed);
  const Frame before = frame;
  const std::vector<std::uint32_t> observers = random_order(frame.observers.size(), random);
  const std::vector<std::uint32_t> targets = random_order(frame.targets.size(), random);
  const std::vector<std::uint32_t> sounds = random_order(frame.sounds.size(), random);
  for (std::size_t i = 0; i < observers.size(); ++i) frame.observers[observers[i]] = before.observers[i];
  for (std::size_t i = 0; i < targets.size(); ++i) frame.targets[targets[i]] = before.targets[i];
  for (std::size_t i = 0; i < sounds.size(); ++i) {
    const auto [source, range_m] = before.sounds[i];
    frame.sounds[sounds[i]] = {source < Sound::kEmitterBit ? targets[source] : source, range_m};
  }
  const std::vector<std::uint32_t> blockers = random_order(frame.blockers.size(), random);
  for (std::size_t i = 0; i < blockers.size(); ++i) frame.blockers[blockers[i]] = before.blockers[i];
  return frame;
}

}  // namespace sensebench::test

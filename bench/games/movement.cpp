#include "bench/games/movement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/frames/walking.hpp"
#include "bench/games/terrain.hpp"

namespace sensebench::play {
namespace {

constexpr float kArrivedM = 0.2F;
constexpr float kAccelerationMps2 = 12;
constexpr double kStuckAfterS = 0.5;

std::vector<Crossing> walk_toward(const NavMesh& mesh, const Anchor& from, Vec3 to, OpenDoors doors) {
  return walk_straight(mesh, from, normalized(in_plan(to - from.point)), widen(plan_distance(from.point, to)), doors);
}

/// A corner lies on a wall, so a walk to it may end a hair short.
bool gets_there(const std::vector<Crossing>& walk, Vec3 from, Vec3 to) {
  return walk.back().distance_m >= widen(plan_distance(from, to)) - 0.01;
}

}  // namespace

void MovementRecord::add_turn(Vec3 before, Vec3 after, double tick_s, SinCos limit) {
  if (before == after) return;
  constexpr double kRounding = 1e-6;
  const double cosine = dot(widen(before), widen(after));
  if (cosine < limit.cos - kRounding) ++sharp_turns;
  const double turn_deg = std::atan2(length(cross(widen(before), widen(after))), cosine) / std::numbers::pi * 180;
  sharpest_turn_deg_per_s = std::max(sharpest_turn_deg_per_s, turn_deg / tick_s);
}

MovementRecord& MovementRecord::operator+=(const MovementRecord& other) {
  paths += other.paths;
  late_paths += other.late_paths;
  longest_wait_ticks = std::max(longest_wait_ticks, other.longest_wait_ticks);
  most_nodes_asked = std::max(most_nodes_asked, other.most_nodes_asked);
  stuck += other.stuck;
  sharp_turns += other.sharp_turns;
  sharpest_turn_deg_per_s = std::max(sharpest_turn_deg_per_s, other.sharpest_turn_deg_per_s);
  return *this;
}

Movement::Movement(const World& world, const MovementSpec& spec, double tick_s)
    : mesh_(world.navmesh()),
      spec_(spec),
      tick_s_(tick_s),
      turn_a_tick_(sin_cos_deg(std::min(spec.turn_deg_per_s * tick_s, 180.0))),
      anchors_(mesh_, world.walker_rays()),
      detour_(mesh_),
      query_(detour_) {}

void Movement::begin_tick(OpenDoors doors) {
  ++tick_;
  doors_ = doors;
  detour_.set_doors(doors);
  owed_nodes_ -= std::min<std::uint64_t>(owed_nodes_, spec_.planning_nodes);
  asked_nodes_ = 0;
}

void Movement::send(Walker& walker, Vec3 goal, float top_speed_mps) {
  if (!walker.at.valid()) return;
  walker.top_speed_mps = top_speed_mps;
  // A walker that is still waiting for its path does not give up its place in the queue for a small change.
  const float slack_m = std::max(walker.ready_tick ? 2 : kArrivedM, distance(walker.at.point, goal) / 10);
  if (walker.goal && distance(*walker.goal, goal) <= slack_m) return;
  walker.goal = goal;
  plan(walker);
}

void Movement::plan(Walker& walker) {
  walker.new_way.clear();
  const Anchor goal = anchors_.find(*walker.goal, doors_);
  const std::vector<Crossing> straight =
      walk_toward(mesh_, walker.at, goal.valid() ? goal.point : *walker.goal, doors_);
  std::uint64_t nodes = straight.size();
  if (straight.back().polygon == goal.polygon && gets_there(straight, walker.at.point, goal.point)) {
    walker.new_way.push_back(goal.point);
  } else {
    nodes += query_.walk(walker.at, goal, &walker.new_way).nodes;
    std::ranges::reverse(walker.new_way);
  }

  owed_nodes_ += nodes;
  const std::uint64_t wait = (owed_nodes_ - 1) / spec_.planning_nodes;
  walker.ready_tick = tick_ + wait;
  ++record_.paths;
  if (wait > spec_.path_ticks) ++record_.late_paths;
  record_.longest_wait_ticks = std::max(record_.longest_wait_ticks, wait);
  record_.most_nodes_asked = std::max(record_.most_nodes_asked, asked_nodes_ += nodes);
}

/// A corner is behind it once it stands there, or is near and has a straight way to the one after.
void Movement::pass_corners(Walker& walker) const {
  constexpr float kOnCornerM = 0.02F;
  constexpr float kNearCornerM = 0.5F;
  std::vector<Vec3>& way = walker.way;
  for (; !way.empty(); way.pop_back()) {
    const float gap_m = plan_distance(walker.at.point, way.back());
    if (gap_m <= (way.size() == 1 ? kArrivedM : kOnCornerM)) continue;
    if (way.size() == 1 || gap_m > kNearCornerM) return;
    const Vec3 after = way[way.size() - 2];
    if (!gets_there(walk_toward(mesh_, walker.at, after, doors_), walker.at.point, after)) return;
  }
}

void Movement::turn(Vec3& direction, Vec3 wanted) {
  const Vec3 before = direction;
  direction = turn_toward(direction, wanted, turn_a_tick_);
  record_.add_turn(before, direction, tick_s_, turn_a_tick_);
}

void Movement::step(Walker& walker) {
  if (walker.ready_tick && *walker.ready_tick <= tick_) {
    walker.ready_tick.reset();
    walker.way.swap(walker.new_way);
  }
  pass_corners(walker);

  float wanted_mps = 0;
  float room_m = Box3::kFar;
  if (!walker.way.empty()) {
    const Vec3 ahead = in_plan(walker.way.back() - walker.at.point);
    turn(walker.heading, normalized(ahead));
    room_m = length(ahead);
    // It slows for a turn and stops for one past a right angle, so it cannot circle a corner for ever.
    wanted_mps = walker.top_speed_mps * std::max(dot(walker.heading, normalized(ahead)), 0.0F);
  }
  const float change_mps = kAccelerationMps2 * narrow(tick_s_);
  walker.speed_mps = std::clamp(wanted_mps, walker.speed_mps - change_mps, walker.speed_mps + change_mps);
  const float step_m = std::min(walker.speed_mps * narrow(tick_s_), room_m);
  if (step_m <= 0) return;

  const Vec3 before = walker.at.point;
  walker.at = slide(mesh_, walker.at, before + walker.heading * step_m, doors_);
  const bool blocked = !walker.way.empty() && plan_distance(before, walker.at.point) < step_m / 4;
  walker.blocked_s = blocked ? walker.blocked_s + tick_s_ : 0;
  if (walker.blocked_s >= kStuckAfterS && !walker.ready_tick) {
    walker.blocked_s = 0;
    ++record_.stuck;
    plan(walker);
  }
}

}  // namespace sensebench::play

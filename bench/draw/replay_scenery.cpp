#include "bench/draw/replay_scenery.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "bench/draw/plan.hpp"
#include "bench/draw/section.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

/// In one frame.
constexpr std::size_t kMostAgentsShown = 12;
constexpr std::size_t kMostBlockersShown = 8;
constexpr std::size_t kMostSoundsShown = 4;
/// In a whole replay. A number takes about three bytes.
constexpr std::size_t kMostExtras = 48;
constexpr std::size_t kMostExtraNumbers = 16'000;
constexpr std::size_t kMostMovingDoors = 16;

/// How far a ball is from the line; none if it is on another storey.
std::optional<double> off_line_m(PlanEdge line, Vec3 centre, double radius_m = 0) {
  constexpr double kStoreyM = 2.5;
  const Vec3d point = widen(centre);
  if (point.y - radius_m > std::max(line.from.y, line.to.y) + kStoreyM ||
      point.y + radius_m < std::min(line.from.y, line.to.y) - kStoreyM)
    return std::nullopt;
  const Vec3d along = in_plan(line.to - line.from);
  const double share =
      along == Vec3d{} ? 0 : std::clamp(dot(point - line.from, along) / length_squared(along), 0.0, 1.0);
  return plan_distance(point, lerp(line.from, line.to, share)) - radius_m;
}

/// The few things of a kind that are nearest to the line, each once and in order.
template <typename Thing>
class NearestToLine {
 public:
  explicit NearestToLine(std::size_t most) : most_(most) {}

  void offer(const Thing& thing, std::optional<double> metres) {
    if (!metres || (kept_.size() == most_ && *metres > kept_.rbegin()->first.first)) return;
    kept_.emplace(std::pair(*metres, thing.id), &thing);
    if (kept_.size() > most_) kept_.erase(std::prev(kept_.end()));
  }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [rank, thing] : kept_) visit(*thing, rank.first);
  }

 private:
  std::size_t most_;
  std::map<std::pair<double, AgentId>, const Thing*> kept_;
};

bool is_agent(const Agent& agent, const Agent* other) { return other != nullptr && other->id == agent.id; }

TrackWriter::Values blocker_values(const Blocker& blocker) {
  const Blocker core{.size = blocker.core() * 2, .rotation = blocker.rotation};
  std::vector<std::pair<std::int64_t, std::int64_t>> corners;
  for (const Vec3d point : silhouette(core, {})) {
    const std::pair corner(centimetres(point.x), centimetres(point.z));
    if (std::ranges::count(corners, corner) == 0) corners.push_back(corner);
  }
  TrackWriter::Values values{centimetres(widen(blocker.centre.x)), centimetres(widen(blocker.centre.z)),
                             centimetres(widen(blocker.radius_m()))};
  for (const auto& [x, z] : corners) values.insert(values.end(), {x, z});
  return values;
}

}  // namespace

void ReplayScenery::add(const Frame& frame, const FrameSource& names, PlanEdge line, const Agent* observer,
                        const Agent* target) {
  open_.emplace_back(frame.open_doors.begin(), frame.open_doors.end());
  add_agents(frame, names, line, observer, target);
  add_blockers(frame, names, line);
  add_sounds(frame, names, line, target);
}

void ReplayScenery::set(const char* role, const std::string& name, double off_line_m, const Box3& ground,
                        TrackWriter::Values values) {
  auto found = extras_.find({role, name});
  if (found == extras_.end()) found = extras_.emplace(std::pair(role, name), Extra{{role, name}, off_line_m}).first;
  Extra& extra = found->second;
  extra.track.set(open_.size() - 1, std::move(values));
  extra.nearest_m = std::min(extra.nearest_m, off_line_m);
  extra.ground.add(ground.min);
  extra.ground.add(ground.max);
}

void ReplayScenery::add_agents(const Frame& frame, const FrameSource& names, PlanEdge line, const Agent* observer,
                               const Agent* target) {
  NearestToLine<Agent> nearest(kMostAgentsShown);
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      if (!is_agent(agent, observer) && !is_agent(agent, target)) nearest.offer(agent, off_line_m(line, agent.feet));
    }
  }
  nearest.for_each([&](const Agent& agent, double metres) {
    const Vec3d feet = widen(agent.feet);
    const Vec3d gaze = normalized(in_plan(widen(agent.gaze)));
    set("agent", names.name_of(agent.id), metres, {agent.feet, agent.feet},
        {centimetres(feet.x), centimetres(feet.z), thousandths(gaze.x), thousandths(gaze.z)});
  });
}

void ReplayScenery::add_blockers(const Frame& frame, const FrameSource& names, PlanEdge line) {
  const auto reach_m = [](const Blocker& blocker) { return length(blocker.core()) + blocker.radius_m(); };
  NearestToLine<Blocker> nearest(kMostBlockersShown);
  for (const Blocker& blocker : frame.blockers)
    nearest.offer(blocker, off_line_m(line, blocker.centre, widen(reach_m(blocker))));
  nearest.for_each([&](const Blocker& blocker, double metres) {
    set(blocker.see_through_m > 0 ? "smoke" : "blocker", names.name_of(blocker.id), metres,
        grown({blocker.centre, blocker.centre}, reach_m(blocker), 0), blocker_values(blocker));
  });
}

void ReplayScenery::add_sounds(const Frame& frame, const FrameSource& names, PlanEdge line, const Agent* target) {
  NearestToLine<Agent> nearest(kMostSoundsShown);
  for (const Sound& sound : frame.sounds) {
    const Agent& source = frame.source_of(sound);
    // The target's own comes before all others.
    nearest.offer(source, is_agent(source, target) ? -1 : off_line_m(line, source.feet));
  }
  nearest.for_each([&](const Agent& source, double metres) {
    set("sound", names.name_of(source.id), metres, {source.feet, source.feet},
        {centimetres(widen(source.feet.x)), centimetres(widen(source.feet.z))});
  });
}

void ReplayScenery::draw_walls(const Level& level, const GroupMask& walls, Sense sense, const CutHeights& heights,
                               const Canvas& canvas, PairReplay& replay) const {
  GroupMask fixed_walls = walls;
  for (std::size_t i = 0; i < walls.size(); ++i) fixed_walls[i] = walls[i] && level.groups[i].door == kNoDoor;
  const std::vector<PlanEdge> other = cut_level(level, fixed_walls, Section::level_at(heights.other_m), canvas.view());

  std::vector<PlanEdge> stopping;
  std::vector<PlanEdge> passing;
  std::map<DoorId, std::vector<PlanEdge>> doors;
  for_each_cut(level, GroupMask(walls.size(), true), Section::level_at(heights.main_m), canvas.view(),
               [&](std::uint32_t group, const PlanEdge& edge) {
                 const DoorId door = level.groups[group].door;
                 (door != kNoDoor ? doors[door] : (walls[group] ? stopping : passing)).push_back(edge);
               });

  // The doors that move nearest to the middle of the plan get tracks. The others stay as they are in the marked frame.
  std::multimap<double, DoorId> by_distance;
  const Vec3d middle = (widen(canvas.view().min) + widen(canvas.view().max)) / 2;
  for (const auto& [door, edges] : doors) by_distance.emplace(plan_distance(edges.front().from, middle), door);
  std::array<std::vector<PlanEdge>, 2> still;
  std::size_t moving = 0;
  for (const DoorId door : by_distance | std::views::values) {
    TrackWriter track("door", level.doors[door]);
    for (std::size_t frame = 0; frame < open_.size(); ++frame) track.set(frame, {was_open(frame, door) ? 1 : 0});
    const std::vector<PlanEdge>& edges = doors.at(door);
    if (track.size() > 2 && moving++ < kMostMovingDoors) {
      replay.tracks.emplace_back(std::move(track).finish()).path = canvas.path_of(edges, 400);
    } else {
      std::ranges::copy(edges, std::back_inserter(still[was_open(replay.marked, door) ? 1 : 0]));
    }
  }

  const auto add_layer = [&](const char* role, std::string label, const std::vector<PlanEdge>& edges,
                             std::size_t max_bytes) {
    if (!edges.empty()) replay.plan.layers.push_back({role, std::move(label), canvas.path_of(edges, max_bytes)});
  };
  add_layer("low",
            fmt::format("{} at y = {:.2f}", heights.one_storey ? "low obstacles" : "target's storey", heights.other_m),
            other, 4000);
  add_layer("passing", fmt::format("lets {} through", sense == Sense::kSight ? "sight" : "sound"), passing, 2500);
  add_layer("walls", fmt::format("walls at y = {:.2f}", heights.main_m), stopping, 8000);
  add_layer("door", "shut door", still[0], 1500);
  add_layer("door open", "open door", still[1], 1500);
}

void ReplayScenery::finish(const World& world, const Kind& kind, Sense sense, const CutHeights& heights,
                           const Box3& ground, PairReplay& replay) && {
  const Canvas canvas(grown(ground, 3 + 0.1F * std::max(ground.size().x, ground.size().z), 0));
  const Vec3d origin = canvas.to_pixels({});
  const Vec3d size = canvas.size_px();
  replay.plan = {.size_px = {size.x, size.z},
                 .origin_px = {origin.x, origin.z},
                 .pixels_per_m = 1 / canvas.metres(1),
                 .bar_m = round_length(canvas.metres(200))};

  Box3 storeys = canvas.view();
  storeys.min.y = ground.min.y - 1;
  storeys.max.y = ground.max.y + 1;
  replay.plan.layers.push_back({"floor", "navmesh", canvas.path_of(navmesh_outline(world.navmesh(), storeys), 6000)});
  draw_walls(world.level(), walls_to(kind, sense), sense, heights, canvas, replay);

  std::multimap<double, TrackWriter*> in_view;
  for (Extra& extra : extras_ | std::views::values) {
    if (extra.ground.overlaps(canvas.view())) in_view.emplace(extra.nearest_m, &extra.track);
  }
  std::size_t numbers = 0;
  for (TrackWriter* track : in_view | std::views::values | std::views::take(kMostExtras)) {
    numbers += track->size();
    if (numbers > kMostExtraNumbers) break;
    replay.tracks.push_back(std::move(*track).finish());
  }
}

}  // namespace sensebench

#include "core/senses/anchor_keeper.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "core/navmesh/query.hpp"

namespace sensebench::library {
namespace {

bool stands_at(float floor_y, Vec3 feet) {
  return all_true(floor_y >= feet.y - AnchorFinder::kHoverM, floor_y <= feet.y + AnchorFinder::kAnkleM);
}

}  // namespace

AnchorKeeper::Outline::Outline(const NavMesh& mesh, PolygonId polygon, const Box3& bounds)
    : origin(bounds.min), is_level(bounds.min.y == bounds.max.y) {
  const std::span<const NavEdge> edges = mesh.edges_of(polygon);
  offset.fill(-1);
  if (edges.size() > kEdges) return;
  // Within the bounds, each of the few roundings in depths() is below 2^-23 of their diagonal.
  const double margin_m = 2e-6 * widen(distance(bounds.min, bounds.max));
  for (std::size_t lane = 0; lane < kEdges; ++lane) {
    const Vec3d from = widen(mesh.vertices[edges[lane % edges.size()].vertex]);
    const Vec3d to = widen(mesh.vertices[edges[(lane + 1) % edges.size()].vertex]);
    const Vec3d along = normalized(in_plan(to - from));
    normal_x[lane] = narrow(along.z);
    normal_z[lane] = narrow(-along.x);
    offset[lane] = narrow(plan_side(from, from + along, widen(origin)) - margin_m);
  }
}

inline AnchorKeeper::Outline::Column AnchorKeeper::Outline::depths(Vec3 point) const {
  const Vec3 at = point - origin;
  Column depths;
  for (std::size_t lane = 0; lane < kEdges; ++lane)
    depths[lane] = normal_x[lane] * at.x + normal_z[lane] * at.z + offset[lane];
  return depths;
}

AnchorKeeper::AnchorKeeper(const World& world)
    : world_(world), finder_(world.navmesh(), world.walker_rays()), earshot_(std::size_t{kCellsASide} * kCellsASide) {
  outlines_.reserve(world.navmesh().polygons.size());
  for (const Box3& bounds : polygon_bounds(world.navmesh()))
    outlines_.emplace_back(world.navmesh(), static_cast<PolygonId>(outlines_.size()), bounds);
}

inline std::uint32_t AnchorKeeper::cell_along(float metres) {
  // No place is as far out as this shift, so the conversion rounds down.
  constexpr double kShiftCells = 1U << 24U;
  return static_cast<std::uint32_t>(static_cast<int>(widen(metres) / widen(kCellM) + kShiftCells));
}

void AnchorKeeper::mark_earshot(Vec3 source, float reach_m) {
  const float radius_m = reach_m + 0.1F;
  if (radius_m > kCellM * (kCellsASide / 2.0F - 1)) {
    std::ranges::fill(earshot_, 1);
    return;
  }
  const std::uint32_t middle = cell_along(source.z);
  for (std::uint32_t row = cell_along(source.z - radius_m); row <= cell_along(source.z + radius_m); ++row) {
    const float gap_m = kCellM * std::max(static_cast<float>(std::max(row, middle) - std::min(row, middle)) - 1, 0.0F);
    const float half_m = std::sqrt(std::max(radius_m * radius_m - gap_m * gap_m, 0.0F));
    const std::uint32_t first = cell_along(source.x - half_m);
    const std::uint32_t count = cell_along(source.x + half_m) + 1 - first;
    const std::uint32_t before_fold = std::min(count, kCellsASide - first % kCellsASide);
    std::uint8_t* cells = &earshot_[std::size_t{row % kCellsASide} * kCellsASide];
    std::fill_n(cells + first % kCellsASide, before_fold, 1);
    std::fill_n(cells, count - before_fold, 1);
  }
}

// Left until they came within earshot, the searches for a new crowd would slow its first seconds.
void AnchorKeeper::find_newcomers(const Frame& frame) {
  const std::size_t known = last_polygons_.size();
  if (known == frame.id_limit) return;
  keep_room(last_polygons_, frame.id_limit);
  last_polygons_.resize(frame.id_limit);
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      if (agent.id < known) continue;
      const Anchor anchor = finder_.find(agent.feet, frame.open_doors);
      if (anchor.valid()) last_polygons_[agent.id] = anchor.polygon;
    }
  }
}

Due AnchorKeeper::update(Roster& roster) {
  Frame& frame = roster.frame();
  find_newcomers(frame);
  walkers_.reserve_more(frame.observers.size() + frame.id_limit);
  listeners_.clear();
  listeners_.reserve_more(frame.observers.size());
  if (frame.sounds.empty()) return {};

  std::ranges::fill(earshot_, 0);
  for (const Sound& sound : frame.sounds) {
    Agent& source = sound.source < Sound::kEmitterBit ? frame.targets[sound.source]
                                                      : frame.emitters[sound.source - Sound::kEmitterBit];
    if (roster.slot(source.id).is_agent()) {
      walkers_.add({&source});
    } else {
      source.anchor = finder_.below(source.feet, frame.open_doors);
    }
    float reach_m = 0;
    for (const Kind& kind : world_.rule().kinds) reach_m = std::max(reach_m, kind.hearing.range_m(sound.range_m));
    mark_earshot(source.feet, reach_m);
  }
  for (std::uint32_t index = 0; index < frame.observers.size(); ++index) {
    const Vec3 feet = frame.observers[index].feet;
    const std::uint32_t row = cell_along(feet.z) % kCellsASide;
    listeners_.push_if(index, earshot_[row * kCellsASide + cell_along(feet.x) % kCellsASide] != 0);
  }
  for (const std::uint32_t index : listeners_.all()) walkers_.push_if({&frame.observers[index]}, true);
  if (outlines_.empty()) walkers_.clear();
  for (Walker& walker : walkers_.all()) walker.polygon = last_polygons_[walker.agent->id];

  constexpr int kMostSteps = 6;
  settle();
  for (int steps = 0; steps < kMostSteps; ++steps) {
    step(frame.open_doors);
    settle();
  }
  for (const Walker& walker : walkers_.drain()) search(walker, frame.open_doors);
  return listeners_.all();
}

void AnchorKeeper::settle() {
  constexpr std::size_t kAhead = 12;
  const std::span<const Walker> walkers = walkers_.drain();
  for (std::size_t i = 0; i < walkers.size(); ++i) {
    prefetch_record(outlines_[walkers[std::min(i + kAhead, walkers.size() - 1)].polygon]);
    const auto [agent, polygon] = walkers[i];
    const Outline& outline = outlines_[polygon];
    const Vec3 feet = agent->feet;
    std::int32_t signs = 0;
    for (const float depth : outline.depths(feet)) signs |= std::bit_cast<std::int32_t>(depth);
    const bool inside = signs >= 0;
    const float floor_y = outline.is_level || !inside ? outline.origin.y : height_at(world_.navmesh(), polygon, feet);
    agent->anchor = {polygon, {feet.x, floor_y, feet.z}};
    last_polygons_[agent->id] = polygon;
    walkers_.push_if({agent, polygon}, !all_true(inside, stands_at(floor_y, feet)));
  }
}

void AnchorKeeper::step(OpenDoors doors) {
  for (const Walker walker : walkers_.drain()) {
    const Outline::Column depths = outlines_[walker.polygon].depths(walker.agent->feet);
    const auto edge = static_cast<std::size_t>(std::ranges::min_element(depths) - depths.begin());
    const std::span<const NavEdge> edges = world_.navmesh().edges_of(walker.polygon);
    const PolygonId beyond = depths[edge] < 0 && edges.size() <= Outline::kEdges ? edges[edge].neighbour : kNoPolygon;
    if (beyond == kNoPolygon) search(walker, doors);
    walkers_.push_if({walker.agent, beyond}, beyond != kNoPolygon);
  }
}

void AnchorKeeper::search(const Walker& walker, OpenDoors doors) {
  Agent& agent = *walker.agent;
  // Feet on the very edge, or on a polygon with many edges, need only the exact test.
  if (covers_in_plan(world_.navmesh(), walker.polygon, agent.feet)) {
    agent.anchor.point.y = height_at(world_.navmesh(), walker.polygon, agent.feet);
    if (stands_at(agent.anchor.point.y, agent.feet)) return;
  }
  agent.anchor = finder_.find(agent.feet, doors);
  if (agent.anchor.valid()) last_polygons_[agent.id] = agent.anchor.polygon;
}

}  // namespace sensebench::library

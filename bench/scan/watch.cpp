#include "bench/scan/watch.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/scan/batches.hpp"
#include "bench/scan/watch_rounds.hpp"
#include "bench/scan/watch_sight.hpp"
#include "bench/scan/watch_way.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench::scan {
namespace {

constexpr float height_in(Stance stance) { return stance == Stance::kStanding ? kBodyHeight : kCrouchHeightM; }

/// The cells in blocks of 8 m square.
std::vector<std::vector<CellId>> blocks_of(const GroundCells& ground) {
  std::map<std::pair<std::int32_t, std::int32_t>, std::vector<CellId>> by_place;
  for (CellId id = 0; id < ground.cells.size(); ++id)
    by_place[{ground.cells[id].row >> 4, ground.cells[id].column >> 4}].push_back(id);
  std::vector<std::vector<CellId>> blocks;
  for (auto& entry : by_place) blocks.push_back(std::move(entry.second));
  return blocks;
}

/// Floods outward from `cells`, adding the unwatched cells that are not yet marked, in order of their distance.
void flood_unwatched(const GroundCells& ground, std::span<const float> shares, std::vector<bool>& marked,
                     std::vector<CellId>& cells) {
  for (const CellId cell : cells) marked[cell] = true;
  for (std::size_t done = 0; done < cells.size(); ++done) {
    for (const GroundCells::Link& link : ground.links_of(cells[done])) {
      if (marked[link.to] || shares[link.to] > 0) continue;
      marked[link.to] = true;
      cells.push_back(link.to);
    }
  }
}

/// The cell that is furthest from the region's rim. A centroid could lie outside it.
CellId heart_of(const GroundCells& ground, std::span<const float> shares, std::span<const CellId> region,
                std::vector<bool>& marked) {
  std::vector<CellId> inward;
  std::ranges::copy_if(region, std::back_inserter(inward), [&](CellId cell) {
    const std::span<const GroundCells::Link> links = ground.links_of(cell);
    return links.size() < 4 || std::ranges::any_of(links, [&](const auto& link) { return shares[link.to] > 0; });
  });
  std::ranges::stable_sort(inward, {}, [&](CellId cell) { return ground.cells[cell].area_m2; });
  flood_unwatched(ground, shares, marked, inward);
  return inward.empty() ? region.front() : inward.back();
}

void find_unwatched(const GroundCells& ground, StanceWatch& watch) {
  constexpr double kLeastAreaM2 = 0.2;  // Less is a sliver of a cell.
  std::vector<bool> in_region(ground.cells.size());
  std::vector<bool> measured(ground.cells.size());
  for (CellId seed = 0; seed < ground.cells.size(); ++seed) {
    if (in_region[seed] || watch.shares[seed] > 0) continue;
    std::vector<CellId> region{seed};
    flood_unwatched(ground, watch.shares, in_region, region);
    Finding finding{.kind = FindingKind::kUnwatched,
                    .at = ground.cells[heart_of(ground, watch.shares, region, measured)].anchor.point};
    for (const CellId id : region) {
      const Cell& cell = ground.cells[id];
      const Vec3 corner{static_cast<float>(cell.column) * Cell::kSizeM, cell.anchor.point.y,
                        static_cast<float>(cell.row) * Cell::kSizeM};
      finding.extent.add(corner);
      finding.extent.add(corner + Vec3{Cell::kSizeM, 0, Cell::kSizeM});
      finding.size += widen(cell.area_m2);
    }
    finding.ground_m2 = finding.size;
    watch.unwatched_m2 += finding.size;
    if (finding.size >= kLeastAreaM2) watch.unwatched.push_back(std::move(finding));
  }
  std::ranges::stable_sort(watch.unwatched, std::greater{}, &Finding::size);
}

Anchor end_of_journey(const Site& site, const GroundCells& ground, Vec3 feet, std::string_view flag) {
  const Anchor anchor = AnchorFinder(site.world.navmesh(), site.world.walker_rays()).find(feet, {});
  if (anchor.valid() && ground.cell_at(anchor)) return anchor;
  throw Error(fmt::format("{} is {},{},{}, {}", flag, feet.x, feet.y, feet.z,
                          anchor.valid() ? "on a floor that is not joined to the reachable ground; choose another "
                                           "point, or scan that floor by setting crowd.near"
                                         : "over 2 m from any floor; choose a point where an agent can stand"));
}

}  // namespace

std::optional<Watch> watch_ground(const Site& site, const GroundCells& ground, const std::optional<Journey>& journey,
                                  Monitor& monitor) {
  if (std::ranges::none_of(site.scenario.placements, observes, &Placement::role)) return std::nullopt;
  const Anchor start = journey ? end_of_journey(site, ground, journey->from, "--from") : Anchor{};
  const Anchor goal = journey ? end_of_journey(site, ground, journey->to, "--to") : Anchor{};

  const Rounds rounds = play_rounds(site, monitor);
  Watch watch{.observers = static_cast<std::uint32_t>(rounds.rounds.size()), .period_s = rounds.period_s};
  for (const Cell& cell : ground.cells) watch.ground_m2 += widen(cell.area_m2);
  for (StanceWatch& stance : watch.stances) stance.shares.resize(ground.cells.size());

  const OccludersByKind occluders = occluders_for(site.world, rounds);
  std::deque<RoundsSight> sights;
  while (sights.size() < site.workers.threads()) sights.emplace_back(site, rounds, occluders);
  const std::vector<std::vector<CellId>> blocks = blocks_of(ground);
  run_in_batches(site.workers, blocks.size(), monitor, "watching the ground",
                 [&](std::size_t block, std::size_t thread) {
                   std::vector<Vec3> feet;
                   for (const CellId cell : blocks[block]) feet.push_back(ground.cells[cell].anchor.point);
                   for (std::size_t stance = 0; stance < kStances.size(); ++stance) {
                     const std::vector<float> shares = sights[thread].shares(feet, height_in(kStances[stance]));
                     for (std::size_t i = 0; i < shares.size(); ++i)
                       watch.stances[stance].shares[blocks[block][i]] = shares[i];
                   }
                 });

  for (StanceWatch& stance : watch.stances) find_unwatched(ground, stance);
  if (!journey) return watch;
  run_in_batches(site.workers, kStances.size(), monitor, "seeking an unseen way",
                 [&](std::size_t index, std::size_t thread) {
                   StanceWatch& stance = watch.stances[index];
                   stance.way = find_unseen_way(site.world.navmesh(), ground, stance.shares, sights[thread],
                                                height_in(kStances[index]), start, goal);
                 });
  return watch;
}

}  // namespace sensebench::scan

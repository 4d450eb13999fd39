#include "bench/scan/watch_way.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "bench/frames/walking.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

/// A lazy shortest path search: only the links of a way that is found are tested, and one that is seen is struck out.
class UnseenWayFinder {
 public:
  UnseenWayFinder(const NavMesh& mesh, const GroundCells& ground, std::span<const float> shares, RoundsSight& sight,
                  float height_m, const Anchor& start, const Anchor& goal)
      : mesh_(mesh),
        ground_(ground),
        shares_(shares),
        sight_(sight),
        height_m_(height_m),
        start_(start),
        goal_(goal),
        start_cell_(*ground.cell_at(start)),
        goal_cell_(*ground.cell_at(goal)),
        verdicts_(ground.links.size(), Verdict::kUntested) {
    for (const NavEdge& edge : mesh.edges) {
      if (edge.door != kNoDoor && edge.door >= open_doors_.size()) open_doors_.resize(edge.door + 1, 1);
    }
  }

  UnseenWay find() {
    UnseenWay way{.start_watched = sight_.ever_sees_any(std::span(&start_.point, 1), height_m_),
                  .goal_watched = sight_.ever_sees_any(std::span(&goal_.point, 1), height_m_)};
    if (way.start_watched || way.goal_watched) return way;
    way.corners = straightened(unseen_steps());
    for (std::size_t i = 1; i < way.corners.size(); ++i)
      way.length_m += distance(widen(way.corners[i - 1]), widen(way.corners[i]));
    return way;
  }

 private:
  enum class Verdict : std::uint8_t { kUntested, kUnseen, kSeen };
  struct Step {
    CellId from = 0;
    std::uint32_t link = 0;
  };

  const Anchor& point_of(CellId cell) const {
    return cell == start_cell_ ? start_ : (cell == goal_cell_ ? goal_ : ground_.cells[cell].anchor);
  }

  /// Whether any point of a polyline is ever seen.
  bool is_seen(std::span<const Vec3> line) {
    constexpr float kSpacingM = 0.05F;
    constexpr std::size_t kBatch = 128;
    std::vector<Vec3> points;
    for (std::size_t leg = 1; leg < line.size(); ++leg) {
      const auto parts = static_cast<int>(std::ceil(distance(line[leg - 1], line[leg]) / kSpacingM));
      for (int part = 1; part <= parts; ++part)
        points.push_back(lerp(line[leg - 1], line[leg], static_cast<float>(part) / static_cast<float>(parts)));
    }
    for (std::size_t first = 0; first < points.size(); first += kBatch) {
      if (sight_.ever_sees_any(std::span(points).subspan(first, std::min(kBatch, points.size() - first)), height_m_))
        return true;
    }
    return false;
  }

  /// A*, over the links that are not known to be seen. Empty if there is no way.
  std::vector<Step> shortest_steps() const {
    std::vector<float> walked_m(ground_.cells.size(), std::numeric_limits<float>::infinity());
    std::vector<Step> reached_by(ground_.cells.size());
    const auto estimate_m = [&](CellId cell) { return walked_m[cell] + distance(point_of(cell).point, goal_.point); };
    using Entry = std::pair<float, CellId>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    walked_m[start_cell_] = 0;
    open.emplace(estimate_m(start_cell_), start_cell_);
    while (!open.empty() && open.top().second != goal_cell_) {
      const auto [queued_m, cell] = open.top();
      open.pop();
      if (queued_m > estimate_m(cell)) continue;
      for (std::uint32_t link = ground_.first_link[cell]; link < ground_.first_link[cell + 1]; ++link) {
        const CellId to = ground_.links[link].to;
        if (verdicts_[link] == Verdict::kSeen || (shares_[to] > 0 && to != goal_cell_)) continue;
        const float length_m = walked_m[cell] + distance(point_of(cell).point, point_of(to).point);
        if (length_m >= walked_m[to]) continue;
        walked_m[to] = length_m;
        reached_by[to] = {cell, link};
        open.emplace(estimate_m(to), to);
      }
    }
    std::vector<Step> steps;
    if (open.empty()) return steps;
    for (CellId cell = goal_cell_; cell != start_cell_; cell = reached_by[cell].from) steps.push_back(reached_by[cell]);
    std::ranges::reverse(steps);
    return steps;
  }

  std::vector<Anchor> unseen_steps() {
    if (start_cell_ == goal_cell_) {
      return is_seen(std::array{start_.point, goal_.point}) ? std::vector<Anchor>{} : std::vector{start_, goal_};
    }
    for (std::vector<Step> steps = shortest_steps(); !steps.empty(); steps = shortest_steps()) {
      std::vector<Anchor> points{start_};
      bool unseen = true;
      for (const auto [from, link] : steps) {
        const auto& [to, via] = ground_.links[link];
        if (verdicts_[link] == Verdict::kUntested) {
          const bool seen = is_seen(std::array{point_of(from).point, via.point, point_of(to).point});
          verdicts_[link] = seen ? Verdict::kSeen : Verdict::kUnseen;
        }
        unseen = unseen && verdicts_[link] == Verdict::kUnseen;
        points.insert(points.end(), {via, point_of(to)});
      }
      if (unseen) return points;
    }
    return {};
  }

  bool can_go_straight(const Anchor& from, const Anchor& to) {
    constexpr float kSameFloorM = 0.3F;
    const Vec3 heading = normalized(in_plan(to.point - from.point));
    const double length_m = widen(plan_distance(from.point, to.point));
    std::vector<Vec3> line{from.point};
    for (const Crossing& crossing : walk_straight(mesh_, from, heading, length_m, open_doors_)) {
      Vec3& point = line.emplace_back(from.point + heading * narrow(crossing.distance_m));
      point.y = height_at(mesh_, crossing.polygon, point);
    }
    const bool arrives =
        plan_distance(line.back(), to.point) < 0.01F && std::abs(line.back().y - to.point.y) < kSameFloorM;
    return arrives && !is_seen(line);
  }

  /// From each corner it gallops ahead, and then bisects, for a far point that can be reached in a straight line.
  std::vector<Vec3> straightened(const std::vector<Anchor>& points) {
    std::vector<Vec3> corners;
    for (std::size_t at = 0; at < points.size();) {
      corners.push_back(points[at].point);
      std::size_t good = at + 1;
      std::size_t bad = points.size();
      while (good + 1 < bad) {
        const std::size_t next = bad == points.size() ? std::min(2 * good - at, bad - 1) : (good + bad) / 2;
        (can_go_straight(points[at], points[next]) ? good : bad) = next;
      }
      at = good;
    }
    return corners;
  }

  const NavMesh& mesh_;
  const GroundCells& ground_;
  std::span<const float> shares_;
  RoundsSight& sight_;
  float height_m_;
  Anchor start_;
  Anchor goal_;
  CellId start_cell_;
  CellId goal_cell_;
  std::vector<Verdict> verdicts_;  ///< By link.
  std::vector<std::uint8_t> open_doors_;
};

}  // namespace

UnseenWay find_unseen_way(const NavMesh& mesh, const GroundCells& ground, std::span<const float> shares,
                          RoundsSight& sight, float height_m, const Anchor& start, const Anchor& goal) {
  return UnseenWayFinder(mesh, ground, shares, sight, height_m, start, goal).find();
}

}  // namespace sensebench::scan

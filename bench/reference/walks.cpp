// Why the ways are shortest:
//
// 1. A shortest way is straight except at corners (Fan::is_corner), since any other bend can be cut short.
// 2. Cut it at every corner that it touches. A piece then touches no wall between its ends, or runs along one straight
//    wall. Either way it has floor all along one side, so each of its ends is in view of the other (Visibility).
// 3. Every line in view can be walked. So the shortest way is the shortest path in the graph of the two ends and the
//    corners, joined where they are in view of each other, and A* finds that.
//
// Every decision about what is in view is exact (exact_side). Only lengths are rounded. An end looks and is seen from
// its Location, but is measured from its anchor's own point.

#include "bench/reference/walks.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "bench/reference/clearable_table.hpp"
#include "bench/reference/triangulation.hpp"
#include "bench/reference/visibility.hpp"

namespace sensebench::reference {
namespace {

constexpr double kNoWalk = std::numeric_limits<double>::infinity();

}  // namespace

class Walks::Search {
 public:
  explicit Search(const NavMesh& mesh)
      : mesh_(mesh),
        node_at_side_(std::size_t{3} * mesh_.triangle_count()),
        goal_in_triangle_(mesh_.triangle_count()),
        flooded_(mesh_.triangle_count()) {}

  std::vector<double> run(const Anchor& from, std::span<const Anchor> to, double limit_m, OpenDoors doors) {
    std::vector<double> lengths(to.size(), kNoWalk);
    if (!from.valid()) return lengths;
    doors_ = doors;
    start_ = {.location = mesh_.locate(from), .point = widen(from.point), .length_m = 0};
    goals_.clear();
    double farthest_m = 0;
    slack_m_ = 0;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const Vec3d point = widen(to[i].point);
      const double straight_m = plan_distance(start_.point, point);
      if (!to[i].valid() || !(straight_m <= limit_m)) continue;
      const Location location = mesh_.locate(to[i]);
      goals_.push_back({.node = {.location = location, .point = point}, .index = i});
      farthest_m = std::max(farthest_m, straight_m);
      slack_m_ = std::max(slack_m_, plan_distance(location.point, point));
    }
    slack_m_ += plan_distance(start_.location.point, start_.point) + kSpareReachM;

    // A generous limit must not make a short walk look over the whole level, or try every corner for a sealed room.
    const double near_m = std::min(limit_m, 2 * farthest_m + kNearDetourM);
    search(near_m);
    if (near_m < limit_m && longest_walk() == kNoWalk) {
      drop_goals_cut_off(limit_m);
      if (longest_walk() == kNoWalk) search(limit_m);
    }
    for (const Goal& goal : goals_) lengths[goal.index] = goal.node.length_m;
    return lengths;
  }

  /// The way of the last run, which had one goal and reached it.
  std::vector<Vec3d> corners() const {
    const Node& goal = goals_.front().node;
    std::vector<Vec3d> points{goal.point};
    for (std::uint32_t at = goal.previous; at != kStart; at = nodes_[at].previous) {
      const Vec3d point = nodes_[at].point;
      if (plan_distance(point, points.back()) > 0 && plan_distance(point, start_.point) > 0) points.push_back(point);
    }
    points.push_back(start_.point);
    std::ranges::reverse(points);
    return points;
  }

 private:
  static constexpr std::uint32_t kBlank = ClearableTable::kBlank;
  static constexpr std::uint32_t kNoCorner = kBlank - 1;
  static constexpr std::uint32_t kStart = 0;
  // These two set how much work is done, never the answer.
  static constexpr double kSpareReachM = 0.001;
  static constexpr double kNearDetourM = 20;

  /// An end or a corner, and the shortest way to it so far.
  struct Node {
    Location location;
    Vec3d point;
    double length_m = kNoWalk;
    std::uint32_t previous = kStart;  ///< Into nodes_.
    bool settled = false;
  };

  struct Goal {
    Node node;
    std::size_t index = 0;                    ///< Among the caller's anchors.
    std::uint32_t next_in_triangle = kBlank;  ///< Into goals_.
  };

  /// A*'s estimate of the whole walk through a node, and the node.
  using Candidate = std::pair<double, std::uint32_t>;

  void search(double limit_m) {
    if (goals_.empty()) return;
    node_at_side_.clear();
    goal_in_triangle_.clear();
    goal_box_ = {};
    for (std::uint32_t i = 0; i < goals_.size(); ++i) {
      const Node& goal = goals_[i].node;
      goals_[i].next_in_triangle = goal_in_triangle_[goal.location.triangle];
      goal_in_triangle_.set(goal.location.triangle, i);
      goal_box_.add(narrow(goal.point));
    }
    nodes_.assign(1, start_);
    queue_ = {};
    queue_.emplace(0, kStart);

    // No way longer than the bound is of use: it is over the limit, or every goal has a shorter one.
    double bound_m = limit_m;
    while (!queue_.empty() && queue_.top().first <= bound_m + slack_m_) {
      const std::uint32_t node = queue_.top().second;
      queue_.pop();
      if (std::exchange(nodes_[node].settled, true)) continue;
      visibility_.look(mesh_, nodes_[node].location, bound_m + slack_m_ - nodes_[node].length_m, doors_);
      step_to_corners(node);
      if (step_to_goals(node, limit_m)) bound_m = std::min(limit_m, longest_walk());
    }
  }

  void step_to_corners(std::uint32_t from) {
    for (const SideId side : visibility_.vertices()) {
      const std::uint32_t corner = corner_at(side);
      if (corner == kNoCorner || nodes_[corner].settled || !step(from, nodes_[corner], kNoWalk)) continue;
      queue_.emplace(nodes_[corner].length_m + heuristic_m(nodes_[corner].point), corner);
    }
  }

  /// Whether any goal got a shorter way.
  bool step_to_goals(std::uint32_t from, double limit_m) {
    bool shorter = false;
    const auto step_into = [&](std::uint32_t triangle, const auto& in_view) {
      for (std::uint32_t i = goal_in_triangle_[triangle]; i != kBlank; i = goals_[i].next_in_triangle) {
        if (in_view(goals_[i].node.location.point) && step(from, goals_[i].node, limit_m)) shorter = true;
      }
    };
    for (const std::uint32_t triangle : visibility_.root_triangles()) step_into(triangle, [](Vec3d) { return true; });
    for (const Visibility::Beam& beam : visibility_.beams()) {
      step_into(triangle_of(beam.entry), [&](Vec3d point) { return visibility_.shows(beam, point); });
    }
    return shorter;
  }

  /// Takes the straight step if it makes a shorter way to `to`, within the limit.
  bool step(std::uint32_t from, Node& to, double limit_m) const {
    const double length_m = nodes_[from].length_m + plan_distance(nodes_[from].point, to.point);
    if (length_m >= to.length_m || length_m > limit_m) return false;
    to.length_m = length_m;
    to.previous = from;
    return true;
  }

  /// The node of the fan at the start of `side`, made when it is first seen, or kNoCorner.
  std::uint32_t corner_at(SideId side) {
    if (node_at_side_[side] == kBlank) {
      mesh_.find_fan(side, doors_, fan_);
      const std::uint32_t node = fan_.is_corner ? static_cast<std::uint32_t>(nodes_.size()) : kNoCorner;
      const Vec3d vertex = mesh_.start(side);
      if (fan_.is_corner) nodes_.push_back({.location = {triangle_of(side), vertex}, .point = vertex});
      for (const SideId member : fan_.sides) node_at_side_.set(member, node);
    }
    return node_at_side_[side];
  }

  /// A*'s heuristic: the distance to the goals' bounding box. It is consistent, so a node's walk is final when the node
  /// leaves the queue.
  double heuristic_m(Vec3d point) const {
    const Vec3d low = widen(goal_box_.min);
    const Vec3d high = widen(goal_box_.max);
    return plan_distance(point, {std::clamp(point.x, low.x, high.x), 0, std::clamp(point.z, low.z, high.z)});
  }

  double longest_walk() const {
    double longest_m = 0;
    for (const Goal& goal : goals_) longest_m = std::max(longest_m, goal.node.length_m);
    return longest_m;
  }

  /// Flood-fills from the start, within the limit, and drops the goals that it does not reach.
  void drop_goals_cut_off(double limit_m) {
    flooded_.clear();
    flooded_.set(start_.location.triangle, 1);
    std::vector<std::uint32_t> reached{start_.location.triangle};
    std::size_t goals_left = goals_.size();
    for (std::size_t i = 0; i < reached.size() && goals_left > 0; ++i) {
      const std::uint32_t triangle = reached[i];
      for (auto goal = goal_in_triangle_[triangle]; goal != kBlank; goal = goals_[goal].next_in_triangle) --goals_left;
      for (SideId side = 3 * triangle; triangle_of(side) == triangle; ++side) {
        const SideId twin = mesh_.across(side, doors_);
        if (twin == kNoSide || flooded_[triangle_of(twin)] != kBlank) continue;
        const Vec3d nearest = nearest_on_plan_segment(mesh_.start(side), mesh_.end(side), start_.point);
        if (plan_distance(nearest, start_.point) > limit_m + slack_m_) continue;
        flooded_.set(triangle_of(twin), 1);
        reached.push_back(triangle_of(twin));
      }
    }
    std::erase_if(goals_, [&](const Goal& goal) { return flooded_[goal.node.location.triangle] == kBlank; });
  }

  Triangulation mesh_;
  Visibility visibility_;
  Fan fan_;

  OpenDoors doors_;
  Node start_;
  std::vector<Goal> goals_;
  Box3 goal_box_;
  double slack_m_ = 0;  ///< Added to the limit, as a location is not quite at its anchor's point.

  std::vector<Node> nodes_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  ClearableTable node_at_side_;
  ClearableTable goal_in_triangle_;  ///< The head of a linked list.
  ClearableTable flooded_;
};

Walks::Walks(const NavMesh& mesh) : search_(std::make_unique<Search>(mesh)) {}
Walks::Walks(Walks&&) noexcept = default;
Walks& Walks::operator=(Walks&&) noexcept = default;
Walks::~Walks() = default;

std::vector<double> Walks::lengths(const Anchor& from, std::span<const Anchor> to, double limit_m, OpenDoors doors) {
  return search_->run(from, to, limit_m, doors);
}

std::optional<Walk> Walks::shortest(const Anchor& from, const Anchor& to, double limit_m, OpenDoors doors) {
  const double length_m = search_->run(from, {&to, 1}, limit_m, doors).front();
  if (length_m == kNoWalk) return std::nullopt;
  return Walk{length_m, search_->corners()};
}

}  // namespace sensebench::reference

#include "bench/reference/hearing.hpp"

#include <algorithm>
#include <cmath>

#include "bench/reference/pair.hpp"

namespace sensebench::reference {

double travel_on_foot(const Pair& pair, const Anchor& source, const Anchor& listener, double between_anchors_m) {
  const double walk = plan_distance(pair.target.feet, widen(source.point)) + between_anchors_m +
                      plan_distance(widen(listener.point), pair.observer.feet);
  const double rise = pair.observer.feet.y - pair.target.feet.y;
  return std::sqrt(walk * walk + rise * rise);
}

Hearing::Hearing(const World& world, const Rays& rays, const AnchorFinder& anchors, const KnownWalks* known)
    : world_(world),
      rays_(rays),
      anchors_(anchors),
      known_(known),
      walls_(groups_that(world.level(), &Group::blocks_sound)),
      every_group_(world.level().groups.size(), true),
      walks_(world.navmesh()) {
  for (const Kind& kind : world.rule().kinds) opaque_.push_back(kind.hearing.walls.opaque());
}

bool Hearing::senses(const Pair& pair) const {
  return pair.observer.agent->id != pair.target.agent->id &&
         (rule(pair).senses & world_.kind_of(*pair.target.agent).layer) != 0;
}

double Hearing::share_left(const Pair& pair) const {
  const Vec3d from = pair.observer.eye;
  const Vec3d to = pair.target.eye;
  if (rays_.blocked(from, to, opaque_[pair.observer.agent->kind], pair.doors())) return 0;
  return rays_.corridor(from, to, {}, walls_, pair.doors()).share(from, to, rule(pair).walls, pair.slack_m);
}

double Hearing::straight_m(const Pair& pair) const {
  const double share = rule(pair).direct ? share_left(pair) : 0;
  return share > 0 ? distance(pair.target.feet, pair.observer.feet) / share : std::numeric_limits<double>::infinity();
}

std::vector<double> Hearing::walk_lengths(const Anchor& from, std::span<const Anchor> to, double limit_m,
                                          OpenDoors doors) {
  const auto known_m = known_ != nullptr && to.size() == 1 ? known_->length_m(from, to[0], doors) : std::nullopt;
  if (!known_m) return walks_.lengths(from, to, limit_m, doors);
  return {*known_m <= limit_m ? *known_m : std::numeric_limits<double>::infinity()};
}

std::vector<Travel> Hearing::travels(std::span<const Pair> pairs, double limit_m) {
  std::vector<Travel> found(pairs.size());
  std::vector<std::size_t> on_foot;
  std::vector<Anchor> listeners;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Pair& pair = pairs[i];
    if (const double straight = straight_m(pair); std::isfinite(straight)) found[i] = {true, straight};
    // No walk is shorter than the straight line.
    if (!rule(pair).round_corners || found[i].distance_m == distance(pair.target.feet, pair.observer.feet)) continue;
    if (pair.target.agent->anchor.valid() && pair.observer.agent->anchor.valid()) {
      on_foot.push_back(i);
      listeners.push_back(pair.observer.agent->anchor);
    }
  }
  if (on_foot.empty()) return found;

  const Anchor& source = pairs.front().target.agent->anchor;
  const std::vector<double> lengths = walk_lengths(source, listeners, limit_m, pairs.front().doors());
  for (std::size_t i = 0; i < on_foot.size(); ++i) {
    const double round_m = travel_on_foot(pairs[on_foot[i]], source, listeners[i], lengths[i]);
    if (round_m < found[on_foot[i]].distance_m) found[on_foot[i]] = {false, round_m};
    if (std::isfinite(lengths[i])) found[on_foot[i]].between_anchors_m = lengths[i];
  }
  return found;
}

double Hearing::reach_m(const Pair& pair, float range_m) const {
  return std::min(widen(range_m) * widen(rule(pair).acuity), widen(rule(pair).max_range_m));
}

Grade Hearing::grade(const Pair& pair, double travel_m, float range_m) const {
  if (!senses(pair) || range_m <= 0 || travel_m > reach_m(pair, range_m)) return Grade::kNone;
  return travel_m <= reach_m(pair, range_m) * widen(rule(pair).alert_share) ? Grade::kAlert : Grade::kSuspicious;
}

bool Hearing::grade_after_some_move(const Pair& pair, float range_m, const std::function<bool(Grade)>& test) {
  // A move changes a walk by no more than a few times its own size, so the walk is searched for again only when it is
  // that close to a bound.
  const double slack = 4 * pair.longest_move_m();
  const auto on_foot = [&](const Pair& moved, const Anchor& source, const Anchor& listener) {
    if (!rule(pair).round_corners || !source.valid() || !listener.valid())
      return std::numeric_limits<double>::infinity();
    const double between =
        walk_lengths(source, std::span(&listener, 1), reach_m(pair, range_m) + slack, pair.doors()).front();
    return travel_on_foot(moved, source, listener, between);
  };
  const auto anchor_of = [&](const Body& body) {
    return body.feet == widen(body.agent->feet) ? body.agent->anchor : anchors_.find(narrow(body.feet), pair.doors());
  };

  std::optional<double> unmoved;
  return pair.after_some_move([&](const Pair& moved) {
    Pair line = moved;
    line.observer.eye = kept_on_floor(pair, moved.observer.eye, moved.target.eye);
    line.target.eye = kept_on_floor(pair, moved.target.eye, moved.observer.eye);
    const double straight = straight_m(line);
    if (straight == distance(moved.target.feet, moved.observer.feet)) return test(grade(pair, straight, range_m));
    if (!unmoved) unmoved = on_foot(pair, pair.target.agent->anchor, pair.observer.agent->anchor);
    const bool close = grade(pair, *unmoved - slack, range_m) != grade(pair, *unmoved + slack, range_m);
    const double travel_m = close ? on_foot(moved, anchor_of(moved.target), anchor_of(moved.observer)) : *unmoved;
    return test(grade(pair, std::min(straight, travel_m), range_m));
  });
}

std::vector<Obstacle> Hearing::obstacles(const Pair& pair) const {
  const Vec3d from = pair.observer.eye;
  const Vec3d to = pair.target.eye;
  return groups_on_line(rays_.corridor(from, to, {}, every_group_, pair.doors()), from, to, rule(pair).walls);
}

std::optional<Walk> Hearing::walk(const Pair& pair) {
  if (!connected(pair)) return std::nullopt;
  return walks_.shortest(pair.target.agent->anchor, pair.observer.agent->anchor,
                         std::numeric_limits<double>::infinity(), pair.doors());
}

bool Hearing::connected(const Pair& pair) {
  const Anchor& source = pair.target.agent->anchor;
  const Anchor& listener = pair.observer.agent->anchor;
  if (!source.valid() || !listener.valid()) return false;

  const NavMesh& mesh = world_.navmesh();
  if (island_of_.empty() || !std::ranges::equal(island_doors_, pair.doors())) {
    island_doors_.assign(pair.doors().begin(), pair.doors().end());
    island_of_.assign(mesh.polygons.size(), kNoPolygon);
  }
  if (island_of_[source.polygon] == kNoPolygon) {
    island_of_[source.polygon] = source.polygon;
    for (std::vector<PolygonId> open{source.polygon}; !open.empty();) {
      const PolygonId polygon = open.back();
      open.pop_back();
      for (const NavEdge& edge : mesh.edges_of(polygon)) {
        if (!is_passable(edge, pair.doors()) || island_of_[edge.neighbour] != kNoPolygon) continue;
        island_of_[edge.neighbour] = source.polygon;
        open.push_back(edge.neighbour);
      }
    }
  }
  return island_of_[source.polygon] == island_of_[listener.polygon];
}

}  // namespace sensebench::reference

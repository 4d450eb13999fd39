#include "tests/support/faulty_sensors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "bench/reference/walks.hpp"
#include "core/hearing/pairs.hpp"
#include "core/model/last_looks.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/detour.hpp"
#include "core/sight/moving_occluders.hpp"
#include "core/sight/view.hpp"

namespace sensebench::test {
namespace {

/// Asks grade() of every pair.
class FaultySensor : public Strategy {
 public:
  FaultySensor(const World& world, Sense sense, Fault fault)
      : world_(world.level(), misread(world.rule(), fault), world.navmesh()), sense_(sense), fault_(fault) {}

  void begin_tick(const Frame& given) override {
    if (given.tick == 0) first_ = given;
    frame_ = misread(given, first_, fault_);
  }

  Work sense(const Frame& /*given*/, Due due, std::vector<Percept>& out) override {
    std::vector<Agent> targets = frame_.targets;
    if (sense_ == Sense::kHearing) targets.insert(targets.end(), frame_.emitters.begin(), frame_.emitters.end());
    for (const std::uint32_t index : due) {
      const Agent& observer = frame_.observers[index];
      for (const Agent& target : targets) {
        const Grade found = senses(observer, target) ? cached_grade(observer, target) : Grade::kNone;
        if (found != Grade::kNone) out.push_back({observer.id, target.id, found});
      }
    }
    return {};
  }

  std::size_t memory_bytes() const final { return 0; }

 protected:
  bool has(Fault fault) const { return fault_ == fault; }
  const World& world() const { return world_; }
  const Frame& frame() const { return frame_; }

 private:
  virtual Grade grade(const Agent& observer, const Agent& target) = 0;

  bool senses(const Agent& observer, const Agent& target) const {
    const Kind& kind = world_.kind_of(observer);
    const LayerMask layers = sense_ == Sense::kSight ? kind.sight.senses : kind.hearing.senses;
    return (observer.id != target.id || has(Fault::kPerceivesItself)) && (layers & world_.kind_of(target).layer) != 0;
  }

  Grade cached_grade(const Agent& observer, const Agent& target) {
    if (!has(Fault::kStaleCache)) return grade(observer, target);
    const auto [entry, is_new] = cache_.try_emplace(pair_key(observer.id, target.id));
    if (is_new || entry->second.first != observer.feet) entry->second = {observer.feet, grade(observer, target)};
    return entry->second.second;
  }

  World world_;  ///< As it misreads it, and so is the frame.
  Sense sense_;
  Fault fault_;
  Frame frame_;
  Frame first_;
  std::map<std::uint64_t, std::pair<Vec3, Grade>> cache_;
};

class FaultyEye final : public FaultySensor {
 public:
  FaultyEye(const World& given, Fault fault) : FaultySensor(given, Sense::kSight, fault) {
    for (const Kind& kind : world().rule().kinds) {
      std::vector<Zone> zones = kind.sight.zones;
      views_.emplace_back(zones);
      for (Zone& zone : zones) zone = zone.kept();
      kept_views_.emplace_back(zones);
      occluders_.emplace_back(world(), kind.sight.bodies);
    }
  }

  void begin_tick(const Frame& given) override {
    FaultySensor::begin_tick(given);
    for (MovingOccluders& occluders : occluders_) occluders.update(frame());
    last_looks_.begin_tick(frame());
    if (!has(Fault::kKeepsForEver)) kept_.clear();
    for (const Percept& seen : last_looks_.all(frame())) kept_.insert(pair_key(seen));
  }

  Work sense(const Frame& given, Due due, std::vector<Percept>& out) override {
    const std::size_t first = out.size();
    FaultySensor::sense(given, due, out);
    last_looks_.record(frame(), due, std::span(out).subspan(first));
    return {};
  }

 private:
  Grade grade(const Agent& given, const Agent& target) override {
    const SightRule& rule = world().kind_of(given).sight;
    Agent observer = given;
    if (has(Fault::kIgnoresPitch) || (has(Fault::kLevelVerticalAngle) && rule.zones.front().vertical_deg))
      observer.gaze = normalized(in_plan(observer.gaze));
    const float light = std::lerp(rule.dark_factor, 1.0F, target.light);
    const bool kept = kept_.contains(pair_key(observer.id, target.id));
    std::uint32_t seen = 0;
    Grade best = Grade::kNone;
    for (const AimPoint& aim : rule.aim_points) {
      const Vec3 point = aim.at_eye ? target.eye : aim_point(target, aim.offset);
      const float share = share_left(observer, target, point);
      Grade zone = views_[observer.kind].grade(observer, point, light, share);
      if (zone == Grade::kNone && kept) zone = kept_views_[observer.kind].grade(observer, point, light, share);
      if (zone == Grade::kNone) continue;
      ++seen;
      best = std::max(best, zone);
    }
    return seen >= rule.min_points ? best : Grade::kNone;
  }

  float share_left(const Agent& observer, const Agent& target, Vec3 point) const {
    if (blocked(observer, point) || hidden(observer, target, point)) return 0;
    const WallCounter& walls = world().translucent_walls(observer.kind);
    return walls.best_share() > 0 ? walls.share({observer.eye, point}, frame().open_doors) : 1;
  }

  bool hidden(const Agent& observer, const Agent& target, Vec3 point) const {
    if (has(Fault::kCloudsDoNotAddUp)) {
      return std::ranges::any_of(frame().blockers, [&](const Blocker& blocker) {
        return length_inside(blocker, observer.eye, point).value_or(0) > widen(blocker.see_through_m);
      });
    }
    const AgentId spared = has(Fault::kOwnBodyBlocks) ? observer.id : target.id;
    return occluders_[observer.kind].hide({observer.eye, point}, observer.id, spared);
  }

  Vec3 aim_point(const Agent& target, Vec3 aim) const {
    const Vec3 forward = in_plan(target.gaze) == Vec3{} ? Vec3{1, 0, 0} : normalized(in_plan(target.gaze));
    const float up = has(Fault::kIgnoresCrouch) ? aim.y : aim.y * target.height_m / kBodyHeight;
    const Vec3 point = target.feet + (cross(forward, Vec3{0, 1, 0}) * aim.x + Vec3{0, up, 0} + forward * aim.z);
    if (!has(Fault::kCoarsePositions)) return point;
    const auto coarse = [](float value) {
      int exponent = 0;
      const float mantissa = std::frexp(value, &exponent);
      return std::ldexp(std::round(mantissa * 2048) / 2048, exponent);
    };
    return {coarse(point.x), coarse(point.y), coarse(point.z)};
  }

  bool blocked(const Agent& observer, Vec3 point) const {
    Segment ray{observer.eye, point};
    if (has(Fault::kCloseRangeOverridesWalls) && distance(ray.from, ray.to) < 2) return false;
    if (has(Fault::kRayFromTheFeet)) ray.from = observer.feet + Vec3{0, 0.05F, 0};
    if (has(Fault::kFlattenedRay)) ray.to.y = ray.from.y;
    if (has(Fault::kRayOvershoots)) ray.to = ray.to + normalized(ray.to - ray.from);
    const auto hit = world().sight_rays(observer.kind).first_hit(ray, frame().open_doors);
    if (!hit || !has(Fault::kCulledBackFaces)) return hit.has_value();
    const auto [a, b, c] = world().level().corners(world().level().triangles[hit->triangle]);
    return dot(cross(b - a, c - a), ray.to - ray.from) < 0;
  }

  // By kind.
  std::vector<View> views_;
  std::vector<View> kept_views_;
  std::vector<MovingOccluders> occluders_;

  LastLooks last_looks_;
  std::set<std::uint64_t> kept_;  ///< The pairs that were seen at the last look.
};

class FaultyEar final : public FaultySensor {
 public:
  FaultyEar(const World& given, Fault fault)
      : FaultySensor(given, Sense::kHearing, fault),
        walks_(given.navmesh()),
        detour_(given.navmesh()),
        no_walls_(given.level(), GroupMask(given.level().groups.size(), false)),
        careless_anchors_(given.navmesh(), no_walls_) {}

 private:
  static constexpr float kNoWay = std::numeric_limits<float>::infinity();

  Grade grade(const Agent& listener, const Agent& source) override {
    const Kind& kind = world().kind_of(listener);
    const auto sound =
        std::ranges::find(frame().sounds, source.id, [&](const Sound& each) { return frame().source_of(each).id; });
    const float straight_m = distance(listener.feet, source.feet);
    if (sound == frame().sounds.end()) return Grade::kNone;
    if (has(Fault::kCappedBySight) && straight_m > View(kind.sight.zones).longest_range_m()) return Grade::kNone;
    const float share = kind.hearing.direct ? share_left(listener, source) : 0;
    float shortest_m = share > 0 ? straight_m / share : kNoWay;
    if (kind.hearing.round_corners && share < 1 && (share == 0 || !has(Fault::kMuffledGoesStraight)))
      shortest_m = std::min(shortest_m, way_round_m(source, listener));
    const float drift_m = has(Fault::kDrifts) ? 0.0005F * static_cast<float>(frame().tick) : 0;
    return limits_of(kind.hearing, kAllLayers, *sound).grade(shortest_m + drift_m);
  }

  float share_left(const Agent& listener, const Agent& source) const {
    const Segment line{listener.eye, source.eye};
    if (!world().sound_rays().blocked(line, frame().open_doors)) return 1;
    return world().sound_walls(listener.kind).share_if_blocked(line, frame().open_doors);
  }

  float way_round_m(Agent source, const Agent& listener) {
    if (has(Fault::kSnapsThroughWalls)) source.anchor = careless_anchors_.find(source.feet, {});
    const auto walk = walks_.shortest(source.anchor, listener.anchor, widen(kNoWay), frame().open_doors);
    if (!walk) {
      if (!has(Fault::kPartialPathAccepted)) return kNoWay;
      return travel_by_walk(source, listener, DetourQuery(detour_).walk(source.anchor, listener.anchor).length_m);
    }
    double length_m = walk->length_m;
    for (std::size_t i = 64; has(Fault::kPathCutShort) && i < walk->corners.size(); ++i) {
      length_m -= plan_distance(walk->corners[i - 1], walk->corners[i]);
    }
    return travel_by_walk(source, listener, narrow(length_m));
  }

  reference::Walks walks_;
  DetourMesh detour_;
  RayScene no_walls_;
  AnchorFinder careless_anchors_;
};

}  // namespace

SensorSpec faulty_sensor(Sense sense, Fault fault) {
  const auto make = [=](const World& world, const Workers& /*workers*/) -> std::unique_ptr<Strategy> {
    if (sense == Sense::kSight) return std::make_unique<FaultyEye>(world, fault);
    return std::make_unique<FaultyEar>(world, fault);
  };
  return {.sense = sense, .strategy = "faulty", .factory = {make, Claim::kApproximate}};
}

}  // namespace sensebench::test

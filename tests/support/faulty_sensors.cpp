#include "tests/support/faulty_sensors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "bench/reference/walks.hpp"
#include "core/hearing/pairs.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/detour.hpp"
#include "core/sight/view.hpp"

namespace sensebench::test {
namespace {

/// Asks grade() of every pair.
class FaultySensor : public Strategy {
 public:
  FaultySensor(const World& world, Sense sense, Fault fault) : world_(world), sense_(sense), fault_(fault) {}

  Work sense(const Frame& given, Due due, std::vector<Percept>& out) final {
    frame_ = given;
    if (has(Fault::kDoorsStayOpen)) std::ranges::fill(frame_.open_doors, 1);
    if (has(Fault::kSilentOverflow) && frame_.targets.size() > 64) frame_.targets.resize(64);
    if (frame_.tick == 0) first_ = given;
    if (has(Fault::kKeepsRemovedTargets)) frame_.targets = first_.targets;
    if (has(Fault::kSoundsLinger) && frame_.sounds.empty()) frame_.sounds = first_.sounds;

    for (const std::uint32_t index : due) {
      const Agent& observer = frame_.observers[index];
      for (const Agent& target : frame_.targets) {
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
    return (observer.id != target.id || has(Fault::kPerceivesItself)) &&
           ((layers & world_.kind_of(target).layer) != 0 || has(Fault::kIgnoresLayers));
  }

  Grade cached_grade(const Agent& observer, const Agent& target) {
    if (!has(Fault::kStaleCache)) return grade(observer, target);
    const auto [entry, is_new] = cache_.try_emplace(pair_key(observer.id, target.id));
    if (is_new || entry->second.first != observer.feet) entry->second = {observer.feet, grade(observer, target)};
    return entry->second.second;
  }

  const World& world_;
  Sense sense_;
  Fault fault_;
  Frame frame_;
  Frame first_;
  std::map<std::uint64_t, std::pair<Vec3, Grade>> cache_;
};

class FaultyEye final : public FaultySensor {
 public:
  FaultyEye(const World& world, Fault fault) : FaultySensor(world, Sense::kSight, fault) {
    for (const Kind& kind : world.rule().kinds) {
      std::vector<Zone> zones = kind.sight.zones;
      for (Zone& zone : zones) {
        if (has(Fault::kHalfAngle)) zone.angle_deg /= 2;
        if (has(Fault::kDoubleAngle)) zone.angle_deg = std::min(2 * zone.angle_deg, 360.0F);
        if (has(Fault::kEndlessWedge)) zone.height_m = 1000;
      }
      if (has(Fault::kHighestZoneWins)) std::ranges::sort(zones, std::ranges::greater(), &Zone::grade);
      views_.emplace_back(zones);
    }
  }

 private:
  Grade grade(const Agent& given, const Agent& target) override {
    const SightRule& rule = world().kind_of(given).sight;
    Agent observer = given;
    if (has(Fault::kIgnoresPitch)) observer.gaze = normalized(in_plan(observer.gaze));
    const float light = has(Fault::kIgnoresLight) ? 1 : target.light;
    std::uint32_t seen = 0;
    Grade best = Grade::kNone;
    for (const AimPoint& aim : rule.aim_points) {
      const Vec3 point = aim_point(target, aim.offset);
      const Grade zone = views_[observer.kind].grade(observer, point, std::lerp(rule.dark_factor, 1.0F, light));
      if (zone == Grade::kNone || blocked(observer, point)) continue;
      ++seen;
      best = std::max(best, zone);
    }
    return seen >= rule.min_points || has(Fault::kAnyPointWillDo) ? best : Grade::kNone;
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

  std::vector<View> views_;
};

class FaultyEar final : public FaultySensor {
 public:
  FaultyEar(const World& world, Fault fault)
      : FaultySensor(world, Sense::kHearing, fault),
        walks_(world.navmesh()),
        detour_(world.navmesh()),
        no_walls_(world.level(), GroupMask(world.level().groups.size(), false)),
        careless_anchors_(world.navmesh(), no_walls_) {}

 private:
  static constexpr float kNoWay = std::numeric_limits<float>::infinity();

  Grade grade(const Agent& listener, const Agent& source) override {
    const Kind& kind = world().kind_of(listener);
    const auto index = static_cast<std::uint32_t>(&source - frame().targets.data());
    const auto sound = std::ranges::find(frame().sounds, index, &Sound::source);
    const float straight_m = distance(listener.feet, source.feet);
    if (sound == frame().sounds.end()) return Grade::kNone;
    if (has(Fault::kCappedBySight) && straight_m > View(kind.sight.zones).longest_range_m()) return Grade::kNone;
    const bool direct = kind.hearing.direct && !has(Fault::kNeverDirect) &&
                        !world().sound_rays().blocked({source.eye, listener.eye}, frame().open_doors);
    const float drift_m = has(Fault::kDrifts) ? 0.0005F * static_cast<float>(frame().tick) : 0;
    const HearingLimits limits{sound->range_m, sound->range_m * kind.hearing.alert_share};
    return limits.grade((direct ? straight_m : travel_m(source, listener)) + drift_m);
  }

  float travel_m(Agent source, const Agent& listener) {
    if (has(Fault::kSnapsThroughWalls)) source.anchor = careless_anchors_.find(source.feet, {});
    if (has(Fault::kNeverRoundACorner)) return kNoWay;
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

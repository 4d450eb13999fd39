#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/angle.hpp"
#include "core/geometry/capsule.hpp"
#include "core/model/chunked_job.hpp"
#include "core/sight/second_look.hpp"
#include "core/sight/sight_state.hpp"
#include "core/sight/strategies.hpp"
#include "core/sight/target_grids.hpp"

namespace sensebench {
namespace {

/// One ray of a fan, in the observer's frame: right, up and forward.
struct FanRay {
  Vec3 heading;
  Zone zone;
  std::size_t order = 0;  ///< Its index in casting order.
};

/// The rays of every zone, in the zones' order, each row from edge to edge. They are cast from left to right
/// whatever their zone, as Embree takes a quarter less time when neighbours cross the same nodes.
std::vector<FanRay> spread_fan(std::span<const Zone> zones, const RayFanOptions& options) {
  const auto place = [](std::uint32_t index, std::uint32_t count, float span_deg) {
    const std::uint32_t gaps = span_deg < 360 ? count - 1 : count;
    return gaps == 0 ? 0 : widen(span_deg) * (static_cast<double>(index) / gaps - 0.5);
  };
  std::vector<FanRay> fan;
  std::vector<std::pair<double, std::size_t>> by_yaw;
  for (const Zone& zone : zones) {
    for (std::uint32_t row = 0; row < options.rows; ++row) {
      const SinCos pitch = sin_cos_deg(
          place(row, options.rows, std::min(options.spread_deg, zone.vertical_deg.value_or(zone.angle_deg))));
      for (std::uint32_t ray = 0; ray < options.rays; ++ray) {
        const double yaw_deg = place(ray, options.rays, zone.angle_deg);
        const SinCos yaw = sin_cos_deg(yaw_deg);
        by_yaw.emplace_back(yaw_deg, fan.size());
        fan.push_back({narrow(Vec3d{yaw.sin * pitch.cos, pitch.sin, yaw.cos * pitch.cos}), zone});
      }
    }
  }
  std::ranges::sort(by_yaw);
  for (std::size_t order = 0; order < by_yaw.size(); ++order) fan[by_yaw[order].second].order = order;
  return fan;
}

/// Every observer casts its whole fan at the level, and sees the bodies that a ray passes through on its way.
class RayFan final : public FirstLook {
 public:
  RayFan(const World& world, const Workers& workers, const RayFanOptions& options)
      : states_(world),
        job_(workers),
        casts_(workers.threads()),
        rays_per_zone_(std::size_t{options.rays} * options.rows) {
    for (const Kind& kind : world.rule().kinds) {
      fans_.push_back(kind.sight.senses == 0 ? std::vector<FanRay>{} : spread_fan(kind.sight.zones, options));
      float widest = 0;
      for (const Zone& zone : kind.sight.zones) widest = std::max(widest, zone.angle_deg);
      looks_back_.push_back(widest > 180 || std::ranges::count(kind.sight.zones, Shape::kWedge, &Zone::shape) > 0);
    }
  }

  void begin_tick(const Frame& frame) override {
    states_.update(frame);
    grids_.update();
    tallest_m_ = 0;
    for (const Agent& agent : frame.targets) tallest_m_ = std::max(tallest_m_, agent.height_m);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return job_.run(due.size(), 16, out, [&](const Chunk& chunk) {
      for (std::size_t i = chunk.first; i < chunk.last; ++i) {
        const Agent& observer = frame.observers[due[i]];
        cast_at_level(observer, frame.open_doors, chunk);
        cast_at_bodies(observer, frame, chunk);
      }
    });
  }

  const SightStates& states() const override { return states_; }

  std::size_t memory_bytes() const override {
    return states_.memory_bytes() + grids_.memory_bytes() + job_.memory_bytes();
  }

 private:
  /// One observer's fan in the world.
  struct alignas(128) Cast {
    std::vector<Segment> segments;  ///< These two are in casting order, and the others in fan order.
    std::vector<float> hits;
    std::vector<Vec3> directions;
    std::vector<float> free_shares;  ///< The fraction of each ray before it hits the level.
    std::vector<float> run_x;        ///< The directions in plan, laid out for the compiler to vectorise.
    std::vector<float> run_z;

    /// Whether any of some rays is free for that share of its length, and passes within a body's radius of `offset` in
    /// plan. For most bodies none does.
    bool any_near(std::size_t first, std::size_t last, Vec3 offset, float least_share) const {
      int near = 0;
      for (std::size_t ray = first; ray < last; ++ray) {
        const int beside = std::abs(offset.x * run_z[ray] - offset.z * run_x[ray]) <= kBodyRadius ? 1 : 0;
        near |= beside & (free_shares[ray] >= least_share ? 1 : 0);
      }
      return near != 0;
    }
  };

  void cast_at_level(const Agent& observer, OpenDoors doors, const Chunk& chunk) {
    const Vec3 level = in_plan(observer.gaze) == Vec3{} ? Vec3{1, 0, 0} : normalized(in_plan(observer.gaze));
    const Vec3 right{-level.z, 0, level.x};
    const Vec3 gaze = observer.gaze == Vec3{} ? level : observer.gaze;
    const Vec3 up = cross(right, gaze);
    Cast& cast = casts_[chunk.thread];
    const std::vector<FanRay>& fan = fans_[observer.kind];
    cast.directions.resize(fan.size());
    cast.segments.resize(fan.size());
    for (auto* values : {&cast.hits, &cast.free_shares, &cast.run_x, &cast.run_z}) values->resize(fan.size());
    for (std::size_t ray = 0; ray < fan.size(); ++ray) {
      const auto& [heading, zone, order] = fan[ray];
      const Vec3 direction = zone.shape == Shape::kWedge ? right * heading.x + Vec3{0, heading.y, 0} + level * heading.z
                                                         : right * heading.x + up * heading.y + gaze * heading.z;
      cast.directions[ray] = direction;
      cast.segments[order] = {observer.eye, observer.eye + direction * zone.range_m};
      cast.run_x[ray] = direction.x;
      cast.run_z[ray] = direction.z;
    }
    states_[observer.kind].rays().first_hits(cast.segments, doors, cast.hits);
    for (std::size_t ray = 0; ray < fan.size(); ++ray) cast.free_shares[ray] = cast.hits[fan[ray].order];
    chunk.work.rays += cast.segments.size();
  }

  void cast_at_bodies(const Agent& observer, const Frame& frame, const Chunk& chunk) const {
    const SightState& state = states_[observer.kind];
    const std::vector<FanRay>& fan = fans_[observer.kind];
    const Cast& cast = casts_[chunk.thread];
    // No part of a body is further than this from its target's centre.
    const AimPoint& centre = state.rule().aim_points.front();
    const float body_m = tallest_m_ * (1 + (centre.at_eye ? 1 : length(centre.offset) / kBodyHeight));
    grids_.overlap(observer, state.view().longest_range_m() + body_m, [&](std::uint32_t index) {
      const SightTarget& target = state.targets()[index];
      if (target.id == observer.id) return;
      if (!looks_back_[observer.kind] && dot(target.centre - observer.eye, observer.gaze) < -body_m) return;
      ++chunk.work.pairs_tested;
      const Agent& agent = frame.targets[target.agent];
      const float nearest_m = plan_distance(observer.eye, agent.feet) - kBodyRadius;
      for (std::size_t first = 0; first < fan.size(); first += rays_per_zone_) {
        const Zone& zone = fan[first].zone;
        const std::size_t last = first + rays_per_zone_;
        if (zone.range_m * target.range_scale < nearest_m) continue;
        if (!cast.any_near(first, last, agent.feet - observer.eye, 0.999F * nearest_m / zone.range_m)) continue;
        const Capsule body = Capsule::standing(agent.feet, agent.height_m, kBodyRadius);
        for (std::size_t ray = first; ray < last; ++ray) {
          const float free_m = zone.range_m * std::min(cast.free_shares[ray], target.range_scale);
          if (free_m < nearest_m) continue;
          const float hit_m = body.entry_m(observer.eye, cast.directions[ray]);
          if (hit_m > free_m) continue;
          if (state.has_clutter()) {
            const Segment to_hit{observer.eye, observer.eye + cast.directions[ray] * hit_m};
            const float share = state.share_past_clutter(to_hit, observer.id, target.id, frame.open_doors);
            if (share == 0 || hit_m > zone.range_m * target.range_scale * share) continue;
          }
          chunk.out.push_back({observer.id, target.id, zone.grade});
          return;
        }
      }
    });
  }

  SightStates states_;
  TargetGrids grids_{states_};
  ChunkedJob job_;
  std::vector<std::vector<FanRay>> fans_;  ///< By kind.
  std::vector<bool> looks_back_;           ///< By kind: whether any ray may point behind the gaze.
  std::vector<Cast> casts_;                ///< By thread.
  std::size_t rays_per_zone_;
  float tallest_m_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_ray_fan(const World& world, const Workers& workers, const RayFanOptions& options) {
  return with_second_look(std::make_unique<RayFan>(world, workers, options), world);
}

}  // namespace sensebench

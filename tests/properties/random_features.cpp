#include "tests/properties/random_features.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/angle.hpp"
#include "tests/properties/random_world.hpp"

namespace sensebench::test {
namespace {

constexpr std::uint64_t kPoolStream = 6000;
constexpr std::uint64_t kPropStream = 6001;
constexpr std::uint64_t kFeatureStreams = 7000;
constexpr std::uint32_t kPools = 4;

void add_to_zones(std::vector<Zone>& zones, Random& random, const Plot& plot) {
  // Straight overhead is inside an opening of 180, and most small moves leave its bearing. If such a line also grazes
  // a wall's edge, rounding decides, and yet the pair is not borderline.
  const float tallest_deg = plot.on_surfaces ? 179.0F : 180.0F;
  if (plot.has(Feature::kNearZones) && random.chance(0.7)) {
    const auto place = zones.begin() + random.below(static_cast<std::uint32_t>(zones.size() + 1));
    zones.insert(place, {random.between(0.5F, 6.0F), 360, random.chance(0.5) ? Grade::kAlert : Grade::kSuspicious})
        ->through_walls = true;
  }
  for (Zone& zone : zones) {
    if (plot.has(Feature::kNearZones) && random.chance(0.15)) zone.through_walls = true;
    if (plot.has(Feature::kVerticalAngles) && zone.shape == Shape::kCone && random.chance(0.7))
      zone.vertical_deg = one_of(random, std::array{random.between(1.0F, 180.0F), 10.0F, 90.0F, tallest_deg});
    if (!plot.has(Feature::kKeepBounds)) continue;
    if (random.chance(0.6)) zone.keep_range_m = zone.range_m * random.between(1.0F, 3.0F);
    if (random.chance(0.6)) zone.keep_angle_deg = std::min(zone.angle_deg + random.between(0.0F, 200.0F), 360.0F);
  }
}

/// A share for each pool. Groups that do not block the sense stay clear, and have a pool of their own.
Walls random_walls(Random& random, const std::vector<std::uint32_t>& pools, const GroupMask& blocks) {
  const auto any_share = [&] { return one_of(random, std::array{0.0F, 0.5F, 0.9F, random.between(0.1F, 1.0F), 1.0F}); };
  Walls walls{.ordinary_share = any_share(), .counts_groups = random.chance(0.3)};
  std::array<float, kPools> shares{};
  const bool all_alike = random.chance(0.3);
  for (float& share : shares) share = all_alike ? walls.ordinary_share : any_share();
  for (std::size_t group = 0; group < pools.size(); ++group) {
    walls.pools.push_back(blocks[group] ? pools[group] : kPools);
    walls.shares.push_back(blocks[group] ? shares[pools[group]] : 1);
  }
  return walls;
}

}  // namespace

void add_features(Rule& rule, const Level& level, const Plot& plot) {
  Random pool_random(plot.seed, kPoolStream);
  std::vector<std::uint32_t> pools(level.groups.size());
  for (std::uint32_t& pool : pools) pool = pool_random.below(kPools);

  for (std::size_t index = 0; index < rule.kinds.size(); ++index) {
    Random random(plot.seed, kFeatureStreams + index);
    const auto gets = [&](Feature feature) { return plot.has(feature) && random.chance(0.7); };
    SightRule& sight = rule.kinds[index].sight;
    HearingRule& hearing = rule.kinds[index].hearing;
    add_to_zones(sight.zones, random, plot);
    if (gets(Feature::kAimAtEye))
      sight.aim_points[random.below(static_cast<std::uint32_t>(sight.aim_points.size()))] = {.at_eye = true};
    if (gets(Feature::kBodies)) sight.bodies = one_of(random, std::array<LayerMask, 3>{kAllLayers, 1, ~LayerMask{1}});
    if (gets(Feature::kMaterials)) sight.walls = random_walls(random, pools, groups_that(level, &Group::blocks_sight));
    if (gets(Feature::kMaterials)) {
      hearing.walls = random_walls(random, pools, groups_that(level, &Group::blocks_sound));
      hearing.walls.most = one_of(random, std::array{Walls::kAll, Walls::kAll, 1U, 2U});
      hearing.direct = hearing.direct || random.chance(0.5);
    }
    if (gets(Feature::kListeners)) hearing.acuity = random.between(0.2F, 3.0F);
    if (gets(Feature::kListeners)) hearing.max_range_m = random.between(2.0F, 30.0F);
    if (gets(Feature::kListeners)) hearing.round_corners = !hearing.direct || random.chance(0.5);
  }
}

Quaternion turned_by(Quaternion rotation, double turn_deg) {
  const SinCos half = sin_cos_deg(turn_deg / 2);
  const Vec3d by{0, -half.sin, 0};
  const Vec3d axis = widen(rotation.axis) * half.cos + by * widen(rotation.w) + cross(by, widen(rotation.axis));
  const double w = half.cos * widen(rotation.w) - dot(by, widen(rotation.axis));
  const double size = std::sqrt(length_squared(axis) + w * w);
  return {narrow(axis / size), narrow(w / size)};
}

RandomProps::RandomProps(const Plot& plot) : plot_(plot), random_(plot.seed, kPropStream) {
  if (!plot.has(Feature::kBlockers) && !plot.has(Feature::kSmoke)) return;
  const std::uint32_t count = one_of(random_, std::array{1U, 4U, 10U, 10U, 40U});
  for (std::uint32_t i = 0; i < count; ++i) props_.push_back(random_prop(plot.agents + i));
}

/// From a wire or a sheet to one that is longer than the level. Some stand square on whole metres, as agents do.
RandomProps::Prop RandomProps::random_prop(AgentId id) {
  using enum Blocker::Shape;
  Blocker blocker{.id = id, .shape = one_of(random_, std::array{kBox, kBox, kSphere, kCapsule})};
  const bool is_smoke = plot_.has(Feature::kSmoke) && (!plot_.has(Feature::kBlockers) || random_.chance(0.5));
  if (is_smoke) blocker.see_through_m = one_of(random_, std::array{random_.between(0.1F, 20.0F), 2.0F, 8.0F});
  const auto any_size = [&] {
    const float usual = random_.between(0.3F, is_smoke ? 10.0F : 4.0F);
    return one_of(random_, std::array{usual, usual, usual, 2.0F, 0.02F});
  };
  blocker.size = {any_size(), any_size(), any_size()};
  if (random_.chance(0.1)) (blocker.shape == kBox ? blocker.size.z : blocker.size.y) = random_.between(10.0F, 300.0F);
  if (blocker.shape == kSphere) blocker.size.y = blocker.size.x;
  if (blocker.shape != kBox) blocker.size.z = blocker.size.x;

  const Vec3 spot = in_plan(random_vector(random_, kHalfWidthM * (random_.chance(0.1) ? 5.0F : 1.0F)));
  if (random_.chance(0.25)) {
    blocker.centre = middle_of(plot_) + Vec3{std::round(spot.x), 1, std::round(spot.z)};
    return {blocker};
  }
  blocker.centre = middle_of(plot_) + spot + Vec3{0, random_.between(0.0F, 3.0F), 0};
  const SinCos half = sin_cos_deg(random_.between(0.0, 360.0));
  const Vec3 axis = random_.chance(0.5) ? Vec3{0, 1, 0} : normalized(random_vector(random_, 1));
  blocker.rotation = {axis * narrow(half.sin), narrow(half.cos)};
  return {blocker, in_plan(random_vector(random_, one_of(random_, std::array{0.0F, 1.0F, 10.0F}))),
          one_of(random_, std::array{0.0, 0.0, 45.0, -1000.0})};
}

void RandomProps::act(double elapsed_s) {
  for (Prop& prop : props_) {
    prop.blocker.centre = prop.blocker.centre + prop.velocity * narrow(elapsed_s);
    prop.blocker.rotation = turned_by(prop.blocker.rotation, prop.spin_deg_per_s * elapsed_s);
    if (random_.chance(prop.present ? 0.05 : 0.3)) prop.present = !prop.present;
    if (random_.chance(0.03)) prop = random_prop(prop.blocker.id);
  }
}

void RandomProps::enter_into(Frame& frame, const AnchorFinder& anchors) {
  for (const Prop& prop : props_) {
    if (!prop.present) continue;
    frame.blockers.push_back(prop.blocker);
    frame.id_limit = std::max(frame.id_limit, prop.blocker.id + 1);
  }
  const auto first_id = static_cast<AgentId>(plot_.agents + props_.size());
  for (AgentId id = first_id; plot_.has(Feature::kEmitters) && id < first_id + 4; ++id) {
    if (random_.chance(0.6)) continue;
    Vec3 at = middle_of(plot_) + in_plan(random_vector(random_, kHalfWidthM + 2));
    at.y += one_of(random_, std::array{0.0F, 3.0F, random_.between(0.0F, 9.0F)});
    frame.emit({.id = id,
                .kind = random_.below(plot_.kinds),
                .feet = at,
                .eye = at + Vec3{0, 0.1F, 0},
                .anchor = anchors.below(at, frame.open_doors)},
               random_.between(0.5F, 40.0F));
    frame.id_limit = std::max(frame.id_limit, id + 1);
  }
}

}  // namespace sensebench::test

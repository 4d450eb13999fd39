#include "bench/sensors/registry.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/sensors/library_sensor.hpp"
#include "bench/sensors/peers.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"
#include "core/hearing/strategies.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

/// For a strategy that takes no options.
auto plain(const StrategyMaker& make) {
  return [make](Fields& /*options*/, Claim& /*claim*/) { return make; };
}

auto library_entry(Sense sense) {
  return plain(
      [=](const World& world, const Workers& workers) { return make_library_strategy(sense, world, workers); });
}

StrategyMaker configure_ray_fan(Fields& fields, Claim& /*claim*/) {
  RayFanOptions options;
  fields.read("rays", options.rays, Range::from(1, 4096));
  fields.read("rows", options.rows, Range::from(1, 64));
  fields.read("spread", options.spread_deg, Range::from(0, 180));
  return [=](const World& world, const Workers& workers) { return make_ray_fan(world, workers, options); };
}

StrategyMaker configure_overlap_sphere(Fields& fields, Claim& claim) {
  OverlapSphereOptions options;
  fields.read("buffer", options.buffer, Range::from(1, 1e9));
  if (options.buffer > 0) claim = Claim::kApproximate;
  return [=](const World& world, const Workers& workers) { return make_overlap_sphere(world, workers, options); };
}

}  // namespace

std::span<const StrategyEntry> strategy_registry() {
  using enum Sense;
  using enum Claim;
  using enum Listing;
  // clang-format off
  static const std::vector<StrategyEntry> entries{
      {kSight, "ray-fan", kApproximate, kDefault, configure_ray_fan,
       "fans of rays across each zone, cast at the level and the bodies", "rays=16, rows=1, spread=10"},
      {kSight, "angle-ray", kExact, kDefault, plain(make_angle_ray),
       "every pair: range, angle, then one ray"},
      {kSight, "overlap-sphere", kExact, kDefault, configure_overlap_sphere,
       "a sphere query, then the angle and one ray", "buffer=N, which makes it approximate"},
      {kSight, "multi-point", kApproximate, kAll, plain(make_multi_point),
       "rays to the head, chest, shoulders and feet"},
      {kSight, "batched", kExact, kDefault, plain(make_batched),
       "a grid, a SIMD zone test and rays in batches"},
      {kSight, "coherent", kExact, kBest, plain(make_coherent),
       "as batched, trying each ray's last blocker first"},
      {kSight, "bullet", kApproximate, has_bullet() ? kAll : kByName, plain(make_bullet),
       "a physics engine's sphere query and rays"},
      {kSight, "ray-floor", kYardstick, kAll, plain(make_ray_floor),
       "Embree's time for just the rays of the pairs in a zone"},
      {kSight, kLibraryStrategy, kExact, kByName, library_entry(kSight),
       "the library's front door: coherent, its own schedule, memory and events"},
      {kSight, "reference", kExact, kByName, plain(make_sight_reference),
       "the truth: slow, plain and in double precision"},
      {kHearing, "radius", kApproximate, kDefault, plain(make_radius),
       "the straight distance alone"},
      {kHearing, "occlusion-ray", kApproximate, kDefault, plain(make_occlusion_ray),
       "the straight distance, then one ray, muffled by its walls"},
      {kHearing, "navmesh-path", kApproximate, kDefault, plain(make_navmesh_path),
       "a ray, then a Detour path for each blocked pair"},
      {kHearing, "flood", kApproximate, kAll, plain(make_flood),
       "a ray, one Detour flood a sound, then a straightened path"},
      {kHearing, "wavefront", kExact, kBest, plain(make_wavefront),
       "one exact any-angle expansion a sound, over baked corners"},
      {kHearing, kLibraryStrategy, kExact, kByName, library_entry(kHearing),
       "the library's front door: wavefront, its own anchors, and events"},
      {kHearing, "reference", kExact, kByName, plain(make_hearing_reference),
       "the truth: truly shortest walks, in double precision"},
  };
  // clang-format on
  return entries;
}

StrategyFactory factory_for(Sense sense, const Spec& spec) {
  if (plugin::is_path(spec.name)) return plugin::factory_for(sense, spec);
  const std::string name = lower_case(spec.name);
  std::vector<std::string> names;
  bool of_other_sense = false;
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense != sense) {
      of_other_sense = of_other_sense || entry.name == name;
      continue;
    }
    names.emplace_back(entry.name);
    if (entry.name != name) continue;
    Fields options = spec.fields();
    StrategyFactory factory{.claim = entry.claim};
    factory.make = entry.configure(options, factory.claim);
    options.finish();
    return factory;
  }
  const Sense other = sense == Sense::kSight ? Sense::kHearing : Sense::kSight;
  throw Error(fmt::format("{}: there is no {} strategy '{}'; {}", spec.options.origin, name_of(sense), spec.name,
                          of_other_sense ? fmt::format("name it after --{}", name_of(other)) : suggest(name, names)));
}

}  // namespace sensebench

#include "bench/trace/trace_fit.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/level_loader.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kRowsToBeSure = 50;
/// Above a stair's step or a navmesh's error, and below the middle of a body.
constexpr float kFootingM = 0.6F;

class TraceFooting {
 public:
  explicit TraceFooting(const World& world) : world_(world), anchors_(world.navmesh(), world.walker_rays()) {}

  double share_on_floor(std::span<const Vec3> stands) const {
    const auto count = std::ranges::count_if(stands, [&](Vec3 feet) { return on_floor(feet); });
    return static_cast<double>(count) / static_cast<double>(stands.size());
  }

  /// How far most of them are above the floor, if that is less than a body's height.
  std::optional<float> hover_m(std::span<const Vec3> stands) const {
    std::vector<float> drops_m;
    for (const Vec3 feet : stands) {
      const auto hit = world_.walker_rays().first_hit({feet, feet - Vec3{0, kBodyHeight, 0}});
      if (hit) drops_m.push_back(hit->fraction * kBodyHeight);
    }
    std::ranges::sort(drops_m);
    return 2 * drops_m.size() > stands.size() ? std::optional(drops_m[drops_m.size() / 2]) : std::nullopt;
  }

 private:
  bool on_floor(Vec3 feet) const {
    if (!(length(feet) < 1e7F)) return false;
    if (world_.walker_rays().blocked({feet + Vec3{0, kFootingM, 0}, feet - Vec3{0, kFootingM, 0}})) return true;
    const Anchor anchor = anchors_.find(feet, {});
    return anchor.valid() && distance(anchor.point, feet) <= kFootingM;
  }

  const World& world_;
  AnchorFinder anchors_;
};

bool has_any_floor(const World& world) {
  const Level& level = world.level();
  return !world.navmesh().polygons.empty() || std::ranges::any_of(level.triangles, [&](const Triangle& triangle) {
    const auto [a, b, c] = level.corners(triangle);
    return std::abs(normalized(cross(b - a, c - a)).y) > 0.5F;
  });
}

/// How a trace's positions are read.
struct Convention : Transform {
  bool centred = false;
};

/// Those of the engines, the likeliest first.
std::vector<Convention> likely_conventions(const Convention& given, const Transform& of_level) {
  std::vector<double> scales;
  for (const double scale : {given.scale, of_level.scale, 1.0, 0.01, 100.0, 0.0254, 0.3048, 0.001, 10.0, 1 / 0.0254,
                             1 / 0.3048, 20.0, 1000.0}) {
    if (std::ranges::count(scales, scale) == 0) scales.push_back(scale);
  }
  std::vector<Convention> conventions;
  for (const double scale : scales) {
    for (const bool centred : {given.centred, !given.centred}) {
      for (const bool z_up : {given.z_up, !given.z_up}) {
        const std::optional<int> depth_axis = z_up ? 1 : 2;
        for (const std::optional<int> flip : {std::optional<int>(), depth_axis, std::optional(0)})
          conventions.push_back({{scale, z_up, flip}, centred});
      }
    }
  }
  return conventions;
}

/// Where the feet would be, had the trace been read by another convention.
std::vector<Vec3> feet_by(const Convention& to, std::span<const Stand> stands, const Convention& from) {
  std::vector<Vec3> moved;
  for (const auto& [feet, height_m] : stands) {
    const Vec3d origin = widen(feet) + Vec3d{0, from.centred ? widen(height_m) / 2 : 0, 0};
    const auto as_written = [&](Vec3d axis) { return dot(origin, from.oriented(axis)) / from.scale; };
    // The default height is in metres, whatever the file's units.
    const double new_height_m = widen(height_m) * (height_m == kBodyHeight ? 1 : to.scale / from.scale);
    moved.push_back(narrow(to.exact_point({as_written({1, 0, 0}), as_written({0, 1, 0}), as_written({0, 0, 1})}) -
                           Vec3d{0, to.centred ? new_height_m / 2 : 0, 0}));
  }
  return moved;
}

Convention convention_of(const Scenario& scenario) { return {scenario.trace->transform, scenario.trace->centred}; }

std::string flags_to_fit(const Convention& fit, const Convention& given, const Transform& of_level) {
  std::vector<std::string> flags;
  // Engines do not use units of many metres, so where the trace would have to grow, the level is too large.
  if (fit.scale > 1 && fit.scale > given.scale && fit.scale != of_level.scale) {
    flags.push_back(fmt::format("--scale {:.4g}", of_level.scale * given.scale / fit.scale));
  } else if (fit.scale != given.scale) {
    flags.push_back(fmt::format("--trace-scale {:g}", fit.scale));
  }
  if (fit.z_up != given.z_up) flags.push_back(fmt::format("--trace-up {}", fit.z_up ? 'z' : 'y'));
  if (fit.flip_axis != given.flip_axis) {
    flags.push_back("--trace-flip " + (fit.flip_axis ? std::string(1, "xyz"[*fit.flip_axis]) : "none"));
  }
  if (fit.centred != given.centred) flags.emplace_back(fit.centred ? "--trace-origin centre" : "--trace-origin feet");
  return fmt::format("{}", fmt::join(flags, " "));
}

std::string how_to_fit(const TraceFooting& footing, const Scenario& scenario, std::span<const Stand> stands) {
  const Convention given = convention_of(scenario);
  if (const std::optional<float> hover_m = footing.hover_m(feet_by(given, stands, given))) {
    const double centred_share = footing.share_on_floor(feet_by({scenario.trace->transform, true}, stands, given));
    return fmt::format("they are {:.2f} m above it, {}", *hover_m,
                       centred_share > 0.5
                           ? fmt::format("and --trace-origin centre would put {:.0f}% on it", 100 * centred_share)
                           : "so record the feet, or the middle of a body and its height");
  }
  const Transform& of_level = scenario.level.options.transform;
  const std::vector<Convention> conventions = likely_conventions(given, of_level);
  std::vector<double> shares;
  shares.reserve(conventions.size());
  for (const Convention& each : conventions) {
    const std::vector<Vec3> moved = feet_by(each, stands, given);
    Box3 box;
    for (const Vec3 feet : moved) box.add(feet);
    // Any trace fits when it is shrunk to a spot of floor.
    const bool shrunk_to_a_spot = each.scale < given.scale && length(box.size()) < 2;
    shares.push_back(shrunk_to_a_spot ? 0 : footing.share_on_floor(moved));
  }

  // A likelier convention wins if it does nearly as well as the best.
  const double enough = std::max(std::ranges::max(shares) - 0.15, 0.5);
  std::vector<std::size_t> fits;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] > enough) fits.push_back(i);
  }
  if (fits.empty()) return "no usual scale or flip mends that, so check that the level is the one recorded, unmoved";
  const auto flags = [&](std::size_t fit) { return flags_to_fit(conventions[fit], given, of_level); };
  const std::string best = fmt::format("{} would put {:.0f}% on it", flags(fits[0]), 100 * shares[fits[0]]);
  const bool rival = fits.size() > 1 && conventions[fits[1]].scale == conventions[fits[0]].scale &&
                     conventions[fits[1]].centred == conventions[fits[0]].centred;
  return rival ? fmt::format("{} (and {} would put {:.0f}%)", best, flags(fits[1]), 100 * shares[fits[1]]) : best;
}

}  // namespace

void check_trace_fits(const World& world, const Scenario& scenario, std::span<const Stand> stands, Monitor& monitor) {
  if (!scenario.trace->on_floor || stands.empty() || !has_any_floor(world)) return;
  const TraceFooting footing(world);
  const Convention given = convention_of(scenario);
  const double share = footing.share_on_floor(feet_by(given, stands, given));
  if (share >= 0.5) return;
  const std::string message = fmt::format(
      "{}: {:.0f}% of its agents are off the floor of {}; {}. If they fly, add --set trace.on_floor=false",
      scenario.trace->file.text, 100 * (1 - share), level_name(scenario.level), how_to_fit(footing, scenario, stands));
  if (stands.size() >= kRowsToBeSure) throw Error(message);
  monitor.warn(message);
}

}  // namespace sensebench

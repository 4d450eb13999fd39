#include "bench/level/check/navmesh_fit.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/check/checks.hpp"
#include "bench/level/check/facet.hpp"
#include "bench/level/check/navmesh_probes.hpp"
#include "bench/level/navmesh/navmesh_reader.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Under this, a navmesh has no room for two people apart.
constexpr double kTinyNavMeshM = 2;

/// Some levels are walls alone, and leave the floor to the navmesh.
bool has_floors_of_its_own(const Level& level, double navmesh_m2) {
  const Vec3d size = widen(level.bounds().size());
  return std::min(size.x, size.z) > kTinyNavMeshM &&
         area_facing_m2(level, 1) > std::min(size.x * size.z, navmesh_m2) / 4;
}

/// The navmesh under one transform.
struct NavMeshTrial {
  Transform transform;
  NavMeshFaults faults;
  double across_m = 0;
};

/// Tries a navmesh on a level in the usual units and mirrorings.
class NavMeshFitter {
 public:
  /// `mesh` was read with `transform` from a file whose up axis is as `z_up` says.
  NavMeshFitter(const World& world, const NavMesh& mesh, const Transform& transform, bool z_up)
      : world_(world),
        probes_(mesh),
        read_with_(transform),
        z_up_(z_up),
        level_across_m_(across_m(built_up_part(world.level()).value_or(world.level().bounds()))),
        has_floors_(has_floors_of_its_own(world.level(), probes_.area_m2())) {}

  NavMeshTrial as_read() const { return trial(read_with_); }
  bool is_tiny(const NavMeshTrial& tried) const {
    return tried.across_m < std::min(kTinyNavMeshM, level_across_m_ / 4);
  }

  /// The transforms that fit, best first, at the first scale at which any does.
  std::vector<NavMeshTrial> fits(const std::vector<double>& scales, bool any_axes, double most_faults) const {
    for (const double scale : scales) {
      std::vector<NavMeshTrial> found;
      for (Transform transform : any_axes ? mirrorings() : std::vector{read_with_}) {
        transform.scale = scale;
        const NavMeshTrial tried = trial(transform);
        // Any navmesh fits when it is shrunk to a spot of floor.
        const bool shrunk = is_tiny(tried) || (scale < read_with_.scale && tried.across_m < level_across_m_ / 4);
        const auto is_same = [&](const NavMeshTrial& other) {
          return plan_signs(other.transform) == plan_signs(transform);
        };
        if (!shrunk && tried.faults.sum() <= most_faults && std::ranges::none_of(found, is_same))
          found.push_back(tried);
      }
      std::ranges::stable_sort(found, {}, [](const NavMeshTrial& each) { return each.faults.sum(); });
      if (!found.empty()) return found;
    }
    return {};
  }

 private:
  /// Whether X and Z come out negated, against the file read with no flip.
  Vec3 plan_signs(const Transform& transform) const {
    if (!z_up_ && has_unreal_axes(transform)) return {-1, 1, -1};
    return {transform.flip_axis == 0 ? -1.0F : 1.0F, 1, transform.flip_axis == (z_up_ ? 1 : 2) ? -1.0F : 1.0F};
  }

  std::vector<Transform> mirrorings() const {
    std::vector<Transform> all{
        read_with_, {.z_up = z_up_}, {.z_up = z_up_, .flip_axis = z_up_ ? 1 : 2}, {.z_up = z_up_, .flip_axis = 0}};
    if (!z_up_) all.push_back({.z_up = true, .flip_axis = 1});
    return all;
  }

  NavMeshTrial trial(const Transform& transform) const {
    const double growth = transform.scale / read_with_.scale;
    const Vec3 from = plan_signs(read_with_);
    const Vec3 to = plan_signs(transform);
    NavMeshFaults faults = probes_.faults_on(world_, Vec3{from.x * to.x, 1, from.z * to.z} * narrow(growth));
    if (!has_floors_ && growth == 1) faults.off_floors = 0;
    return {transform, faults, across_m(probes_.bounds()) * growth};
  }

  const World& world_;
  NavMeshProbes probes_;
  Transform read_with_;
  bool z_up_;
  double level_across_m_;
  bool has_floors_;
};

/// The scale in use, and then the others from the largest down, so that a shrunken navmesh is not taken for a fit.
std::vector<double> navmesh_scales_to_try(const LevelSpec& spec) {
  const double given = spec.navmesh_transform.scale;
  if (spec.navmesh_scale_given) return {given};
  std::vector<double> scales{given, 100, 1, 0.3048, 0.125, 0.03125, 0.0254, 0.01, 0.001, spec.options.transform.scale};
  std::sort(scales.begin() + 1, scales.end(), std::greater{});
  return scales;
}

std::string flip_word(const Transform& transform) {
  return transform.flip_axis ? std::string(1, "xyz"[*transform.flip_axis]) : "none";
}

/// The flags that lead from `other` to `transform`.
std::string navmesh_flags(const Transform& transform, const Transform& other) {
  std::vector<std::string> flags;
  if (transform.scale != other.scale) flags.push_back(fmt::format("--navmesh-scale {:g}", transform.scale));
  if (transform.z_up != other.z_up) flags.push_back(fmt::format("--navmesh-up {}", transform.z_up ? 'z' : 'y'));
  if (transform.z_up != other.z_up || transform.flip_axis != other.flip_axis)
    flags.push_back("--navmesh-flip " + flip_word(transform));
  return fmt::format("{}", fmt::join(flags, " "));
}

std::string fits_in_words(const std::vector<NavMeshTrial>& fits, const Transform& given) {
  std::vector<std::string> rivals;
  for (const NavMeshTrial& fit : fits) {
    if (fit.faults.sum() <= fits.front().faults.sum() + 0.005) rivals.push_back(navmesh_flags(fit.transform, given));
  }
  if (rivals.size() == 1) return "it fits with " + rivals.front();
  return fmt::format("it fits with {} (and as well with {}; `sensebench inspect` draws each)", rivals.front(),
                     fmt::join(rivals.begin() + 1, rivals.end(), ", or "));
}

/// A flag that changes the transform is an attempt to make the navmesh fit. One that repeats the level's value, or all
/// three together, says that it is right as it is. None if that has been said.
std::optional<std::string> flag_to_accept(const LevelSpec& spec) {
  const Transform& own = spec.navmesh_transform;
  const Transform& of_level = spec.options.transform;
  const bool scale = spec.navmesh_scale_given;
  const bool up = spec.navmesh_up_given;
  const bool flip = spec.navmesh_flip_given;
  if ((scale && own.scale == of_level.scale) || (up && own.z_up == of_level.z_up) ||
      (flip && own.flip_axis == of_level.flip_axis)) {
    return std::nullopt;
  }
  if (!scale) return fmt::format("--navmesh-scale {:g}", own.scale);
  if (!up) return fmt::format("--navmesh-up {}", own.z_up ? 'z' : 'y');
  if (!flip) return "--navmesh-flip " + flip_word(own);
  return std::nullopt;
}

/// With the wrong axis up, few of a navmesh's faces can be stood on, or none.
std::vector<NavMeshTrial> fits_when_turned(const World& world, const LevelSpec& spec) {
  if (spec.navmesh_up_given) return {};
  const bool any_axes = !spec.navmesh_flip_given;
  Transform turned = spec.navmesh_transform;
  turned.z_up = !turned.z_up;
  if (any_axes) turned.flip_axis.reset();
  try {
    const LoadedNavMesh given = read_navmesh(
        spec.navmesh->text,
        {.transform = turned, .encoding = spec.options.encoding, .outside_buffers = spec.options.outside_buffers});
    if (given.mesh.polygons.empty()) return {};
    return NavMeshFitter(world, given.mesh, turned, given.z_up).fits(navmesh_scales_to_try(spec), any_axes, 0.15);
  } catch (const Error&) {
    return {};  // Turned, it is past a limit.
  }
}

}  // namespace

std::optional<NavMeshMisfit> check_navmesh_fits(const World& world, const LevelSpec& spec, bool z_up) {
  if (!spec.navmesh) return std::nullopt;
  const std::string& name = spec.navmesh->text;
  const std::string& level = spec.source.text;
  const Transform& given = spec.navmesh_transform;
  if (world.navmesh().polygons.empty()) {
    const std::vector<NavMeshTrial> fits = fits_when_turned(world, spec);
    const std::string advice = fits.empty() ? "check --navmesh-up" : fits_in_words(fits, given);
    return NavMeshMisfit{fmt::format("{} has no polygon to stand on; {}", name, advice),
                         fits.empty() ? std::nullopt : std::optional(fits.front().transform)};
  }
  if (world.level().triangles.empty()) return std::nullopt;

  const NavMeshFitter fitter(world, world.navmesh(), given, z_up);
  const NavMeshTrial now = fitter.as_read();
  const bool any_axes = !spec.navmesh_flip_given;
  const bool tiny = fitter.is_tiny(now);
  const bool wrong = tiny || now.faults.off_floors > 0.5 || now.faults.area_through_walls > 0.25;

  // A game's navmesh does cross some doors and props, so a few faults count only if another transform removes them.
  std::vector<NavMeshTrial> fits;
  if (wrong) {
    fits = fitter.fits(navmesh_scales_to_try(spec), any_axes, std::min(0.15, tiny ? 1 : now.faults.sum() / 4));
    if (fits.empty()) fits = fits_when_turned(world, spec);
  } else if (now.faults.sum() > 0.01) {
    fits = fitter.fits({given.scale}, any_axes, now.faults.sum() / 4);
  }
  // A navmesh in metres that took its level's scale may well have shrunk onto a single floor.
  if (fits.empty() && given.scale < 0.5 && !spec.navmesh_scale_given) fits = fitter.fits({1}, any_axes, 0.05);
  if (!wrong && fits.empty()) return std::nullopt;

  std::string evidence;
  if (tiny || (!wrong && fits.front().transform.scale != given.scale)) {
    evidence = fmt::format("{} is only {:.2g} m across on {}", name, now.across_m, level);
  } else if (now.faults.off_floors > std::min(0.5, now.faults.through_walls)) {
    evidence = fmt::format("{:.0f}% of {} is over 1 m from any floor of {}", 100 * now.faults.off_floors, name, level);
  } else {
    evidence = fmt::format("{:.0f}% of the polygons of {} run through walls of {}", 100 * now.faults.through_walls,
                           name, level);
  }
  if (!fits.empty()) {
    return NavMeshMisfit{fmt::format("{}; {}. If it is right as it is, add {}", evidence, fits_in_words(fits, given),
                                     navmesh_flags(given, fits.front().transform)),
                         fits.front().transform};
  }
  const std::optional<std::string> flag = flag_to_accept(spec);
  if (!flag) return NavMeshMisfit{.message = evidence, .settled = true};
  const char* advice = spec.navmesh_transform_given()
                           ? "check --navmesh-scale, --navmesh-up and --navmesh-flip"
                           : "no usual scale or flip mends that, so export the two with one origin, and name any doors";
  return NavMeshMisfit{fmt::format("{}; {}. If it is right as it is, add {}", evidence, advice, *flag)};
}

}  // namespace sensebench

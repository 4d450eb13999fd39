#include "bench/level/level_loader.hpp"

#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "bench/level/check/checks.hpp"
#include "bench/level/check/navmesh_fit.hpp"
#include "bench/level/generate/level_builder.hpp"
#include "bench/level/generate/levels.hpp"
#include "bench/level/import/triangulate.hpp"
#include "bench/level/navmesh/navmesh_cache.hpp"
#include "bench/level/navmesh/navmesh_reader.hpp"
#include "bench/level/surfaces.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/navmesh/build.hpp"
#include "core/navmesh/doors.hpp"

namespace sensebench {
namespace {

/// The error for a missing file points to the line that names it.
std::filesystem::path named_file(const Setting& name) {
  try {
    require_file(name.text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name.origin, error.what()));
  }
  return name.text;
}

LevelFile read_source(const LevelSpec& spec, std::uint32_t agents) {
  const std::string& source = spec.source.text;
  if (is_no_level(source)) {
    Spec::parse(source, spec.source.origin).fields().finish();  // It takes no options.
    return {};
  }
  if (is_generated_level(source)) return apply_options(generate_level(spec.source, agents), spec.options, source);
  const std::filesystem::path path(source);
  if (!path.has_extension() && !std::filesystem::exists(path)) {
    const std::string typed = split(path.filename().string(), ':').front();
    throw Error(fmt::format("{}: '{}' is no file and no generated level; {}", spec.source.origin, typed,
                            suggest(typed, generator_names())));
  }
  return read_level(named_file(spec.source), spec.options);
}

void add_polygon(LevelBuilder& builder, const std::vector<Vec3>& corners) {
  for (std::size_t i = 2; i < corners.size(); ++i) builder.triangle(corners[0], corners[i - 1], corners[i]);
}

void add_solids(Level& level, const std::vector<Solid>& solids) {
  LevelBuilder builder;
  for (const Solid& solid : solids) {
    builder.group(solid.group);
    if (!solid.box) {
      add_polygon(builder, solid.polygon);
    } else if (solid.box->size().y == 0) {
      builder.floor(solid.box->min, solid.box->max);
    } else {
      builder.box(solid.box->min, solid.box->max);
    }
  }
  Level added = std::move(builder).build();
  for (Triangle& triangle : added.triangles) {
    const auto [a, b, c] = added.corners(triangle);
    if (has_zero_area(widen(a), widen(b), widen(c))) continue;
    for (std::uint32_t& corner : triangle.corners) corner += static_cast<std::uint32_t>(level.vertices.size());
    triangle.group += static_cast<std::uint32_t>(level.groups.size());
    level.triangles.push_back(triangle);
  }
  level.vertices.insert(level.vertices.end(), added.vertices.begin(), added.vertices.end());
  level.groups.insert(level.groups.end(), added.groups.begin(), added.groups.end());
}

/// The built-in scenarios name a level, but not as the one that a user's navmesh was made for.
void require_level_for_navmesh(const LevelSpec& spec) {
  const std::string& origin = spec.source.origin;
  const bool chosen = !origin.starts_with("built-in ") && origin != "the default";
  if (chosen || !spec.navmesh_given() || is_no_level(spec.source.text)) return;
  throw Error(
      fmt::format("{} needs the level that it was made for; add --level FILE, or --level none if nothing but "
                  "the scenario's solids stops sight and sound",
                  spec.navmesh ? spec.navmesh->text : "navmesh"));
}

}  // namespace

std::string level_name(const LevelSpec& spec) {
  const std::string& source = spec.source.text;
  return is_generated_level(source) ? source : std::filesystem::path(source).filename().string();
}

LevelFile load_level(const LevelSpec& spec, std::uint32_t agents, Monitor& monitor) {
  require_level_for_navmesh(spec);
  monitor.progress("reading " + level_name(spec), 0);
  LevelFile file = read_source(spec, agents);
  if (!spec.options.exclude.empty() && file.excluded == 0) {
    monitor.warn("exclude: no pattern fits a group of the level; check the names and materials in its file");
  }
  if (!file.conventions_note.empty()) monitor.inform(file.conventions_note);
  add_solids(file.level, spec.solids);
  mark_surfaces(file.level, spec, monitor);
  return file;
}

LoadedNavMesh load_navmesh(const LevelSpec& spec, const Level& level, Monitor& monitor) {
  if (!spec.navmesh_given()) {
    monitor.progress("baking the navmesh", 0);
    try {
      return {bake_navmesh_cached(level, spec.bake, Workers(Workers::cores()))};
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", spec.source.text, error.what()));
    }
  }
  LoadedNavMesh given;
  if (spec.navmesh) {
    LevelOptions options = spec.options;
    options.transform = spec.navmesh_transform;
    given = read_navmesh(named_file(*spec.navmesh), options);
    if (has_unreal_axes(options.transform) && !given.z_up) {
      monitor.inform(
          fmt::format("{} has Y up, so it is read in Unreal's Recast space, (-X, Z, -Y); for other axes, add "
                      "--navmesh-up y and a --navmesh-flip",
                      spec.navmesh->text));
    }
  } else {
    LevelBuilder polygons;
    for (const std::vector<Vec3>& polygon : spec.navmesh_polygons) add_polygon(polygons, polygon);
    given.mesh = navmesh_from_mesh(polygons.build());
    if (given.mesh.polygons.empty()) throw Error("navmesh has no polygon to stand on; give each an area in X and Z");
  }
  if (!given.mesh.polygons.empty()) cut_doors(given.mesh, level);
  return given;
}

std::unique_ptr<World> build_world(const Scenario& scenario, std::uint32_t agents, bool with_navmesh,
                                   Monitor& monitor) {
  const LevelSpec& spec = scenario.level;
  Level level = load_level(spec, agents, monitor).level;
  const LevelCheck check = check_level_shape(level, spec);
  if (check.refusal) throw Error(*check.refusal);
  if (check.clip && with_navmesh && !spec.navmesh_given()) monitor.warn(check.warnings.back());

  LoadedNavMesh navmesh = with_navmesh ? load_navmesh(spec, level, monitor) : LoadedNavMesh{};
  if (with_navmesh && !spec.navmesh && navmesh.mesh.polygons.empty()) throw Error(no_floor_message(spec, level));
  Rule rule = rule_for(level, scenario, monitor);
  auto world = std::make_unique<World>(std::move(level), std::move(rule), std::move(navmesh.mesh));
  if (!with_navmesh) return world;
  if (const std::optional<NavMeshMisfit> misfit = check_navmesh_fits(*world, spec, navmesh.z_up)) {
    if (!misfit->settled) throw Error(misfit->message);
    monitor.warn(misfit->message);
  }
  if (const std::optional<std::string> warning = bake_coverage_warning(*world, spec)) monitor.warn(*warning);
  return world;
}

std::uint64_t hash_of(const Level& level) {
  Hasher hasher;
  for (const Triangle& triangle : level.triangles) {
    const Group& group = level.groups[triangle.group];
    hasher.add_all<Vec3>(level.corners(triangle)).add(group.door);
    hasher.add((group.blocks_sight ? 1 : 0) + (group.blocks_sound ? 2 : 0) + (group.blocks_walkers ? 4 : 0));
  }
  return hasher.value();
}

std::uint64_t hash_of(const NavMesh& navmesh) {
  return Hasher().add_all<Vec3>(navmesh.vertices).add_all<NavEdge>(navmesh.edges).value();
}

}  // namespace sensebench

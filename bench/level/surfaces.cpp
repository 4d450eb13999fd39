#include "bench/level/surfaces.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "bench/level/door_names.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"

namespace sensebench {
namespace {

void warn_of_idle_patterns(const Level& level, std::string_view key, std::span<const std::string> patterns,
                           Monitor& monitor) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(level.groups, [&](const Group& g) { return fits(g, std::span(&pattern, 1)); })) continue;
    std::set<std::string> names;
    for (const Group& group : level.groups) {
      names.insert(group.name);
      names.insert(group.aliases.begin(), group.aliases.end());
    }
    std::string bare = pattern;
    std::erase(bare, '*');
    const auto undecoded = std::ranges::find_if(names, has_undecoded_bytes);
    monitor.warn(fmt::format("{}: '{}' fits no group of the level; {}", key, pattern,
                             undecoded != names.end() ? fmt::format("one is '{}', and {}", *undecoded, kUndecodedAdvice)
                                                      : suggest(bare, std::vector(names.begin(), names.end()))));
  }
}

/// The scenario's own materials, and then the ready-made ones: glass, curtains, both, and all other groups.
std::vector<Material> all_materials(const LevelSpec& spec) {
  std::vector<Material> all = spec.materials;
  all.insert(all.end(), {{.sight = 1}, {.sound = 1, .walk = true}, {.sight = 1, .sound = 1, .walk = true}, {}});
  return all;
}

/// An index into all_materials(), which is also the group's pool.
std::uint32_t material_of(const Group& group, const LevelSpec& spec) {
  const auto own = std::ranges::find_if(spec.materials, [&](const Material& each) { return fits(group, each.groups); });
  const auto index = static_cast<std::uint32_t>(own - spec.materials.begin());
  if (own != spec.materials.end()) return index;
  const bool glass = fits(group, spec.glass);
  return index + (fits(group, spec.curtains) ? (glass ? 2U : 1U) : (glass ? 0U : 3U));
}

}  // namespace

void mark_surfaces(Level& level, const LevelSpec& spec, Monitor& monitor) {
  warn_of_idle_patterns(level, "glass", spec.glass, monitor);
  warn_of_idle_patterns(level, "curtains", spec.curtains, monitor);
  warn_of_idle_patterns(level, "include", spec.options.include, monitor);
  std::vector<std::string> doors;
  for (const DoorSpec& door : spec.doors) doors.insert(doors.end(), door.groups.begin(), door.groups.end());
  warn_of_idle_patterns(level, "doors", doors, monitor);

  for (const Material& material : spec.materials) warn_of_idle_patterns(level, "materials", material.groups, monitor);

  const std::vector<Material> materials = all_materials(spec);
  for (Group& group : level.groups) {
    const Material& material = materials[material_of(group, spec)];
    group.blocks_sight = material.sight == 0;
    group.blocks_sound = material.sound != 1;
    group.blocks_walkers = !material.walk;
  }
  mark_doors(level, doors);
}

Rule rule_for(const Level& level, const Scenario& scenario, Monitor& monitor) {
  const std::vector<Material> materials = all_materials(scenario.level);
  std::vector<std::uint32_t> pools;
  for (const Group& group : level.groups) pools.push_back(material_of(group, scenario.level));

  Rule rule{.kinds = {}};
  std::set<std::vector<std::string>> checked;
  for (const KindSpec& spec : scenario.kinds) {
    if (spec.blocked_by && checked.insert(*spec.blocked_by).second)
      warn_of_idle_patterns(level, "sight.blocked_by", *spec.blocked_by, monitor);
    Kind& kind = rule.kinds.emplace_back(spec.kind);
    Walls& sight = kind.sight.walls;
    Walls& sound = kind.hearing.walls;
    sight.pools = sound.pools = pools;
    for (std::size_t index = 0; index < level.groups.size(); ++index) {
      const Group& group = level.groups[index];
      const Material& material = materials[pools[index]];
      const bool stops = spec.blocked_by ? fits(group, *spec.blocked_by) : group.blocks_sight;
      sight.shares.push_back(stops ? 0 : (spec.blocked_by || material.sight == 0 ? 1 : material.sight));
      sound.shares.push_back(group.blocks_sound ? material.sound.value_or(sound.ordinary_share) : 1);
    }
  }
  return rule;
}

}  // namespace sensebench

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

}  // namespace

void mark_surfaces(Level& level, const LevelSpec& spec, Monitor& monitor) {
  warn_of_idle_patterns(level, "glass", spec.glass, monitor);
  warn_of_idle_patterns(level, "curtains", spec.curtains, monitor);
  warn_of_idle_patterns(level, "include", spec.options.include, monitor);
  std::vector<std::string> doors;
  for (const DoorSpec& door : spec.doors) doors.insert(doors.end(), door.groups.begin(), door.groups.end());
  warn_of_idle_patterns(level, "doors", doors, monitor);

  for (Group& group : level.groups) {
    if (fits(group, spec.glass)) group.blocks_sight = false;
    if (fits(group, spec.curtains)) group.blocks_sound = group.blocks_walkers = false;
  }
  mark_doors(level, doors);
}

Rule rule_for(const Level& level, std::span<const KindSpec> kinds, Monitor& monitor) {
  Rule rule{.kinds = {}};
  for (const KindSpec& spec : kinds) {
    Kind& kind = rule.kinds.emplace_back(spec.kind);
    if (!spec.blocked_by) continue;
    warn_of_idle_patterns(level, "sight.blocked_by", *spec.blocked_by, monitor);
    for (const Group& group : level.groups) kind.sight.blocked_by.push_back(fits(group, *spec.blocked_by));
  }
  return rule;
}

}  // namespace sensebench

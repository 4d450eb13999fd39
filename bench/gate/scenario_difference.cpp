#include "bench/gate/scenario_difference.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "bench/level/level_loader.hpp"
#include "bench/text/names.hpp"

namespace sensebench {
namespace {

using FlatSettings = std::map<std::string, std::string>;

/// Keys and names ignore letter case, and a single value stands for a list of one.
void flatten_setting(const Setting& setting, const std::string& path, FlatSettings& flat) {
  const bool list = setting.type == Setting::Type::kList;
  // A sense that is switched off still has its keys, which a record leaves out.
  if (!list && setting.type != Setting::Type::kTable) {
    flat[path] = lower_case(setting.to_toml());
    return;
  }
  for (std::size_t i = 0; i < setting.items.size(); ++i) {
    const Setting& item = setting.items[i];
    const std::string step = !list                      ? (path.empty() ? "" : ".") + lower_case(item.key)
                             : setting.items.size() > 1 ? fmt::format("[{}]", i)
                                                        : "";
    flatten_setting(item, path + step, flat);
  }
}

/// What a level designer puts into a level besides its geometry.
constexpr std::array kStagingKeys{"place",  "light",      "doors",      "blockers",
                                  "sounds", "play.goals", "crowd.near", "crowd.radius"};

/// Removes a key, which may be one of a table, and returns it.
std::optional<Setting> take_key(Setting& settings, std::string_view path) {
  const std::vector<std::string> steps = split(path, '.');
  Setting* table = steps.size() > 1 ? settings.find(steps.front()) : &settings;
  const Setting* found = table != nullptr ? table->find(steps.back()) : nullptr;
  if (found == nullptr) return std::nullopt;
  Setting taken = *found;
  table->erase(steps.back());
  return taken;
}

FlatSettings flat_keys(Setting settings, std::span<const char* const> keys) {
  FlatSettings flat;
  for (const char* key : keys) {
    if (const std::optional<Setting> setting = take_key(settings, key)) flatten_setting(*setting, key, flat);
  }
  return flat;
}

FlatSettings defining_settings(Setting settings) {
  // These say which rows there are, how they are timed and what is asked of them.
  for (const char* key : {"description", "agents", "run", "threads", "repetitions", "evict_mb", "frame_ms", "limits",
                          "waivers", "scan", "accepted"}) {
    settings.erase(key);
  }
  if (Setting* reaction = settings.find("reaction")) reaction->erase("allow");
  // These are edits of the level or another recording, which show in the hashes.
  for (const char* key :
       {"level", "navmesh", "solids", "bake", "clip", "exclude", "glass", "curtains", "include", "encoding",
        "outside_buffers", "scale", "up", "flip", "navmesh_scale", "navmesh_up", "navmesh_flip"}) {
    settings.erase(key);
  }
  for (const char* key : kStagingKeys) take_key(settings, key);
  if (Setting* trace = settings.find("trace")) trace->erase("file");
  FlatSettings flat;
  flatten_setting(settings, "", flat);
  return flat;
}

}  // namespace

std::string scenario_difference(const CaseResult& before, const CaseResult& after, bool level_renamed) {
  const std::string& old_level = before.comparisons.front().level;
  const std::string& new_level = after.comparisons.front().level;
  if (!level_renamed && lower_case(old_level) != lower_case(new_level)) {
    return fmt::format("its level is {}, not {} (if that is the same level edited, name it after --level)", new_level,
                       old_level);
  }
  FlatSettings old_keys = defining_settings(before.settings);
  FlatSettings new_keys = defining_settings(after.settings);
  for (const auto& [key, value] : old_keys) new_keys.emplace(key, "not set");
  for (const auto& [key, value] : new_keys) {
    const std::string& old_value = old_keys.emplace(key, "not set").first->second;
    if (value != old_value) return fmt::format("{} is {}, and was {}", key, value, old_value);
  }
  return "";
}

bool is_restaged(const Setting& before, const Setting& after) {
  return flat_keys(before, kStagingKeys) != flat_keys(after, kStagingKeys);
}

Setting with_staging_of(Setting before, Setting after) {
  for (const std::string_view key : kStagingKeys) {
    if (key == "doors") continue;  // They are cut into the navmesh, and so go with the geometry.
    take_key(after, key);
    if (const std::optional<Setting> setting = take_key(before, key)) after.set(key, *setting);
  }
  return after;
}

bool names_other_strategies(const CaseResult& before, const CaseResult& after) {
  constexpr std::array kKeys{"run"};
  return flat_keys(before.settings, kKeys) != flat_keys(after.settings, kKeys);
}

bool has_navmesh(const Comparison& comparison) { return comparison.navmesh_hash != hash_of(NavMesh{}); }

bool has_other_geometry(const Comparison& before, const Comparison& after) {
  // Placed agents who only see need no navmesh.
  return before.level_hash != after.level_hash ||
         (before.navmesh_hash != after.navmesh_hash && has_navmesh(before) && has_navmesh(after));
}

const Comparison* find_comparison(const CaseResult& result, const Comparison& comparison) {
  const auto found = std::ranges::find(result.comparisons, comparison.crowd, &Comparison::crowd);
  return found == result.comparisons.end() ? nullptr : &*found;
}

}  // namespace sensebench

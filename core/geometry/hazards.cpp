#include "core/geometry/hazards.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/words.hpp"

namespace sensebench {
namespace {

constexpr auto kLiquidWords = std::to_array<std::string_view>(
    {"acid", "lake", "lava", "liquid", "magma", "nukage", "ocean", "pond", "river", "sea", "slime", "sludge", "water"});
constexpr auto kOutOfBoundsWords = std::to_array<std::string_view>({"death", "hurt", "kill", "sky"});

constexpr auto kGroundWords =
    std::to_array<std::string_view>({"asphalt", "floor", "grass", "ground", "land", "landscape", "lawn", "path",
                                     "pavement", "plaza", "road", "sidewalk", "street", "terrain"});

/// Words that make a name that of something solid, whatever it ends in: `Bridge_River`, `HutByTheSea`.
constexpr auto kStructureWords = std::to_array<std::string_view>(
    {"above", "across", "bank",   "beach", "bed",   "beside", "bridge",   "by",      "ceiling", "deck",
     "dock",  "house",  "near",   "over",  "pier",  "pipe",   "platform", "ramp",    "rock",    "roof",
     "room",  "shore",  "stairs", "steps", "stone", "to",     "tower",    "walkway", "wall",    "walls"});

/// Words that may follow a hazard's without naming something else.
constexpr auto kHazardSuffixes = std::to_array<std::string_view>(
    {"area",      "barrier", "body",    "box",    "calm",     "clear", "clone",  "col",   "collider",
     "collision", "cube",    "dark",    "deep",   "dirty",    "dome",  "flow",   "geo",   "inst",
     "instance",  "jpg",     "lod",     "mat",    "material", "mesh",  "mtl",    "murky", "plane",
     "png",       "pool",    "quad",    "shader", "shallow",  "shape", "sphere", "still", "surface",
     "tex",       "texture", "trigger", "volume", "waves",    "z",     "zone"});

/// Words that may follow `water` alone: those of Unity's and Unreal's stock assets, one of them misspelt there, and
/// colours. `SkyBlue` and `SeaGreen` are paints.
constexpr auto kWaterSuffixes =
    std::to_array<std::string_view>({"advanced", "basic", "blue", "custom", "daytime", "example", "far", "green",
                                     "nightime", "nighttime", "pro", "simple"});

bool is_among(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::count(words, word) > 0;
}

/// A texture's folders say little about it.
std::string_view without_folders(std::string_view name) { return name.substr(name.rfind('/') + 1); }

bool has_word(std::string_view name, std::span<const std::string_view> words) {
  return std::ranges::any_of(words_of_name(without_folders(name)),
                             [&](const std::string& word) { return is_among(words, word); });
}

bool names_a_solid(std::string_view name) { return has_word(name, kGroundWords) || has_word(name, kStructureWords); }

/// Whether `name` ends in `hazard` and its suffixes. One may be joined to it, as in `skybox`.
bool ends_in_word(std::span<const std::string> name, std::string_view hazard) {
  const auto is_suffix = [&](std::string_view word) {
    return is_among(kHazardSuffixes, word) || (hazard == "water" && is_among(kWaterSuffixes, word));
  };
  while (!name.empty() && (name.back().size() <= 1 || is_suffix(name.back()))) name = name.first(name.size() - 1);
  if (name.empty()) return false;
  const std::string_view last = name.back();
  return last == hazard || (last.starts_with(hazard) && is_suffix(last.substr(hazard.size())));
}

bool ends_in_hazard(std::string_view name, std::span<const std::string_view> hazards) {
  const std::vector<std::string> words = words_of_name(name);
  return std::ranges::any_of(hazards, [&](std::string_view hazard) { return ends_in_word(words, hazard); }) &&
         !names_a_solid(name);
}

/// Quake marks a liquid's texture with `*`, and Half-Life with `!`. On an object, these only sort it to the top of a
/// list.
bool has_liquid_mark(std::string_view material) {
  const std::string_view texture = without_folders(material);
  return (texture.starts_with('*') || texture.starts_with('!')) && !words_of_name(texture).empty() &&
         !names_a_solid(texture);
}

}  // namespace

bool is_liquid(const Group& group) {
  return ends_in_hazard(group.name, kLiquidWords) || ends_in_hazard(group.material, kLiquidWords) ||
         has_liquid_mark(group.material);
}

bool is_hazard(const Group& group) {
  return is_liquid(group) || ends_in_hazard(group.name, kOutOfBoundsWords) ||
         ends_in_hazard(group.material, kOutOfBoundsWords);
}

bool is_named_ground(const Group& group) {
  return has_word(group.name, kGroundWords) || has_word(group.material, kGroundWords);
}

}  // namespace sensebench

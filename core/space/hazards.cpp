#include "core/space/hazards.hpp"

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

/// Words that may follow a hazard's without naming something else.
constexpr auto kHazardSuffixes = std::to_array<std::string_view>(
    {"area",     "barrier",   "blue",     "body",    "box",     "calm",   "clear",    "clone", "col",
     "collider", "collision", "cube",     "dark",    "deep",    "dirty",  "dome",     "flow",  "geo",
     "green",    "inst",      "instance", "jpg",     "lod",     "mat",    "material", "mesh",  "mtl",
     "murky",    "plane",     "png",      "pool",    "quad",    "shader", "shallow",  "shape", "sphere",
     "still",    "surface",   "tex",      "texture", "trigger", "volume", "waves",    "z",     "zone"});

bool is_hazard_suffix(std::string_view word) { return std::ranges::count(kHazardSuffixes, word) > 0; }

/// Whether the last word of `name`, suffixes aside, is one of `hazards`. A suffix may be joined to it, as in `skybox`.
bool ends_in_hazard(std::string_view name, std::span<const std::string_view> hazards) {
  std::vector<std::string> words = words_of_name(name);
  std::erase_if(words, [](std::string_view word) { return word.size() <= 1 || is_hazard_suffix(word); });
  return !words.empty() &&
         std::ranges::any_of(hazards, [word = std::string_view(words.back())](std::string_view hazard) {
           return word == hazard || (word.starts_with(hazard) && is_hazard_suffix(word.substr(hazard.size())));
         });
}

}  // namespace

bool is_liquid(const Group& group) {
  return ends_in_hazard(group.name, kLiquidWords) || ends_in_hazard(group.material, kLiquidWords);
}

bool is_hazard(const Group& group) {
  return is_liquid(group) || ends_in_hazard(group.name, kOutOfBoundsWords) ||
         ends_in_hazard(group.material, kOutOfBoundsWords);
}

}  // namespace sensebench

#include "bench/level/import/engine_names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "bench/text/names.hpp"
#include "core/base/words.hpp"

namespace sensebench {
namespace {

constexpr std::string_view kNameDigits = "0123456789";

constexpr auto kUnrealColliderPrefixes = std::to_array<std::string_view>({"ucx_", "ubx_", "ucp_", "usp_"});

constexpr auto kGodotSuffixes = std::to_array<std::pair<std::string_view, EngineName::Use>>({
    {"noimp", EngineName::Use::kNotImported},
    {"colonly", EngineName::Use::kCollider},
    {"convcolonly", EngineName::Use::kCollider},
    {"col", EngineName::Use::kDrawnCollider},
    {"convcol", EngineName::Use::kDrawnCollider},
    {"navmesh", EngineName::Use::kNotSolid},
    {"occonly", EngineName::Use::kNotSolid},
});

// Those of Quake 1 to 3, Half-Life and Source. Caulk, nodraw and skip are not here: they are undrawn but solid.
constexpr auto kToolTextures = std::to_array<std::string_view>(
    {"trigger", "aaatrigger", "clip", "playerclip", "monsterclip", "botclip", "npcclip", "fullclip", "hint", "hintskip",
     "areaportal", "clusterportal", "donotenter", "nodrop", "sky", "skybox", "skybox2d"});

constexpr auto kTriggerClasses = std::to_array<std::string_view>(
    {"once", "multiple", "hurt", "push", "teleport", "changelevel", "secret", "monsterjump", "gravity"});

std::string_view without_trailing(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

/// "Wall" and ".001" for "Wall.001" and the mark '.'. The second is empty if the name ends in no such number.
std::pair<std::string, std::string> split_off_number(std::string_view name, char mark) {
  const std::string_view head = without_trailing(name, kNameDigits);
  const std::size_t size = head.size() < name.size() && head.ends_with(mark) ? head.size() - 1 : name.size();
  return {std::string(name.substr(0, size)), std::string(name.substr(size))};
}

/// Godot takes -, _ or $ before a suffix, and looks past the number of a copy.
void take_godot_suffix(EngineName& name) {
  const std::string head = lower_case(without_trailing(name.stem, "0123456789._ "));
  const std::size_t mark = head.find_last_of("-_$");
  if (mark == head.npos) return;
  for (const auto& [suffix, use] : kGodotSuffixes) {
    if (head.substr(mark + 1) != suffix) continue;
    name.use = use;
    name.stem.erase(mark, head.size() - mark);
  }
}

void take_lod_suffix(EngineName& name) {
  const auto [original, copy] = split_off_number(name.stem, '.');
  const std::string head = lower_case(without_trailing(original, kNameDigits));
  if (head != "lod" && !head.ends_with("_lod")) return;
  if (std::from_chars(original.data() + head.size(), original.data() + original.size(), name.detail).ec != std::errc())
    return;
  name.stem = original.substr(0, head == "lod" ? 0 : head.size() - 4) + copy;
}

}  // namespace

EngineName parse_engine_name(std::string_view name) {
  EngineName parsed{.stem = std::string(name)};
  if (std::ranges::count(kUnrealColliderPrefixes, lower_case(name.substr(0, 4))) > 0) {
    parsed.use = EngineName::Use::kCollider;
    parsed.stem.erase(0, 4);
  }
  take_godot_suffix(parsed);
  take_lod_suffix(parsed);
  return parsed;
}

std::vector<std::string> drawn_stems(const std::string& collider_stem) {
  const auto [original, copy] = split_off_number(collider_stem, '.');
  const std::string mesh = parse_engine_name(split_off_number(original, '_').first).stem;
  return {collider_stem, mesh + copy, original, mesh};
}

bool is_tool_texture(std::string_view material) {
  const std::string path = lower_case(split_off_number(material, '.').first);
  if (path.starts_with("skies/") || path.find("/skies/") != path.npos) return true;
  std::string_view texture = std::string_view(path).substr(path.find_last_of("/\\") + 1);
  if (texture == "toolsskip") return true;  // Source's skip, unlike Quake's, is not solid.
  if (texture.starts_with("tools")) texture.remove_prefix(5);
  return without_trailing(texture, kNameDigits) == "sky" || std::ranges::count(kToolTextures, texture) > 0;
}

bool is_trigger_entity(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  return std::ranges::adjacent_find(words, [](const std::string& first, const std::string& second) {
           return first == "trigger" && std::ranges::count(kTriggerClasses, second) > 0;
         }) != words.end();
}

}  // namespace sensebench

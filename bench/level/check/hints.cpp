#include "bench/level/check/hints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "bench/level/import/engine_names.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "core/base/words.hpp"

namespace sensebench {
namespace {

using HintKey = std::vector<std::string> LevelHints::*;

struct HintWords {
  HintKey key;
  std::string_view words;  ///< With a space on each side of each.
};

constexpr auto kHintWords = std::to_array<HintWords>({
    {&LevelHints::exclude, " skybox skydome skysphere trigger triggers killplane killzone "},
    {&LevelHints::water, " water ocean lake river pond "},
    {&LevelHints::doors, " door doors gate gates "},
    {&LevelHints::glass, " glass window windows "},
    {&LevelHints::curtains, " foliage bush bushes shrub shrubs leaves hedge fern ivy curtain curtains "},
});

/// Beside one of these, a word says where a solid thing is or what it is for: DoorFrame, WaterTower, Wall_Window.
constexpr std::string_view kSolidWords =
    " wall walls frame frames sill trim arch way floor ground terrain roof ceiling bed bank shore rock stone bridge "
    "tower tank pipe pump barrel well wheel mill house room temple post step steps stairs rail pot trunk ";

bool lists_word(std::string_view list, const std::string& word) { return list.find(' ' + word + ' ') != list.npos; }

/// The word of `name` that is one of `hint`'s, or nothing. In the name of a parent, which may be that of the whole
/// level, only the last word counts.
std::string hinting_word(std::string_view name, const HintWords& hint, bool last_only) {
  std::vector<std::string> words = words_of_name(name);
  if (std::ranges::any_of(words, [](const std::string& word) { return lists_word(kSolidWords, word); })) return {};
  if (hint.key == &LevelHints::exclude && words == std::vector<std::string>{"sky"}) return "sky";  // No SkyLight.
  for (std::size_t at = last_only && !words.empty() ? words.size() - 1 : 0; at < words.size(); ++at) {
    if (lists_word(hint.words, words[at])) return words[at];
    if (at > 0 && lists_word(hint.words, words[at - 1] + words[at])) return words[at - 1] + "*" + words[at];
  }
  return {};
}

bool has_no_role(const Group& group) {
  return !group.path.empty() && group.blocks_sight && group.blocks_sound && group.door == kNoDoor;
}

/// Whether the pattern fits only the chosen groups, and leaves some of the level over.
bool fits_only(const Level& level, const std::string& pattern, const std::vector<bool>& chosen) {
  std::size_t fitting = 0;
  for (std::size_t group = 0; group < level.groups.size(); ++group) {
    if (!fits(level.groups[group], std::span(&pattern, 1))) continue;
    if (!chosen[group]) return false;
    ++fitting;
  }
  return fitting < level.groups.size();
}

/// "*glass*" where that fits nothing else, such as a Glasshouse; otherwise the names themselves.
std::vector<std::string> patterns_by_words(const Level& level, const HintWords& hint) {
  std::vector<bool> hinted(level.groups.size());
  std::map<std::string, std::set<std::string>> names;  // By word.
  for (std::size_t index = 0; index < level.groups.size(); ++index) {
    const Group& group = level.groups[index];
    const auto consider = [&](const std::string& name, bool last_only) {
      const std::string word = hinting_word(name, hint, last_only);
      if (word.empty()) return;
      hinted[index] = true;
      if (has_no_role(group)) names[word].insert(name);
    };
    consider(group.name, false);
    consider(group.material, false);
    for (const std::string& alias : group.aliases) consider(alias, true);
    // A collider has its drawn mesh's path.
    if (is_undrawn_collider(group) && !hinted[index]) consider(group.path.substr(group.path.rfind('/') + 1), false);
  }
  if (std::ranges::count(hinted, false) == 0) return {};
  std::vector<std::string> patterns;
  for (const auto& [word, hinting] : names) {
    if (fits_only(level, "*" + word + "*", hinted)) {
      patterns.push_back("*" + word + "*");
    } else {
      patterns.insert(patterns.end(), hinting.begin(), hinting.end());
    }
  }
  return patterns;
}

/// Finds the drawn groups whose surface the level's colliders repeat.
class ColliderCover {
 public:
  explicit ColliderCover(const Level& level) : level_(level), triangles_(level.groups.size()) {
    for (const Triangle& triangle : level.triangles) triangles_[triangle.group].push_back(&triangle);
    for (std::size_t group = 0; group < level.groups.size(); ++group) {
      if (is_undrawn_collider(level.groups[group])) colliders_.emplace_back(group, reach_of(triangles_[group]));
    }
  }

  bool covers(std::size_t group) const {
    constexpr std::size_t kSamples = 200;
    constexpr double kLeastShare = 0.9;
    if (colliders_.empty()) return false;
    const std::vector<const Triangle*>& triangles = triangles_[group];
    auto nearby = colliders_;
    std::erase_if(nearby, [box = reach_of(triangles)](const auto& collider) { return !box.overlaps(collider.second); });
    double area = 0;
    double covered = 0;
    for (std::size_t at = 0; at < triangles.size(); at += triangles.size() / kSamples + 1) {
      const auto [a, b, c] = level_.corners(*triangles[at]);
      const Vec3 middle = (a + b + c) / 3.0F;
      const auto touches = [&](const auto& collider) {
        return collider.second.overlaps({middle, middle}) &&
               std::ranges::any_of(triangles_[collider.first], [&](const Triangle* t) { return lies_on(middle, t); });
      };
      const double size = widen(length(cross(b - a, c - a)));
      area += size;
      if (std::ranges::any_of(nearby, touches)) covered += size;
    }
    return covered > kLeastShare * area;
  }

 private:
  static constexpr float kGapM = 0.1F;

  Box3 reach_of(std::span<const Triangle* const> triangles) const {
    constexpr Vec3 kGap{kGapM, kGapM, kGapM};
    Box3 box;
    for (const Triangle* triangle : triangles) {
      for (const Vec3 corner : level_.corners(*triangle)) box.add(corner);
    }
    return {box.min - kGap, box.max + kGap};
  }

  bool lies_on(Vec3 point, const Triangle* triangle) const {
    const auto [a, b, c] = level_.corners(*triangle);
    return std::abs(dot(point - a, normalized(cross(b - a, c - a)))) <= kGapM &&
           reach_of(std::span(&triangle, 1)).overlaps({point, point});
  }

  const Level& level_;
  std::vector<std::vector<const Triangle*>> triangles_;  ///< By group.
  std::vector<std::pair<std::size_t, Box3>> colliders_;
};

std::vector<std::string> patterns_of_drawn_copies(const Level& level) {
  const ColliderCover cover(level);
  std::vector<bool> copied(level.groups.size());
  std::set<std::string> names;
  for (std::size_t index = 0; index < level.groups.size(); ++index) {
    const Group& group = level.groups[index];
    copied[index] = has_no_role(group) && !is_undrawn_collider(group) && cover.covers(index);
    if (copied[index]) names.insert(group.name);
  }
  std::erase_if(names, [&](const std::string& name) { return !fits_only(level, name, copied); });
  return {names.begin(), names.end()};
}

}  // namespace

LevelHints find_hints(const Level& level) {
  LevelHints hints{.drawn_twice = patterns_of_drawn_copies(level)};
  for (const HintWords& hint : kHintWords) hints.*hint.key = patterns_by_words(level, hint);
  return hints;
}

}  // namespace sensebench

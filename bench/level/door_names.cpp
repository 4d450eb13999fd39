#include "bench/level/door_names.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "bench/level/import/engine_names.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "bench/text/names.hpp"

namespace sensebench {
namespace {

std::string_view path_of_group(const Group& group) { return group.path.empty() ? group.name : group.path; }

/// "a/b" for "a/b/c", and nothing for "a".
std::string_view parent_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

/// "Door" for "House/Door#2".
std::string_view node_name_at(std::string_view path) {
  const std::string_view label = path.substr(path.rfind('/') + 1);
  const std::size_t mark = label.find_last_not_of("0123456789");
  return mark != label.npos && label[mark] == '#' ? label.substr(0, mark) : label;
}

/// "c", "b/c", "a/b/c" and "/a/b/c", for "a/b/c".
std::vector<std::string> ends_of_path(std::string_view path) {
  constexpr std::size_t kMostEnds = 16;
  const std::string whole = "/" + std::string(path);
  std::vector<std::string> ends;
  for (std::size_t at = whole.size(); at-- > 0 && ends.size() < kMostEnds;) {
    if (whole[at] == '/' && at + 1 < whole.size()) ends.push_back(whole.substr(at + 1));
  }
  ends.push_back(whole);
  return ends;
}

/// The path of the door's node, for a group that fits.
std::string_view door_node_of(const Group& group, std::span<const std::string> patterns) {
  const std::string_view path = path_of_group(group);
  if (matches_any(patterns, group.name)) return path;
  for (std::string_view node = path; !node.empty(); node = parent_path(node)) {
    if (matches_any(patterns, node_name_at(node))) return node;
  }
  // By its path, the door is the outermost node that fits; by its material, the group's own.
  std::string_view door = path;
  while (!parent_path(door).empty() && fits({.path = std::string(parent_path(door))}, patterns))
    door = parent_path(door);
  return door;
}

struct DoorNode {
  std::string_view path;
  std::vector<Group*> groups;  ///< In the level's order.
};

/// In a prefab such as BP_Door { Door, Handle }, the handle fits through the parent, and belongs with the one door.
void join_prefab_parts(std::map<std::string, DoorNode>& doors) {
  for (auto& [key, door] : doors) {
    const auto is_own = [&](const Group* group) { return path_of_group(*group).size() == door.path.size(); };
    const auto first = doors.lower_bound(key + '/');
    const auto last = doors.lower_bound(key + static_cast<char>('/' + 1));
    if (std::ranges::any_of(door.groups, is_own) || first == last || std::next(first) != last) continue;
    door.groups.insert(door.groups.end(), first->second.groups.begin(), first->second.groups.end());
    std::ranges::sort(door.groups);
    doors.erase(first);
  }
}

std::vector<std::string> possible_door_names(const DoorNode& door) {
  std::vector<std::string> names = ends_of_path(door.path);
  const Group& group = *door.groups.front();
  if (path_of_group(group) == door.path && !is_undrawn_collider(group)) names.insert(names.begin(), group.name);
  return names;
}

std::vector<std::string> unique_door_names(std::span<const DoorNode> doors) {
  std::map<std::string, std::set<const DoorNode*>> claims;
  for (const DoorNode& door : doors) {
    for (const std::string& name : possible_door_names(door)) claims[lower_case(name)].insert(&door);
    for (const Group* group : door.groups) claims[lower_case(group->name)].insert(&door);
  }
  std::vector<std::string> names;
  for (const DoorNode& door : doors) {
    const std::vector<std::string> possible = possible_door_names(door);
    names.push_back(*std::find_if(possible.begin(), possible.end() - 1,
                                  [&](const std::string& name) { return claims[lower_case(name)].size() == 1; }));
  }
  return names;
}

/// A trace lists doors with spaces between them. A name that would not read back from a list gets underscores.
void make_door_names_listable(std::vector<std::string>& names) {
  std::set<std::string> taken;
  std::set<std::string> first_words;
  for (const std::string& name : names) {
    taken.insert(lower_case(name));
    first_words.insert(lower_case(name.substr(0, name.find(' '))));
  }
  const auto is_blank = [](unsigned char letter) { return letter <= ' '; };
  for (std::string& name : names) {
    const std::string lower = lower_case(name);
    std::string_view list = name;
    bool listable = take_name(list, words_in(name), [](auto) { return true; }) == name && trimmed(name) == name &&
                    name.find_first_of("\t\r\n") == name.npos;
    // "Gate A" cannot be told from the doors "Gate" and "A".
    for (std::size_t gap = lower.find(' '); listable && gap != lower.npos; gap = lower.find(' ', gap + 1)) {
      const std::string next_word = lower.substr(gap + 1, lower.find(' ', gap + 1) - gap - 1);
      listable = !taken.contains(lower.substr(0, gap)) || !first_words.contains(next_word);
    }
    if (listable) continue;
    std::ranges::replace_if(name, is_blank, '_');
    while (!taken.insert(lower_case(name)).second) name += '_';
  }
}

}  // namespace

void mark_doors(Level& level, std::span<const std::string> patterns) {
  std::map<std::string, DoorNode> by_path;
  for (Group& group : level.groups) {
    if (!fits(group, patterns)) continue;
    const std::string_view path = door_node_of(group, patterns);
    by_path.try_emplace(lower_case(path), DoorNode{.path = path}).first->second.groups.push_back(&group);
  }
  join_prefab_parts(by_path);

  std::vector<DoorNode> doors;
  for (const auto& [key, door] : by_path) doors.push_back(door);
  std::ranges::sort(doors, {}, [](const DoorNode& door) { return door.groups.front(); });
  std::vector<std::string> names = unique_door_names(doors);
  make_door_names_listable(names);
  for (std::size_t at = 0; at < doors.size(); ++at) {
    for (Group* group : doors[at].groups) group->door = static_cast<DoorId>(level.doors.size());
    level.doors.push_back(names[at]);
  }
}

DoorIndex::DoorIndex(const Level& level, SharedName shared) {
  // Where two things have one name, the first to be added keeps it.
  for (DoorId door = 0; door < level.doors.size(); ++door) add(level.doors[door], level.doors[door], door);
  std::vector<const Group*> parts;
  for (const Group& group : level.groups) {
    if (group.door != kNoDoor) parts.push_back(&group);
  }
  for (const Group* part : parts)
    add(part->name, level.doors[part->door], part->door, shared == SharedName::kEveryCopy);
  for (const Group* part : parts) {
    for (std::string_view node = path_of_group(*part); !node.empty(); node = parent_path(node)) {
      const std::string owner = "\n" + std::string(node);
      add(node_name_at(node), owner, part->door);
      for (const std::string& end : ends_of_path(node)) add(end, owner, part->door);
    }
  }
  for (const Group* part : parts) {
    for (const std::string& alias : part->aliases) add(alias, level.doors[part->door], part->door);
  }
}

void DoorIndex::add(std::string_view name, std::string_view owner, DoorId door, bool joins_others) {
  Entry& entry = entries_.try_emplace(lower_case(name), Entry{.owner = std::string(owner)}).first->second;
  if (entry.owner == owner || joins_others) entry.doors.push_back(door);
  most_words_ = std::max(most_words_, words_in(name));
}

std::span<const DoorId> DoorIndex::find(std::string_view name) const {
  auto found = entries_.find(lower_case(name));
  // A trace may name any of a door's levels of detail.
  if (found == entries_.end()) found = entries_.find(lower_case(parse_engine_name(name).stem));
  if (found == entries_.end()) return {};
  return found->second.doors;
}

}  // namespace sensebench

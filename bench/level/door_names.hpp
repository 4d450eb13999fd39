#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/level.hpp"

// Which groups make up one door, and what a trace may call it.

namespace sensebench {

/// Makes doors of the groups that fit. A group belongs to the door of the nearest node, itself or a parent, whose name
/// fits. Each door gets the shortest unique suffix of its path as its name.
void mark_doors(Level& level, std::span<const std::string> patterns);

/// Finds doors by their own names, by those of their groups, and by those of their parents, in any letter case.
class DoorIndex {
 public:
  /// Which doors a name means, when several copies of a prefab share it.
  enum class SharedName : bool { kFirstCopy, kEveryCopy };

  DoorIndex(const Level& level, SharedName shared);

  /// Empty if there are none. A parent's name gives all the doors under it.
  std::span<const DoorId> find(std::string_view name) const;
  /// The number of words in the longest name.
  std::size_t most_words() const { return most_words_; }

 private:
  struct Entry {
    std::string owner;  ///< What the name stands for: a door, or a parent node.
    std::vector<DoorId> doors;
  };

  void add(std::string_view name, std::string_view owner, DoorId door, bool joins_others = false);

  std::map<std::string, Entry> entries_;
  std::size_t most_words_ = 1;
};

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/percept.hpp"

namespace sensebench {

/// Gives names their ids, and takes those back from agents who have left, so that memory does not grow with a trace.
class Roster {
 public:
  struct Entry {
    std::string name;  ///< Empty while the id is free.
    std::uint32_t generation = 0;
    double named_s = -std::numeric_limits<double>::infinity();  ///< The time of the last frame that named it.
    std::optional<std::uint32_t> row_tick;                      ///< Of its last row.
  };

  std::optional<AgentId> find(std::string_view name) const;
  /// Notes that a frame at `now_s` has the name, which may be new. With an infinite time it is never forgotten.
  AgentId enrol(std::string_view name, double now_s);
  void forget_those_before(double time_s);

  Entry& operator[](AgentId id) { return entries_[id]; }
  const Entry& operator[](AgentId id) const { return entries_[id]; }
  AgentId id_limit() const { return static_cast<AgentId>(entries_.size()); }
  /// In any name so far.
  std::size_t most_words() const { return most_words_; }

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
  };

  std::unordered_map<std::string, AgentId, NameHash, std::equal_to<>> ids_;
  std::vector<Entry> entries_;
  std::vector<AgentId> free_;
  std::size_t most_words_ = 1;
};

}  // namespace sensebench

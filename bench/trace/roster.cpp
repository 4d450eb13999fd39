#include "bench/trace/roster.hpp"

#include <algorithm>

#include "bench/text/names.hpp"

namespace sensebench {

std::optional<AgentId> Roster::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

AgentId Roster::enrol(std::string_view name, double now_s) {
  std::optional<AgentId> id = find(name);
  if (!id) {
    if (free_.empty()) {
      free_.push_back(id_limit());
      entries_.emplace_back();
    }
    id = free_.back();
    free_.pop_back();
    entries_[*id].name = name;
    ids_.emplace(name, *id);
    most_words_ = std::max(most_words_, words_in(name));
  }
  entries_[*id].named_s = std::max(entries_[*id].named_s, now_s);
  return *id;
}

void Roster::forget_those_before(double time_s) {
  for (AgentId id = 0; id < id_limit(); ++id) {
    Entry& entry = entries_[id];
    if (entry.named_s >= time_s || entry.name.empty()) continue;
    ids_.erase(entry.name);
    entry = {.generation = entry.generation + 1};
    free_.push_back(id);
  }
}

}  // namespace sensebench

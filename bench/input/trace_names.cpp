#include "bench/input/trace_names.hpp"

#include <algorithm>

namespace sensebench {
namespace {

constexpr std::string_view kListGaps = " \t\n";
constexpr std::size_t kMostWordsInAName = 8;

}  // namespace

std::string_view take_name(std::string_view& list, std::size_t most_words,
                           const std::function<bool(std::string_view)>& known) {
  list.remove_prefix(std::min(list.find_first_not_of(kListGaps), list.size()));
  std::size_t end = list.find_first_of(kListGaps);
  std::string_view name = list.substr(0, end);
  for (std::size_t words = 2; words <= std::min(most_words, kMostWordsInAName) && end < list.size(); ++words) {
    end = list.find_first_of(kListGaps, end + 1);
    if (known(list.substr(0, end))) name = list.substr(0, end);
  }
  list.remove_prefix(name.size());
  return name;
}

std::size_t words_in(std::string_view name) { return static_cast<std::size_t>(std::ranges::count(name, ' ')) + 1; }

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
  entries_[*id].named_s = now_s;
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

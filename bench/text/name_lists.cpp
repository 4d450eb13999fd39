#include "bench/text/name_lists.hpp"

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

}  // namespace sensebench

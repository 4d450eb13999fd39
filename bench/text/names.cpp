#include "bench/text/names.hpp"

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sensebench {
namespace {

constexpr char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr std::string_view kListGaps = " \t\n";
constexpr std::size_t kMostWordsInAName = 8;

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(separator, first), text.size());
    pieces.emplace_back(trimmed(text.substr(first, end - first)));
    first = end + 1;
  }
  return pieces;
}

std::optional<std::size_t> index_of_name(std::string_view typed, std::span<const std::string> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (std::ranges::equal(names[index], typed, {}, lower_letter, lower_letter)) return index;
  }
  return std::nullopt;
}

bool matches(std::string_view pattern, std::string_view name) {
  // On a mismatch the latest star takes one more character; earlier stars never need to.
  std::size_t star = std::string_view::npos;
  std::size_t star_reach = 0;
  std::size_t p = 0;
  for (std::size_t n = 0; n < name.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      star_reach = n;
    } else if (p < pattern.size() && (pattern[p] == '?' || lower_letter(pattern[p]) == lower_letter(name[n]))) {
      ++p;
      ++n;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      n = ++star_reach;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool matches_any(std::span<const std::string> patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, name); });
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::optional<std::string> nearest_name(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t kLongestName = 200;
  if (typed.size() > kLongestName) return std::nullopt;
  const std::string word = lower_case(typed);
  std::optional<std::string> nearest;
  // Any letter is one edit from any other, which says nothing of what was meant.
  std::size_t least = word.size() < 2 ? 1 : std::clamp<std::size_t>(word.size() / 3, 1, 3) + 1;
  for (const std::string& name : known) {
    const std::string candidate = lower_case(std::string_view(name).substr(0, kLongestName));
    std::size_t edits = edit_distance(word, candidate);
    if (word.size() >= 3 && candidate.starts_with(word)) edits = std::min<std::size_t>(edits, 1);
    if (edits < least) {
      least = edits;
      nearest = name;
    }
  }
  return nearest;
}

std::string suggest(std::string_view typed, std::span<const std::string> known) {
  if (const auto near = nearest_name(typed, known)) return fmt::format("did you mean '{}'?", *near);
  if (known.empty()) return "there are none to choose from";
  constexpr std::size_t kMostListed = 30;
  return fmt::format("choose from {}{}", fmt::join(known.first(std::min(known.size(), kMostListed)), ", "),
                     known.size() > kMostListed ? ", ..." : "");
}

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

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sensebench {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// Where `typed` is among `names`, in any letter case.
std::optional<std::size_t> index_of_name(std::string_view typed, std::span<const std::string> names);

/// Whether all of `name` matches the glob `pattern`, in which * is any text and ? any one character. Letter case is
/// ignored.
bool matches(std::string_view pattern, std::string_view name);
bool matches_any(std::span<const std::string> patterns, std::string_view name);

/// Damerau-Levenshtein distance (the restricted form): insertions, deletions, substitutions and adjacent swaps.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The known name that `typed` is most likely a typo of, if any is close.
std::optional<std::string> nearest_name(std::string_view typed, std::span<const std::string> known);

/// The end of a message about an unknown name: "did you mean 'x'?", or else "choose from a, b, c".
std::string suggest(std::string_view typed, std::span<const std::string> known);

/// Takes the first name off a list whose names are set apart by spaces, or gives an empty one at its end. A name may
/// hold spaces itself, as in "Player (1)": the longest run of up to `most_words` words that is `known` is one name.
std::string_view take_name(std::string_view& list, std::size_t most_words,
                           const std::function<bool(std::string_view)>& known);

std::size_t words_in(std::string_view name);

}  // namespace sensebench

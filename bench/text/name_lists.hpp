#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

// Lists of names in one cell, as a trace gives its percepts and its open doors.

namespace sensebench {

/// Takes the first name off a list whose names are set apart by spaces, or gives an empty one at its end. A name may
/// hold spaces itself, as in "Player (1)": the longest run of up to `most_words` words that is `known` is one name.
std::string_view take_name(std::string_view& list, std::size_t most_words,
                           const std::function<bool(std::string_view)>& known);

std::size_t words_in(std::string_view name);

}  // namespace sensebench

#include "bench/scenario/level_source.hpp"

#include <algorithm>

#include "bench/text/names.hpp"

namespace sensebench {
namespace {

std::string without_level_options(std::string_view level) { return lower_case(level.substr(0, level.find(':'))); }

}  // namespace

std::vector<std::string> generator_names() { return {"town", "rooms", "field"}; }

bool is_no_level(std::string_view level) { return without_level_options(level) == "none"; }

bool is_generated_level(std::string_view level) {
  return is_no_level(level) || std::ranges::count(generator_names(), without_level_options(level)) > 0;
}

}  // namespace sensebench

#include "bench/frames/placing.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/frames/floor_heights.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kMostPlacesNamed = 8;

}  // namespace

Scenario placed_in(const World& world, Scenario scenario, Monitor& monitor) {
  const std::vector<std::string> missing = fill_in_heights(scenario, world);
  if (!missing.empty()) throw Error(lines_of_missing_heights(missing));
  warn_of(check_routes(scenario, world), monitor);
  return scenario;
}

void warn_of(std::span<const RouteFault> faults, Monitor& monitor) {
  const std::size_t named = std::min(faults.size(), kMostPlacesNamed);
  for (const RouteFault& fault : faults.first(named)) monitor.warn(fault.message);
  if (named < faults.size())
    monitor.warn(fmt::format("routes have more such faults, {} in all; `inspect` marks them", faults.size()));
}

std::string lines_of_missing_heights(std::span<const std::string> messages) {
  const std::size_t named = std::min(messages.size(), kMostPlacesNamed);
  std::string lines = fmt::format("{}", fmt::join(messages.first(named), "\n"));
  if (named < messages.size()) lines += fmt::format("\nmore points have no single floor, {} in all", messages.size());
  return lines;
}

}  // namespace sensebench

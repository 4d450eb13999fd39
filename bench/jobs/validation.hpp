#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/scenario/conformance.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

/// How a strategy stands with a conformance case.
enum class Standing : std::uint8_t {
  kPassed,
  kOverflow,  ///< It fell short and reported an overflow, which the case accepts.
  kKnown,     ///< It is approximate and failed, as it is known to.
  kFailed,
  kError,  ///< The strategy broke down.
};
inline constexpr std::array<std::string_view, 5> kStandingNames{"passed", "overflow", "known", "failed", "error"};
constexpr std::string_view name_of(Standing standing) { return kStandingNames[static_cast<std::size_t>(standing)]; }

/// One strategy on one case, at the origin and far from it.
struct Trial {
  RowKey key;
  Claim claim = Claim::kApproximate;
  Standing standing = Standing::kPassed;
  std::uint64_t checks = 0;  ///< Pairs on ticks.
  std::uint64_t wrong = 0;
  std::string detail;  ///< The first wrong answer and what was expected, or how the strategy broke down.
  std::string reason;  ///< Why the strategy is known to fail the case, if it is.
};

struct BrokenCase {
  std::string name;
  std::string error;
};

struct Validation {
  std::vector<Trial> trials;  ///< By case, then in the order of the sensors.
  std::vector<BrokenCase> broken;
  std::map<std::string, std::set<std::string>> left_out;  ///< By plug-in, the cases that its version cannot know.

  Findings findings() const;
};

/// Tries each sensor on each case that tests its sense, with everyone due on every tick. Yardsticks are left out.
Validation validate(const Casebook& book, std::span<const SensorSpec> sensors, Monitor& monitor);

}  // namespace sensebench

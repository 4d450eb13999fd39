#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "bench/settings/field.hpp"
#include "bench/settings/spec.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// What a strategy says of itself.
enum class Claim : std::uint8_t {
  kExact,        ///< It has no defect, and any defect fails the run.
  kApproximate,  ///< Its defects are counted, and held to the scenario's limits.
  kYardstick,    ///< It is timed and not judged.
};
constexpr std::string_view name_of(Claim claim) {
  return claim == Claim::kExact ? "exact" : (claim == Claim::kApproximate ? "approximate" : "yardstick");
}

/// A strategy broke down. The others of its run can go on.
class StrategyFailure : public Error {
 public:
  using Error::Error;
};

using StrategyMaker = std::function<std::unique_ptr<Strategy>(const World&, const Workers&)>;

/// A strategy with its options read, ready to be made afresh for each repetition.
struct StrategyFactory {
  StrategyMaker make;
  Claim claim = Claim::kApproximate;
  bool is_version_1_plugin = false;
  bool has_minds = false;  ///< Its ticks take in the observers' awareness, so a frame budget does not add that again.
};

enum class Listing : std::uint8_t {
  kBest,     ///< The one to ship: `budget` checks it when no strategy is named.
  kDefault,  ///< `run` compares it when no strategy is named.
  kAll,      ///< Runs for `all`.
  kByName,   ///< Runs only when named.
};

struct StrategyEntry {
  Sense sense;
  std::string_view name;
  Claim claim;  ///< With no options.
  Listing listing;
  /// Reads the options; it may weaken the claim.
  std::function<StrategyMaker(Fields& options, Claim& claim)> configure;
  std::string_view summary;
  std::string_view options;
};

/// Every built-in strategy. The commands, their help and the tests all go by this list.
std::span<const StrategyEntry> strategy_registry();

/// For a built-in strategy or a plug-in. Throws an Error for an unknown name or option.
StrategyFactory factory_for(Sense sense, const Spec& spec);

}  // namespace sensebench

#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/vec3.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// How an episode ended. The first three break the budget.
enum class Outcome : std::uint8_t { kEarly, kLate, kUnnoticed, kBrief, kInTime };
inline constexpr std::array<std::string_view, 5> kOutcomeNames{"early", "late", "unnoticed", "brief", "in_time"};
inline constexpr std::array kBadOutcomes{Outcome::kEarly, Outcome::kLate, Outcome::kUnnoticed};
constexpr std::string_view name_of(Outcome outcome) { return kOutcomeNames[static_cast<std::size_t>(outcome)]; }

/// A run of ticks on which the rule perceives a pair, as it was at its start and as it turned out.
struct Episode {
  std::string id;  ///< For `explain`; only the worst get one.
  std::uint32_t tick = 0;
  double start_s = 0;
  std::string observer;
  std::string target;
  Vec3 observer_at;
  Vec3 target_at;
  Grade grade = Grade::kNone;
  double delay_s = 0;
  double lag_s = 0;  ///< For one that was never reported, how long it lasted.

  double reaction_s() const { return lag_s + delay_s; }
};

/// Times in seconds, counted in steps of 10 microseconds so that any number of them fit in bounded memory.
class Durations {
 public:
  void add(double seconds);
  Durations& operator+=(const Durations& other);

  /// Exact at 0 and 1; none if there are no times.
  std::optional<double> quantile(double share) const;

 private:
  std::map<std::int64_t, std::uint64_t> counts_;
  std::uint64_t count_ = 0;
  double least_ = 0;
  double most_ = 0;
};

/// Every episode of a sensor, accounted for.
struct Reactions {
  bool measured = false;  ///< By the engine's own record of when it acted, rather than as lag plus designed delay.
  std::array<std::uint64_t, kOutcomeNames.size()> outcomes{};
  Durations lags;  ///< Of the episodes that were reported, and so are the reaction times.
  Durations reactions;
  std::array<std::optional<Episode>, kBadOutcomes.size()> worst;

  std::uint64_t operator[](Outcome outcome) const { return outcomes[static_cast<std::size_t>(outcome)]; }
  std::uint64_t episodes() const;

  void add(const Episode& episode, Outcome outcome);
  /// Adds the counts and the times, and leaves the worst episodes with the sense that had them.
  Reactions& operator+=(const Reactions& other);
};

}  // namespace sensebench

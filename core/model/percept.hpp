#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace sensebench {

/// Names an agent for as long as it exists. Ids are small, so that they can index arrays, and are used again.
using AgentId = std::uint32_t;

enum class Sense : std::uint8_t { kSight, kHearing };

/// How strongly a target is perceived; a higher grade compares greater.
enum class Grade : std::uint8_t { kNone, kSuspicious, kAlert };

struct Percept {
  AgentId observer = 0;
  AgentId target = 0;
  Grade grade = Grade::kNone;

  friend constexpr auto operator<=>(const Percept&, const Percept&) = default;
};

/// One number for an observer and a target, which sorts as percepts do.
constexpr std::uint64_t pair_key(AgentId observer, AgentId target) { return std::uint64_t{observer} << 32U | target; }
constexpr std::uint64_t pair_key(const Percept& percept) { return pair_key(percept.observer, percept.target); }

constexpr std::string_view name_of(Sense sense) { return sense == Sense::kSight ? "sight" : "hearing"; }
constexpr std::string_view name_of(Grade grade) {
  return grade == Grade::kAlert ? "alert" : (grade == Grade::kSuspicious ? "suspicious" : "none");
}

}  // namespace sensebench

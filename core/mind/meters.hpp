#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/mind/awareness.hpp"
#include "core/model/frame.hpp"
#include "core/model/rule.hpp"

namespace sensebench {

/// The detection meter of every pair. A pair's meter fills while it is in view, at any grade, and drains while it is
/// not.
class Meters {
 public:
  Meters(const Rule& rule, const MeterRule& meter);

  /// One tick. The observers at the indices `looked` have just looked, and `percepts` is what they saw. The others hold
  /// their last look. Returns the pairs in view, sorted, each with its meter's grade, which may be none.
  std::span<const Percept> follow(const Frame& frame, std::span<const std::uint32_t> looked,
                                  std::span<const Percept> percepts);

 private:
  /// What sets the pace of a kind's meters.
  struct Reach {
    AimPoint aim;
    float longest_m = 0;
    float dark_factor = 1;
  };
  struct Meter {
    std::uint64_t key = 0;
    std::array<std::uint32_t, 2> generations{};
    double level = 0;
    double per_s = 0;  ///< Holds until the next tick; above 0 while the pair is in view.
  };

  /// Brings a meter up to this tick, and keeps it unless it has run out.
  void advance(Meter meter, bool just_seen, double step_s);
  double fill_s(const Agent& observer, const Agent& target) const;

  MeterRule rule_;
  std::vector<Reach> reaches_;  ///< By kind.
  std::vector<Meter> meters_;   ///< Sorted, and so is `before_`.
  double now_s_ = 0;

  // Scratch buffers.
  std::vector<Meter> before_;
  std::vector<std::uint64_t> seen_;
  std::vector<std::uint8_t> has_looked_;  ///< By id.
  std::vector<Percept> grades_;
  AgentIndex observers_;
  AgentIndex targets_;
};

}  // namespace sensebench

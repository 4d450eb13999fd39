#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <vector>

#include "core/model/frame.hpp"
#include "core/model/rule.hpp"

namespace sensebench {

struct Recollection {
  AgentId id = 0;
  std::uint32_t generation = 0;
  LayerMask layer = 0;
  Vec3 where;
  double when_s = 0;
};

/// What one observer has seen, where and when: the last sighting of each target. When it is full, the oldest goes.
class Memory {
 public:
  /// `capacity` is at least 1. This is the only allocation.
  explicit Memory(std::size_t capacity = 16) : capacity_(capacity) { oldest_first_.reserve(capacity); }

  /// Times must not run backwards.
  void record(const Agent& target, LayerMask layer, double now_s);

  /// Asks the CPU for what record() will read.
  void prefetch() const;

  /// This very agent, and not an earlier one with its id.
  bool has_seen(const Agent& target) const;
  /// All that it saw on any of these layers, the latest first.
  auto seen_on(LayerMask layers) const {
    return oldest_first_ | std::views::reverse |
           std::views::filter([layers](const Recollection& seen) { return (seen.layer & layers) != 0; });
  }
  std::optional<Recollection> latest_on(LayerMask layers) const;
  std::size_t size() const { return oldest_first_.size(); }

  void forget(AgentId id);
  void forget_older_than(double age_s, double now_s);
  /// Drops the targets that no longer exist.
  void forget_missing(const AgentIndex& targets);

 private:
  std::size_t capacity_;
  std::vector<Recollection> oldest_first_;
};

}  // namespace sensebench

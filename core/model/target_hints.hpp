#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/model/frame.hpp"
#include "core/rays/hints.hpp"

namespace sensebench {

/// The occluder cache: one HintRow for each target. Nothing invalidates a row. After a teleport, or when an id or a row
/// passes to another agent, the stale hints fail their ray tests and are replaced.
class TargetHints {
 public:
  /// Call before admitting a tick's targets. Reclaims all rows once more than half belong to targets that have left.
  void make_room(std::size_t targets, AgentId id_limit) {
    constexpr std::size_t kSpareRows = 64;
    if (id_by_row_.size() > 2 * targets + kSpareRows) {
      for (const AgentId id : id_by_row_) row_by_id_[id] = kNoRow;
      id_by_row_.clear();
    }
    row_by_id_.resize(std::max<std::size_t>(row_by_id_.size(), id_limit), kNoRow);
    keep_room(rows_, targets);
    rows_.resize(std::max(rows_.size(), targets));
    keep_room(id_by_row_, targets);
  }
  /// Gives the target a row, unless it has one.
  void admit(AgentId target) {
    if (row_by_id_[target] != kNoRow) return;
    row_by_id_[target] = static_cast<std::uint32_t>(id_by_row_.size());
    id_by_row_.push_back(target);
    if (rows_.size() < id_by_row_.size()) rows_.emplace_back();
  }

  std::span<HintRow> rows() { return rows_; }
  std::span<const HintRow> rows() const { return rows_; }
  std::size_t id_limit() const { return row_by_id_.size(); }
  std::uint32_t row_of(AgentId target) const { return row_by_id_[target]; }
  AgentId target_of(std::uint32_t row) const { return id_by_row_[row]; }
  std::size_t memory_bytes() const { return heap_bytes(rows_, row_by_id_, id_by_row_); }

 private:
  static constexpr std::uint32_t kNoRow = ~std::uint32_t{0};
  std::pmr::vector<HintRow> rows_;
  std::vector<std::uint32_t> row_by_id_;
  std::vector<AgentId> id_by_row_;
};

}  // namespace sensebench

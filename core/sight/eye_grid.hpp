#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/base/simd.hpp"
#include "core/geometry/grid.hpp"
#include "core/model/strategy.hpp"
#include "core/rays/ray_list.hpp"
#include "core/sight/sight_state.hpp"
#include "core/sight/view.hpp"

namespace sensebench {

/// An observer that has some point in one of its zones.
struct ZoneHit {
  static constexpr std::uint32_t kGradeBits = 2;
  std::uint32_t bits = 0;

  /// The observer's index in its EyeGrid.
  constexpr std::uint32_t slot() const { return bits >> kGradeBits; }
  constexpr Grade grade() const { return static_cast<Grade>(bits & ((1U << kGradeBits) - 1)); }
};

/// A grid of the observers of one kind, keyed by the centre of each one's ViewBound, which answers "who has this point
/// in a zone?". Querying per target rather than per observer gives long SIMD runs and rays that share an end point.
class EyeGrid {
 public:
  /// What a zone test needs of an observer, laid out for two loads.
  struct alignas(32) Observer {
    Vec3 eye;
    float feet_y = 0;
    Vec3 gaze;
    AgentId id = 0;
  };
  /// The observers in grid order, as a structure of arrays.
  struct Columns {
    std::vector<float> eye_x, eye_y, eye_z, feet_y, gaze_x, gaze_y, gaze_z;
    std::vector<AgentId> id;
  };

  /// Indexes the due observers of `kind` for queries at the aim points of `state`, and returns how many are due. It may
  /// leave out those that are far from every target.
  std::size_t build(const Frame& frame, Due due, KindId kind, const SightState& state);

  std::size_t size() const { return chosen_.size(); }
  AgentId id(std::uint32_t slot) const { return columns_.id[slot]; }
  Vec3 eye(std::uint32_t slot) const { return {columns_.eye_x[slot], columns_.eye_y[slot], columns_.eye_z[slot]}; }
  /// As much of the observer as View::grade() reads, and its id.
  Agent observer(std::uint32_t slot) const {
    const Columns& c = columns_;
    return {.id = c.id[slot],
            .feet = {0, c.feet_y[slot], 0},
            .eye = eye(slot),
            .gaze = {c.gaze_x[slot], c.gaze_y[slot], c.gaze_z[slot]}};
  }

  /// A point to look at.
  struct Aim {
    Vec3 point;
    float range_scale = 1;
    std::uint32_t hint_row = 0;
  };
  /// Adds a ray from each observer for whom View::grade() of the point is not none, in the order of their slots. Its
  /// tag is the ZoneHit. The list needs room for size() more.
  void add_rays(const View& view, const Aim& aim, RayList& rays, Work& work, Vectors vectors = Vectors::kWidest) const;

  std::size_t memory_bytes() const;

 private:
  std::size_t choose(const Frame& frame, Due due, KindId kind, const SightState& state);
  void fill_columns();

  BranchlessList<Observer> chosen_;
  Grid grid_;
  float radius_m_ = 0;  ///< Every observer's zones lie within this of its position in the grid.
  Columns columns_;
};

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/model/strategy.hpp"
#include "core/sight/outlook.hpp"
#include "core/sight/view.hpp"
#include "core/space/grid.hpp"

namespace sensebench {

/// An observer that has some point in one of its zones.
struct Sighting {
  static constexpr std::uint32_t kGradeBits = 2;
  std::uint32_t bits = 0;

  /// The observer's place in its EyeGrid.
  constexpr std::uint32_t slot() const { return bits >> kGradeBits; }
  constexpr Grade grade() const { return static_cast<Grade>(bits & ((1U << kGradeBits) - 1)); }
};

/// Observers of one kind, sorted by the centres of their views and laid out for SIMD: who has this point in view?
/// Asking for each target, rather than each observer, gives long runs to test and rays that end at one point.
class EyeGrid {
 public:
  /// SIMD may read and write this many values past the end of an array.
  static constexpr std::size_t kOverrun = 64;

  /// The observers' fields, by slot.
  struct Columns {
    std::vector<float> eye_x, eye_y, eye_z, gaze_x, gaze_y, gaze_z, feet_y;
  };

  /// Takes the due observers that are of `kind`, to be asked about the aim points of `outlook`.
  void build(const Frame& frame, Due due, KindId kind, const Outlook& outlook);

  std::size_t size() const { return ids_.size(); }
  AgentId id(std::uint32_t slot) const { return ids_[slot]; }
  Vec3 eye(std::uint32_t slot) const { return {columns_.eye_x[slot], columns_.eye_y[slot], columns_.eye_z[slot]}; }

  /// The observers for whom View::grade() of `point` is not none, in the order of their slots. They are put in
  /// `room`, which needs size() + kOverrun places.
  std::span<Sighting> sightings(const View& view, Vec3 point, float range_scale, std::span<Sighting> room,
                                Work& work) const;

  std::size_t memory_bytes() const;

 private:
  void choose(const Frame& frame, Due due, KindId kind, const Outlook& outlook);

  Grid grid_;
  float radius_m_ = 0;  ///< Of a circle about any observer's place in the grid that holds its zones.
  Columns columns_;
  std::vector<std::uint32_t> chosen_;  ///< Into Frame::observers.
  std::vector<AgentId> ids_;
};

}  // namespace sensebench

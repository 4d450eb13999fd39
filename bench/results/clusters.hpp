#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bench/judge/breakdown.hpp"

// What there is to say about the slices of one sensor's defects.

namespace sensebench {

/// The slices of one aspect.
struct AspectSlices {
  Aspect aspect = Aspect::kKind;
  std::vector<Slice> slices;
  std::uint64_t pairs = 0;
  std::uint64_t defects = 0;

  double share_of_pairs(const Slice& slice) const;
  double share_of_defects(const Slice& slice) const;
  /// Up to `count` of the slices that have defects, and then all the others as one.
  std::vector<Slice> worst(std::size_t count) const;
  /// "target kind".
  std::string_view title() const;
};

/// The aspects that have a defect, and more than one value to compare.
std::vector<AspectSlices> aspects_to_compare(std::span<const Slice> slices);

/// A clause for each aspect in which a few values have far more of the defects than of the pairs, such as "all are by
/// the kind camera, against 14.0% of the pairs".
std::vector<std::string> clusters_in_words(std::span<const Slice> slices);

}  // namespace sensebench

#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "bench/judge/answers.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench {

/// The bands of how much of a body is in view: none, four quarters, and all.
inline constexpr std::array<std::pair<double, double>, 6> kExposureBands{
    {{0, 0}, {0, 0.25}, {0.25, 0.5}, {0.5, 0.75}, {0.75, 1}, {1, 1}}};

struct ExposureBin {
  double near_m = 0;
  double far_m = 0;
  std::size_t band = 0;  ///< Into kExposureBands.

  friend auto operator<=>(const ExposureBin&, const ExposureBin&) = default;
};

struct ExposureCount {
  std::uint64_t pairs = 0;
  std::uint64_t seen = 0;
  std::uint64_t seen_by_rule = 0;
};

/// How often a sensor sees a target that is inside a zone, by distance and by how much of the body is in view.
using Exposure = std::map<ExposureBin, ExposureCount>;

struct ExposedPair {
  Percept by_rule;
  ExposureBin bin;
};

/// An even sample of this tick's pairs with an aim point in a zone: about 30,000 over a run of `ticks`.
std::vector<ExposedPair> sample_exposure(const Truth& truth, std::uint32_t ticks);

void count_exposure(Exposure& exposure, std::span<const ExposedPair> pairs, const Answers& answers);

}  // namespace sensebench

#include "bench/judge/exposure.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

constexpr std::uint32_t kExposurePairsARun = 30'000;
constexpr std::uint32_t kExposureTicksARun = 300;

/// 1, 2 or 5 times a power of ten, such that the longest range of the rule has ten bins at most.
double distance_bin_m(const Rule& rule) {
  double longest_m = 0;
  for (const Kind& kind : rule.kinds) {
    for (const Zone& zone : kind.sight.zones) longest_m = std::max(longest_m, widen(zone.range_m));
  }
  for (double power = 1;; power *= 10) {
    for (const double step : {1, 2, 5}) {
      if (10 * step * power >= longest_m) return step * power;
    }
  }
}

}  // namespace

std::vector<ExposedPair> sample_exposure(const Truth& truth, std::uint32_t ticks) {
  const Frame& frame = truth.frame();
  const std::uint32_t stride = (ticks + kExposureTicksARun - 1) / kExposureTicksARun;
  if (frame.tick % stride != 0 || frame.observers.empty()) return {};
  const std::size_t quota = kExposurePairsARun / ((ticks + stride - 1) / stride);

  const reference::Sight& sight = truth.reference().sight();
  const double bin_m = distance_bin_m(truth.reference().world().rule());
  std::vector<reference::Pair> pairs;
  const std::size_t first = Random(frame.tick).below(static_cast<std::uint32_t>(frame.observers.size()));
  for (std::size_t i = 0; i < frame.observers.size() && pairs.size() < quota; ++i) {
    const Agent& observer = frame.observers[(first + i) % frame.observers.size()];
    for (const Agent& target : frame.targets) {
      if (widen(plan_distance(observer.eye, target.feet)) > 11 * bin_m) continue;
      const reference::Pair pair(observer, target, frame);
      const auto in_zone = [&](Vec3d point) { return sight.zone_of(pair, point).has_value(); };
      if (sight.senses(pair) && std::ranges::any_of(sight.aim_points(pair), in_zone)) pairs.push_back(pair);
    }
  }

  std::vector<ExposedPair> sample(pairs.size());
  truth.reference().workers().parallel_for(pairs.size(), [&](std::size_t index, std::size_t /*thread*/) {
    const reference::Pair& pair = pairs[index];
    const AgentId observer = pair.observer.agent->id;
    const AgentId target = pair.target.agent->id;
    const double near_m = std::floor(distance(pair.observer.feet, pair.target.feet) / bin_m) * bin_m;
    const double in_view = sight.exposure(pair);
    const std::size_t band =
        in_view == 1 ? kExposureBands.size() - 1 : static_cast<std::size_t>(std::ceil(4 * in_view));
    sample[index] = {{observer, target, truth.grade(observer, target)}, {near_m, near_m + bin_m, band}};
  });
  return sample;
}

void count_exposure(Exposure& exposure, std::span<const ExposedPair> pairs, const Answers& answers) {
  for (const auto& [by_rule, bin] : pairs) {
    ExposureCount& count = exposure[bin];
    ++count.pairs;
    if (find_grade(answers.percepts(), by_rule.observer, by_rule.target)) ++count.seen;
    if (by_rule.grade != Grade::kNone) ++count.seen_by_rule;
  }
}

}  // namespace sensebench

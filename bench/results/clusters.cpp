#include "bench/results/clusters.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kMostInACluster = 3;
constexpr double kDefectsToTell = 20;
/// A member's share of the defects is this much above its share of the pairs, and a whole cluster's twice as much.
constexpr double kLeastExcess = 0.1;
constexpr double kLeastRateRatio = 4;

struct Cluster {
  std::vector<std::string> values;
  Slice together;
};

std::optional<Cluster> cluster_in(AspectSlices all) {
  const auto excess = [&](const Slice& slice) { return all.share_of_defects(slice) - all.share_of_pairs(slice); };
  std::ranges::stable_sort(all.slices, std::greater{}, excess);
  Cluster cluster{.together = {all.aspect}};
  Slice& together = cluster.together;
  for (const Slice& slice : all.slices) {
    if (slice.value.empty() || excess(slice) < kLeastExcess || cluster.values.size() == kMostInACluster) continue;
    cluster.values.push_back(slice.value);
    together.pairs += slice.pairs;
    together.defects += slice.defects;
  }
  const auto defects = static_cast<double>(together.defects);
  if (defects < kDefectsToTell || all.share_of_defects(together) < 0.5 || excess(together) < 2 * kLeastExcess)
    return std::nullopt;
  // The others must have had the chance to go wrong as often, and must not have.
  const double at_same_rate =
      defects * static_cast<double>(all.pairs - together.pairs) / static_cast<double>(together.pairs);
  const auto others = static_cast<double>(all.defects - together.defects);
  return at_same_rate >= std::max(kDefectsToTell / 2, kLeastRateRatio * others) ? std::optional(cluster) : std::nullopt;
}

std::string cluster_clause(const Cluster& cluster, const AspectSlices& all, std::uint64_t all_defects) {
  const Slice& together = cluster.together;
  const std::string values = in_a_list(cluster.values);
  const std::string of_pairs = percent(all.share_of_pairs(together));
  const auto share_of = [&](std::uint64_t whole) {
    return together.defects >= whole ? "all"
                                     : percent(static_cast<double>(together.defects) / static_cast<double>(whole));
  };
  if (all.aspect == Aspect::kGroup) {
    return fmt::format("of the {} with a mesh group on the line, {} are behind {}, against {} of such lines",
                       with_commas(all.defects), share_of(all.defects), values, of_pairs);
  }
  constexpr std::array kByAspect{"by observers of the kind {}", "by {1} {0}", "by {} observers",
                                 "about targets of the kind {}", "about {} targets"};
  return fmt::format("{} are {}, against {} of the pairs", share_of(all_defects),
                     fmt::format(fmt::runtime(kByAspect[static_cast<std::size_t>(all.aspect)]), values,
                                 cluster.values.size() == 1 ? "the observer" : "the observers"),
                     of_pairs);
}

}  // namespace

double AspectSlices::share_of_pairs(const Slice& slice) const {
  return static_cast<double>(slice.pairs) / static_cast<double>(std::max<std::uint64_t>(pairs, 1));
}

double AspectSlices::share_of_defects(const Slice& slice) const {
  return static_cast<double>(slice.defects) / static_cast<double>(std::max<std::uint64_t>(defects, 1));
}

std::vector<Slice> AspectSlices::worst(std::size_t count) const {
  std::vector<Slice> shown;
  Slice others{aspect, "the others", pairs, defects};
  for (const Slice& slice : slices) {
    const bool is_the_only_other = shown.size() + 1 == slices.size();
    if (slice.value.empty() || (!is_the_only_other && (slice.defects == 0 || shown.size() == count))) break;
    shown.push_back(slice);
    others.pairs -= slice.pairs;
    others.defects -= slice.defects;
  }
  if (shown.size() < slices.size()) shown.push_back(others);
  return shown;
}

std::string_view AspectSlices::title() const {
  constexpr std::array<std::string_view, kAspectNames.size()> kTitles{"kind",        "observer",      "observer stance",
                                                                      "target kind", "target stance", "mesh group"};
  return kTitles[static_cast<std::size_t>(aspect)];
}

std::vector<AspectSlices> aspects_to_compare(std::span<const Slice> slices) {
  std::vector<AspectSlices> aspects(kAspectNames.size());
  for (const Slice& slice : slices) {
    AspectSlices& each = aspects[static_cast<std::size_t>(slice.aspect)];
    each.aspect = slice.aspect;
    each.slices.push_back(slice);
    each.pairs += slice.pairs;
    each.defects += slice.defects;
  }
  std::erase_if(aspects, [](const AspectSlices& each) { return each.defects == 0 || each.slices.size() < 2; });
  return aspects;
}

std::vector<std::string> clusters_in_words(std::span<const Slice> slices) {
  std::uint64_t all_defects = 0;
  for (const Slice& slice : slices) all_defects += slice.aspect == Aspect::kKind ? slice.defects : 0;
  const std::vector<AspectSlices> aspects = aspects_to_compare(slices);
  std::array<std::optional<Cluster>, kAspectNames.size()> clusters;
  for (const AspectSlices& each : aspects) clusters[static_cast<std::size_t>(each.aspect)] = cluster_in(each);

  // A faulty kind makes its observers stand out, and a faulty observer its kind. The observers are the better answer
  // only if they have nearly all of the kind's defects, and leave much of the kind clean.
  auto& kind = clusters[static_cast<std::size_t>(Aspect::kKind)];
  auto& observers = clusters[static_cast<std::size_t>(Aspect::kObserver)];
  if (kind && observers) {
    const bool few_of_the_kind = 10 * observers->together.defects >= 9 * kind->together.defects &&
                                 3 * observers->together.pairs <= 2 * kind->together.pairs;
    (few_of_the_kind ? kind : observers).reset();
  }

  std::vector<std::string> clauses;
  for (const AspectSlices& each : aspects) {
    if (const auto& cluster = clusters[static_cast<std::size_t>(each.aspect)])
      clauses.push_back(cluster_clause(*cluster, each, all_defects));
  }
  return clauses;
}

}  // namespace sensebench

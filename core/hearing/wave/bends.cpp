#include "core/hearing/wave/bends.hpp"

#include <cmath>
#include <deque>
#include <limits>
#include <span>
#include <utility>

namespace sensebench::wave {
namespace {

// These bound the bake's time and memory. No answer depends on them.
constexpr double kBakedReachM = 20;
constexpr double kLeastBakedReachM = 2;
constexpr std::size_t kMostBeamsOfABend = 512;
constexpr std::size_t kMostBeamsInAll = 32'000'000;

constexpr std::size_t kBendsInARun = 512;
constexpr float kEndOfList = std::numeric_limits<float>::infinity();

/// The lists of a run of bends, end to end.
struct BendLists {
  std::vector<Link> links;
  std::vector<PatchLine> patches;
};

class alignas(128) Baker {
 public:
  explicit Baker(const Paving& paving)
      : paving_(paving),
        sweep_(paving),
        most_beams_(std::min(kMostBeamsOfABend, kMostBeamsInAll / (2 * paving.corners().size() + 1))) {}

  /// Fills `views`, which start with that of the bend `first`, and returns the lists that they point into.
  const BendLists& bake(BendId first, std::span<BendView> views) {
    lists_.links.clear();
    lists_.patches.clear();
    for (BendId i = 0; i < views.size(); ++i) {
      views[i] = sweep_from(first + i);
      list_links(first + i, views[i]);
      list_patches(views[i]);
    }
    return lists_;
  }

 private:
  BendView sweep_from(BendId bend) {
    Root root = root_of(paving_, bend, kBakedReachM);
    while (!sweep_.run({&root, 1}, {}, most_beams_)) {
      root.reach_m /= 2;
      if (root.reach_m < kLeastBakedReachM) return {};
    }
    return {slim(root.place.at), narrow(std::min(root.reach_m, sweep_.nearest_door_m()) * (1 - kHair))};
  }

  void list_links(BendId bend, BendView& view) {
    links_.clear();
    for (const CornerInView seen : sweep_.corners()) {
      const Corner& corner = paving_.corners()[seen.corner];
      const Vec2d heading = wide(corner.at) - wide(view.at);
      const Link link{narrow(length(heading)), arrival_at(corner, seen.corner, heading)};
      if (seen.corner != bend / 2 && link.length_m < view.reach_m) links_.push_back(link);
    }
    const auto key = [](const Link& link) { return std::pair(link.length_m, link.arrival); };
    std::ranges::sort(links_, {}, key);
    links_.erase(std::ranges::unique(links_, {}, key).begin(), links_.end());
    links_.resize(std::max(links_.size(), view.first_links.size()) + 1, {kEndOfList});

    const auto later = links_.begin() + std::ssize(view.first_links);
    std::copy(links_.begin(), later, view.first_links.begin());
    view.later_links = static_cast<std::uint32_t>(lists_.links.size());
    view.later_count = static_cast<std::uint32_t>(links_.end() - later);
    lists_.links.insert(lists_.links.end(), later, links_.end());
  }

  void list_patches(BendView& view) {
    view.patches = static_cast<std::uint32_t>(lists_.patches.size());
    patches_.clear();
    for (const Beam& beam : sweep_.beams()) {
      const Tile& tile = paving_.tiles()[tile_of(beam.entry)];
      if (!starts_patch(tile, beam)) continue;
      const Patch patch = patch_of(tile, beam, wide(view.at));
      if (beam.wedge.is_whole() && std::ranges::count(patches_, patch.polygon, &Patch::polygon) > 0) continue;
      if (patch.nearest_m < view.reach_m) patches_.push_back(patch);
    }
    std::ranges::sort(patches_, {}, &Patch::nearest_m);
    constexpr std::size_t kInALine = PatchLine().size();
    patches_.resize((patches_.size() / kInALine + 1) * kInALine, {kEndOfList});
    for (std::size_t first = 0; first < patches_.size(); first += kInALine) {
      std::copy_n(&patches_[first], kInALine, lists_.patches.emplace_back().begin());
    }
  }

  const Paving& paving_;
  Sweep sweep_;
  std::size_t most_beams_;
  std::vector<Link> links_;
  std::vector<Patch> patches_;
  BendLists lists_;
};

}  // namespace

Root root_of(const Paving& paving, BendId bend, double reach_m) {
  const Corner& corner = paving.corners()[bend / 2];
  // The line of the other wall, turned so as to take in a few hairs more.
  const Vec2d line = bend % 2 == 0 ? wide(corner.walls[1]) : -wide(corner.walls[0]);
  const double widening = bend % 2 == 0 ? 4 * kHair : -4 * kHair;
  return {{corner.tile, wide(corner.at)}, reach_m, line + left_of(line) * widening};
}

BakedBends::BakedBends(const Paving& paving, const Workers& workers) : views_(2 * paving.corners().size()) {
  const auto views_of = [&](std::size_t run) {
    return std::span(views_).subspan(run * kBendsInARun, std::min(kBendsInARun, views_.size() - run * kBendsInARun));
  };
  std::vector<BendLists> runs((views_.size() + kBendsInARun - 1) / kBendsInARun);
  std::deque<Baker> bakers;
  while (bakers.size() < workers.threads()) bakers.emplace_back(paving);
  workers.parallel_for(runs.size(), [&](std::size_t run, std::size_t thread) {
    runs[run] = bakers[thread].bake(static_cast<BendId>(run * kBendsInARun), views_of(run));
  });

  // Each kind of list goes into one block, which can lie on large pages.
  std::size_t links = 0;
  std::size_t patches = 0;
  for (const BendLists& run : runs) {
    links += run.links.size();
    patches += run.patches.size();
  }
  links_.reserve(links);
  patches_.reserve(patches);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (BendView& view : views_of(run)) {
      view.later_links += static_cast<std::uint32_t>(links_.size());
      view.patches += static_cast<std::uint32_t>(patches_.size());
    }
    const BendLists lists = std::move(runs[run]);
    links_.insert(links_.end(), lists.links.begin(), lists.links.end());
    patches_.insert(patches_.end(), lists.patches.begin(), lists.patches.end());
  }
}

}  // namespace sensebench::wave

#include "core/hearing/wave/bends.hpp"

#include <cmath>
#include <deque>
#include <limits>
#include <span>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

// These bound the bake's time and memory. No answer depends on them.
constexpr double kBakedReachM = 20;
constexpr double kLeastBakedReachM = 2;
constexpr std::size_t kMostBeamsOfABend = 512;
constexpr std::size_t kMostBeamsInAll = 32'000'000;

constexpr std::size_t kBendsInARun = 512;
constexpr float kEndOfList = std::numeric_limits<float>::infinity();

}  // namespace

Root root_of(const Paving& paving, BendId bend, double reach_m) {
  const Corner& corner = paving.corners()[bend / 2];
  // The line of the other wall, turned so as to take in a few hairs more.
  const Vec2d line = bend % 2 == 0 ? wide(corner.walls[1]) : -wide(corner.walls[0]);
  const double widening = bend % 2 == 0 ? 4 * kHair : -4 * kHair;
  return {{corner.tile, wide(corner.at)}, reach_m, line + left_of(line) * widening};
}

class alignas(128) BakedBends::Baker {
 public:
  explicit Baker(const Paving& paving)
      : paving_(paving),
        sweep_(paving),
        most_beams_(std::min(kMostBeamsOfABend, kMostBeamsInAll / (2 * paving.corners().size() + 1))) {}

  /// Fills `views`, which start with that of the bend `first`, and the lists that they point into.
  void bake(BendId first, std::span<BendView> views, Lists& lists) {
    lists_.links.clear();
    lists_.patches.clear();
    starts_.clear();
    for (BendId i = 0; i < views.size(); ++i) {
      starts_.emplace_back(lists_.links.size(), lists_.patches.size());
      views[i] = sweep_from(first + i);
      list_links(first + i, views[i]);
      list_patches(views[i]);
    }
    lists = lists_;
    for (std::size_t i = 0; i < views.size(); ++i) {
      views[i].later_links = &lists.links[starts_[i].first];
      views[i].patches = &lists.patches[starts_[i].second];
    }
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
    view.later_count = static_cast<std::uint32_t>(links_.end() - later);
    lists_.links.insert(lists_.links.end(), later, links_.end());
  }

  void list_patches(const BendView& view) {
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
  Lists lists_;
  std::vector<std::pair<std::size_t, std::size_t>> starts_;  ///< Of each view's links and patches.
};

BakedBends::BakedBends(const Paving& paving, const Workers& workers)
    : views_(2 * paving.corners().size()), lists_((views_.size() + kBendsInARun - 1) / kBendsInARun) {
  std::deque<Baker> bakers;
  while (bakers.size() < workers.threads()) bakers.emplace_back(paving);
  workers.parallel_for(lists_.size(), [&](std::size_t run, std::size_t thread) {
    const std::span<BendView> rest = std::span(views_).subspan(run * kBendsInARun);
    bakers[thread].bake(static_cast<BendId>(run * kBendsInARun), rest.first(std::min(rest.size(), kBendsInARun)),
                        lists_[run]);
  });
}

std::size_t BakedBends::memory_bytes() const {
  std::size_t bytes = heap_bytes(views_, lists_);
  for (const Lists& lists : lists_) bytes += heap_bytes(lists.links, lists.patches);
  return bytes;
}

}  // namespace sensebench::wave

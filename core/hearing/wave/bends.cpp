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
constexpr double kMinBakedReachM = 2;
constexpr std::size_t kMaxBeamsPerBend = 512;
constexpr std::size_t kMaxBeamsInAll = 32'000'000;

constexpr std::size_t kBendsPerChunk = 512;
constexpr float kEndOfList = std::numeric_limits<float>::infinity();

/// The lists of one chunk of bends, concatenated.
struct BendLists {
  std::vector<Link> links;
  std::vector<WindowLine> windows;
};

class alignas(128) Baker {
 public:
  explicit Baker(const TriMesh& tri_mesh)
      : tri_mesh_(tri_mesh),
        sweep_(tri_mesh),
        max_beams_(std::min(kMaxBeamsPerBend, kMaxBeamsInAll / (2 * tri_mesh.corners().size() + 1))) {}

  /// Bakes bends `first`, `first + 1` and so on into `views`, and returns the lists that the views point into.
  const BendLists& bake(BendId first, std::span<BendView> views) {
    lists_.links.clear();
    lists_.windows.clear();
    for (BendId i = 0; i < views.size(); ++i) {
      views[i] = sweep_from(first + i);
      list_links(first + i, views[i]);
      list_windows(views[i]);
    }
    return lists_;
  }

 private:
  BendView sweep_from(BendId bend) {
    Root root = root_of(tri_mesh_, bend, kBakedReachM);
    while (!sweep_.run({&root, 1}, {}, max_beams_)) {
      root.reach_m /= 2;
      if (root.reach_m < kMinBakedReachM) return {};
    }
    return {to_float(root.location.at), narrow(std::min(root.reach_m, sweep_.nearest_door_m()) * (1 - kEpsilon))};
  }

  void list_links(BendId bend, BendView& view) {
    links_.clear();
    for (const CornerInView seen : sweep_.corners()) {
      const Corner& corner = tri_mesh_.corners()[seen.corner];
      const Vec2d heading = to_double(corner.at) - to_double(view.at);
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

  void list_windows(BendView& view) {
    view.windows = static_cast<std::uint32_t>(lists_.windows.size());
    windows_.clear();
    for (const Beam& beam : sweep_.beams()) {
      const NavTriangle& triangle = tri_mesh_.triangles()[triangle_of(beam.entry)];
      if (!starts_window(triangle, beam)) continue;
      const Window window = window_of(triangle, beam, to_double(view.at));
      if (beam.wedge.is_whole() && std::ranges::count(windows_, window.polygon, &Window::polygon) > 0) continue;
      if (window.nearest_m < view.reach_m) windows_.push_back(window);
    }
    std::ranges::sort(windows_, {}, &Window::nearest_m);
    constexpr std::size_t kPerLine = WindowLine().size();
    windows_.resize((windows_.size() / kPerLine + 1) * kPerLine, {kEndOfList});
    for (std::size_t first = 0; first < windows_.size(); first += kPerLine) {
      std::copy_n(&windows_[first], kPerLine, lists_.windows.emplace_back().begin());
    }
  }

  const TriMesh& tri_mesh_;
  Sweep sweep_;
  std::size_t max_beams_;
  std::vector<Link> links_;
  std::vector<Window> windows_;
  BendLists lists_;
};

}  // namespace

Root root_of(const TriMesh& tri_mesh, BendId bend, double reach_m) {
  const Corner& corner = tri_mesh.corners()[bend / 2];
  // The line of the other wall, rotated by a few epsilons so that rounding loses no tangent.
  const Vec2d line = bend % 2 == 0 ? to_double(corner.walls[1]) : -to_double(corner.walls[0]);
  const double widening = bend % 2 == 0 ? 4 * kEpsilon : -4 * kEpsilon;
  return {{corner.triangle, to_double(corner.at)}, reach_m, line + left_of(line) * widening};
}

BakedBends::BakedBends(const TriMesh& tri_mesh, const Workers& workers) : views_(2 * tri_mesh.corners().size()) {
  const auto views_of = [&](std::size_t chunk) {
    return std::span(views_).subspan(chunk * kBendsPerChunk,
                                     std::min(kBendsPerChunk, views_.size() - chunk * kBendsPerChunk));
  };
  std::vector<BendLists> chunks((views_.size() + kBendsPerChunk - 1) / kBendsPerChunk);
  std::deque<Baker> bakers;
  while (bakers.size() < workers.threads()) bakers.emplace_back(tri_mesh);
  workers.parallel_for(chunks.size(), [&](std::size_t chunk, std::size_t thread) {
    chunks[chunk] = bakers[thread].bake(static_cast<BendId>(chunk * kBendsPerChunk), views_of(chunk));
  });

  // Each kind of list goes into one allocation, which can use huge pages.
  std::size_t links = 0;
  std::size_t windows = 0;
  for (const BendLists& chunk : chunks) {
    links += chunk.links.size();
    windows += chunk.windows.size();
  }
  links_.reserve(links);
  windows_.reserve(windows);
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    for (BendView& view : views_of(chunk)) {
      view.later_links += static_cast<std::uint32_t>(links_.size());
      view.windows += static_cast<std::uint32_t>(windows_.size());
    }
    const BendLists lists = std::move(chunks[chunk]);
    links_.insert(links_.end(), lists.links.begin(), lists.links.end());
    windows_.insert(windows_.end(), lists.windows.begin(), lists.windows.end());
  }
}

}  // namespace sensebench::wave

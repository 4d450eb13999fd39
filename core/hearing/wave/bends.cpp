#include "core/hearing/wave/bends.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

// These bound the bake's time and memory. No answer depends on them.
constexpr double kBakedReachM = 20;
constexpr std::size_t kMostBeamsOfABend = 256;
constexpr std::size_t kMostBeamsInAll = 16'000'000;

constexpr float kEndOfList = std::numeric_limits<float>::infinity();

/// No point that the beam lights is nearer to the root than this.
double nearest_lit_m(const Paving& paving, Vec2d root, const Beam& beam) {
  if (beam.wedge.right == Vec2d{}) return 0;
  const Tile& tile = paving.tiles()[tile_of(beam.entry)];
  Vec2d left = wide(tile.vertices[vertex_of(beam.entry)]) - root;
  Vec2d right = wide(tile.vertices[after(vertex_of(beam.entry))]) - root;
  // Narrow the entry to the part that is lit, unless it is seen so nearly edge on that this would be guesswork.
  if (const double area = turn(right, left); area > 1e-3 * rough_length(right) * rough_length(left)) {
    const Vec2d along = left - right;
    right = beam.wedge.right * (area / turn(beam.wedge.right, along));
    left = beam.wedge.left * (area / turn(beam.wedge.left, along));
  }
  return length(nearest_to_origin(right, left)) * 0.999;
}

}  // namespace

SweepOrder sweep_from(const Paving& paving, BendId bend, double reach_m, OpenDoors doors) {
  const Corner& corner = paving.corners()[bend / 2];
  // The line of the other wall, turned so as to take in a few hairs more.
  const Vec2d line = bend % 2 == 0 ? wide(corner.walls[1]) : -wide(corner.walls[0]);
  const double widening = bend % 2 == 0 ? 4 * kHair : -4 * kHair;
  return {{corner.tile, wide(corner.at)}, reach_m, line + left_of(line) * widening, doors};
}

BakedBends::BakedBends(const Paving& paving, const Workers& /*workers*/) : views_(2 * paving.corners().size()) {
  Sweep sweep(paving);
  std::vector<std::pair<float, std::uint32_t>> order_of_beams;
  for (BendId bend = 0; bend < views_.size(); ++bend) {
    SweepOrder order = sweep_from(paving, bend, kBakedReachM, {});
    order.most_beams = std::min(kMostBeamsOfABend, kMostBeamsInAll / views_.size());
    while (order.reach_m > 0 && !sweep.run(order)) order.reach_m = order.reach_m > 2 ? order.reach_m / 2 : 0;
    const float reach_m = std::nextafter(narrow(std::min(order.reach_m, sweep.nearest_door_m())), 0.0F);
    views_[bend] = {slim(order.root.at), reach_m, static_cast<std::uint32_t>(links_.size()),
                    static_cast<std::uint32_t>(patches_.size())};

    for (const CornerId id : sweep.corners()) {
      const Vec2d heading = wide(paving.corners()[id].at) - order.root.at;
      const Link link{narrow(length(heading)), arrival_at(paving.corners()[id], id, heading)};
      if (id != bend / 2 && link.length_m < reach_m) links_.push_back(link);
    }
    const auto key = [](const Link& link) { return std::pair(link.length_m, link.arrival); };
    const auto first_link = links_.begin() + views_[bend].first_link;
    std::ranges::sort(first_link, links_.end(), {}, key);
    links_.erase(std::ranges::unique(first_link, links_.end(), {}, key).begin(), links_.end());
    links_.push_back({kEndOfList});

    order_of_beams.clear();
    for (std::uint32_t i = 0; i < sweep.beams().size(); ++i) {
      const float nearest_m = narrow(nearest_lit_m(paving, order.root.at, sweep.beams()[i]));
      if (nearest_m < reach_m) order_of_beams.emplace_back(nearest_m, i);
    }
    std::ranges::sort(order_of_beams);
    for (const auto& [nearest_m, i] : order_of_beams) {
      const Beam& beam = sweep.beams()[i];
      patches_.push_back({nearest_m, tile_of(beam.entry)});
      wedges_.push_back({slim(beam.wedge.right), slim(beam.wedge.left)});
    }
    patches_.push_back({kEndOfList});
    wedges_.emplace_back();
  }
  links_.shrink_to_fit();
  patches_.shrink_to_fit();
  wedges_.shrink_to_fit();
}

std::size_t BakedBends::memory_bytes() const { return heap_bytes(views_, links_, patches_, wedges_); }

}  // namespace sensebench::wave

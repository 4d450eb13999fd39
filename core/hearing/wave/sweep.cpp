#include "core/hearing/wave/sweep.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

/// Whether the line through a and b comes within the reach of the origin, as it must for the edge between them to.
bool line_in_reach(Vec2d a, Vec2d b, double reach_squared) {
  return turn(a, b) * turn(a, b) <= reach_squared * dot(b - a, b - a);
}

}  // namespace

Sweep::Sweep(const Paving& paving) : paving_(paving) { make_room(1024); }

bool Sweep::run(const SweepOrder& order) {
  beam_count_ = corner_count_ = 0;
  nearest_door_m_ = std::numeric_limits<double>::infinity();
  gather_root_tiles(order);
  std::size_t done = beam_count_;
  for (std::size_t i = 0; i < done; ++i) leave_root_tile(order, paving_.tiles()[tile_of(beams_[i].entry)]);

  // A line crosses no tile twice. The count of rounds ends a beam that flat tiles lead in a circle.
  for (std::size_t round = 0; done < beam_count_ && round < paving_.tiles().size(); ++round) {
    if (beam_count_ > order.most_beams) return false;
    const std::size_t first = std::exchange(done, beam_count_);
    cross_tiles(order, first, done);
  }
  return true;
}

void Sweep::gather_root_tiles(const SweepOrder& order) {
  beams_[beam_count_++] = {.entry = edge_of(order.root.tile, 0)};
  for (std::size_t next = 0; next < beam_count_; ++next) {
    make_room(3);
    const Tile& tile = paving_.tiles()[tile_of(beams_[next].entry)];
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec2d from = wide(tile.vertices[i]) - order.root.at;
      const Vec2d to = wide(tile.vertices[after(i)]) - order.root.at;
      if (turn(from, to) > 0 || dot(from, to) > 0) continue;
      const EdgeId beyond = pass(tile.across[i], from, to, order.doors);
      const auto is_beyond = [&](const Beam& beam) { return tile_of(beam.entry) == tile_of(beyond); };
      if (beyond != kWall && std::ranges::none_of(beams(), is_beyond)) beams_[beam_count_++] = {.entry = beyond};
    }
  }
}

void Sweep::leave_root_tile(const SweepOrder& order, const Tile& tile) {
  make_room(3);
  for (std::uint32_t i = 0; i < 3; ++i) {
    const Vec2d from = wide(tile.vertices[i]) - order.root.at;
    const Vec2d to = wide(tile.vertices[after(i)]) - order.root.at;
    const bool from_wanted = turn(order.only_left_of, from) >= 0;
    const bool to_wanted = turn(order.only_left_of, to) >= 0;
    if (from_wanted && tile.corners[i] != kNoCorner) corners_[corner_count_++] = tile.corners[i];
    if (turn(from, to) <= 0 || !(from_wanted || to_wanted)) continue;
    const Wedge wedge{from_wanted ? from : order.only_left_of, to_wanted ? to : -order.only_left_of};
    const EdgeId beyond = pass(tile.across[i], from, to, order.doors);
    if (beyond != kWall) beams_[beam_count_++] = {wedge, beyond};
  }
}

//          apex
//          /  \        A beam comes up through its entry, and goes on through
//    left /____\ right    one of the other two edges, or is split by the apex.
void Sweep::cross_tiles(const SweepOrder& order, std::size_t first, std::size_t last) {
  make_room(2 * (last - first));
  const double reach_squared = order.reach_m * order.reach_m;
  const Vec2d root = order.root.at;
  const Tile* tiles = paving_.tiles().data();
  Beam* next_beam = &beams_[beam_count_];
  CornerId* next_corner = &corners_[corner_count_];
  for (const Beam& beam : beams().subspan(first)) {
    const Tile& tile = tiles[tile_of(beam.entry)];
    const std::uint32_t at_left = vertex_of(beam.entry);
    const std::uint32_t at_right = after(at_left);
    const std::uint32_t at_apex = after(at_right);
    const Vec2d left = wide(tile.vertices[at_left]) - root;
    const Vec2d right = wide(tile.vertices[at_right]) - root;
    const Vec2d apex = wide(tile.vertices[at_apex]) - root;

    *next_corner = tile.corners[at_apex];
    next_corner += std::size_t{*next_corner != kNoCorner} & std::size_t{beam.wedge.holds(apex)};

    const std::size_t goes_right = turn(beam.wedge.right, apex) > 0;
    const std::size_t goes_left = std::size_t{turn(apex, beam.wedge.left) > 0} | (goes_right ^ 1U);
    const std::array bounds{beam.wedge.right, apex, beam.wedge.left};
    const EdgeId right_exit = pass(tile.across[at_right], right, apex, order.doors);
    const EdgeId left_exit = pass(tile.across[at_apex], apex, left, order.doors);
    *next_beam = {{bounds[0], bounds[2 - goes_left]}, right_exit};
    next_beam += goes_right & std::size_t{right_exit != kWall} & std::size_t{line_in_reach(right, apex, reach_squared)};
    *next_beam = {{bounds[goes_right], bounds[2]}, left_exit};
    next_beam += goes_left & std::size_t{left_exit != kWall} & std::size_t{line_in_reach(apex, left, reach_squared)};
  }
  beam_count_ = static_cast<std::size_t>(next_beam - beams_.data());
  corner_count_ = static_cast<std::size_t>(next_corner - corners_.data());
}

inline EdgeId Sweep::pass(EdgeId across, Vec2d from, Vec2d to, OpenDoors doors) {
  if (!is_door(across)) [[likely]] {
    return across;
  }
  nearest_door_m_ = std::min(nearest_door_m_, length(nearest_to_origin(from, to)));
  return paving_.through_door(across, doors);
}

inline void Sweep::make_room(std::size_t more) {
  const std::size_t needed = std::max(beam_count_, corner_count_) + more;
  if (needed <= corners_.size()) return;
  beams_.resize(2 * needed);
  corners_.resize(2 * needed);
}

std::size_t Sweep::memory_bytes() const { return heap_bytes(beams_, corners_); }

}  // namespace sensebench::wave

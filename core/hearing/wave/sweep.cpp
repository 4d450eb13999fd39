#include "core/hearing/wave/sweep.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

/// Whether the line through a and b comes within the reach of the origin, as it must for the edge between them to.
bool line_in_reach(Vec2d a, Vec2d b, double reach_m) {
  return turn(a, b) * turn(a, b) <= reach_m * reach_m * dot(b - a, b - a);
}

template <typename T>
void prefetch_if_any(const std::pmr::vector<T>& all, std::size_t index) {
  prefetch_line(all.data() + std::min(index, all.size()));
}

}  // namespace

bool Sweep::run(std::span<const Root> roots, OpenDoors doors, std::size_t most_beams) {
  roots_ = roots;
  doors_ = doors;
  beams_.clear();
  corners_.clear();
  nearest_door_m_ = std::numeric_limits<double>::infinity();
  for (std::uint32_t root = 0; root < roots.size(); ++root) gather_root_tiles(root);
  std::size_t done = beams_.size();
  for (std::size_t i = 0; i < done; ++i) leave_root_tile(beams_[i]);

  // A line crosses no tile twice. The count of rounds ends a beam that flat tiles lead in a circle.
  for (std::size_t round = 0; done < beams_.size() && round < paving_.tiles().size(); ++round) {
    if (beams_.size() > most_beams) return false;
    beams_.expect(2 * (beams_.size() - done));
    corners_.expect(beams_.size() - done);
    const std::span<const Beam> front = beams().subspan(std::exchange(done, beams_.size()));
    for (const Beam& beam : front) cross_tile(beam);
  }
  return true;
}

// From the root's own tile through every edge that the root lies on.
void Sweep::gather_root_tiles(std::uint32_t root) {
  const Place& place = roots_[root].place;
  const std::size_t first = beams_.size();
  beams_.add({.entry = edge_of(place.tile, 0), .root = root});
  for (std::size_t next = first; next < beams_.size(); ++next) {
    const Tile& tile = paving_.tiles()[tile_of(beams_[next].entry)];
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec2d from = wide(tile.vertices[i]) - place.at;
      const Vec2d to = wide(tile.vertices[after(i)]) - place.at;
      if (turn(from, to) > 0 || dot(from, to) > 0) continue;
      const EdgeId beyond = pass(tile.across[i], from, to);
      const auto is_beyond = [&](const Beam& beam) { return tile_of(beam.entry) == tile_of(beyond); };
      if (beyond == kWall || std::ranges::any_of(beams().subspan(first), is_beyond)) continue;
      beams_.add({.entry = beyond, .root = root});
    }
  }
}

void Sweep::leave_root_tile(Beam beam) {
  const Root& root = roots_[beam.root];
  const Tile& tile = paving_.tiles()[tile_of(beam.entry)];
  for (std::uint32_t i = 0; i < 3; ++i) {
    const Vec2d from = wide(tile.vertices[i]) - root.place.at;
    const Vec2d to = wide(tile.vertices[after(i)]) - root.place.at;
    const bool from_wanted = turn(root.only_left_of, from) >= 0;
    const bool to_wanted = turn(root.only_left_of, to) >= 0;
    if (from_wanted && tile.corners[i] != kNoCorner) corners_.add({tile.corners[i], beam.root});
    if (turn(from, to) <= 0 || !(from_wanted || to_wanted)) continue;
    const Wedge wedge{from_wanted ? from : root.only_left_of, to_wanted ? to : -root.only_left_of};
    const EdgeId beyond = pass(tile.across[i], from, to);
    if (beyond != kWall) beams_.add({wedge, beyond, beam.root});
  }
}

//          apex
//          /  \          A beam comes up through its entry. It goes on through one
//    left /____\ right   of the other two edges, or the apex splits it between them.
inline void Sweep::cross_tile(const Beam& beam) {
  const Root& root = roots_[beam.root];
  const Tile& tile = paving_.tiles()[tile_of(beam.entry)];
  const std::uint32_t at_left = vertex_of(beam.entry);
  const std::uint32_t at_right = after(at_left);
  const std::uint32_t at_apex = after(at_right);
  const Vec2d left = wide(tile.vertices[at_left]) - root.place.at;
  const Vec2d right = wide(tile.vertices[at_right]) - root.place.at;
  const Vec2d apex = wide(tile.vertices[at_apex]) - root.place.at;

  const CornerId corner = tile.corners[at_apex];
  prefetch_if_any(paving_.corners(), corner);
  prefetch_if_any(paving_.tiles(), tile_of(tile.across[at_right]));
  prefetch_if_any(paving_.tiles(), tile_of(tile.across[at_apex]));
  corners_.offer({corner, beam.root}, all_hold(corner != kNoCorner, beam.wedge.holds(apex)));

  const bool goes_right = turn(beam.wedge.right, apex) > 0;
  const bool goes_left = !all_hold(goes_right, turn(apex, beam.wedge.left) <= 0);
  const std::array bounds{beam.wedge.right, apex, beam.wedge.left};
  const EdgeId right_exit = pass(tile.across[at_right], right, apex);
  const EdgeId left_exit = pass(tile.across[at_apex], apex, left);
  beams_.offer({{bounds[0], bounds[2 - std::size_t{goes_left}]}, right_exit, beam.root},
               all_hold(goes_right, right_exit != kWall, line_in_reach(right, apex, root.reach_m)));
  beams_.offer({{bounds[std::size_t{goes_right}], bounds[2]}, left_exit, beam.root},
               all_hold(goes_left, left_exit != kWall, line_in_reach(apex, left, root.reach_m)));
}

inline EdgeId Sweep::pass(EdgeId across, Vec2d from, Vec2d to) {
  if (!is_door(across)) [[likely]] {
    return across;
  }
  nearest_door_m_ = std::min(nearest_door_m_, length(nearest_to_origin(from, to)));
  return paving_.through_door(across, doors_);
}

}  // namespace sensebench::wave

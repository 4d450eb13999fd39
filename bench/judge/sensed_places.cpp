#include "bench/judge/sensed_places.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/hash.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kSpotsInAGrid = 1'000'000;
constexpr float kMostSpreadM = 0.05F;
/// So that all that is near a point is in its own cell or in the eight round it.
constexpr float kSpotCellM = kBeliefToleranceM + kMostSpreadM;

std::uint64_t spot_cell(const Agent& observer, Vec3 point, int step_x = 0, int step_z = 0) {
  const auto index = [](float metres) { return static_cast<int>(std::floor(metres / kSpotCellM)); };
  const auto packed = [](auto high, auto low) {
    return std::uint64_t{static_cast<std::uint32_t>(high)} << 32U | static_cast<std::uint32_t>(low);
  };
  return mix_bits(packed(observer.id, observer.generation) + 1) ^
         packed(index(point.x) + step_x, index(point.z) + step_z);
}

}  // namespace

float TargetPlace::distance_to(Vec3 point) const {
  return distance(point, feet + Vec3{0, std::clamp(point.y - feet.y, 0.0F, middle_m), 0});
}

void SensedPlaces::add(const Agent& observer, TargetPlace place) {
  if (spots_ == kSpotsInAGrid) {
    grids_[1] = std::exchange(grids_[0], {});
    spots_ = 0;
  }
  std::vector<Spot>& cell = grids_[0][spot_cell(observer, place.feet)];
  for (Spot& spot : cell) {
    const float apart_m = distance(spot.place.feet, place.feet);
    if (apart_m > kMostSpreadM) continue;
    spot.spread_m = std::max(spot.spread_m, apart_m);
    spot.place.middle_m = std::max(spot.place.middle_m, place.middle_m);
    return;
  }
  cell.push_back({place});
  ++spots_;
}

bool SensedPlaces::has_near(const Agent& observer, Vec3 point) const {
  const auto is_near = [&](const Spot& spot) {
    return spot.place.distance_to(point) <= kBeliefToleranceM + spot.spread_m;
  };
  for (const Grid& grid : grids_) {
    for (const int step_x : {0, -1, 1}) {
      for (const int step_z : {0, -1, 1}) {
        const auto cell = grid.find(spot_cell(observer, point, step_x, step_z));
        if (cell != grid.end() && std::ranges::any_of(cell->second, is_near)) return true;
      }
    }
  }
  return false;
}

}  // namespace sensebench

#include "core/hearing/sound_grid.hpp"

#include <algorithm>
#include <cmath>

namespace sensebench {
namespace {

constexpr float kCellsPerRange = 3;
constexpr std::size_t kMaxCellsPerSound = 81;
constexpr std::size_t kCellsPerSound = 128;

/// Padded for rounding, and capped so that its square fits a float.
float padded_range(const Sound& sound, const HearingRule& listener) {
  return std::min(listener.range_m(sound.range_m) * 1.0001F, 1e15F);
}

void lay_out_sound_grid(const Frame& frame, const HearingRule& listener, SoundGrid& grid) {
  Box3 box;
  float loudest_m = 0;
  for (const Sound& sound : frame.sounds) {
    box.add(frame.source_of(sound).feet);
    loudest_m = std::max(loudest_m, padded_range(sound, listener));
  }
  const Vec3 size = box.size();
  const auto cells = static_cast<float>(kCellsPerSound * frame.sounds.size());
  const float cell_m =
      std::max({loudest_m / kCellsPerRange, std::sqrt(size.x * size.z / cells), 8 * (size.x + size.z) / cells, 1e-3F});
  // Listeners beyond the grid are clamped into the border cells, so those are left empty.
  const float margin_m = loudest_m + cell_m;
  grid.x = {box.min.x - margin_m, 1 / cell_m, std::floor((size.x + 2 * margin_m) / cell_m)};
  grid.z = {box.min.z - margin_m, 1 / cell_m, std::floor((size.z + 2 * margin_m) / cell_m)};
  grid.columns = static_cast<std::uint32_t>(grid.x.last) + 1;
  grid.first_entry.assign(grid.columns * (static_cast<std::size_t>(grid.z.last) + 1), 0);
}

}  // namespace

void SoundGrid::make_room(std::size_t sounds) {
  keep_room(first_entry, 3 * kCellsPerSound * sounds);
  keep_room(entries, kMaxCellsPerSound * sounds);
  keep_room(spheres, sounds);
}

void SoundGrid::build(const Frame& frame, const HearingRule& listener) {
  lay_out_sound_grid(frame, listener, *this);
  spheres.clear();
  entries.assign(1, {});
  for (std::uint32_t sound = 0; sound < frame.sounds.size(); ++sound) {
    const Vec3 centre = frame.source_of(frame.sounds[sound]).feet;
    const float radius = padded_range(frame.sounds[sound], listener);
    spheres.push_back({centre, radius * radius});
    const std::uint32_t first_column = x.cell_at(centre.x - radius);
    const std::uint32_t last_column = x.cell_at(centre.x + radius);
    const std::uint32_t last_row = z.cell_at(centre.z + radius);
    for (std::uint32_t row = z.cell_at(centre.z - radius); row <= last_row; ++row) {
      for (std::uint32_t cell = row * columns + first_column; cell <= row * columns + last_column; ++cell) {
        entries.push_back({sound, first_entry[cell]});
        first_entry[cell] = static_cast<std::uint32_t>(entries.size() - 1);
      }
    }
  }
  entries.emplace_back();
}

}  // namespace sensebench

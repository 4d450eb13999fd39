#include <array>
#include <utility>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/generate/levels.hpp"
#include "core/base/angle.hpp"
#include "core/base/random.hpp"

namespace sensebench {
namespace {

constexpr float kFieldCellM = 4;
constexpr float kFieldPlotM = 10;    // A plot holds one piece of cover at most,
constexpr float kFieldInsetM = 3;    // whose middle is this far inside it, so that pieces never fence in any ground.
constexpr float kFieldSunkM = 0.6F;  // Cover starts below the ground, so that no gap opens under it on a slope.

/// A sum of three plane waves. No slope is above 12 degrees.
class FieldHills {
 public:
  explicit FieldHills(Random random) {
    double length_m = 130;
    for (Wave& wave : waves_) {
      wave = {sin_cos_deg(random.between(0.0, 360.0)), length_m, random.between(0.0, 360.0)};
      length_m *= 0.55;
    }
  }

  Vec3 ground(float x, float z) const {
    double height = 0;
    for (const Wave& wave : waves_) {
      const double along = widen(x) * wave.heading.cos + widen(z) * wave.heading.sin;
      height += wave.length_m / 100 * sin_cos_deg(wave.phase_deg + 360 * along / wave.length_m).sin;
    }
    return {x, narrow(height), z};
  }

 private:
  struct Wave {
    SinCos heading;
    double length_m = 0;
    double phase_deg = 0;
  };
  std::array<Wave, 3> waves_;
};

/// Perhaps a rock, a tree or a low wall, on ground that passes through the origin.
void add_field_cover(LevelBuilder& builder, Random& random) {
  const double pick = random.unit();
  if (pick < 0.2) {
    const float radius = random.between(1.0F, 1.6F);
    const Vec3 tip{random.between(-0.3F, 0.3F), radius * random.between(1.1F, 1.3F), 0};
    builder.group("Rock").pyramid({0, -kFieldSunkM, 0}, radius, tip, 5);
  } else if (pick < 0.45) {
    const float half = random.between(0.2F, 0.35F);
    const float crown_y = random.between(2.6F, 3.4F);
    const float radius = random.between(1.4F, 2.4F);
    builder.group("TreeTrunk").box({-half, -kFieldSunkM, -half}, {half, crown_y, half});
    builder.group("TreeCrown").pyramid({0, crown_y, 0}, radius, {0, crown_y + 2.2F * radius, 0}, 7);
  } else if (pick < 0.55) {
    const float half = random.between(1.5F, 2.4F);
    builder.group("LowWall").box({-half, -kFieldSunkM, -0.2F}, {half, 1.3F, 0.2F});
  }
}

}  // namespace

Level make_field(float size_m, std::uint64_t seed) {
  require_level_size("field", size_m);
  const FieldHills hills(Random(seed, 0));
  const auto edge = [&](int index, int parts) { return grid_line_m(size_m, index, parts); };

  LevelBuilder builder;
  builder.group("Ground");
  const auto cells = static_cast<int>(size_m / kFieldCellM);
  const auto node = [&](int column, int row) { return hills.ground(edge(column, cells), edge(row, cells)); };
  for (int row = 0; row < cells; ++row) {
    for (int column = 0; column < cells; ++column) {
      builder.quad(node(column, row), node(column, row + 1), node(column + 1, row + 1), node(column + 1, row));
    }
  }

  Random random(seed, 1);
  const auto plots = static_cast<int>(size_m / kFieldPlotM);
  const auto inside = [&](int plot) {
    return random.between(edge(plot, plots) + kFieldInsetM, edge(plot + 1, plots) - kFieldInsetM);
  };
  for (int row = 0; row < plots; ++row) {
    for (int column = 0; column < plots; ++column) {
      const float x = inside(column);
      const float z = inside(row);
      builder.place(hills.ground(x, z), sin_cos_deg(random.between(0.0, 360.0)));
      add_field_cover(builder, random);
    }
  }
  return std::move(builder).build();
}

}  // namespace sensebench

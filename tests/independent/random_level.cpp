#include "tests/independent/random_level.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace sensebench::test::random_game {
namespace {

using stealth_game::RayHit;
using stealth_game::up;

constexpr float kStrideM = 0.5F;
constexpr float kClimbM = 0.45F;
constexpr float kHeadroomM = 2;
constexpr int kStridesPerCell = 3;
constexpr std::size_t kMostCells = 700;  ///< About 1,600 m².

/// The hits between a random eye and a random chest, and their distance apart.
std::pair<std::vector<RayHit>, float> random_sight_line(const stealth_game::Colliders& colliders,
                                                        const std::vector<Vec>& points, Dice& dice) {
  const Vec eye = points[dice.below(points.size())] + up(1.6F);
  const Vec chest = points[dice.below(points.size())] + up(1.1F);
  return {colliders.cast(eye, chest), length(chest - eye)};
}

}  // namespace

GameLevel::GameLevel(const std::filesystem::path& obj) : GameLevel(stealth_game::read_obj(obj)) {}

GameLevel::GameLevel(const stealth_game::Mesh& mesh) : colliders_(mesh.triangles), groups_(mesh.groups) {
  std::vector<Vec> centres;
  std::vector<float> area_so_far;
  float total = 0;
  for (const stealth_game::Triangle& triangle : mesh.triangles) {
    const auto& [a, b, c] = triangle.corners;
    const Vec normal = cross(b - a, c - a);
    if (std::abs(normal.y) <= 0.8F * length(normal)) continue;
    centres.push_back((a + b + c) * (1.0F / 3));
    // Faces are two-sided, but one that is wound downward is more likely a ceiling than a floor.
    area_so_far.push_back(total += length(normal) * (normal.y > 0 ? 1 : 0.01F));
  }
  // A roof is large but has no cover, so an area scores by both.
  constexpr float kEnoughCover = 0.3F;
  Dice dice(0, 0);
  float best = 0;
  std::vector<Area> tried;
  for (int attempt = 0; attempt < 24 && !centres.empty() && best < kEnoughCover * kMostCells; ++attempt) {
    const auto drawn = std::ranges::lower_bound(area_so_far, dice.between(0, total)) - area_so_far.begin();
    const Vec start = centres[static_cast<std::size_t>(drawn)];
    if (std::ranges::any_of(tried, [&](const Area& area) { return area.cells.contains(area.cell_of(start)); }))
      continue;
    if (!colliders_.cast(start + up(0.02F), start + up(kHeadroomM)).empty()) continue;
    const Area& area = tried.emplace_back(flood_from(start));
    const float score = static_cast<float>(area.points.size()) * std::clamp(hidden_share(area), 0.01F, kEnoughCover);
    if (score <= best) continue;
    best = score;
    area_ = area;
  }
  if (area_.points.size() < 2) throw std::runtime_error("the level has no floor to walk on");
  limits_ = measure_limits();
}

GameLevel::Cell GameLevel::Area::cell_of(Vec point) const {
  const Vec offset = (point - points.front()) * (1 / (kStrideM * kStridesPerCell));
  return {std::lround(offset.x), std::lround(offset.y), std::lround(offset.z)};
}

std::optional<Vec> GameLevel::floor_at(Vec feet) const {
  const std::vector<RayHit> hits = colliders_.cast(feet + up(kClimbM), feet - up(kClimbM));
  if (hits.empty()) return std::nullopt;
  return feet + up(kClimbM - hits.front().distance_m);
}

std::optional<Vec> GameLevel::stride(Vec feet, Vec direction) const {
  const std::optional<Vec> next = floor_at(feet + direction * kStrideM);
  if (!next || !colliders_.cast(*next + up(0.02F), *next + up(kHeadroomM)).empty()) return std::nullopt;
  for (const float height : {0.5F, 1.2F, 1.9F}) {
    // A body's radius further, so that nobody stops with an eye in a wall.
    if (!colliders_.cast(feet + up(height), *next + up(height) + direction * 0.3F).empty()) return std::nullopt;
  }
  return next;
}

GameLevel::Area GameLevel::flood_from(Vec start) const {
  Area area{{start}, {Cell{}}};
  for (std::size_t i = 0; i < area.points.size() && area.points.size() < kMostCells; ++i) {
    for (const Vec& direction : {Vec{1, 0, 0}, Vec{-1, 0, 0}, Vec{0, 0, 1}, Vec{0, 0, -1}}) {
      std::optional<Vec> at = area.points[i];
      if (area.cells.contains(area.cell_of(*at + direction * (kStrideM * kStridesPerCell)))) continue;
      for (int n = 0; n < kStridesPerCell && at; ++n) at = stride(*at, direction);
      if (at && area.cells.insert(area.cell_of(*at)).second) area.points.push_back(*at);
    }
  }
  return area;
}

std::vector<Vec> GameLevel::walk(Vec feet, Vec direction, float metres) const {
  std::vector<Vec> path = {feet};
  while (static_cast<float>(path.size()) * kStrideM <= metres) {
    const std::optional<Vec> next = stride(path.back(), direction);
    if (!next) break;
    // On a slope, a cell's one point may lie in the layer above or below.
    const auto inside = [&](float rise) { return area_.cells.contains(area_.cell_of(*next + up(rise))); };
    if (!inside(0) && !inside(1) && !inside(-1)) break;
    path.push_back(*next);
  }
  return path;
}

float GameLevel::hidden_share(const Area& area) const {
  constexpr int kLines = 50;
  Dice dice(0, 1);
  float hidden = 0;
  for (int n = 0; n < kLines; ++n) {
    if (!random_sight_line(colliders_, area.points, dice).first.empty()) ++hidden;
  }
  return hidden / kLines;
}

LevelLimits GameLevel::measure_limits() const {
  Dice dice(0, 2);
  std::vector<float> clear_m = {0};
  std::vector<std::size_t> hides_alone(groups_.size());
  for (int n = 0; n < 1500; ++n) {
    const auto [hits, metres] = random_sight_line(colliders_, area_.points, dice);
    if (hits.empty()) {
      clear_m.push_back(metres);
      continue;
    }
    const std::size_t group = hits.front().group;
    if (metres < 20 && std::ranges::all_of(hits, [group](const RayHit& hit) { return hit.group == group; }))
      ++hides_alone[group];
  }
  std::ranges::sort(clear_m);
  LevelLimits limits{std::clamp(clear_m[clear_m.size() * 95 / 100], 8.0F, 35.0F), {}};
  // To see through a level's only group would be to ignore the level.
  for (std::size_t group = 1; group < groups_.size() && groups_.size() > 2; ++group) {
    if (hides_alone[group] >= 8) limits.screens.push_back(groups_[group]);
  }
  return limits;
}

}  // namespace sensebench::test::random_game

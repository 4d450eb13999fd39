#include "bench/level/generate/level_builder.hpp"

namespace sensebench {

LevelBuilder& LevelBuilder::group(std::string_view name) {
  const auto [entry, added] = groups_.emplace(name, static_cast<std::uint32_t>(level_.groups.size()));
  if (added) level_.groups.push_back({.name = std::string(name)});
  group_ = entry->second;
  return *this;
}

LevelBuilder& LevelBuilder::place(Vec3 origin, SinCos turn) {
  origin_ = origin;
  turn_ = turn;
  return *this;
}

LevelBuilder& LevelBuilder::triangle(Vec3 a, Vec3 b, Vec3 c) {
  const std::uint32_t first = add_vertices({a, b, c});
  level_.triangles.push_back({{first, first + 1, first + 2}, group_});
  return *this;
}

LevelBuilder& LevelBuilder::quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const std::uint32_t first = add_vertices({a, b, c, d});
  add_quad(first, first + 1, first + 2, first + 3);
  return *this;
}

LevelBuilder& LevelBuilder::floor(Vec3 min, Vec3 max) {
  return quad(min, {min.x, min.y, max.z}, {max.x, min.y, max.z}, {max.x, min.y, min.z});
}

LevelBuilder& LevelBuilder::box(Vec3 min, Vec3 max) {
  const auto first = static_cast<std::uint32_t>(level_.vertices.size());
  for (const float x : {min.x, max.x}) {
    for (const float y : {min.y, max.y}) add_vertices({{x, y, min.z}, {x, y, max.z}});
  }
  const auto corner = [&](std::uint32_t x, std::uint32_t y, std::uint32_t z) { return first + 4 * x + 2 * y + z; };
  add_quad(corner(0, 1, 0), corner(0, 1, 1), corner(1, 1, 1), corner(1, 1, 0));
  add_quad(corner(0, 0, 0), corner(1, 0, 0), corner(1, 0, 1), corner(0, 0, 1));
  add_quad(corner(0, 0, 0), corner(0, 0, 1), corner(0, 1, 1), corner(0, 1, 0));
  add_quad(corner(1, 0, 0), corner(1, 1, 0), corner(1, 1, 1), corner(1, 0, 1));
  add_quad(corner(0, 0, 0), corner(0, 1, 0), corner(1, 1, 0), corner(1, 0, 0));
  add_quad(corner(0, 0, 1), corner(1, 0, 1), corner(1, 1, 1), corner(0, 1, 1));
  return *this;
}

LevelBuilder& LevelBuilder::wall(Vec3 min, Vec3 max, std::optional<WallOpening> opening) {
  if (!opening) return box(min, max);
  const bool along_x = max.x - min.x > max.z - min.z;
  const auto moved = [&](Vec3 corner, float along, float y) {
    return along_x ? Vec3{along, y, corner.z} : Vec3{corner.x, y, along};
  };
  const float left = opening->centre_m - opening->width_m / 2;
  const float right = opening->centre_m + opening->width_m / 2;
  box(min, moved(max, left, max.y));
  box(moved(min, right, min.y), max);
  if (opening->sill_m > 0) box(moved(min, left, min.y), moved(max, right, min.y + opening->sill_m));
  return box(moved(min, left, min.y + opening->head_m), moved(max, right, max.y));
}

LevelBuilder& LevelBuilder::pyramid(Vec3 base_centre, float radius_m, Vec3 tip, int sides) {
  const auto rim = [&](int corner) {
    return base_centre + turned({radius_m, 0, 0}, sin_cos_deg(360.0 * (corner % sides) / sides));
  };
  for (int side = 0; side < sides; ++side) triangle(rim(side), tip, rim(side + 1));
  for (int side = 1; side + 1 < sides; ++side) triangle(rim(0), rim(side), rim(side + 1));
  return *this;
}

std::uint32_t LevelBuilder::add_vertices(std::initializer_list<Vec3> points) {
  if (groups_.empty()) group("Level");
  const auto first = static_cast<std::uint32_t>(level_.vertices.size());
  for (const Vec3 point : points) level_.vertices.push_back(origin_ + turned(point, turn_));
  return first;
}

void LevelBuilder::add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  level_.triangles.push_back({{a, b, c}, group_});
  level_.triangles.push_back({{a, c, d}, group_});
}

}  // namespace sensebench

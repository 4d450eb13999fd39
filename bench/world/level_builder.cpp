#include "bench/world/level_builder.hpp"

namespace sensebench {

LevelBuilder& LevelBuilder::group(std::string_view name) {
  const auto [entry, added] = groups_.emplace(name, static_cast<std::uint32_t>(level_.groups.size()));
  if (added) level_.groups.push_back({.name = std::string(name)});
  group_ = entry->second;
  return *this;
}

LevelBuilder& LevelBuilder::quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  if (groups_.empty()) group("Level");
  const auto first = static_cast<std::uint32_t>(level_.vertices.size());
  level_.vertices.insert(level_.vertices.end(), {a, b, c, d});
  level_.triangles.push_back({{first, first + 1, first + 2}, group_});
  level_.triangles.push_back({{first, first + 2, first + 3}, group_});
  return *this;
}

LevelBuilder& LevelBuilder::floor(Vec3 min, Vec3 max) {
  return quad(min, {min.x, min.y, max.z}, {max.x, min.y, max.z}, {max.x, min.y, min.z});
}

LevelBuilder& LevelBuilder::box(Vec3 min, Vec3 max) {
  const auto corner = [&](int x, int y, int z) {
    return Vec3{x == 0 ? min.x : max.x, y == 0 ? min.y : max.y, z == 0 ? min.z : max.z};
  };
  quad(corner(0, 1, 0), corner(0, 1, 1), corner(1, 1, 1), corner(1, 1, 0));
  quad(corner(0, 0, 0), corner(1, 0, 0), corner(1, 0, 1), corner(0, 0, 1));
  quad(corner(0, 0, 0), corner(0, 0, 1), corner(0, 1, 1), corner(0, 1, 0));
  quad(corner(1, 0, 0), corner(1, 1, 0), corner(1, 1, 1), corner(1, 0, 1));
  quad(corner(0, 0, 0), corner(0, 1, 0), corner(1, 1, 0), corner(1, 0, 0));
  return quad(corner(0, 0, 1), corner(1, 0, 1), corner(1, 1, 1), corner(0, 1, 1));
}

}  // namespace sensebench

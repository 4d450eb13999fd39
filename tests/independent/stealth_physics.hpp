#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <numbers>
#include <string>
#include <vector>

/// A game that was written from the manual alone. It shares no code with sensebench, and must not come to.
namespace sensebench::test::stealth_game {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

struct Vec {
  float x = 0;
  float y = 0;
  float z = 0;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(Vec a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec a) { return std::sqrt(dot(a, a)); }
inline Vec unit(Vec a) { return a * (1 / length(a)); }
inline Vec flat(Vec a) { return {a.x, 0, a.z}; }
inline Vec up(float metres) { return {0, metres, 0}; }
/// Level, and square to a gaze that is not vertical.
inline Vec right_of(Vec gaze) { return unit(cross(gaze, up(1))); }
/// A positive angle takes +X toward -Z.
inline Vec yawed(Vec a, float radians) {
  return {a.x * std::cos(radians) + a.z * std::sin(radians), a.y, a.z * std::cos(radians) - a.x * std::sin(radians)};
}

enum class Surface { kStone, kBush, kEastDoor, kNorthDoor, kWindow, kBanner };

struct Triangle {
  std::array<Vec, 3> corners;
  Surface surface = Surface::kStone;
  std::size_t group = 0;  ///< An index into `Mesh::groups`.
};

struct Mesh {
  std::vector<Triangle> triangles;
  std::vector<std::string> groups;  ///< The first is nameless, and holds the faces before any `g` or `o`.
};

/// Polygons must be convex. Throws if the file has no faces.
Mesh read_obj(const std::filesystem::path& obj);

struct RayHit {
  float distance_m = 0;
  Surface surface = Surface::kStone;
  std::size_t group = 0;
};

/// Triangles in a BVH.
class Colliders {
 public:
  /// The level's triangles and the solids of stealth-game.toml.
  explicit Colliders(const std::filesystem::path& obj);
  /// These triangles alone; at least one.
  explicit Colliders(std::vector<Triangle> triangles);

  /// Every hit on the segment, nearest first. Doors are hit whether they are open or not.
  std::vector<RayHit> cast(Vec from, Vec to) const;

 private:
  /// In depth-first order. Only a leaf has triangles.
  struct Node {
    Vec low;
    Vec high;
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t after_subtree = 0;
  };

  void add_box(Surface surface, Vec low, Vec high);
  void build(std::size_t first, std::size_t count);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

/// The metres of a segment that lie inside a shape.
float chord_of_box(Vec from, Vec to, Vec centre, Vec size, float yaw_radians);
float chord_of_sphere(Vec from, Vec to, Vec centre, float diameter);

/// The capsule is upright.
bool touches_capsule(Vec from, Vec to, Vec centre, float diameter, float height);

}  // namespace sensebench::test::stealth_game

#include "core/navmesh/floors.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

#include "core/geometry/box_tree.hpp"
#include "core/geometry/hazards.hpp"
#include "core/geometry/shells.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr float kContactM = 0.05F;  // Faces this close touch.
constexpr float kLeastWallM = 0.3F;
constexpr double kBenefitOfDoubt = 0.25;  // The vote that a shell with no evidence casts for its own winding.
constexpr double kLeastShellM2 = 0.6;     // Anything smaller is a prop that nobody stands on.

/// Some quantity, for the faces that are wound to look up and for those that look down.
struct ByFacing {
  double up = 0;
  double down = 0;

  void add(double facing, double amount) { (facing > 0 ? up : down) += amount; }
  double sum() const { return up + down; }
};

struct ShellEvidence {
  Box3 box;
  ByFacing area;      ///< In plan, of the faces that are flat enough to walk on.
  ByFacing lone;      ///< The part of that area that can only be a floor.
  ByFacing load;      ///< The area of other shells' walls that stand on those faces.
  double volume = 0;  ///< If it is closed. Below 0 if its faces look inward.
  double weight = 0;  ///< Its say in the level's winding, which grows slowly with size, or a sky box would decide.
};

enum class Winding : std::uint8_t { kUnknown, kRight, kInsideOut };

/// Tells which shells are wound inside out.
class WindingSurvey {
 public:
  /// `facing` is each triangle's plan area: above 0 if it looks up, below 0 if down, and 0 if it is too steep.
  WindingSurvey(std::span<const BakeTriangle> triangles, std::span<const double> facing, const Shells& shells)
      : triangles_(triangles), facing_(facing), shells_(&shells), tree_(boxes()), evidence_(shells.closed.size()) {
    for (std::uint32_t triangle = 0; triangle < triangles.size(); ++triangle) measure(triangle);
    // Where thousands of faces lie over one another, a sample of them keeps the work linear.
    for (std::uint32_t triangle = 0; triangle < triangles.size(); triangle += 1 + std::exchange(visits_, 0) / 256) {
      if (facing[triangle] == 0) {
        weigh_wall(triangle);
      } else if (!shells.closed[shells.of_triangle[triangle]] && is_lone(triangle)) {
        evidence_[shells.of_triangle[triangle]].lone.add(facing[triangle], std::abs(facing[triangle]));
      }
    }
  }

  std::vector<bool> inside_out(float headroom_m) const {
    std::vector<Winding> windings;
    ByFacing votes;
    for (std::uint32_t shell = 0; shell < evidence_.size(); ++shell) {
      const ShellEvidence& found = evidence_[shell];
      windings.push_back(judge(shell, headroom_m));
      if (windings.back() != Winding::kUnknown) {
        votes.add(windings.back() == Winding::kRight ? 1 : -1, found.weight);
      } else if (found.area.sum() >= kLeastShellM2) {
        const double lead = (found.lone.up - found.lone.down) / found.area.sum() + kBenefitOfDoubt;
        votes.add(lead, found.weight * std::abs(lead));
      }
    }
    const Winding usual = votes.down > 2 * votes.up ? Winding::kInsideOut : Winding::kRight;
    std::vector<bool> turned;
    turned.reserve(windings.size());
    for (const Winding own : windings)
      turned.push_back((own == Winding::kUnknown ? usual : own) == Winding::kInsideOut);
    return turned;
  }

 private:
  /// Where a vertical line meets a flat face.
  struct Pierced {
    std::uint32_t shell;
    double facing;
    double above_m;
  };

  std::vector<Box3> boxes() const {
    std::vector<Box3> all;
    all.reserve(triangles_.size());
    for (const BakeTriangle& triangle : triangles_) all.push_back(bounds_of(triangle.corners));
    return all;
  }

  std::array<Vec3d, 3> corners_of(std::uint32_t triangle) const {
    const auto& [a, b, c] = triangles_[triangle].corners;
    return {widen(a), widen(b), widen(c)};
  }

  Vec3d middle_of(std::uint32_t triangle) const {
    const auto [a, b, c] = corners_of(triangle);
    return (a + b + c) / 3.0;
  }

  void measure(std::uint32_t triangle) {
    ShellEvidence& found = evidence_[shells_->of_triangle[triangle]];
    const auto [a, b, c] = corners_of(triangle);
    for (const Vec3 corner : triangles_[triangle].corners) found.box.add(corner);
    found.area.add(facing_[triangle], std::abs(facing_[triangle]));
    found.volume += plan_side(a, b, c) / 2 * middle_of(triangle).y;
    found.weight += std::sqrt(std::abs(facing_[triangle]));
  }

  /// The flat faces within `reach_m` over or under `point`.
  std::vector<Pierced> column_at(Vec3d point, float reach_m) {
    std::vector<Pierced> column;
    tree_.for_each(grown({narrow(point), narrow(point)}, 0, reach_m), [&](std::uint32_t triangle) {
      ++visits_;
      if (facing_[triangle] == 0) return;
      const auto [a, b, c] = corners_of(triangle);
      const Vec3d weights =
          Vec3d{plan_side(b, c, point), plan_side(c, a, point), plan_side(a, b, point)} / plan_side(a, b, c);
      const double above_m = dot(weights, Vec3d{a.y, b.y, c.y}) - point.y;
      if (std::min({weights.x, weights.y, weights.z}) >= -1e-9 && std::abs(above_m) <= widen(reach_m))
        column.push_back({shells_->of_triangle[triangle], facing_[triangle], above_m});
    });
    return column;
  }

  bool is_lone(std::uint32_t triangle) {
    double next_alike_m = std::numeric_limits<double>::max();
    double lowest_opposite_m = next_alike_m;
    for (const Pierced& face : column_at(middle_of(triangle), Box3::kFar / 2)) {
      if (face.facing * facing_[triangle] < 0) {
        lowest_opposite_m = std::min(lowest_opposite_m, face.above_m);
      } else if (face.above_m > widen(kContactM)) {
        next_alike_m = std::min(next_alike_m, face.above_m);
      }
    }
    return lowest_opposite_m >= next_alike_m + widen(kContactM);  // Also true with neither.
  }

  /// A wall stands on a face that runs on under its foot to both sides, if no other shell's face claims it.
  void weigh_wall(std::uint32_t wall) {
    std::array<Vec3d, 3> corners = corners_of(wall);
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    std::ranges::sort(corners, {}, &Vec3d::y);
    const double height_m = corners[2].y - corners[0].y;
    if (height_m < widen(kLeastWallM) || corners[1].y - corners[0].y > height_m / 2) return;
    const Vec3d foot = (corners[0] + corners[1]) / 2.0;
    const Vec3d aside = normalized(Vec3d{normal.x, 0, normal.z}) * widen(kContactM);

    // It may be sunk into its floor, by up to half its height.
    const double reach_m = (corners[2].y - foot.y) / 4 + widen(kContactM);
    const auto under = [&](Vec3d point) {
      std::vector<Pierced> faces = column_at(point + Vec3d{0, reach_m - 2 * widen(kContactM), 0}, narrow(reach_m));
      std::erase_if(faces, [&](const Pierced& face) { return face.shell == shells_->of_triangle[wall]; });
      return faces;
    };
    const std::vector<Pierced> front = under(foot + aside);
    const std::vector<Pierced> back = under(foot - aside);
    if (front.empty() || back.empty()) return;
    const Pierced& face = front.front();
    const auto same = [&](const Pierced& other) { return other.shell == face.shell && other.facing * face.facing > 0; };
    if (std::ranges::all_of(front, same) && std::ranges::all_of(back, same))
      evidence_[face.shell].load.add(face.facing, length(normal) / 2);
  }

  /// Neighbours may overlap it: only a shell that lies within it in plan is its content.
  bool is_empty_and_touched(std::uint32_t shell) const {
    const Box3 inside = grown(evidence_[shell].box, -kContactM, kContactM);
    bool touched = false;
    bool empty = true;
    tree_.for_each(grown(evidence_[shell].box, kContactM, kContactM), [&](std::uint32_t triangle) {
      if (shells_->of_triangle[triangle] == shell) return;
      const auto [low, high] = evidence_[shells_->of_triangle[triangle]].box;
      touched = true;
      empty = empty && !(inside.overlaps({low, low}) && inside.overlaps({high, high}));
    });
    return touched && empty;
  }

  Winding judge(std::uint32_t shell, float headroom_m) const {
    const ShellEvidence& found = evidence_[shell];
    if (found.area.sum() < kLeastShellM2) return Winding::kUnknown;
    const double thickness_m = 2 * std::abs(found.volume) / found.area.sum();
    const bool closed = shells_->closed[shell];
    if (closed && thickness_m < 1e-4) return Winding::kUnknown;  // A sheet with two sides.
    const Winding as_solid = found.volume > 0 ? Winding::kRight : Winding::kInsideOut;
    if (closed && std::min(thickness_m, widen(found.box.size().y)) < widen(headroom_m)) return as_solid;
    if (found.load.up > 2 * found.load.down) return Winding::kRight;
    if (found.load.down > 2 * found.load.up) return Winding::kInsideOut;
    if (closed && is_empty_and_touched(shell)) return as_solid;
    if (found.lone.up > found.area.sum() / 2) return Winding::kRight;
    if (found.lone.down > found.area.sum() / 2) return Winding::kInsideOut;
    return Winding::kUnknown;
  }

  std::span<const BakeTriangle> triangles_;
  std::span<const double> facing_;
  const Shells* shells_;
  BoxTree tree_;
  std::vector<ShellEvidence> evidence_;
  std::uint32_t visits_ = 0;
};

}  // namespace

std::vector<BakeTriangle> find_floors(const Level& level, const BakeSettings& settings) {
  // Rounded to float, so that the last bit of a maths library decides nothing.
  const double least_rise = widen(narrow(std::cos(widen(settings.max_slope_deg) * std::numbers::pi / 180))) - 1e-6;
  std::vector<std::uint8_t> liquids(level.groups.size());
  std::ranges::transform(level.groups, liquids.begin(), is_liquid);
  std::vector<Triangle> blockers;
  std::vector<BakeTriangle> triangles;
  std::vector<double> facing;
  for (const Triangle& triangle : level.triangles) {
    const Group& group = level.groups[triangle.group];
    if (!group.blocks_walkers || group.door != kNoDoor) continue;
    const std::array<Vec3, 3> c = level.corners(triangle);
    const Vec3d normal = cross(widen(c[1]) - widen(c[0]), widen(c[2]) - widen(c[0]));
    blockers.push_back(triangle);
    triangles.push_back({.corners = c, .is_liquid = liquids[triangle.group] != 0});
    facing.push_back(std::abs(normal.y) >= least_rise * length(normal) ? normal.y / 2 : 0);
  }

  const Shells shells = find_shells(level, blockers);
  const std::vector<bool> inside_out = WindingSurvey(triangles, facing, shells).inside_out(settings.agent_height_m);
  const auto looks_up = [&](std::size_t i) {
    return inside_out[shells.of_triangle[i]] ? facing[i] < 0 : facing[i] > 0;
  };

  // A floor runs on into a flat patch that is wound against it, as where single faces were reversed by mistake.
  std::vector<bool> continues_floor(shells.closed.size());
  for (const auto& [a, b] : shells.clashes) {
    if (facing[a] * facing[b] < 0 && looks_up(a) != looks_up(b))
      continues_floor[shells.of_triangle[looks_up(a) ? b : a]] = true;
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (facing[i] == 0 || looks_up(i)) continues_floor[shells.of_triangle[i]] = false;
  }
  for (std::size_t i = 0; i < triangles.size(); ++i)
    triangles[i].is_floor = looks_up(i) || continues_floor[shells.of_triangle[i]];
  return triangles;
}

}  // namespace sensebench

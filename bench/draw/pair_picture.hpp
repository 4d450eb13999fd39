#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/reference/obstacle.hpp"
#include "bench/reference/pair.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// What the rule's steps found between two agents, as far as a picture shows it.
struct PairSketch {
  struct Ray {
    Vec3d from;
    Vec3d to;
    bool is_dimmed = false;  ///< Walls on it leave a part of the range.
    std::optional<Vec3d> blocked_at;
    std::optional<std::size_t> stopper;  ///< Which obstacle blocks it, unless several clouds do so together.

    /// Past `obstacles`, which leave `share` of the range.
    static Ray through(Vec3d from, Vec3d to, std::span<const reference::Obstacle> obstacles, double share);
  };

  struct Shape {
    std::string label;
    Blocker blocker;
  };

  Sense sense = Sense::kSight;
  std::string observer;
  std::string target;
  std::vector<Ray> rays;      ///< At least one.
  double range_scale = 1;     ///< Of the zones, by the target's light.
  double sound_range_m = 0;   ///< 0 for no sound.
  std::vector<Shape> shapes;  ///< The bodies and blockers on the rays.
  std::vector<Vec3d> way;     ///< The sound's path over the navmesh, if it has one.
};

/// The groups that are walls to an observer's sense while all doors are shut.
GroupMask walls_to(const Kind& kind, Sense sense);

/// Walls are cut at the height of the ray. A paler cut shows what is lower, or else the target's own storey.
struct CutHeights {
  bool one_storey = true;
  double main_m = 0;
  double other_m = 0;
};
CutHeights cut_heights(const reference::Pair& pair, const PairSketch::Ray& ray);

/// An SVG picture from above and from the side, of under 40 KB on any level.
std::string draw_pair(const World& world, const reference::Pair& pair, const PairSketch& sketch,
                      const std::string& title);

}  // namespace sensebench

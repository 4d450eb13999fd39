#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/reference/sight.hpp"
#include "bench/scan/crack_mouths.hpp"
#include "bench/scan/finding.hpp"
#include "bench/scan/site.hpp"

namespace sensebench::scan {

/// What can be seen through a mouth.
struct CrackView {
  std::optional<Witness> witness = {};
  bool is_firm = false;                   ///< No move of a millimetre spoils the witness.
  double exposure = 1;                    ///< The share of the target that the witness sees.
  bool skirts_a_wall = false;             ///< The witness looks along a wall, and not through one.
  std::vector<std::uint64_t> cells = {};  ///< Of the ground on which a body shows through it, sorted.
  double width_m = 0;                     ///< As it looks, which for a slanting crack is less than its mouth.
  double clearance_m = 0;                 ///< Of the mouth, over the ground before it.
  double cover = 0;                       ///< The share of the view just beside it that is blocked.
};

/// Looks through mouths, from reachable ground to reachable ground, as a guard does with the doors shut. It is
/// thread-safe.
///
/// A thin, deep crack is clear in so few directions that no sampling would find one. So the directions are swept, in
/// the plane square to the edge: each ray that fails rules out all the directions of the triangle that stopped it. What
/// is left gives planes along the edge, and in those a line is sought that passes an eye's height over the ground on
/// one side and an aim point's on the other.
class CrackViewer {
 public:
  static constexpr double kCellM = 0.5;

  CrackViewer(const Site& site, double gap_m);

  /// None if the mouth does not join two places over reachable ground, or is only the corner of a wide opening.
  std::optional<CrackView> view_through(const Mouth& mouth) const;

 private:
  /// Points on one half of a line, and their clearances.
  struct Station {
    Vec3d at;
    std::optional<double> clearance_m;
  };

  struct Sweep {
    std::vector<Vec3d> open;  ///< Directions that lead to reachable ground both ways.
    bool runs_deep = false;   ///< Some line leads to it one way, and well into the wall the other.
  };

  std::optional<RayHit> cast(Vec3d from, Vec3d direction, double length_m) const;
  /// In the plane square to `axis`, which holds `across`.
  Sweep sweep(Vec3d pivot, Vec3d across, Vec3d axis) const;
  std::vector<Vec3d> open_directions(const Mouth& mouth, Vec3d pivot) const;
  /// The height of a point over the surface below it, if that is reachable ground and not far down.
  std::optional<double> clearance(Vec3d point) const;
  /// The height of the first reachable ground that a ray passes over.
  std::optional<double> ground_reached(Vec3d from, Vec3d direction, double length_m) const;
  /// False if a mouth can be looked straight through, and so shows its full width.
  bool may_lead_in_at_a_slant(const Mouth& mouth) const;
  bool is_blocked_nearby(Vec3d point, Vec3d direction) const;
  /// Whether the mouth runs into a wide opening one way, and does not go on as a crack the other.
  bool is_a_corner(const Mouth& mouth, Vec3d direction) const;
  bool skirts_a_wall(const Mouth& mouth, const Witness& witness) const;
  double cover_beside(const Mouth& mouth, Vec3d direction) const;

  void look_along(Vec3d pivot, Vec3d direction, CrackView& view) const;
  std::vector<Station> stations(Vec3d from, Vec3d direction) const;
  /// The feet of an agent who has a point of this height on the line.
  std::optional<Vec3> stand(const std::vector<Station>& stations, double height_m) const;
  void try_witness(const Witness& witness, CrackView& view) const;

  const Site& site_;
  const SightRule& rule_;
  const RayScene& walls_;
  double gap_m_;
  double range_m_ = 0;
  std::vector<double> aim_heights_m_;
  double highest_m_ = 0;  ///< Above every eye and aim point.
  BoxTree ground_tree_;
  reference::Rays exact_rays_;
  reference::Sight sight_;
};

}  // namespace sensebench::scan

#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "bench/reference/reference.hpp"
#include "bench/reference/walks.hpp"
#include "bench/scan/finding.hpp"
#include "bench/scan/site.hpp"
#include "bench/system/monitor.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench::scan {

/// One place along a cut or a wall, at which a pair shows the fault.
struct SoundFault {
  Vec3 at;      ///< At the height of the floor.
  Vec3 across;  ///< Level and of length 1.
  Witness witness;
  std::optional<std::uint32_t> group;  ///< Into Level::groups.
};

/// What the searches for gaps and for leaks share. Its queries are thread-safe, given the caller's `thread`.
class SoundSurvey {
 public:
  static constexpr float kSpacingM = 0.25F;  ///< Between the places that are tried along a cut or a wall.
  static constexpr float kKneeM = 0.5F;

  /// Whether guards hear players round corners. If not, the navmesh does nothing to a sound.
  static bool applies_to(const World& world);

  explicit SoundSurvey(const Site& site);

  const World& world() const { return site_.world; }
  const NavMesh& mesh() const { return site_.world.navmesh(); }
  const BoxTree& polygons() const { return polygons_; }
  OpenDoors all_open() const { return all_open_.open_doors; }
  /// How far a guard hears the test sound.
  double reach_m() const { return reach_m_; }

  /// From the guard's eyes to the player's.
  Segment eye_line(const Witness& pair) const;
  /// Where a straight walk of at most `length_m` ends, just short of whatever stops it.
  Anchor step(const Anchor& from, Vec3 heading, float length_m) const;
  /// Whether there is a walk between them within reach, with every door open.
  bool is_joined(const Anchor& a, const Anchor& b, std::size_t thread);
  /// The reference's verdicts: nothing is heard although every door is open, and the sound is heard by the way round
  /// with the doors as they are at time 0.
  bool hears_nothing(const Witness& pair, std::size_t thread);
  bool hears_round(const Witness& pair, std::size_t thread);

  /// Gathers `faults_of(polygon, thread)` over the ground, and makes a finding of each run of faults that are next to
  /// each other. With `turns_corners`, a run may bend sharply.
  using FaultsOf = std::function<std::vector<SoundFault>(PolygonId, std::size_t)>;
  std::vector<Finding> find(FindingKind kind, bool turns_corners, const FaultsOf& faults_of, Monitor& monitor,
                            std::string_view step);

 private:
  reference::Travel travel(const Witness& pair, const Frame& frame, std::size_t thread);
  double ground_behind_m2(Vec3 here, Vec3 there, std::size_t thread);

  const Site& site_;
  double reach_m_;
  AnchorFinder anchors_;
  BoxTree polygons_;
  reference::Reference reference_;
  std::deque<reference::Walks> walks_;  ///< By thread.
  Frame all_open_;
  Frame at_start_;
};

}  // namespace sensebench::scan

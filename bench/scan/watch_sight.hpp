#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "bench/scan/site.hpp"
#include "bench/scan/watch_rounds.hpp"
#include "core/base/angle.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/sight/sight_state.hpp"

namespace sensebench::scan {

/// What stops the sight of each kind that has a round. All threads share it.
using OccludersByKind = std::map<KindId, OccluderBvh>;
OccludersByKind occluders_for(const World& world, const Rounds& rounds);

/// Holds players who stand still against the rounds, by the whole sight rule. Use one a thread. It is fastest for a few
/// hundred players who are close together.
class RoundsSight {
 public:
  RoundsSight(const Site& site, const Rounds& rounds, const OccludersByKind& occluders);

  /// For a player of this height at each of `feet`, the share of the time that it is seen. It is 0 only if it never is.
  std::vector<float> shares(std::span<const Vec3> feet, float height_m);
  /// Whether any of them is ever seen.
  bool ever_sees_any(std::span<const Vec3> feet, float height_m);

 private:
  enum class Line : std::uint8_t { kUntested, kClear, kBlocked };

  void place_players(std::span<const Vec3> feet, float height_m);
  /// Those of the players with these indices whom nobody ever sees.
  std::vector<std::uint32_t> never_seen(std::vector<std::uint32_t> players);
  bool is_in_reach(const Box3& eyes, KindId kind) const;
  bool may_be_in_view(const Glance& before, const Glance& glance) const;
  /// Sets the stage for the calls below.
  void turn_to(const Glance& glance);
  /// Calls `look(player)` for each player, and again for those to whom a ray that it queued turns out to be clear.
  template <typename Look>
  void look_at_each(std::span<const std::uint32_t> players, const Look& look);
  /// A line that has not been tested is queued, and counts as blocked for now.
  bool sees(const Agent& observer, std::uint32_t player);
  bool sees_in_arc(Agent observer, double arc_deg, SinCos half_arc, std::uint32_t player);
  bool sees_in_passing(const Glance& before, const Glance& glance, std::uint32_t player);

  const Site& site_;
  const Rounds& rounds_;
  const OccludersByKind& occluders_;
  MovingOccluders blockers_;
  std::vector<SightState> states_;  ///< By kind.
  Frame frame_;
  Box3 players_;
  const Surroundings* surroundings_ = nullptr;  ///< With `observer_`, what the frame and its kind's state are set for.
  Agent observer_;
  std::vector<Line> lines_;  ///< From the eye of `observer_`, by player and aim point. A camera's eye never moves.
  RayList queued_;           ///< Each is tagged with its index in `lines_`.
  RayBatch batch_;
  std::vector<std::vector<HintRow>> hints_;  ///< By kind and player.
};

}  // namespace sensebench::scan

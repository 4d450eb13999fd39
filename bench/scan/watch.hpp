#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "bench/scan/cells.hpp"
#include "bench/scan/finding.hpp"
#include "bench/scan/site.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench::scan {

enum class Stance : std::uint8_t { kStanding, kCrouching };
inline constexpr std::array kStances{Stance::kStanding, Stance::kCrouching};
constexpr std::string_view name_of(Stance stance) { return stance == Stance::kStanding ? "standing" : "crouching"; }

/// The feet at the start and at the goal, as `--from` and `--to` give them.
struct Journey {
  Vec3 from;
  Vec3 to;
};

/// Whether a journey can be made over ground that nobody ever sees.
struct UnseenWay {
  bool start_watched = false;
  bool goal_watched = false;
  std::vector<Vec3> corners;  ///< From the start to the goal; empty if there is no such way.
  double length_m = 0;

  bool exists() const { return !corners.empty(); }
};

/// How the ground is watched for a player in one stance.
struct StanceWatch {
  /// By cell: the share of the time for which somebody sees it. It is 0 only if nobody ever does.
  std::vector<float> shares;
  std::vector<Finding> unwatched;  ///< The largest first. `size` and `ground_m2` are the area.
  double unwatched_m2 = 0;
  std::optional<UnseenWay> way;  ///< If a journey was given.
};

struct Watch {
  std::uint32_t observers = 0;
  double period_s = 0;  ///< The time that the shares are of, from 0.
  double ground_m2 = 0;
  std::array<StanceWatch, kStances.size()> stances;

  const StanceWatch& of(Stance stance) const { return stances[static_cast<std::size_t>(stance)]; }
};

/// What the scenario's placed observers see of the ground over their whole rounds. With no placed observer there is no
/// such check, and no result. An end of the journey that is off the ground is an Error.
std::optional<Watch> watch_ground(const Site& site, const GroundCells& ground, const std::optional<Journey>& journey,
                                  Monitor& monitor);

}  // namespace sensebench::scan

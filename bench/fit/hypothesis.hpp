#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "core/model/world.hpp"

namespace sensebench::fit {

/// What a sensor may do that no scenario can state. Each is a likely bug.
enum class Quirk : std::uint8_t {
  kReversedGaze,
  kGazeTurnedLeft,
  kGazeTurnedRight,
  kFlatGaze,
  kNoRay,
  kLevelRay,
  kCulledBackFaces,
  kIgnoresCrouch,
  kIgnoresBlockers,
  kBoxedBlockers,
  kUnturnedBlockers,
  kSolidSmoke,
  kClearSmoke,
  kClearMaterials,
  kSolidMaterials,
  kDoorsOpen,
  kDoorsShut,
  kIgnoresMaterials,
  kIgnoresEmitters,
};
inline constexpr std::size_t kQuirks = static_cast<std::size_t>(Quirk::kIgnoresEmitters) + 1;

/// A guess at what one kind's sensor really does: a rule, its timing, and its bugs.
struct Hypothesis {
  SightRule sight;
  HearingRule hearing;
  std::vector<std::string> seen_through;  ///< Patterns of groups that the scenario has as walls.
  std::vector<std::string> stopped_by;    ///< Patterns of groups that the scenario lets sight through.
  /// Where targets have their eyes, if another kind has settled that. By default they are as tall as this kind.
  std::optional<float> target_eye_height_m;

  float hold_s = 0;  ///< For how long an answer is repeated before the next look.
  float age_s = 0;   ///< How old the targets' positions are at a look.
  bool observer_is_aged = false;

  std::bitset<kQuirks> quirks;
  std::optional<float> ray_height_m;  ///< Where the ray starts, if not at the eye, from which the zones still count.
  std::optional<Box3> hole;           ///< Walls in here stop nothing.
  float range_scale = 1;              ///< Of every zone, and so is the next.
  float angle_scale = 1;

  bool has(Quirk quirk) const { return quirks[static_cast<std::size_t>(quirk)]; }
  void toggle(Quirk quirk) { quirks.flip(static_cast<std::size_t>(quirk)); }
};

enum class Purpose : std::uint8_t {
  kFit,       ///< To find the rule, and the timing with it.
  kDiagnose,  ///< To find the one change to the scenario's rule that explains the most defects.
};

/// One sense of one kind, and what its footage can show. Hypotheses about anything else are not tried.
struct Scope {
  const World* world = nullptr;
  KindId kind = 0;
  Sense sense = Sense::kSight;
  Purpose purpose = Purpose::kFit;
  Pace pace;
  std::optional<double> lag_s;  ///< None if the sensor says when it looks.
  double position_age_s = 0;    ///< As the scenario has it.
  double reach_m = 0;           ///< Pairs that are farther apart were left out.
  LayerMask layers = 0;         ///< Of the agents and the sounds that were there.
  bool perceives = false;       ///< Anything at all.
  bool grades = false;
  bool eye_is_known = false;  ///< The frames give it, or sight has settled it.
  bool stands = false;        ///< On a floor, as a camera does not.
  bool any_dark = false;
  bool any_blocker = false;
  std::vector<std::string> named_as_clear = {};  ///< Patterns of the groups whose names say glass, water or foliage.

  const Kind& intended() const { return world->rule().kinds[kind]; }
  /// The scenario's own rule.
  Hypothesis as_intended() const {
    return {.sight = intended().sight,
            .hearing = intended().hearing,
            .hold_s = narrow(lag_s.value_or(0)),
            .age_s = narrow(position_age_s)};
  }
};

/// Where a hypothesis puts the eye of the observer, or of the target.
inline Vec3d eye_by(const Hypothesis& guess, const Scope& scope, const Agent& agent, bool is_target) {
  const float given_m = scope.world->kind_of(agent).sight.eye_height_m;
  if (given_m != scope.intended().sight.eye_height_m) return widen(agent.eye);
  const float wanted_m =
      is_target ? guess.target_eye_height_m.value_or(guess.sight.eye_height_m) : guess.sight.eye_height_m;
  return widen(agent.eye) + Vec3d{0, widen((wanted_m - given_m) * agent.height_m / kBodyHeight), 0};
}

}  // namespace sensebench::fit

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/settings/field.hpp"
#include "core/base/vec3.hpp"

namespace sensebench {

/// A finding that the scenario's owner knows of, and that fails no gate.
struct Acceptance {
  std::string origin;
  std::string finding;  ///< Its kind: "crack", "sound_gap" or "sound_leak".
  Vec3 at;
  std::string reason;
};

/// What a scenario asks of `scan`: its keys `[scan]` and `[[accepted]]`.
struct ScanSpec {
  struct Trip {
    Vec3 from;
    Vec3 to;
  };
  struct Sound {
    Vec3 at;
    float range_m = 0;
  };

  float gap_m = 0.1F;  ///< A narrower opening is a crack.
  std::optional<Trip> trip;
  std::optional<Sound> sound;
  std::vector<Acceptance> accepted;
};

/// `top` is a whole scenario.
ScanSpec read_scan_keys(Fields& top);

}  // namespace sensebench

#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "bench/results/scan_record.hpp"
#include "bench/scan/sound.hpp"
#include "bench/scan/watch.hpp"
#include "bench/scenario/scan_spec.hpp"

namespace sensebench {

/// All that `scan` learns of a level.
struct Scan {
  std::unique_ptr<World> world;
  Scenario scenario;  ///< With its heights filled in.
  std::vector<PolygonId> ground;
  scan::GroundCells cells;  ///< Empty if there is neither a watch nor a sound.
  std::optional<scan::Watch> watch;
  std::optional<scan::Carry> carry;
  ScanRecord record;
};

/// Scans the ground that the scenario's crowd would use.
Scan scan_level(const Scenario& scenario, const ScanSpec& spec, std::size_t threads, Monitor& monitor);

}  // namespace sensebench

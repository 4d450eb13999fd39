#pragma once

#include "bench/draw/replay.hpp"
#include "bench/report/html/html.hpp"

namespace sensebench::page {

/// A timeline that reads without a script, with the data from which replay.js adds the plan and its controls.
Html replay_view(const PairReplay& replay, bool is_episode);

}  // namespace sensebench::page

#pragma once

#include <optional>

#include "bench/gate/replay.hpp"
#include "bench/gate/snapshot.hpp"

namespace sensebench {

/// The files that make `accepted` the baseline, with a scene file for each level that someone can edit. A line whose
/// deterministic figures are those of `old` keeps its stored times too, and if all do then so does run.json, so that a
/// diff shows what changed and nothing else.
FileSet baseline_files(const Snapshot& accepted, const std::optional<Snapshot>& old, const SceneReplayer& replayer);

}  // namespace sensebench

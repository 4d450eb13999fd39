#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/gate/snapshot.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/system/monitor.hpp"

// Running again what a result folder describes. A record cannot run code: a plug-in of its rows that is not among the
// flags is an Error.

namespace sensebench {

struct RerunOptions {
  std::string command = "run";         ///< The one that made the baseline.
  const Snapshot* baseline = nullptr;  ///< Whose rows are to run again, if any are.
  bool from_scenario = false;          ///< The cases are those of a file as it is today, and not the baseline's own.
  Selection flags;
  std::string folder;  ///< Where the results will be, as a word for a shell.
};

/// Runs each case with the strategies and schedules of the flags, and with those that it has in the baseline. Where the
/// scenario's `[run]` has changed since, what it names now takes the place of those.
Results rerun_cases(std::span<const Case> cases, const RerunOptions& options, Monitor& monitor);

/// Plays today's code in the scene of a stored comparison: its level as it was, with its crowd, its routes and its
/// lamps.
class SceneReplayer {
 public:
  /// Scene files are looked for among the files of `folders`, and then in the user's cache.
  SceneReplayer(std::vector<const Snapshot*> folders, Selection flags, Monitor& monitor)
      : folders_(std::move(folders)), flags_(std::move(flags)), monitor_(monitor) {}

  /// For each of `rows`, its figures under each of `seeds` seeds, from the scene's own on. Throws an Error if the scene
  /// cannot be had as it was.
  std::vector<std::vector<RowFigures>> play(const Setting& settings, const Comparison& comparison,
                                            std::span<const RowKey> rows, std::uint32_t seeds) const;

  /// The comparison's scene file, if it needs one and one is to be had.
  std::optional<std::string> scene_file(const Scenario& scenario, const Comparison& comparison) const;

 private:
  std::vector<const Snapshot*> folders_;
  Selection flags_;
  Monitor& monitor_;
};

}  // namespace sensebench

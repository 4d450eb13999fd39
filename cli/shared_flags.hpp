#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "bench/input/field.hpp"
#include "bench/input/scenario.hpp"
#include "bench/input/suite.hpp"
#include "bench/measure/results.hpp"
#include "bench/report/result_folder.hpp"
#include "cli/command.hpp"

// The flags that mean the same in every command that has them, and how a command ends.

namespace sensebench {

/// --level, --navmesh, the level's transform, and --set.
Flags level_flags();
/// --agents, --targets, --ticks, --seed and --filter.
Flags crowd_flags();
/// --sight, --hearing and --simd.
Flags strategy_flags();
/// --schedule, --threads, --repetitions and --evict-mb.
Flags timing_flags();
/// --trace, and the trace's transform.
Flags trace_flags();
/// --from, which cases_from() obeys.
Flags rerun_flags();
/// --out and --quiet.
Flags output_flags();

/// --shard.
Flags shard_flags();

/// The built-in strategies, for the end of a command's help.
std::string strategies_footer();

/// The flags that stand for scenario keys, then every --set.
std::vector<Override> overrides_from(const Arguments& arguments);
/// The cases of the first operand, or of `fallback`, with the flags laid over them.
std::vector<Case> cases_from(const Arguments& arguments, const std::string& fallback = "patrol");
/// Also applies --simd.
Selection selection_from(const Arguments& arguments);
std::optional<double> number_from(const Arguments& arguments, const std::string& flag, Range range);
struct OnlyPair;
std::optional<OnlyPair> only_pair_from(const Arguments& arguments);
/// Refuses a folder in which a stranger's file has the name of a result.
ResultFolder folder_from(const Arguments& arguments);
bool is_same_folder(const std::filesystem::path& a, const std::filesystem::path& b);
/// With --shard, leaves that shard's cases and says so in `folder`.
void keep_shard(const Arguments& arguments, std::vector<Case>& cases, ResultFolder& folder);

/// Shows the findings, and gives the exit code that they call for.
Exit conclude(const Findings& findings, Console& console, bool strict = false);
/// Writes the result files first.
Exit save_and_conclude(const Results& results, ResultFolder& folder, const Arguments& arguments, Console& console);

}  // namespace sensebench

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/judge/judging.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/settings/field.hpp"
#include "bench/storage/result_folder.hpp"
#include "cli/command.hpp"

// The flags that mean the same in every command that has them.

namespace sensebench {

/// --level, --navmesh, the level's transform, and --set.
Flags level_flags();
/// --agents, --targets, --ticks, --seed and --filter.
Flags crowd_flags();
/// --sight, --hearing, --plugin-timeout and --simd.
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
/// For a command that takes one case, and no more.
Case one_case_from(const Arguments& arguments);
Scenario one_scenario_from(const Arguments& arguments);
bool set_by_user(const Setting* setting);
/// A trace makes sense in no default level.
void require_trace_and_level(std::string_view command, const Scenario& scenario, const Setting& settings);

/// Also applies --simd.
Selection selection_from(const Arguments& arguments);
std::optional<double> number_from(const Arguments& arguments, const std::string& flag, Range range);
std::optional<OnlyPair> only_pair_from(const Arguments& arguments);
/// --out, or its default.
std::filesystem::path out_path_from(const Arguments& arguments);
/// Refuses a folder in which a user's file has the name of a result.
ResultFolder folder_from(const Arguments& arguments);
bool is_same_folder(const std::filesystem::path& a, const std::filesystem::path& b);
/// With --shard, leaves that shard's cases and says so in `folder`.
void keep_shard(const Arguments& arguments, std::vector<Case>& cases, ResultFolder& folder);

}  // namespace sensebench

#include "cli/shared_flags.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "bench/jobs/comparison.hpp"
#include "bench/report/result_files.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/shard.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"
#include "core/base/simd.hpp"

namespace sensebench {
namespace {

std::vector<Spec> specs_from(const Arguments& arguments, const std::string& flag) {
  PluginPermit permit;
  permit.time_limit_s = number_from(arguments, "--plugin-timeout", Range::above(0, 1e6)).value_or(permit.time_limit_s);
  std::vector<Spec> specs;
  for (const std::string& list : arguments.all(flag)) {
    for (const std::string& text : split(list, ',')) {
      if (text.empty())
        throw Error(fmt::format("{}: '{}' has an empty name; join names with single commas", flag, list));
      specs.emplace_back(Spec::parse(text, flag)).permit = permit;
    }
  }
  return specs;
}

void apply_simd_flag(const std::string& value) {
  std::vector<std::string> targets = simd_targets();
  const Setting typed = Setting::of_text(value, "--simd");
  const std::string narrowest = targets.back();
  targets.emplace_back("narrowest");
  const std::size_t chosen = Field(typed, "the target").choice(targets);
  hold_simd_to(chosen + 1 == targets.size() ? narrowest : targets[chosen]);
}

/// A trace has its own agents and its own length, and is mostly long enough to time in one pass.
std::vector<Case> fitted_to_traces(std::vector<Case> cases, const Arguments& arguments) {
  for (Case& each : cases) {
    const Setting* trace = each.settings.find("trace");
    if (trace == nullptr || trace->find("file") == nullptr) continue;
    for (const char* flag : {"--agents", "--targets"}) {
      if (arguments.value(flag).value_or("0") != "0")
        throw Error(fmt::format("{} is for a crowd, and a trace has its own agents; leave it out", flag));
    }
    if (const auto ticks = arguments.value("--ticks"))
      each.settings.set("trace.ticks", parse_flag_value(*ticks, "--ticks"));
    set_default(each, "repetitions", 1);
  }
  return cases;
}

}  // namespace

Flags level_flags() {
  return {{"--level", "NAME|FILE", "town, rooms or field, or an OBJ, glTF, GLB, FBX, PLY or STL file"},
          {"--navmesh", "FILE", "a mesh or a Detour MSET file to use as it is, in place of baking a navmesh"},
          {"--scale", "F", "metres in one unit of the level's file (1)"},
          {"--up", "y|z", "the axis that points up in the level's file (y)"},
          {"--flip", "x|y|z", "the axis to negate, for a left-handed file"},
          {"--clip", "X,Y,Z,X,Y,Z", "keep the part of the level between two corners, in metres"},
          {"--exclude", "PATTERNS", "leave out the mesh groups with these names or materials"},
          {"--include", "PATTERNS", "keep these groups, though an engine's rays would pass through them"},
          {"--navmesh-scale", "F", "metres in one unit of the navmesh's file (as the level)"},
          {"--navmesh-up", "y|z", "the axis that points up in the navmesh's file (as the level)"},
          {"--navmesh-flip", "x|y|z|none", "the navmesh's axis to negate (as the level)"},
          {"--outside-buffers", "", "let a glTF file read buffers outside its own folder"},
          {"--encoding", "NAME", "that of the level, the trace and the pairs, such as windows-1252 (UTF-8)"},
          {"--set", "KEY=VALUE", "set any scenario key, such as sight.zones[0].range=15; may be repeated"}};
}

Flags crowd_flags() {
  return {{"--agents", "LIST", "crowd sizes, in observers (1000,10000)"},
          {"--targets", "N|all", "targets in the crowd (a tenth of the observers)"},
          {"--ticks", "N", "ticks to play"},
          {"--seed", "N", "the seed of the crowd (1)"},
          {"--filter", "PATTERN", "run the cases of a suite whose names fit"}};
}

Flags strategy_flags() {
  return {{"--sight", "LIST|all|none", "sight strategies, with options as in ray-fan:rays=32, or a plug-in's path"},
          {"--hearing", "LIST|all|none", "hearing strategies; naming one sense alone runs it alone"},
          {"--plugin-timeout", "S", "the seconds that one call of a plug-in may take (10)"},
          {"--simd", "TARGET|narrowest", "hold Highway to one instruction set"}};
}

Flags timing_flags() {
  return {{"--schedule", "LIST|all", "who looks when: every-tick, interval:hz=N, ray-budget:rays=N, deadline"},
          {"--threads", "LIST", "numbers of threads (1)"},
          {"--repetitions", "N", "timed passes over the ticks (3)"},
          {"--evict-mb", "N", "clear the caches with this much memory before each tick, untimed"}};
}

Flags trace_flags() {
  return {{"--trace", "FILE", "an engine's recording of its agents, in place of a crowd"},
          {"--trace-scale", "F", "metres in one unit of the trace (1)"},
          {"--trace-up", "y|z", "the axis that points up in the trace (y)"},
          {"--trace-flip", "x|y|z", "the trace's axis to negate, for a left-handed engine"},
          {"--trace-origin", "feet|centre", "the point of an agent's capsule that the trace gives (feet)"}};
}

Flags rerun_flags() { return {{"--from", "DIR", "take the cases from a result folder, in place of a scenario"}}; }

Flags output_flags() {
  return {{"--out", "DIR", "the folder for the results (results/latest)"},
          {"--quiet", "", "print only warnings, failures and errors"}};
}

Flags shard_flags() { return {{"--shard", "I/N", "run one of N parts of a suite; `report` merges them"}}; }

std::string strategies_footer() {
  std::array<std::string, 2> lists{"Sight:  ", "Hearing:"};
  for (const StrategyEntry& entry : strategy_registry()) {
    lists[static_cast<std::size_t>(entry.sense)] += fmt::format(" {}", entry.name);
  }
  return fmt::format("{}\n{}\n`sensebench list` describes these, and the built-in scenarios.", lists[0], lists[1]);
}

std::vector<Override> overrides_from(const Arguments& arguments) {
  std::vector<Override> overrides;
  const auto flag_of = [](std::string key) {
    std::ranges::replace(key, '_', '-');
    return "--" + key;
  };
  const auto add = [&](const std::string& key, const std::string& flag, const auto& parse) {
    if (const auto value = arguments.value(flag)) overrides.push_back({key, parse(*value, flag)});
  };
  for (const char* key : {"level", "navmesh", "up", "flip", "navmesh_up", "navmesh_flip", "encoding"})
    add(key, flag_of(key), Setting::of_text);
  for (const char* key : {"scale", "navmesh_scale", "clip", "agents", "targets", "ticks", "seed", "threads",
                          "repetitions", "frame_ms", "evict_mb"})
    add(key, flag_of(key), parse_flag_value);
  if (arguments.has("--outside-buffers"))
    overrides.push_back({"outside_buffers", parse_flag_value("true", "--outside-buffers")});
  for (const auto& [key, flag] : {std::pair("trace.file", "--trace"),
                                  {"trace.up", "--trace-up"},
                                  {"trace.flip", "--trace-flip"},
                                  {"trace.origin", "--trace-origin"}})
    add(key, flag, Setting::of_text);
  add("trace.scale", "--trace-scale", parse_flag_value);
  add("trace.lag", "--lag", parse_flag_value);
  if (const auto window = arguments.value("--window")) {
    Setting bounds{.type = Setting::Type::kList, .origin = "--window"};
    for (const std::string& bound : split(*window, ':')) bounds.items.push_back(parse_flag_value(bound, "--window"));
    if (bounds.items.size() != 2)
      throw Error(fmt::format("--window {} is not two times; write LOW:HIGH, like 0.2:0.4", *window));
    overrides.push_back({"reaction.window", bounds});
  }
  for (const std::string key : {"exclude", "include"}) {
    Setting patterns{.type = Setting::Type::kList, .origin = flag_of(key)};
    for (const std::string& list : arguments.all(patterns.origin)) {
      for (const std::string& pattern : split(list, ','))
        patterns.items.push_back(Setting::of_text(pattern, patterns.origin));
    }
    if (arguments.has(patterns.origin)) overrides.push_back({key, patterns});
  }
  for (const std::string& assignment : arguments.all("--set")) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      throw Error(fmt::format("--set {0} has no value; write --set {0}=VALUE", assignment));
    overrides.push_back({assignment.substr(0, equals), parse_flag_value(assignment.substr(equals + 1), "--set")});
  }
  return overrides;
}

std::vector<Case> cases_from(const Arguments& arguments, const std::string& fallback) {
  const CaseChoice choice{.source = arguments.operands.empty() ? fallback : arguments.operands.front(),
                          .overrides = overrides_from(arguments),
                          .filter = arguments.value("--filter")};
  const std::optional<std::string> folder = arguments.value("--from");
  if (!folder) return fitted_to_traces(read_cases(choice), arguments);
  if (!arguments.operands.empty()) throw Error("--from stands in place of a scenario; give one or the other");
  std::vector<Case> cases = recorded_cases(read_run_record(*folder));
  if (cases.empty()) throw Error(fmt::format("--from: no case ran in {}; name another folder", *folder));
  cases = choose_cases(std::move(cases), choice);
  for (const Case& each : cases) require_recorded_files(each);
  return fitted_to_traces(std::move(cases), arguments);
}

Case one_case_from(const Arguments& arguments) {
  const std::vector<Case> cases = cases_from(arguments);
  if (cases.size() > 1)
    throw Error(fmt::format("there are {} cases; choose one, as with --filter '{}'", cases.size(), cases.front().name));
  if (!cases.front().error.empty()) throw Error(cases.front().error);
  return cases.front();
}

Scenario one_scenario_from(const Arguments& arguments) { return read_scenario(one_case_from(arguments).settings); }

bool set_by_user(const Setting* setting) { return setting != nullptr && !setting->origin.starts_with("built-in "); }

void require_trace_and_level(std::string_view command, const Scenario& scenario, const Setting& settings) {
  if (!scenario.trace) throw Error(fmt::format("{} needs a trace; add --trace FILE", command));
  if (set_by_user(settings.find("level"))) return;
  throw Error(fmt::format(
      "{} needs the level in which {} was recorded; add --level FILE, or set level in the scenario{}", command,
      scenario.trace->file.text, scenario.level.solids.empty() ? "" : ", to \"none\" if its solids are all there is"));
}

Selection selection_from(const Arguments& arguments) {
  if (const auto target = arguments.value("--simd")) apply_simd_flag(*target);
  return {specs_from(arguments, "--sight"), specs_from(arguments, "--hearing"), specs_from(arguments, "--schedule")};
}

std::optional<double> number_from(const Arguments& arguments, const std::string& flag, Range range) {
  const std::optional<std::string> text = arguments.value(flag);
  if (!text) return std::nullopt;
  const Setting value = parse_flag_value(*text, flag);
  return Field(value, "the value").number(range);
}

std::optional<OnlyPair> only_pair_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("--only");
  if (!text) return std::nullopt;
  const std::vector<std::string> parts = split(*text, ':');
  if (parts.size() != 3)
    throw Error(fmt::format("--only {} is not a pair; write TICK:OBSERVER:TARGET, like 12:840:1031", *text));
  const Setting tick = parse_flag_value(parts[0], "--only");
  return OnlyPair{static_cast<std::uint32_t>(Field(tick, "the tick").whole(Range::from(0, 1e7))), parts[1], parts[2]};
}

std::filesystem::path out_path_from(const Arguments& arguments) {
  return arguments.value("--out").value_or("results/latest");
}

ResultFolder folder_from(const Arguments& arguments) {
  ResultFolder folder(out_path_from(arguments));
  folder.require_room_for(result_file_names());
  return folder;
}

bool is_same_folder(const std::filesystem::path& a, const std::filesystem::path& b) {
  const auto resolved = [](const auto& path) { return std::filesystem::weakly_canonical("." / path) / ""; };
  std::error_code ignored;
  return std::filesystem::equivalent(a, b, ignored) || resolved(a) == resolved(b);
}

void keep_shard(const Arguments& arguments, std::vector<Case>& cases, ResultFolder& folder) {
  const std::optional<std::string> text = arguments.value("--shard");
  if (!text) return;
  std::string strategies;
  for (const char* flag : {"--sight", "--hearing", "--schedule", "--paired", "--decide"}) {
    // A plug-in's folder may differ between machines.
    for (const std::string& list : arguments.all(flag)) {
      for (const std::string& name : split(list, ',')) strategies += flag + plugin::file_and_options(name);
    }
  }
  folder.require_room_for({kShardFile});
  folder.add(kShardFile, shard_json(deal_shard(*text, cases, strategies)));
}

}  // namespace sensebench

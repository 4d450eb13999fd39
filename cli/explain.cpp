#include <algorithm>
#include <filesystem>
#include <optional>
#include <tuple>

#include <fmt/format.h>

#include "bench/draw/explanation.hpp"
#include "bench/draw/figures.hpp"
#include "bench/draw/finding_picture.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/results/run_record.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/storage/own_files.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/files.hpp"
#include "bench/text/text.hpp"
#include "cli/scan.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// For results that were made on another machine, whose files have moved, or whose level an earlier release read
/// otherwise.
Flags input_file_flags() {
  const Flags places{{"--level", "FILE", "where the run's level is now"},
                     {"--navmesh", "FILE", "where its navmesh is now"},
                     {"--trace", "FILE", "where its trace is now"}};
  return places + without(level_flags(), {"--level", "--navmesh", "--set"});
}

std::string input_files_as_typed(const Arguments& arguments) {
  std::string words;
  for (const Flag& flag : input_file_flags()) {
    if (!arguments.has(flag.name)) continue;
    words += flag.value.empty() ? " " + flag.name
                                : fmt::format(" {} {}", flag.name, shell_word(*arguments.value(flag.name)));
  }
  return words;
}

/// An episode's designed delay depends on all that its observer perceives, so it is not cut down to one pair.
std::string command_to_reproduce(const std::filesystem::path& folder, const std::string& id, const PairEvent& event,
                                 const Comparison& comparison, const Arguments& arguments) {
  const bool of_engine = is_trace(event.key);
  std::string command = fmt::format("sensebench {}", of_engine ? "judge" : (event.is_episode ? "budget" : "run"));
  const auto add = [&](const std::string& flag, const std::string& value) {
    command += fmt::format(" --{}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_word(value));
  };
  const RowKey& key = event.key;
  add("from", folder.string());
  add("filter", key.case_name);
  command += input_files_as_typed(arguments);
  if (!comparison.trace_hash) add("agents", std::to_string(comparison.crowd));
  if (!of_engine) add(key.sense, plugin::recall_spec(key.strategy));
  if (key.schedule != "every-tick") add("schedule", key.schedule);
  if (!event.is_episode) add("only", fmt::format("{}:{}:{}", event.tick, event.observer, event.target));
  add("out", (folder / ("again-" + id)).generic_string());
  return command;
}

std::pair<const CaseResult&, const Comparison&> comparison_of_event(const Results& results, const PairEvent& event,
                                                                    const std::filesystem::path& folder) {
  for (const CaseResult& result : results.cases) {
    for (const Comparison& comparison : result.comparisons) {
      if (std::ranges::count(comparison.rows, event.key, &Row::key) > 0) return {result, comparison};
    }
  }
  throw Error(
      fmt::format("{}: run.json does not have {}; make the results again", folder.string(), row_name(event.key)));
}

/// A crowd follows from the level, so on another level its ids mean nothing. Placed agents stay where they were put.
Scene rebuild_scene(const Scenario& scenario, const Comparison& comparison, Console& console) {
  const bool hears = std::ranges::any_of(comparison.rows, [](const Row& row) { return row.key.sense == "hearing"; });
  Scene scene = load_scene(scenario, comparison.crowd, hears, console);
  if (scene.frames->trace_hash() != comparison.trace_hash) {
    throw Error(fmt::format("{} has changed since the run; restore it, or make the results again",
                            scenario.trace ? scenario.trace->file.text : "the trace"));
  }
  const bool same_level = hash_of(scene.world->level()) == comparison.level_hash;
  if (same_level && hash_of(scene.world->navmesh()) == comparison.navmesh_hash) return scene;
  const std::string what =
      fmt::format("{}{} has changed since the run", same_level ? "the navmesh of " : "", comparison.level);
  if (comparison.crowd > 0) throw Error(what + ", and the crowd with it; restore it, or make the results again");
  console.warn(what + "; the verdict is that of the run, and the rest is as of now");
  return scene;
}

/// The report's own, if it has a picture of the event, or else the verdict alone.
Explanation stored_explanation(const std::filesystem::path& folder, const PairEvent& event) {
  const std::filesystem::path file = folder / kFiguresFile;
  for (const StoreyFigures& figures : read_figures_file(std::filesystem::exists(file) ? read_text(file) : "")) {
    for (const PairFigure& figure : figures.pair_figures) {
      if (std::tie(figure.key, figure.tick, figure.observer, figure.target, figure.is_episode) ==
          std::tie(event.key, event.tick, event.observer, event.target, event.is_episode))
        return figure.explanation;
    }
  }
  return {.steps = event.findings};
}

/// What `explain` has to say of one id.
struct Account {
  std::string heading;
  Explanation explanation;
  std::string sequel;  ///< What `command` does, if there is one.
  std::string command;
};

Account account_of_event(const std::filesystem::path& folder, const std::string& id, const Arguments& arguments,
                         Console& console) {
  const Results results = read_run_record(folder);
  PairEvent event = read_pair_event(folder, id);
  const auto [result, comparison] = comparison_of_event(results, event, folder);
  const Case recorded =
      choose_cases({{result.name, result.settings}}, {.overrides = overrides_from(arguments)}).front();
  require_recorded_files(recorded);
  Scenario scenario = read_scenario(recorded.settings);
  scenario.ticks = comparison.ticks;
  if (event.is_episode) {
    event.findings.push_back(
        {"window", fmt::format("{} to {} s", scenario.reaction.earliest_s, scenario.reaction.latest_s)});
  }
  Explanation explanation;
  try {
    const Scene scene = rebuild_scene(scenario, comparison, console);
    explanation = Explainer(scene).explain(event);
  } catch (const Error& error) {
    if (is_generated_level(comparison.level) || !reads_levels_otherwise(read_file(folder / kRecordFile))) throw;
    console.warn(fmt::format(
        "these results are from a release that read levels otherwise, so this is what they hold, and no replay: {}",
        error.what()));
    explanation = stored_explanation(folder, event);
  }
  return {fmt::format("{} {}: {} by {}, tick {}", event.is_episode ? "Episode" : "Mismatch", id, event.key.sense,
                      row_name(event.key), event.tick),
          explanation, event.is_episode ? "play just this strategy again" : "judge just this pair again",
          command_to_reproduce(folder, id, event, comparison, arguments)};
}

Account account_of_finding(const std::filesystem::path& folder, const std::string& id, const Arguments& arguments,
                           Console& console) {
  const ScanResults stored = read_scan_results(folder);
  const std::vector<FindingRow>& findings = stored.record.findings;
  const auto row = std::ranges::find(findings, id, [](const FindingRow& each) { return std::to_string(each.id); });
  if (row == findings.end()) {
    throw Error(fmt::format(
        "{} has no finding {}; {}", (folder / kFindingsFile).string(), id,
        findings.empty() ? "the scan found nothing" : fmt::format("its ids run from 1 to {}", findings.back().id)));
  }
  const Scenario scenario = read_scenario(recorded_scan_case(stored, arguments).settings);
  const bool shows_navmesh = row->kind != scan::FindingKind::kCrack;
  const std::unique_ptr<World> world = build_world(scenario, scenario.agents.front(), shows_navmesh, console);
  if (hash_of(world->level()) != stored.run.cases.front().comparisons.front().level_hash) {
    console.warn(
        fmt::format("{} has changed since the scan; the finding is that of the scan, and the picture is as of now",
                    stored.record.level));
  }
  Account account{"Finding " + id, {finding_steps(*row), draw_finding(*world, *row)}};
  if (row->witness) {
    account.sequel = fmt::format("try the witness pairs, of which this is row {}", row - findings.begin() + 1);
    account.command =
        fmt::format("sensebench probe --from {} --pairs {}{}", shell_word(folder.string()),
                    shell_word((folder / kFindingsFile).generic_string()), input_files_as_typed(arguments));
  }
  return account;
}

Exit run_explain(const Arguments& arguments, Console& console) {
  const std::filesystem::path folder = arguments.operands.at(0);
  const std::string& id = arguments.operands.at(1);
  const std::optional<std::filesystem::path> elsewhere = arguments.value("--svg");
  // No other run may take the folder between the reading of the event and the writing of its picture.
  std::optional<ResultFolder> destination;
  std::optional<FolderLock> reading;
  if (elsewhere || !std::filesystem::is_directory(folder)) {
    reading.emplace(folder, FolderLock::Use::kRead);
  } else {
    destination.emplace(folder).lock();
  }
  const auto [heading, explanation, sequel, command] =
      (holds_a_scan(folder) ? account_of_finding : account_of_event)(folder, id, arguments, console);
  console.line(heading, Tone::kStrong);
  for (const auto& [topic, text] : explanation.steps)
    console.line({{fmt::format("  {:<15}", topic), Tone::kFaint}, {text}});
  if (explanation.svg.empty()) return Exit::kPassed;
  const std::filesystem::path picture = elsewhere.value_or(folder / fmt::format("explain-{}.svg", id));
  if (destination) {
    destination->add(picture.filename().string(), explanation.svg);
    destination->add_to_existing();
  } else {
    write_picture(picture, explanation.svg);
  }
  console.line();
  console.line(fmt::format("The picture is {}.{}", picture.string(), command.empty() ? "" : " To " + sequel + ":"));
  if (!command.empty()) console.line("  " + command);
  return Exit::kPassed;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "one mismatch, episode or finding, in words and a picture",
          .operands = "DIR ID",
          .flags = Flags{{"--svg", "FILE", "where to write the picture (DIR/explain-ID.svg)"}} + input_file_flags(),
          .run = run_explain,
          .footer =
              "DIR is a result folder. ID is from its mismatches.csv or findings.csv, like 7, or its\nepisodes.csv, "
              "like e1."};
}

}  // namespace sensebench

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include <fmt/format.h>

#include "bench/draw/heat_maps.hpp"
#include "bench/jobs/cases.hpp"
#include "bench/report/result_files.hpp"
#include "bench/report/terminal/play_report.hpp"
#include "bench/storage/own_files.hpp"
#include "bench/trace/trace_writer.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Lays --seeds and --seconds over the settings, and gives them the number of ticks that a play lasts.
Scenario settle_play(const Scenario& given, const Arguments& arguments, CaseResult& result) {
  if (!given.play) {
    throw Error(
        fmt::format("the agents of {} do not act on what they sense; name stealth, deathmatch or forage, or add a "
                    "[play] table with one of them as its `game`",
                    result.name));
  }
  if (given.trace)
    throw Error(fmt::format("the agents of a trace cannot act; remove `trace` from {}, or use judge", result.name));
  Case each{.settings = result.settings};
  for (const std::string key : {"seeds", "seconds"}) {
    if (const auto value = arguments.value("--" + key))
      each.settings.set("play." + key, parse_flag_value(*value, "--" + key));
  }
  if (arguments.has("--seconds")) each.settings.erase("ticks");
  set_default(each, "ticks", std::max(std::round(read_scenario(each.settings).play->seconds * given.tick_hz), 1.0));
  result.settings = each.settings;
  return read_scenario(each.settings);
}

play::TelemetryOptions telemetry_from(const Arguments& arguments, const Scenario& scenario) {
  constexpr double kMostSpans = 100;
  play::TelemetryOptions options{.span_s = number_from(arguments, "--span", Range::above(0, 1e6))};
  options.sample_s = number_from(arguments, "--sample", Range::above(0, 1e6)).value_or(options.sample_s);
  const double least_s = scenario.ticks / scenario.tick_hz / kMostSpans;
  if (options.span_s && *options.span_s < least_s)
    throw Error(
        fmt::format("--span {} gives over {} spans; make it {:g} or more", *options.span_s, kMostSpans, least_s));
  return options;
}

/// Writes the first play of the command as a trace.
class PlayRecorder {
 public:
  explicit PlayRecorder(std::optional<std::string> path) : path_(std::move(path)) {
    if (path_) require_room_for_trace(*path_);
  }

  void follow(const play::Play& game) {
    if (!path_ || whole_) return;
    const Frame& frame = game.state().frame();
    if (frame.tick == 0) {
      std::vector<std::string> columns;
      if (game.has(Sense::kSight)) columns.emplace_back("sees");
      if (game.has(Sense::kHearing)) columns.emplace_back("hears");
      writer_.emplace(*path_, game.state().world(), columns, !game.state().scenario().blockers.empty());
    }
    const std::vector<Percept> seen = game.beliefs(Sense::kSight);
    const std::vector<Percept> heard = game.beliefs(Sense::kHearing);
    std::vector<std::span<const Percept>> reports;
    if (game.has(Sense::kSight)) reports.emplace_back(seen);
    if (game.has(Sense::kHearing)) reports.emplace_back(heard);
    writer_->write(frame, game, reports);
    whole_ = frame.tick + 1 == game.ticks();
  }

  void finish(Console& console) {
    if (!whole_) return;
    writer_->finish();
    console.line(fmt::format("The first play is in {}.", *path_));
  }

 private:
  std::optional<std::string> path_;
  std::optional<TraceWriter> writer_;
  bool whole_ = false;
};

Exit run_simulations(const Arguments& arguments, Console& console) {
  if (arguments.has("--seconds") && arguments.has("--ticks"))
    throw Error("--seconds and --ticks both say how long to play; give one or the other");
  PlayRecorder recorder(arguments.value("--record"));
  SimulationOptions options{.selection = selection_from(arguments),
                            .with_reference = !arguments.has("--no-reference"),
                            .follow = [&](const play::Play& game) { recorder.follow(game); }};
  const std::vector<Case> cases = cases_from(arguments, "stealth");
  ResultFolder folder = folder_from(arguments);

  std::vector<Simulation> simulations;
  Results results = run_cases(cases, [&](const Scenario& given, CaseResult& result, Findings& findings) {
    const Scenario scenario = settle_play(given, arguments, result);
    options.telemetry = telemetry_from(arguments, scenario);
    std::vector<Simulation> of_case;
    for (const std::uint32_t crowd : scenario.agents) {
      of_case.push_back(simulate(result.name, scenario, crowd, options, findings, console));
      result.comparisons.push_back(of_case.back().comparison);
    }
    std::ranges::move(of_case, std::back_inserter(simulations));
  });
  results.command = "simulate";

  print_outcomes(simulations, console);
  add_play_files(simulations, folder);
  add_heat_maps(simulations, folder);
  recorder.finish(console);
  return save_and_conclude(std::move(results), folder, arguments, console);
}

}  // namespace

Command simulate_command() {
  const Flags own{{"--seconds", "F", "simulated time a play (60)"},
                  {"--seeds", "N", "plays for each strategy, from --seed on (5)"},
                  {"--no-reference", "", "skip the plays under the reference, which are slow with a large crowd"},
                  {"--record", "FILE", "write the first play as a trace"},
                  {"--sample", "F", "seconds between the samples of the telemetry (0.5)"},
                  {"--span", "F", "seconds that a heat map covers (the whole play)"}};
  Flags shared = level_flags() + crowd_flags() + strategy_flags() +
                 without(timing_flags(), {"--repetitions", "--evict-mb"}) + output_flags();
  for (Flag& flag : shared) {
    if (flag.name == "--agents") flag.help = "crowd sizes, in observers (the scenario's)";
    if (flag.name == "--hearing") flag.help = "hearing strategies; a sense with none named gets the best exact one";
  }
  return {.name = "simulate",
          .summary = "let agents act on what a strategy tells them, and count what it costs them",
          .operands = "[SCENARIO]",
          .flags = own + shared,
          .run = run_simulations,
          .footer = "Plays:   stealth (the default) deathmatch forage\n" + strategies_footer()};
}

}  // namespace sensebench
